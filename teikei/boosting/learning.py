"""Learns one ensemble: enumerates patterns, keeps those with support, runs the rounds and spells the winners."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from typing import NamedTuple, Protocol, Self

import numpy as np

from teikei.arrays import Floats, Hashes, Indices, Mask, offsets_of
from teikei.boosting.ensemble import Ensemble, Pattern
from teikei.boosting.examples import (
    Examples,
    Labelling,
    Patterns,
    Vocabulary,
    enumerate_patterns,
    stump_table,
    subtree_rows,
)
from teikei.boosting.loop import Learning, Search, boost, mean_fit, tempered, trust_in
from teikei.boosting.search import best_stumps
from teikei.patterns.subtrees import WORD, decode_subtree

# Examples times subtrees. A cell takes about two bytes.
_CELLS_IN_ALL = 500_000_000


class ExampleSet(Protocol):
    """The examples of one ensemble, in parts. It hides where the parts are kept and where the shards run."""

    labelling: Labelling  # of all the parts, in order

    def parts(self) -> Iterable[Examples]: ...

    def subset(self, chosen: Mask) -> Self: ...

    def patterns(self, subtree_nodes: int) -> Iterable[Patterns]:
        """Each part's, enumerated once however often they are asked for."""

    def search(self, facts: Hashes, subtrees: Hashes, learning: Learning) -> AbstractContextManager[Search]:
        """A search for the best stumps among these patterns."""

    def vocabulary(self, ids: Collection[int]) -> Vocabulary:
        """The words for at least these hashes."""


class Learned(NamedTuple):
    ensemble: Ensemble
    folds: list[Ensemble]  # each without its fold's examples; AdaBoost has only the ensemble itself
    labelling: Labelling
    margins: Floats  # held out, except for AdaBoost


def learn(
    examples: ExampleSet, learning: Learning, base: Ensemble | None = None, boost_on: bool = False, trust: float = 0.0
) -> Learned:
    """The new stumps are added to those of `base`. With `boost_on`, margins start from the examples' priors.

    `trust` is the least share of their votes that they keep beside a base.
    """
    labelling, nodes = examples.labelling, learning.subtree_nodes
    if not len(labelling.signs):
        return Learned(base or Ensemble(), [base or Ensemble()], labelling, labelling.priors)
    facts, subtrees = _supported(examples.patterns(nodes), learning.min_support, len(labelling.signs))
    with examples.search(facts, subtrees, learning) as search:
        boosted = boost(search, learning, labelling.signs, labelling.priors if boost_on else None, labelling.folds)
    if base:
        boosted = tempered(boosted, max(trust, trust_in(labelling.signs)), labelling.priors)

    mean = mean_fit(boosted.folds)
    spelled = _spelled(examples, nodes, {pattern for pattern, _ in mean.votes}, subtrees)
    folds = [Ensemble.spelled(fit, spelled, base, ()) for fit in boosted.folds]
    return Learned(Ensemble.spelled(mean, spelled, base, boosted.losses), folds, labelling, boosted.margins)


def chosen_by_part(chosen: Mask, parts: Sequence[Labelling]) -> list[Indices]:
    """A choice among all the examples, as positions in each part."""
    edges = offsets_of(np.array([len(part.ids) for part in parts]))
    return [np.flatnonzero(chosen[first:end]) for first, end in pairwise(edges)]


class MemoryExamples:
    """An `ExampleSet` in this process, searched as one shard."""

    def __init__(self, parts: Sequence[tuple[Examples, Vocabulary]]) -> None:
        self._parts, self._vocabularies = [part for part, _ in parts], [words for _, words in parts]
        self._patterns: dict[int, list[Patterns]] = {}
        self.labelling = Labelling.joined(part.labelling for part in self._parts)

    def parts(self) -> list[Examples]:
        return self._parts

    def subset(self, chosen: Mask) -> Self:
        each = chosen_by_part(chosen, [part.labelling for part in self._parts])
        return type(self)(list(zip(map(Examples.take, self._parts, each), self._vocabularies, strict=True)))

    def patterns(self, subtree_nodes: int) -> list[Patterns]:
        if subtree_nodes not in self._patterns:
            self._patterns[subtree_nodes] = [enumerate_patterns(part, subtree_nodes) for part in self._parts]
        return self._patterns[subtree_nodes]

    def search(self, facts: Hashes, subtrees: Hashes, learning: Learning) -> AbstractContextManager[Search]:
        table = stump_table(self._parts, facts, subtrees, subtree_rows(self.patterns(learning.subtree_nodes), subtrees))
        return nullcontext(lambda queries: [best_stumps(table, query) for query in queries])

    def vocabulary(self, ids: Collection[int]) -> Vocabulary:
        joined = Vocabulary({}, {})
        for facts, words in self._vocabularies:
            joined.facts.update(facts)
            joined.words.update(words)
        return joined


def _supported(enumerations: Iterable[Patterns], min_support: int | None, examples: int) -> tuple[Hashes, Hashes]:
    """The ids of the facts and subtrees that have enough support."""
    facts = subtrees = np.zeros(0, np.uint64), np.zeros(0, np.int64)
    for patterns in enumerations:
        facts = _summed(facts, (patterns.fact_ids, patterns.fact_supports))
        subtrees = _summed(subtrees, (patterns.subtree_ids, patterns.subtree_supports))
    least = min_support or 1
    while min_support is None and np.sum(subtrees[1] >= least) * examples > _CELLS_IN_ALL:
        least += 1
    return facts[0][facts[1] >= (min_support or 1)], subtrees[0][subtrees[1] >= least]


def _summed(*counts: tuple[Hashes, Indices]) -> tuple[Hashes, Indices]:
    ids, positions = np.unique(np.concatenate([ids for ids, _ in counts]), return_inverse=True)
    return ids, np.bincount(positions, np.concatenate([supports for _, supports in counts])).astype(np.int64)


def _spelled(examples: ExampleSet, subtree_nodes: int, ids: set[int], subtree_ids: Hashes) -> dict[int, Pattern]:
    chosen = np.intersect1d(np.array(list(ids), np.uint64), subtree_ids, assume_unique=True)
    rows = subtree_rows(examples.patterns(subtree_nodes), chosen)
    vocabulary = examples.vocabulary(ids | set(rows[:, :, WORD:].ravel().tolist()))
    subtrees = {
        identity: tuple(decode_subtree(row, vocabulary.words))
        for identity, row in zip(chosen.tolist(), rows, strict=True)
    }
    return {**vocabulary.facts, **subtrees}
