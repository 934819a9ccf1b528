"""The few styles of TTML that bear on its words: what is ruby, how large text is, and where it stands."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from teikei.captions.refusal import MAX_NESTING

Style = dict[str, str]

_USED = ("ruby", "fontSize", "origin", "extent", "displayAlign", "writingMode", "display")
_LENGTH = re.compile(r"([+-]?[0-9]{1,6}(?:\.[0-9]{1,20})?)(px|%|c|em|rw|rh)")
_ALIGNMENT = {"center": 0.5, "after": 1.0}
# ARIB-TTML gives pixels of a 4K picture, and may not say so.
_USUAL_PIXELS, _USUAL_CELLS = (3840.0, 2160.0), (32.0, 15.0)


class Place(NamedTuple):
    """Sorts in reading order. Fractions of the screen: vertical text has its lines from the right."""

    vertical: bool = False
    line: float = 0
    indent: float = 0


class Styles:
    def __init__(self, root: Element) -> None:
        self._defined = {style.attrib["id"]: style for style in root.iter("style") if "id" in style.attrib}
        self._resolved: dict[str, Style] = {}
        self._pixels = _pair(root.get("extent", "").replace("px", "")) or _USUAL_PIXELS
        self._cells = _pair(root.get("cellResolution", "")) or _USUAL_CELLS
        self.initial_size = 1 / self._cells[1]
        self.aspect = self._pixels[0] / self._pixels[1]

    def of(self, element: Element, depth: int = 0) -> Style:
        """What the element states, itself or by reference; not what it inherits."""
        style: Style = {}
        for name in element.get("style", "").split():
            style |= self._named(name, depth)
        for nested in element.findall("style"):
            style |= self.of(nested, depth + 1)
        return style | {key: element.attrib[key] for key in _USED if key in element.attrib}

    def font_size(self, style: Style, inherited: float) -> float:
        """The height, as a fraction of the screen's. Of two lengths the first is the width."""
        if not (lengths := _LENGTH.findall(style.get("fontSize", ""))):
            return inherited
        number, unit = lengths[-1]
        if unit in ("%", "em"):
            return inherited * float(number) / (100 if unit == "%" else 1)
        return self._fraction(number, unit, 1)

    def place(self, style: Style) -> Place:
        (x, y), (width, height) = self._point(style.get("origin", ""), 0), self._point(style.get("extent", ""), 1)
        along, mode = _ALIGNMENT.get(style.get("displayAlign", ""), 0), style.get("writingMode", "")
        if mode == "tblr":
            return Place(True, x + along * width, y)
        if mode.startswith("tb"):
            return Place(True, 1 - x - (1 - along) * width, y)
        return Place(False, y + along * height, x)

    def _named(self, name: str, depth: int) -> Style:
        if name not in self._resolved and name in self._defined and depth < MAX_NESTING:
            self._resolved[name] = {}  # in case it refers to itself
            self._resolved[name] = self.of(self._defined[name], depth + 1)
        return self._resolved.get(name, {})

    def _point(self, lengths: str, default: float) -> tuple[float, float]:
        if len(found := _LENGTH.findall(lengths)) != 2:
            return default, default
        (x, x_unit), (y, y_unit) = found
        return self._fraction(x, x_unit, 0), self._fraction(y, y_unit, 1)

    def _fraction(self, number: str, unit: str, axis: int) -> float:
        whole = self._pixels[axis] if unit == "px" else self._cells[axis] if unit in ("c", "em") else 100
        return float(number) / whole


def _pair(text: str) -> tuple[float, float] | None:
    match = re.fullmatch(r"\s*([1-9][0-9]{0,5})\s+([1-9][0-9]{0,5})\s*", text)
    return (float(match[1]), float(match[2])) if match else None
