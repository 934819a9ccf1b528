"""What every reader yields."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import NamedTuple

# Cues this close are one continuous display; streaming services leave two or three frames between cues.
TOUCHING_SECONDS = 0.15
# A caption that nothing clears for this long is taken to have gone once it was read.
_LONGEST_DISPLAY = 60
_BRACKETS = re.compile(r"[()（）\n]")


class Card(NamedTuple):
    """A name or a location, shown beside the speech and no part of it."""

    start: float
    end: float
    text: str


@dataclass(slots=True)
class Cues:
    """Columns, one entry a cue. A text has \\n between its lines, and is free of its format's markup.

    An end is infinite where the caption stays until the next cue replaces it, or an empty cue clears it.
    """

    format: str
    texts: list[str] = field(default_factory=list)
    starts: list[float] = field(default_factory=list)
    ends: list[float] = field(default_factory=list)
    timed: bool = True
    warnings: list[str] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)

    def add(self, start: float, end: float, text: str) -> None:
        self.starts.append(start)
        self.ends.append(end)
        self.texts.append(text)

    def keep(self, indices: list[int]) -> None:
        self.texts = [self.texts[index] for index in indices]
        self.starts = [self.starts[index] for index in indices]
        self.ends = [self.ends[index] for index in indices]

    def close_open_ends(self) -> None:
        if inf not in self.ends:
            return
        following = dict(pairwise(sorted(set(self.starts))))
        for index, start in enumerate(self.starts):
            if self.ends[index] == inf:
                end = following.get(start, inf)
                shown = end - start <= _LONGEST_DISPLAY
                self.ends[index] = end if shown else round(start + reading_time(self.texts[index]), 3)
        self.keep([index for index, text in enumerate(self.texts) if text])

    def warn_broken(self, places: list[str]) -> None:
        if places:
            count = "1 broken cue" if len(places) == 1 else f"{len(places)} broken cues"
            self.warnings.append(f"{count} left out, the first {places[0]}")


# Unicode sets these two aside for a program's own use. They enclose a name that the format itself gives.
VOICE_START, VOICE_END = "\ufdd0", "\ufdd1"


def voiced(speaker: str, text: str = "") -> str:
    """The text, led by its speaker's name in the form that the cleaner takes without doubt."""
    name = _BRACKETS.sub(" ", speaker).strip()[:40]
    return f"{VOICE_START}{name}{VOICE_END}{text}" if name else text


def reading_time(text: str) -> float:
    """The longest that a cue with no end of its own is taken to stay up; slow narration is four characters a second."""
    return 3 + len(unicodedata.normalize("NFC", text)) / 4
