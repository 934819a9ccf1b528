"""ARIB STD-B24 captions as b24tovtt keeps them in WebVTT: readable text among percent-escaped control codes."""

import html
import re

from teikei.captions.screen import ARIB_FONT_SIZE, RUBY_SCALE, Piece, lay_out

B24_VOICE = "<v b24caption"
# Voice 0 is management data, and each other one a language.
_STATEMENT = re.compile(rf"{B24_VOICE}[1-8]>(.*+)")
_TAG = re.compile(r"</?[cv]>")
# Other kinds of data unit hold glyphs and pictures.
_TEXT_UNIT = re.compile(r"%1F(?:%20| )%=\{((?:[^%]++|%(?!=\}))*+)")
_ESCAPE = re.compile(r"%(?:\^([@-_])|([0-9A-Fa-f]{2}))")
_TOKEN = re.compile(
    r"\x9b(?P<numbers>[0-9;]*+) ?(?P<command>.)"
    r"|\x1c(?P<row>.)(?P<column>.)"
    r"|\x9d..|[\x90\x92] ?.|[\x16\x8b\x91\x93\x94\x95\x97\x98].|[\x00-\x1f\x7f-\x9f]"  # codes with their parameters
    r"|(?P<text>[^\x00-\x1f\x7f-\x9f]++)",
    re.S,
)
_PAIR = re.compile(r"([0-9]{1,4});([0-9]{1,4})")
_CLEAR, _NEXT_ROW, _FORWARD = "\x0c", ("\r", "\n"), ("\t", "\x16")
# Width and height: small, middle and normal size.
_SCALES = {"\x88": (0.5, 0.5), "\x89": (0.5, 1), "\x8a": (1, 1)}
# A character and its spacing, on the usual plane of 960 by 540.
_CELL_WIDTH, _CELL_HEIGHT = 40, 60


def read_statement(cue: str) -> str:
    """The cue's lines in screen order, without ruby."""
    statement = _STATEMENT.search(cue)
    units = _TEXT_UNIT.findall(html.unescape(_TAG.sub("", statement[1]))) if statement else []
    screens: list[list[Piece]] = [[]]
    x = y = 0.0
    width = height = font = 1.0
    for token in _TOKEN.finditer(_ESCAPE.sub(_unescape, "".join(units))):
        code, pair = token[0][0], _PAIR.fullmatch(token["numbers"] or "")
        if token["text"] or code in _FORWARD:
            text = token["text"] or " "
            if height * font > RUBY_SCALE:
                screens[-1].append((y, x, text))
            x += len(text) * _CELL_WIDTH * width * font
        elif token["row"]:
            x = (ord(token["column"]) & 0x3F) * _CELL_WIDTH * width
            y = ((ord(token["row"]) & 0x3F) + 1) * _CELL_HEIGHT * height
        elif pair and token["command"] == "a":
            x, y = int(pair[1]), int(pair[2])
        elif pair and token["command"] == "W":
            font = int(pair[2]) / ARIB_FONT_SIZE
        elif code in _SCALES:
            width, height = _SCALES[code]
        elif code in _NEXT_ROW:
            x, y = 0, y + _CELL_HEIGHT * height
        elif code == _CLEAR:
            screens.append([])
    return "\n".join(lay_out(screen, _CELL_WIDTH) for screen in screens if screen)


def _unescape(match: re.Match[str]) -> str:
    return chr(ord(match[1]) + 0x40 if match[1] else int(match[2], 16))
