"""The XML of NHK's on-demand player. A cuepoint replaces the screen with its pieces of text, or clears it."""

import re
from math import inf
from xml.etree.ElementTree import Element

from teikei.captions.cues import Cues
from teikei.captions.screen import Piece, lay_out
from teikei.timecodes import BadTime, parse_time

_CELL_WIDTH = 44
_COORDINATE = re.compile(r"[0-9]{1,5}(?:\.[0-9]{1,9})?")


def read_cuepoints(root: Element) -> Cues:
    cues = Cues("cuepoints")
    broken = []
    for cuepoint in root.iter("cuepoint"):
        pieces = [_piece(one) for one in cuepoint.iter("subtitle") if one.get("ruby", root.get("ruby")) != "true"]
        try:
            cues.add(parse_time(cuepoint.get("time", "")), inf, lay_out(pieces, _CELL_WIDTH))
        except BadTime as error:
            broken.append(f"because {error}")
    cues.warn_broken(broken)
    return cues


def _piece(subtitle: Element) -> Piece:
    y, x = (float(value) if _COORDINATE.fullmatch(value := subtitle.get(axis, "")) else 0 for axis in "yx")
    # A custom glyph comes as a bitmap, with the text that may stand for it.
    lines = (subtitle.get("substitution_string") or "".join(subtitle.itertext())).split("\n")
    return y, x, lines[0] if len(lines) == 1 else "\n".join(filter(None, (line.strip(" \t") for line in lines)))
