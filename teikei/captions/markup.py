"""The tags and entities that SRT, WebVTT and tables made from them carry."""

import html
import re

from teikei.captions.cues import voiced
from teikei.captions.screen import ARIB_FONT_SIZE, Run, find_ruby

_RUBY_TEXT = re.compile(r"<(r[tp])\b[^<>\n\0]{0,80}>(?:[^<\0]++|<(?!/?r(?:uby|[btp])\b))*+(?:</\1>)?", re.I)
_VOICE = re.compile(r"<v(?:\.[^\s<>\0]{1,80})?[ \t]([^<>\n\0]{1,80})>")
# Only tags that exist: other text in angle brackets is narration.
_TAG = re.compile(
    r"</?(?:[biuscvp]|ruby|rb|em|strong)(?:\.[\w.-]{1,80})?>|</?(?:font|span|div|lang)(?: [^<>\n\0]{0,200})?>"
    r"|<[0-9:]{4,9}\.[0-9]{3}>",
    re.I,
)
# Narration never has an end tag, so whatever has one is markup.
_OTHER_TAG = re.compile(
    r"<(?:/[a-z][a-z0-9:]{0,15}>|([a-z][a-z0-9:]{0,15}+)(?:[ .][^<>\n\0]{0,200})?>(?=[^\0]{0,300}?</\1>))"
)
_LINE_BREAK = re.compile(r"<br ?/?>|\[br\]|\\N", re.I)
_OVERRIDE = re.compile(r"\{(?:\\|[yYcCfFsS]:)[^{}\n\0]{0,200}\}")
_ENTITY = re.compile(r"&#?\w{1,8};")
_FONT = re.compile(r"(</?font\b[^<>\n\0]{0,200}>|\{\\an7\})", re.I)
# Sizes under 8 are HTML's steps, not pixels.
_FONT_SIZE = re.compile(r"""\bsize=["']?([89]|[1-9][0-9]{1,2})\b""", re.I)
_PIECE_START = "{\\an7}"


def drop_small_ruby(body: str, starts: list[float]) -> str:
    """ffmpeg writes the pieces of an ARIB caption end to end, with its ruby in a small font."""
    if "=" not in body or not _FONT_SIZE.search(body):
        return body
    runs = []
    for start, cue in zip(starts, body.split("\0"), strict=True):
        sizes = [ARIB_FONT_SIZE]
        parts = _FONT.split(cue)
        for tag, text in zip(["", *parts[1::2]], parts[::2], strict=True):
            if tag == _PIECE_START:
                runs.append(Run(start, sizes[-1], "\n"))
            elif tag.startswith("</"):
                sizes = sizes[:-1] or sizes
            elif tag:
                sizes.append(int(size[1]) if (size := _FONT_SIZE.search(tag)) else sizes[-1])
            runs.append(Run(start, sizes[-1], text))
        runs.append(Run(start, sizes[-1], "\0"))
    ruby = find_ruby([run._replace(text=_TAG.sub("", run.text)) for run in runs])
    kept = "".join(run.text for index, run in enumerate(runs) if index not in ruby)
    return re.sub("\n\n+", "\n", kept[:-1])


def strip_markup(body: str) -> str:
    """`body` may be many cues with a NUL between them; none is added or lost."""
    body = _LINE_BREAK.sub("\n", body) if "<" in body or "\\" in body or "[b" in body else body
    if "<" in body:
        body = _VOICE.sub(lambda match: voiced(match[1]), _RUBY_TEXT.sub("", body))
        body = _TAG.sub("", _OTHER_TAG.sub("", body))
    body = _OVERRIDE.sub("", body) if "{" in body else body
    return _ENTITY.sub(lambda match: html.unescape(match[0]), body) if "&" in body else body
