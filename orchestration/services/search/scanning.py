"""Narrows a column of texts to those that may hold a phrase, at the speed of memory."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from teikei.arrays import Indices, Mask
from teikei.spelling import Phrase

_BLOCK = 2**18  # bytes, so that a block stays in the processor's cache for all its passes
_SAMPLE = 2**15


def rows_that_may_hold(texts: pa.ChunkedArray, phrases: Sequence[Phrase], among: Mask | None = None) -> Indices:
    """In order. `Phrase.find` has the last word."""
    if among is not None:
        texts = texts.slice(0, len(among) - int(among[::-1].argmax()) if among.any() else 0)
    if not len(texts):
        return np.zeros(0, np.int64)
    array = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
    width = np.int64 if pa.types.is_large_string(array.type) else np.int32
    offsets = np.frombuffer(array.buffers()[1], width)[array.offset : array.offset + len(array) + 1]
    data = np.frombuffer(array.buffers()[2] or b"", np.uint8)[: offsets[-1]]
    # RE2 takes several nanoseconds a byte, so it sees only the texts that hold one rare letter of a phrase.
    sample = data[:_SAMPLE].tobytes()
    marks = {mark for phrase in phrases for mark in _rarest_letter(phrase, sample)}
    holds = np.zeros(len(array), np.bool_)
    for first in range(int(offsets[0]), len(data), _BLOCK):
        block = data[first : first + _BLOCK + 1]
        for mark in marks:
            found = block == mark[0] if len(mark) == 1 else (block[:-1] == mark[0]) & (block[1:] == mark[1])
            holds[np.searchsorted(offsets, (first + np.flatnonzero(found)).astype(width), "right") - 1] = True
    rows = np.flatnonzero(holds if among is None else holds & among[: len(holds)])
    pattern = "|".join(phrase.pattern for phrase in phrases)
    return np.extract(pc.match_substring_regex(array.take(rows), pattern).to_numpy(zero_copy_only=False), rows)


def _rarest_letter(phrase: Phrase, sample: bytes) -> list[bytes]:
    """The last two bytes of each of its spellings. Each costs a pass, which counts as a few finds."""
    letters = ([spelling.encode()[-2:] for spelling in spellings] for spellings in phrase.letters)
    return min(letters, key=lambda marks: sum(10 + sample.count(mark) for mark in marks))
