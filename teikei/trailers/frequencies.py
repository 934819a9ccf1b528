"""How common each word is in an archive."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from teikei.arrays import Floats, Hashes, offsets_of
from teikei.base_model import BUNDLED
from teikei.hashing import span_hash
from teikei.kernel import kernel
from teikei.parsing.morphemes import code_points
from teikei.patterns.lookup import Lookup
from teikei.trailers.terms import PARTS, Terms

FREQUENCIES_FILE = BUNDLED / "trailer-frequencies.json"


class Frequencies(BaseModel):
    """In columns, which load several times as fast as a mapping."""

    format: int = 1
    programmes: int = 0
    totals: list[int] = [0] * len(PARTS)  # uses of each part of speech
    words: list[str] = []
    documents: list[int] = []  # for each word, the programmes that have it
    uses: list[int] = []

    @classmethod
    def count(cls, terms: Terms) -> Self:
        _, firsts, words = np.unique(terms.words, return_index=True, return_inverse=True)
        return cls(
            programmes=len(terms.outline.programmes.ids),
            totals=np.bincount(terms.parts, minlength=len(PARTS)).tolist(),
            words=[terms.spell(first) for first in firsts.tolist()],
            documents=np.bincount(words[terms.is_first], minlength=len(firsts)).tolist(),
            uses=np.bincount(words).tolist(),
        )

    @classmethod
    def joined(cls, parts: Iterable[Self], least: int = 1) -> Self:
        """Without the words that fewer than `least` programmes have."""
        documents, uses, programmes, totals = Counter[str](), Counter[str](), 0, np.zeros(len(PARTS), np.int64)
        for part in parts:
            documents.update(dict(zip(part.words, part.documents, strict=True)))
            uses.update(dict(zip(part.words, part.uses, strict=True)))
            programmes, totals = programmes + part.programmes, totals + part.totals
        words = sorted(word for word, count in documents.items() if count >= least)
        return cls(
            programmes=programmes,
            totals=totals.tolist(),
            words=words,
            documents=[documents[word] for word in words],
            uses=[uses[word] for word in words],
        )

    def idf(self, words: Hashes) -> Floats:
        """Formula 2. A word that is not listed counts as half as common as the rarest that is."""
        return self._idf[self._position(words)]

    def uses_of(self, words: Hashes) -> Floats:
        return np.array([*self.uses, 0], np.float64)[self._position(words)]

    @cached_property
    def _position(self) -> Lookup:
        lengths = np.fromiter(map(len, self.words), np.int64, len(self.words))
        return Lookup(_hash_each(code_points("".join(self.words)), offsets_of(lengths)))

    @cached_property
    def _idf(self) -> Floats:
        documents = np.array([*self.documents, min(self.documents, default=1) / 2])
        return np.asarray(np.log(max(self.programmes, 1) / documents))


@cache
def bundled_frequencies() -> Frequencies:
    return Frequencies.model_validate_json(FREQUENCIES_FILE.read_bytes())


@kernel
def _hash_each(chars: NDArray[np.uint32], offsets: NDArray[np.int64]) -> Hashes:
    hashes = np.empty(len(offsets) - 1, np.uint64)
    for word in range(len(hashes)):
        hashes[word] = span_hash(chars, offsets[word], offsets[word + 1])
    return hashes
