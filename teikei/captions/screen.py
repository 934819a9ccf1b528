"""Captions that are drawn piece by piece: the order of the pieces, and which of them are ruby."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

# Ruby is set at half height. Half width alone is only narrow text.
RUBY_SCALE = 0.6
READING = re.compile(r"[ぁ-ゖァ-ー･-ﾟ\s]+")
ARIB_FONT_SIZE = 36
_TAKES_RUBY = re.compile(r"[^\W_ぁ-ゖァ-ーｦ-ﾟ]")

Piece = tuple[float, float, str]  # down, across and text


class Run(NamedTuple):
    """Text of one size."""

    screen: Hashable  # the same for runs that appear together
    size: float
    text: str


def lay_out(pieces: Iterable[Piece], size: float) -> str:
    """Top to bottom, then left to right. Pieces that touch on one row are one line; `size` is a character's width."""
    parts = []
    row, right_edge = 0.0, 0.0
    for y, x, text in sorted(dict.fromkeys(pieces), key=lambda piece: piece[:2]):
        parts += ["" if y == row and 0 < x <= right_edge else "\n", text]
        row, right_edge = y, x + size * len(text)
    return "".join(parts[1:])


def find_ruby(runs: Sequence[Run]) -> set[int]:
    """The runs of kana at half the file's usual size. With no larger word on the screen, such kana are a whisper."""
    if len({run.size for run in runs}) < 2:
        return set()
    sizes: Counter[float] = Counter()
    for run in runs:
        sizes[run.size] += len(_TAKES_RUBY.findall(run.text))
    largest = RUBY_SCALE * max(sizes, key=lambda size: (sizes[size], size), default=0)
    with_base = {run.screen for run in runs if run.size > largest and _TAKES_RUBY.search(run.text)}
    return {
        index
        for index, run in enumerate(runs)
        if run.size <= largest and run.screen in with_base and READING.fullmatch(run.text) and not run.text.isspace()
    }
