"""A hash table from word hashes to their positions in a list."""

import numpy as np
from numpy.typing import NDArray

from teikei.arrays import Hashes
from teikei.kernel import kernel


class Lookup:
    def __init__(self, hashes: Hashes) -> None:
        self.hashes = np.array(hashes, np.uint64)
        # Mostly empty, because most look-ups miss and a miss ends at the first empty slot.
        self.slots = np.full(1 << (8 * len(hashes)).bit_length(), -1, np.int32)
        _fill(self.hashes, self.slots)

    def __call__(self, queries: Hashes) -> NDArray[np.int32]:
        """The first position of each query in the list, or -1."""
        return _find(self.hashes, self.slots, np.require(queries, np.uint64, ("C", "W")))


@kernel
def slot_of(hashes: Hashes, slots: NDArray[np.int32], query: np.uint64) -> int:
    mask = len(slots) - 1
    slot = int(np.int64(query) & mask)
    while slots[slot] >= 0 and hashes[slots[slot]] != query:
        slot = (slot + 1) & mask
    return slot


@kernel
def _fill(hashes: Hashes, slots: NDArray[np.int32]) -> None:
    for position in range(len(hashes) - 1, -1, -1):
        slots[slot_of(hashes, slots, hashes[position])] = position


@kernel
def _find(hashes: Hashes, slots: NDArray[np.int32], queries: Hashes) -> NDArray[np.int32]:
    found = np.empty(len(queries), np.int32)
    for index in range(len(queries)):
        found[index] = slots[slot_of(hashes, slots, queries[index])]
    return found
