"""Labelled examples in the form that workers pass to each other, and the patterns and stumps drawn from them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from teikei.arrays import Floats, Hashes, Indices, offsets_of, owners, spread
from teikei.boosting.table import StumpTable, graded_table, join_tables, presence_table
from teikei.patterns.facts import Fact, FactSheet
from teikei.patterns.lookup import Lookup
from teikei.patterns.similarity import SubtreeMatcher
from teikei.patterns.subtrees import MAX_NODES, enumerate_subtrees
from teikei.patterns.windows import NO_WINDOWS, Windows

_LEVELS_AT_ONCE = 2**24


class Labelling(NamedTuple):
    """What the driver needs to know of each example."""

    ids: Hashes  # the same in every stage; also the order of a random draw
    signs: Indices  # 1 or -1
    folds: Indices
    priors: Floats  # the margin to boost on from

    def take(self, chosen: Indices) -> Self:
        return type(self)._make(field[chosen] for field in self)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


class Examples(NamedTuple):
    labelling: Labelling
    fact_offsets: NDArray[np.int64]  # for each example, into `facts`
    facts: NDArray[np.int32]  # positions in `fact_ids`
    fact_ids: Hashes
    windows: Windows  # one for each example, or none

    def take(self, chosen: Indices) -> Self:
        starts, ends = self.fact_offsets[chosen], self.fact_offsets[chosen + 1]
        return self._replace(
            labelling=self.labelling.take(chosen),
            fact_offsets=offsets_of(ends - starts),
            facts=self.facts[spread(starts, ends)[1]],
            windows=self.windows.take(chosen) if len(self.windows.key_nodes) else self.windows,
        )


class Vocabulary(NamedTuple):
    """The words for the hashes in some examples."""

    facts: dict[int, Fact]
    words: dict[int, str]  # of the windows' nodes


class Patterns(NamedTuple):
    fact_ids: Hashes
    fact_supports: Indices
    subtree_ids: Hashes
    subtree_supports: Indices
    subtrees: Hashes


def make_examples(labelling: Labelling, sheet: FactSheet, windows: Windows = NO_WINDOWS) -> Examples:
    examples, ids = sheet.entries()
    distinct, facts = np.unique(ids, return_inverse=True)
    pairs = np.unique(examples * np.int64(len(distinct)) + facts)
    examples, facts = np.divmod(pairs, max(len(distinct), 1))
    offsets = offsets_of(np.bincount(examples, minlength=sheet.count))
    return Examples(labelling, offsets, facts.astype(np.int32), distinct, windows.compacted())


def enumerate_patterns(examples: Examples, subtree_nodes: int) -> Patterns:
    """The facts of every example, and the subtrees of the positives."""
    windows = examples.windows.take(examples.labelling.signs > 0) if subtree_nodes else NO_WINDOWS
    ids, rows = enumerate_subtrees(windows, subtree_nodes)
    ids, firsts, supports = np.unique(ids, return_index=True, return_counts=True)
    fact_supports = np.bincount(examples.facts, minlength=len(examples.fact_ids))
    return Patterns(examples.fact_ids, fact_supports, ids, supports, rows[firsts])


def subtree_rows(enumerations: Iterable[Patterns], ids: Hashes) -> Hashes:
    """The rows of these subtrees, from wherever they were enumerated."""
    rows = np.zeros((len(ids), MAX_NODES, 3), np.uint64)
    for patterns in enumerations if len(ids) else ():
        _, wanted, found = np.intersect1d(ids, patterns.subtree_ids, assume_unique=True, return_indices=True)
        rows[wanted] = patterns.subtrees[found]
    return rows


def stump_table(parts: Sequence[Examples], fact_ids: Hashes, subtree_ids: Hashes, subtrees: Hashes) -> StumpTable:
    """For these patterns, over the examples of all the parts in order."""
    position, firsts = Lookup(fact_ids), offsets_of(np.array([len(part.labelling.ids) for part in parts]))
    count = int(firsts[-1])
    patterns, examples = [], []
    for part, first in zip(parts, firsts, strict=False):
        found = position(part.fact_ids)[part.facts]
        patterns.append(found[found >= 0])
        examples.append(owners(part.fact_offsets)[found >= 0] + first)
    tables = [presence_table(fact_ids, np.concatenate(patterns), np.concatenate(examples), count)]
    step = max(_LEVELS_AT_ONCE // count, 1)
    for start in range(0, len(subtree_ids), step):
        matcher = SubtreeMatcher(subtrees[start : start + step])
        levels = np.empty((len(subtree_ids[start : start + step]), count), np.int32)
        for part, first, end in zip(parts, firsts, firsts[1:], strict=False):
            levels[:, first:end] = matcher.similarities(part.windows).T
        tables.append(graded_table(subtree_ids[start : start + step], levels))
    return join_tables(tables)
