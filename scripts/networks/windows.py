"""Which windows a network is trained on."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from networks.fitting import fitted_starts
from networks.targets import Corpus
from teikei.arrays import Floats, Indices
from teikei.networks.outputs import LEAD, WINDOW, Output

_NEAR = 50  # pieces; keys as near as this share a window
_JITTER = 18


def presented(corpus: Corpus, chosen: Indices, output: Output) -> Indices:
    """The first pieces of the true keys of a kind, in the chosen programmes."""
    return corpus.firsts[_within(corpus, chosen) & (corpus.outputs == output) & (corpus.truths > 0)]


def doubtful(corpus: Corpus, chosen: Indices, output: Output, scores: Floats, count: int, random: Generator) -> Indices:
    """Those of false keys, drawn mostly from the ones that the small network takes for true."""
    false = np.flatnonzero(_within(corpus, chosen) & (corpus.outputs == output) & (corpus.truths == 0))
    order = np.argsort(-(np.minimum(scores[false], -2) + random.gumbel(size=len(false))))
    return corpus.firsts[false[order[:count]]]


def around(corpus: Corpus, pieces: Indices, random: Generator) -> Indices:
    """Windows that hold these pieces much as the encoder will meet them."""
    pieces = np.sort(pieces)
    sentences = corpus.sentence_pieces[corpus.sentence_pieces.searchsorted(pieces, "right") - 1]
    kept: list[int] = []
    for piece, anchor in zip(pieces.tolist(), np.maximum(sentences, pieces - _NEAR).tolist(), strict=True):
        if not kept or piece > kept[-1] + _NEAR:
            kept.append(anchor)
    return fitted_starts(corpus, np.array(kept), LEAD + random.integers(-_JITTER, _JITTER // 2, len(kept)))


def tiles(corpus: Corpus, chosen: Indices, random: Generator) -> Indices:
    """Windows that cover every target of the chosen programmes."""
    step = WINDOW - 20
    shift = int(random.integers(step))
    starts = np.unique((corpus.firsts[_within(corpus, chosen)] + shift) // step) * step - shift
    return fitted_starts(corpus, np.clip(starts + step // 2, 0, len(corpus.inputs) - 1), np.array(WINDOW // 2))


def in_batches(starts: Indices, size: int, random: Generator) -> Iterator[Indices]:
    yield from np.array_split(random.permutation(starts), max(len(starts) // size, 1))


def _within(corpus: Corpus, chosen: Indices) -> np.ndarray:
    return np.isin(corpus.programme_pieces.searchsorted(corpus.firsts, "right") - 1, chosen)
