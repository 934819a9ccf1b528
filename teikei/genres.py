"""Tells factual programmes from fiction by how often they use common words."""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from teikei.arrays import Floats, Hashes
from teikei.hashing import word_hash
from teikei.programmes import Programmes

MODEL_FILE = Path(__file__).with_name("models") / "genre.json"


class GenreModel(BaseModel):
    """A logistic regression on `word_rates`. A positive margin is factual."""

    format: Literal[1] = 1
    bias: float
    weights: dict[str, float]  # by word, as written


def genres(programmes: Programmes) -> list[str]:
    """For each programme, factual or fiction."""
    words, weights, bias = _bundled()
    return ["factual" if margin > 0 else "fiction" for margin in word_rates(programmes, words) @ weights + bias]


def word_rates(programmes: Programmes, words: Hashes) -> Floats:
    """[programme, word]: the square root of each word's share of them all. `words` are sorted hashes."""
    parses = programmes.parses
    edges = parses.sentence_morphemes[programmes.offsets]
    counts = np.zeros((len(programmes.ids), len(words)))
    for row, first, end in zip(counts, edges, edges[1:], strict=False):
        surfaces = np.sort(parses.surfaces[first:end])
        row[:] = np.searchsorted(surfaces, words, "right") - np.searchsorted(surfaces, words)
    return np.asarray(np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)))


@cache
def _bundled() -> tuple[Hashes, Floats, float]:
    model = GenreModel.model_validate_json(MODEL_FILE.read_bytes())
    words = np.array([word_hash(word) for word in model.weights], np.uint64)
    order = np.argsort(words)
    return words[order], np.array(list(model.weights.values()))[order], model.bias
