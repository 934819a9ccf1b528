"""What a search looks for: a phrase, its aliases, and failing those, all of its words."""

import numpy as np
import pyarrow as pa

from orchestration.archive.aliases import other_names, read_aliases
from orchestration.archive.search_index import Index
from orchestration.services.search.scanning import rows_that_may_hold
from teikei.addresses import split_address
from teikei.arrays import Indices, Mask
from teikei.spelling import Phrase, fold

Span = tuple[int, int]
_SNIPPET_BEFORE, _SNIPPET = 20, 60  # characters


class Query:
    def __init__(self, index: Index, text: str) -> None:
        phrase, aliases = Phrase(text), read_aliases(index.store, index.manifest)
        self.phrases = _with_aliases(phrase, other_names(aliases, phrase.key))
        words = [Phrase(word) for word in text.split() if fold(word)]
        self.words = [_with_aliases(word, other_names(aliases, word.key)) for word in words] if words[1:] else []
        self.addresses = [split_address(one.key) for one in self.phrases]

    def rows_with_phrase(self, texts: pa.ChunkedArray, among: Mask | None = None) -> Indices:
        """A few more than `find_phrase` accepts."""
        return rows_that_may_hold(texts, self.phrases, among)

    def rows_with_words(self, texts: pa.ChunkedArray, among: Mask | None = None) -> Indices:
        """A few more than `find_words` accepts."""
        if not self.words:
            return np.zeros(0, np.int64)
        rows = rows_that_may_hold(texts, self.words[0], among)
        for word in self.words[1:]:
            rows = rows[rows_that_may_hold(texts.take(rows), word)]
        return rows

    def find_phrase(self, text: str) -> Span | None:
        return _find(self.phrases, text)

    def find_words(self, text: str) -> Span | None:
        spans = [span for word in self.words if (span := _find(word, text))]
        return min(spans) if spans and len(spans) == len(self.words) else None


def snippet(text: str, place: int) -> str:
    first = max(min(place - _SNIPPET_BEFORE, len(text) - _SNIPPET), 0)
    return "…" * (first > 0) + text[first : first + _SNIPPET] + "…" * (first + _SNIPPET < len(text))


def _with_aliases(phrase: Phrase, names: list[str]) -> list[Phrase]:
    return [phrase, *(Phrase(name) for name in names if fold(name) != phrase.key)]


def _find(phrases: list[Phrase], text: str) -> Span | None:
    return next((span for phrase in phrases if (span := phrase.find(text))), None)
