"""What the networks make of a batch. Each text is read once, for all kinds and models."""

from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from teikei.arrays import Floats, Indices, offsets_of, spread
from teikei.networks import Network
from teikei.networks.outputs import LEAD, VIEW, WINDOW, Output
from teikei.networks.pieces import END, START, Pieces
from teikei.networks.weights import run, vocabulary
from teikei.outline import Outline

_BLOCK = 48  # a longer sentence is read in several windows, so that every key has some text after it
_ENOUGH_PIECES = 8  # of a sentence that a window cuts off
_WINDOWS_KEPT = 2048  # training reads the same windows for each part of a model, and a series repeats its opening


class Reading(NamedTuple):
    """A network's outputs around each of some keys."""

    network: Network
    pieces: Pieces
    outputs: NDArray[np.float32] | NDArray[np.float16]  # [row, output]
    shifts: Indices  # for each key, from a piece to its row
    firsts: Indices  # for each key, the pieces that were read with it
    ends: Indices

    def take(self, chosen: Indices) -> Self:
        return self._replace(shifts=self.shifts[chosen], firsts=self.firsts[chosen], ends=self.ends[chosen])

    def window(self, key: int) -> tuple[int, NDArray[np.float32] | NDArray[np.float16]]:
        """The first piece that was read with a key, and the outputs from there on."""
        first, shift = int(self.firsts[key]), self.shifts[key]
        return first, self.outputs[first + shift : self.ends[key] + shift]

    def of_morphemes(self, firsts: Indices, ends: Indices, output: int | slice = slice(None)) -> Floats:
        """For each key, the mean over a range of morphemes; NaN if that was not read with the key."""
        return self._means(self.pieces.morpheme_pieces[firsts], self.pieces.morpheme_ends[ends - 1], output)

    def of_sentences(self, sentences: Indices, output: int) -> Floats:
        return self._means(self.pieces.sentence_pieces[sentences], self.pieces.sentence_pieces[sentences + 1], output)

    def _means(self, firsts: Indices, ends: Indices, output: int | slice) -> Floats:
        needed = np.minimum(ends - firsts, _ENOUGH_PIECES)
        firsts, ends = np.maximum(firsts, self.firsts), np.minimum(ends, self.ends)
        read, values = np.flatnonzero(ends - firsts >= needed), self.outputs[:, output]
        means, counts = np.full((len(firsts), *values.shape[1:]), np.nan), (ends - firsts)[read]
        rows = spread((firsts + self.shifts)[read], (ends + self.shifts)[read])[1]
        # Not a running total, whose rounding would depend on the rest of the batch.
        means[read] = (np.add.reduceat(values[rows].astype(np.float64), offsets_of(counts)[:-1]).T / counts).T
        return means


class Reader:
    def __init__(self, outline: Outline) -> None:
        self.pieces = vocabulary().cut(outline)
        self._inputs = np.stack([self.pieces.ids, self.pieces.tags, self.pieces.mentions], axis=1)
        self._programme_pieces = self.pieces.sentence_pieces[outline.programmes.offsets]

    def read(self, network: Network, morphemes: Indices) -> Reading:
        """Around the keys that start at these morphemes. The small network reads their whole programmes."""
        pieces = self.pieces.morpheme_pieces[morphemes]
        programme = self._programme_pieces.searchsorted(pieces, "right") - 1
        firsts, ends = self._programme_pieces[programme], self._programme_pieces[programme + 1]
        if network == "small":
            return Reading(network, self.pieces, self._small_outputs, np.zeros_like(pieces), firsts, ends)
        openings = self.pieces.sentence_pieces[self.pieces.sentence_pieces.searchsorted(pieces, "right") - 1]
        blocks = pieces - (pieces - openings) % _BLOCK
        firsts = np.maximum(np.minimum(blocks - LEAD, ends - WINDOW), firsts)
        ends = np.minimum(firsts + WINDOW, ends)
        _, distinct, window = np.unique(firsts, return_index=True, return_inverse=True)
        texts = [self._inputs[first:end].tobytes() for first, end in zip(firsts[distinct], ends[distinct], strict=True)]
        outputs = np.concatenate([np.zeros((0, len(Output) + VIEW), np.float16), *map(_encoded, texts)])
        return Reading(
            network, self.pieces, outputs, offsets_of((ends - firsts)[distinct])[window] - firsts, firsts, ends
        )

    @cached_property
    def _small_outputs(self) -> NDArray[np.float32]:
        programmes = (self._inputs[first:end] for first, end in pairwise(self._programme_pieces))
        return np.concatenate([np.zeros((0, len(Output)), np.float32), *(run("small", one) for one in programmes)])


_READERS: WeakKeyDictionary[Outline, Reader] = WeakKeyDictionary()


def reader_of(outline: Outline) -> Reader:
    if outline not in _READERS:
        _READERS[outline] = Reader(outline)
    return _READERS[outline]


@lru_cache(_WINDOWS_KEPT)
def _encoded(window: bytes) -> NDArray[np.float16]:
    pieces = np.pad(np.frombuffer(window, np.int32).reshape(-1, 3), ((1, 1), (0, 0)))
    pieces[[0, -1], 0] = START, END
    return run("encoder", pieces)[1:-1].astype(np.float16)
