"""Quotes: a stretch of captions known by its words, so that it can be found again when the captions change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from teikei.arrays import Floats, offsets_of
from teikei.labels import bare_name, covered

Span = tuple[float, float]

_CONTEXT = 40  # letters kept on each side
_GRAM = 3
_ALIKE = 0.6  # the least share of letters in common, for an edited text and for the context that vouches for it
_PLAINLY_ALIKE, _PLAINLY_LONG = 0.85, 20  # an edited text that needs no context
_PROBES, _CANDIDATES = 32, 5
_LONGEST_EDITED = 3000  # letters; comparing costs their square
_SHORT = 16  # letters; one typing error spoils most of the trigrams of a shorter sentence
_TELLING = 6  # letters; a shorter sentence may be said anywhere


class Quote(NamedTuple):
    """Only letters and digits are compared, so punctuation, width and the cutting into sentences don't matter."""

    text: str  # a sentence a line
    before: str = ""
    after: str = ""
    lead: float = 0.0  # seconds from the first sentence's start to the range's
    tail: float = 0.0  # and from the last sentence's end to the range's
    occurrence: int = 0  # which of the programme's
    occurrences: int = 1


class TimedText:
    """One programme's sentences."""

    def __init__(self, texts: Sequence[str], starts: Floats, ends: Floats) -> None:
        self.texts, self.starts, self.ends = texts, starts, ends
        self.timed = not np.isnan(starts).any()
        self._sentences = [bare_name(text) for text in texts]
        self._letters = "".join(self._sentences)
        self._edges = offsets_of(np.array([len(one) for one in self._sentences], np.int64))

    def said(self, start: float, end: float) -> str:
        """The sentences that the range touches."""
        return "".join(compress(self.texts, (self.starts < end) & (self.ends > start)))

    def holds(self, name: str, start: float, end: float) -> bool:
        return bool(said := self.said(start, end)) and bare_name(name) in bare_name(said)

    def is_cut_at(self, start: float, end: float, tolerance: float) -> bool:
        """Whether a sentence starts at the one time, and a sentence ends at the other."""
        return bool(abs(self.starts - start).min() <= tolerance and abs(self.ends - end).min() <= tolerance)

    def quote(self, start: float, end: float) -> Quote:
        numbers = [number for number in covered(self.starts, self.ends, start, end) if self._sentences[number]]
        if not numbers:
            return Quote("")
        first, stop = numbers[0], numbers[-1] + 1
        left, right = int(self._edges[first]), int(self._edges[stop])
        places = list(self._occurrences(self._letters[left:right]))
        opens, closes = self._span(first, stop)
        margins = round(start - opens, 3), round(end - closes, 3)
        text = "\n".join(self.texts[first:stop])
        return Quote(text, *self._context(left, right), *margins, places.index(left), len(places))

    def find(self, quote: Quote, name: str = "", near: float = 0.0) -> Span | None:
        """Where the quoted passage is now, perhaps edited but still with the name. `near` settles a tie."""
        if not (self.timed and (wanted := bare_name(quote.text))):
            return None
        for search in (self._unchanged(quote, wanted, near), self._edited(quote, wanted)):
            for left, right in search:
                if self.holds(name, *(span := self._with_margins(quote, left, right))):
                    return span
        return None

    def find_parts(self, quote: Quote) -> list[Span]:
        """What is left of a long quote, without the sentences that have been put into it."""
        if not (self.timed and (wanted := bare_name(quote.text))):
            return []
        if whole := next(self._unchanged(quote, wanted, 0.0), None):
            return [self._with_margins(quote, *whole)]
        gone = [one for one in map(bare_name, quote.text.split("\n")) if one not in self._letters]
        grams, short = {gram for one in gone for gram in _grams(one)}, [one for one in gone if len(one) < _SHORT]

        def is_quoted(number: int) -> bool:
            own = _grams(sentence := self._sentences[number])
            if sentence in wanted or sum(gram in grams for gram in own) >= _ALIKE * max(len(own), 1):
                return True
            return len(sentence) < _SHORT and bool(get_close_matches(sentence, short, 1, _ALIKE))

        def is_telling(sentence: str) -> bool:
            return len(sentence) >= _TELLING and self._letters.count(sentence) <= wanted.count(sentence)

        runs = [list(run) for quoted, run in groupby(range(len(self.texts)), is_quoted) if quoted]
        return [self._span(run[0], run[-1] + 1) for run in runs if any(is_telling(self._sentences[n]) for n in run)]

    def _unchanged(self, quote: Quote, wanted: str, near: float) -> Iterator[tuple[int, int]]:
        """The occurrence of the letters that has the quote's context."""
        places, ranked = list(self._occurrences(wanted)), []
        in_order = len(places) == quote.occurrences
        for number, left in enumerate(places):
            sides = self._agreement(quote, left, left + len(wanted))
            # Of a refrain, the occurrence that was quoted may be the one that has gone.
            if in_order or quote.occurrences == 1 or max(sides) >= _ALIKE:
                distance = abs(number - quote.occurrence) if in_order else abs(self.starts[self._owner(left)] - near)
                ranked.append((-sum(sides), distance, left))
        if ranked:
            yield (left := min(ranked)[2]), left + len(wanted)

    def _edited(self, quote: Quote, wanted: str) -> Iterator[tuple[int, int]]:
        """Runs of whole sentences that are much like the quote, best first."""
        if len(wanted) > _LONGEST_EDITED:
            return
        ranked = []
        for left, right in self._candidates(quote, wanted):
            found = self._letters[left:right]
            likeness, sides = _likeness(wanted, found), self._agreement(quote, left, right)
            plain = likeness >= _PLAINLY_ALIKE and len(wanted) >= _PLAINLY_LONG and quote.occurrences == 1
            neighbour = found[-_CONTEXT:] in quote.before or found[:_CONTEXT] in quote.after
            if likeness >= _ALIKE and not neighbour and (plain or max(sides) >= _ALIKE):
                ranked.append((-2 * likeness - sum(sides), left, right))
        yield from ((left, right) for _, left, right in sorted(ranked))

    def _candidates(self, quote: Quote, wanted: str) -> set[tuple[int, int]]:
        """Bits of the quote and its context vote for the sentence in which it starts."""
        whole, votes = quote.before + wanted + quote.after, Counter[int]()
        for offset in range(0, len(whole) - _GRAM + 1, max(len(whole) // _PROBES, 1)):
            places = self._occurrences(whole[offset : offset + _GRAM])
            votes.update({int(abs(self._edges - (one - offset + len(quote.before))).argmin()) for one in places})
        candidates, last = set(), len(self.texts)
        for first in {near for one, _ in votes.most_common(_CANDIDATES) for near in (one - 1, one) if 0 <= near < last}:
            stop = int(np.searchsorted(self._edges, self._edges[first] + len(wanted)))
            stops = (min(one, last) for one in (stop - 1, stop, stop + 1) if one > first)
            candidates |= {(int(self._edges[first]), int(self._edges[one])) for one in stops}
        return candidates

    def _occurrences(self, letters: str) -> Iterator[int]:
        place = -1
        while (place := self._letters.find(letters, place + 1)) >= 0:
            yield place

    def _context(self, left: int, right: int) -> tuple[str, str]:
        return self._letters[max(left - _CONTEXT, 0) : left], self._letters[right : right + _CONTEXT]

    def _agreement(self, quote: Quote, left: int, right: int) -> tuple[float, float]:
        before, after = self._context(left, right)
        earlier, later = quote.before[-_CONTEXT:], quote.after[:_CONTEXT]
        return _likeness(earlier, before[-len(earlier) :]), _likeness(later, after[: len(later)])

    def _owner(self, letter: int) -> int:
        return int(np.searchsorted(self._edges, letter, "right")) - 1

    def _span(self, first: int, stop: int) -> Span:
        return float(self.starts[first:stop].min()), float(self.ends[first:stop].max())

    def _with_margins(self, quote: Quote, left: int, right: int) -> Span:
        """The range keeps its margins around the sentences, unless another sentence has come into one."""
        first, stop = self._owner(left), self._owner(right - 1) + 1
        opens, closes = self._span(first, stop)
        start, end = max(round(opens + quote.lead, 3), 0.0), round(closes + quote.tail, 3)
        inside = [number for number in covered(self.starts, self.ends, start, end) if self._sentences[number]]
        if end <= start or not inside:
            return opens, closes
        return start if inside[0] == first else opens, end if inside[-1] == stop - 1 else closes


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio() if one and other else 0.0


def _grams(letters: str) -> list[str]:
    return [letters[first : first + _GRAM] for first in range(len(letters) - _GRAM + 1)]
