"""A line of a trailer, and its record."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from teikei.labels import bare_name
from teikei.programmes import Programmes
from teikei.trailers.examples import Role
from teikei.trailers.records import Record

_FEWEST_PAIRS = 8  # a shorter text shares some with any other
CHARS_A_SECOND = 6.0  # a narrator's pace


class Line(NamedTuple):
    role: Role
    text: str
    sources: tuple[int, ...]  # sentences
    margin: float | None = None
    generated: bool = False
    picture: int | None = None  # the sentence whose clip goes with it, if that is not its first source
    bare: bool = False  # generated, with nothing of its sources but a name
    shortened: bool = False
    skipped: float = 0.0  # the share of its sentence that lies before it

    @property
    def is_reworded(self) -> bool:
        """The footage does not say it word for word."""
        return self.generated or self.shortened

    def seconds(self, programmes: Programmes) -> float:
        """The length of its clip, or the time that it takes to read if it has no clip of its own."""
        clip = float(programmes.ends[self.sources[0]] - programmes.starts[self.sources[0]])
        return len(bare_name(self.text)) / CHARS_A_SECOND if self.is_reworded or math.isnan(clip) else clip

    def record(self, programmes: Programmes) -> Record:
        first = _source(programmes, self.sources[0] if self.picture is None else self.picture)
        if self.is_reworded and first["end"] is not None:
            spare = max(first["end"] - first["start"] - self.seconds(programmes), 0)
            first["start"] = round(first["start"] + min(self.skipped * (first["end"] - first["start"]), spare), 3)
            first["end"] = min(first["end"], round(first["start"] + self.seconds(programmes), 3))
        record = {
            "role": self.role,
            "text": self.text,
            "start": first["start"],
            "end": first["end"],
            "generated": self.generated,
            "sentence": first["sentence"],
            "seconds": round(self.seconds(programmes), 3),
            "margin": None if self.margin is None else round(self.margin, 3),
        }
        if self.generated:
            record["sources"] = [_source(programmes, sentence) for sentence in self.sources]
        return record | {"shortened": True} if self.shortened else record


def likeness(one: str, other: str) -> float:
    """The Dice coefficient of two texts' character pairs."""
    first, second = _pairs(one), _pairs(other)
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def repeats(one: str, other: str) -> bool:
    """Whether most of the shorter text is in the longer."""
    first, second = _pairs(one), _pairs(other)
    return len(first & second) >= 0.5 * max(min(len(first), len(second)), _FEWEST_PAIRS) or first == second


@lru_cache(maxsize=4096)
def _pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(bare_name(text)))


def _source(programmes: Programmes, sentence: int) -> Record:
    start, end = (float(times[sentence]) for times in (programmes.starts, programmes.ends))
    return {
        "start": None if math.isnan(start) else round(start, 3),
        "end": None if math.isnan(end) else round(end, 3),
        "sentence": int(sentence - programmes.offsets[programmes.programme_of[sentence]]) + 1,
    }
