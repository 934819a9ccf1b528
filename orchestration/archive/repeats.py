"""Tells what the versions of a programme repeat from what only one of them has."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from teikei.labels import bare_name, same_name

_PIECE = 4  # letters
_LONG_PIECE = 8  # a whole programme holds many short pieces by chance
_NOT_LETTERS = re.compile(r"\W+")


class Told(NamedTuple):
    """A passage, as one version tells it."""

    programme: str
    kind: str
    name: str
    text: str


def letters(text: str) -> str:
    """Versions differ in punctuation and spacing."""
    return _NOT_LETTERS.sub("", text)


def first_tellings(passages: Iterable[Told]) -> list[int]:
    """For each passage of one programme's versions, the position of the first that it repeats, or else its own.

    A repeat is in another version, with the same kind and name and mostly the same text.
    """
    firsts: list[int] = []
    by_name: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)  # each first's position and letters
    taken: set[tuple[int, str]] = set()  # a version repeats a first only once, so a refrain keeps its count
    for position, passage in enumerate(passages):
        name, text = bare_name(passage.name), letters(passage.text)
        named = [by_name[passage.kind, name]]
        named += (own for (kind, other), own in by_name.items() if kind == passage.kind and same_name(name, other))
        alike = (
            first
            for own in named
            for first, other_text in own
            if (first, passage.programme) not in taken and _mostly_same(text, other_text)
        )
        firsts.append(first := next(alike, position))
        taken.add((first, passage.programme))
        if first == position:
            by_name[passage.kind, name].append((position, text))
    return firsts


def is_said_in(passage: Told, whole: str) -> bool:
    """Whether a whole programme's `letters` hold the passage's name and most of its text."""
    return letters(passage.name) in whole and _mostly_in(letters(passage.text), whole, _LONG_PIECE)


def _mostly_same(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return _mostly_in(short, long, _PIECE)


def _mostly_in(text: str, other: str, piece: int) -> bool:
    starts = range(len(text) - piece + 1)
    return text in other or 2 * sum(text[start : start + piece] in other for start in starts) > len(starts)
