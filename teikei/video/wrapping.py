"""Breaks Japanese text into lines where a reader would pause."""

import re
from collections.abc import Callable
from itertools import accumulate

_NEVER_FIRST = re.compile(
    r"[、。，．,.！？!?」』）)】〉》＞ー〜～…・：:%％々ぁぃぅぇぉっゃゅょんァィゥェォッャュョン ]"
)
_NEVER_LAST = re.compile(r"[「『（(【〈《＜]")
# By the two characters at a break. A word in kanji or katakana after hiragana usually starts a bunsetsu.
_BREAKS = (
    (re.compile(r"[ 、。！？!?].|.[「『（(【]"), 0.0),
    (re.compile(r"[のはがをにでともへ][^ぁ-ん]|を."), 0.15),
    (re.compile(r"[^おご](?<=[ぁ-ん・」』）])[^ぁ-ん]"), 0.3),
    (re.compile(r"[のはがにでとも][ぁ-ん]"), 0.7),
    (re.compile(r"[0-9A-Za-z０-９.,]{2}|[ァ-ー]{2}"), 2.0),
)
_OTHER_BREAK, _FORBIDDEN, _A_LINE = 1.2, 20.0, 1.5


def wrapped(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Few lines of about one length, none wider than `width` unless it is a single character."""
    edges = [0.0, *accumulate(map(measure, text))]
    best = [(0.0, 0)]  # for each length of the text: the least cost, and where its last line starts
    for end in range(1, len(text) + 1):
        choices: list[tuple[float, int]] = []
        for first in range(end - 1, -1, -1):
            filled = (edges[end] - edges[first]) / width
            if filled > 1 and choices:
                break
            choices.append((best[first][0] + _A_LINE + filled**2, first))
        cost, first = min(choices)
        best.append((cost + (_break_cost(text[end - 1 : end + 1]) if end < len(text) else 0), first))
    lines, end = [], len(text)
    while end:
        lines.append(text[best[end][1] : end].strip())
        end = best[end][1]
    return [line for line in reversed(lines) if line]


def _break_cost(pair: str) -> float:
    if _NEVER_LAST.match(pair[0]) or _NEVER_FIRST.match(pair[1]):
        return _FORBIDDEN
    return next((cost for shape, cost in _BREAKS if shape.fullmatch(pair)), _OTHER_BREAK)
