"""A batch's sentences and nouns on one clock, so that a window of time never leaves its programme."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from teikei.arrays import Floats, Indices, Mask, count_in, offsets_of
from teikei.outline import Outline
from teikei.sentence_sorts import IS_CONTENT
from teikei.trailers.frequencies import bundled_frequencies
from teikei.trailers.terms import NOUN, Terms

_SECONDS_A_CHARACTER = 0.25  # stands in for times where a source has none
_TICKS = 1000  # a second. They are whole, so that a programme's windows are the same in any batch.
LONGEST_WINDOW = 1_000_000  # seconds; programmes lie further apart on the clock


class Timeline:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.programmes = programmes = outline.programmes
        self.rows = np.arange(len(programmes.starts))
        self.firsts: Indices = programmes.offsets[programmes.programme_of]  # of each sentence's programme
        self.lasts: Indices = programmes.offsets[programmes.programme_of + 1] - 1
        spoken = np.roll(outline.lengths, 1) * _SECONDS_A_CHARACTER
        steps = np.diff(programmes.starts, prepend=0)
        ticks = np.round(np.where(np.isnan(steps), spoken, np.maximum(steps, 0)) * _TICKS).astype(np.int64)
        ticks[programmes.offsets[:-1]] = 2 * LONGEST_WINDOW * _TICKS
        self._clock = np.cumsum(ticks)
        self.elapsed: Floats = self.seconds(self.firsts, self.rows)
        self.remaining: Floats = self.seconds(self.rows, self.lasts)
        self.pauses: Floats = np.maximum(np.nan_to_num(outline.pauses[:-1]), 0)  # before each sentence

    def seconds(self, earlier: Indices | int, later: Indices) -> Floats:
        """From the start of one sentence to the start of another."""
        return np.asarray((self._clock[later] - self._clock[earlier]) / _TICKS)

    def reach(self, seconds: int) -> Indices:
        """For each sentence, the first that starts so many seconds later (or earlier) or after that."""
        return np.searchsorted(self._clock, self._clock + seconds * _TICKS)

    def total(self, values: Floats | Indices | Mask, back: int, on: int) -> Floats:
        """For each sentence, the sum over those from `back` seconds before it to `on` seconds after it."""
        totals = np.concatenate([[0], np.cumsum(np.round(values * 2.0**20).astype(np.int64))])
        firsts, ends = self.reach(-back) if back else self.rows, self.reach(on) if on else self.rows
        return np.asarray((totals[ends] - totals[firsts]) / 2.0**20)

    def mean(self, values: Floats | Mask, back: int, on: int) -> Floats:
        return self.total(values, back, on) / np.maximum(self.total(np.ones(len(values)), back, on), 1)

    def shifted(self, values: Floats | Mask, step: int) -> Floats:
        """The value of the sentence so many steps on in the same programme, or 0."""
        others = self.programmes.neighbour(self.rows, step)
        return np.where(others >= 0, values[others], 0.0)

    def match(self, pattern: str, among: Mask | None = None) -> Mask:
        found = np.ones(len(self.rows), np.bool_) if among is None else among.copy()
        texts = self.programmes.sentences["text"].filter(pa.array(found))
        found[found.copy()] = np.asarray(pc.match_substring_regex(texts, pattern))
        return found

    @cached_property
    def nouns(self) -> "Nouns":
        return Nouns(self.outline)


class Nouns:
    """Each use of a noun outside songs, credits and promotions, in text order."""

    def __init__(self, outline: Outline) -> None:
        terms = Terms(outline)
        kept = (terms.parts == NOUN) & IS_CONTENT[outline.programmes.sorts][terms.sentences]
        self.morphemes: Indices = terms.firsts[kept]
        self.sentences: Indices = terms.sentences[kept]
        self.words: Indices = terms.leaders[kept].astype(np.int64)  # one number for a word in a programme
        self.idf: Floats = bundled_frequencies().idf(terms.words[kept])
        self.offsets: Indices = offsets_of(count_in(kept, terms.offsets[:-1], terms.offsets[1:]))  # for each sentence
