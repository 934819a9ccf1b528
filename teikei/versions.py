"""Finds the versions of one programme by their text: SRT beside ASS, another track, a copy."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from teikei.arrays import Indices
from teikei.hashing import span_hash
from teikei.kernel import kernel
from teikei.parsing.morphemes import code_points
from teikei.programmes import Programmes

BINS = 64
_SHINGLE = 5  # characters
_EMPTY = 0
_ALIKE = 0.7  # share of shingles in common; episodes that share only songs and recaps stay far below

Signatures = NDArray[np.uint16]


def signatures(programmes: Programmes) -> Signatures:
    """[programme, bin]: a one-permutation MinHash of the letters, whatever their punctuation and cues."""
    parses = programmes.parses
    edges = parses.morpheme_chars[parses.sentence_morphemes[programmes.offsets]]
    sketches = np.full((len(programmes.ids), BINS), _EMPTY, np.uint16)
    _sketch(parses.chars, edges, sketches)
    return sketches


def text_signature(sentences: Iterable[str]) -> Signatures:
    """[bin]: what `signatures` gives for one programme, with no parse."""
    chars, sketches = code_points("".join(sentences)), np.full((1, BINS), _EMPTY, np.uint16)
    _sketch(chars, np.array([0, len(chars)], np.int32), sketches)
    return sketches.ravel()


def unpack_signatures(column: pa.ChunkedArray) -> Signatures:
    """From a column of their bytes."""
    packed = column.combine_chunks().cast(pa.binary(2 * BINS))
    return np.frombuffer(packed.buffers()[1] or b"", np.uint16, len(packed) * BINS).reshape(-1, BINS)


def group_versions(sketches: Signatures) -> Indices:
    """For each programme, the position of the first of its versions."""
    firsts = np.arange(len(sketches))
    # Four bins read as one number: versions almost surely agree on one such band, and others almost never.
    for band in np.ascontiguousarray(sketches).view(np.uint64).T:
        _, earliest, bucket = np.unique(band, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts != firsts[earliest[bucket]])
        earlier = earliest[bucket[later]]
        filled = (sketches[later] != _EMPTY) | (sketches[earlier] != _EMPTY)
        alike = ((sketches[later] == sketches[earlier]) & filled).sum(axis=1) > _ALIKE * filled.sum(axis=1)
        one, other = later[alike], earlier[alike]
        while (firsts[one] != firsts[other]).any():
            np.minimum.at(firsts, np.maximum(firsts[one], firsts[other]), np.minimum(firsts[one], firsts[other]))
            while (firsts != firsts[firsts]).any():
                firsts = firsts[firsts]
    return firsts


@kernel
def _sketch(chars: NDArray[np.uint32], edges: NDArray[np.int32], sketches: Signatures) -> None:
    letters = np.empty(len(chars), np.uint32)
    smallest = np.empty(BINS, np.uint64)
    for programme in range(len(sketches)):
        count = 0
        for char in chars[edges[programme] : edges[programme + 1]]:
            if 0x3041 <= char < 0xFF00 or 0x30 <= char <= 0x39 or 0x61 <= (char | 0x20) <= 0x7A:
                letters[count] = char
                count += char != 0x30FB  # ・
        smallest[:] = 2**63
        for start in range(max(count - _SHINGLE + 1, 1)):
            shingle = span_hash(letters, start, min(start + _SHINGLE, count)) >> np.uint64(1)
            slot = np.int64(shingle) % BINS
            if shingle < smallest[slot]:
                smallest[slot] = shingle
                sketches[programme, slot] = np.int64(shingle) // BINS % 0xFFFF + 1
