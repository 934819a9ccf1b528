"""Trains one ensemble over the workers: enumerates patterns, shards them, and runs the rounds."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from orchestration.engine.context import Job
from orchestration.pipelines.training.rounds import ShardedSearch
from schemas.messages import Enumerate, Matrix, Part
from schemas.packing import pack_arrays
from teikei.arrays import Floats, Hashes, Indices
from teikei.boosting.ensemble import Ensemble, Pattern
from teikei.boosting.examples import Labelling
from teikei.boosting.loop import Learning, boost, mean_fit, tempered, trust_in
from teikei.patterns.subtrees import WORD, decode_subtree
from workers.store import Store
from workers.store.examples import SCRATCH, labelling_of, read_patterns, read_subtrees, read_vocabulary

# Examples times subtrees. A cell takes about two bytes.
_CELLS_IN_SHARD = 150_000_000
_CELLS_IN_ALL = 500_000_000


class Learned(NamedTuple):
    ensemble: Ensemble
    folds: list[Ensemble]  # each without its fold's examples; AdaBoost has only the ensemble itself
    labelling: Labelling
    margins: Floats  # held out, except for AdaBoost


def joined_labelling(parts: Sequence[Part]) -> Labelling:
    each = [labelling_of(part) for part in parts]
    chosen = [
        one if part.chosen is None else one.take(np.array(part.chosen, np.int64))
        for one, part in zip(each, parts, strict=True)
    ]
    return Labelling._make(map(np.concatenate, zip(*chosen, strict=True)))


def learn(
    job: Job, name: str, parts: Sequence[Part], learning: Learning, base: Ensemble | None = None, boost_on: bool = False
) -> Learned:
    """`parts` are replies of tasks that called `write_part`. With `boost_on`, margins start from their priors."""
    labelling = joined_labelling(parts)
    if not len(labelling.signs):
        return Learned(base or Ensemble(), [base or Ensemble()], labelling, labelling.priors)
    tasks = (Enumerate(part=part, subtree_nodes=learning.subtree_nodes) for part in parts)
    enumerations = [written.file for written in job.map(f"{name}: enumerating patterns", tasks)]
    facts, subtrees = _supported(job.store, enumerations, learning.min_support, len(labelling.signs))
    patterns = job.store.put(SCRATCH, pack_arrays({"facts": facts, "subtrees": subtrees}), "arrow")
    matrix = job.store.put(
        SCRATCH, Matrix(parts=list(parts), enumerations=enumerations, patterns=patterns).encode(), "json"
    )
    waves = len(subtrees) * len(labelling.signs) // (_CELLS_IN_SHARD * job.pool.slots) + 1
    search = ShardedSearch(job, name, matrix, job.shards or waves * job.pool.slots, learning)
    with closing(search):
        boosted = boost(search, learning, labelling.signs, labelling.priors if boost_on else None, labelling.folds)
    if base:
        boosted = tempered(boosted, trust_in(labelling.signs), labelling.priors)

    mean = mean_fit(boosted.folds)
    spelled = _spelled(job.store, parts, enumerations, {pattern for pattern, _ in mean.votes}, subtrees)
    ensemble = Ensemble.spelled(mean, spelled, base, boosted.losses)
    return Learned(
        ensemble, [Ensemble.spelled(fit, spelled, base, ()) for fit in boosted.folds], labelling, boosted.margins
    )


def _supported(
    store: Store, enumerations: Sequence[str], min_support: int | None, examples: int
) -> tuple[Hashes, Hashes]:
    """The ids of the facts and subtrees that have enough support."""
    facts = subtrees = np.zeros(0, np.uint64), np.zeros(0, np.int64)
    for file in enumerations:
        patterns = read_patterns(store, file)
        facts = _summed(facts, (patterns.fact_ids, patterns.fact_supports))
        subtrees = _summed(subtrees, (patterns.subtree_ids, patterns.subtree_supports))
    least = min_support or 1
    while min_support is None and np.sum(subtrees[1] >= least) * examples > _CELLS_IN_ALL:
        least += 1
    return facts[0][facts[1] >= (min_support or 1)], subtrees[0][subtrees[1] >= least]


def _summed(*counts: tuple[Hashes, Indices]) -> tuple[Hashes, Indices]:
    ids, positions = np.unique(np.concatenate([ids for ids, _ in counts]), return_inverse=True)
    return ids, np.bincount(positions, np.concatenate([supports for _, supports in counts])).astype(np.int64)


def _spelled(
    store: Store, parts: Sequence[Part], enumerations: Sequence[str], ids: set[int], subtree_ids: Hashes
) -> dict[int, Pattern]:
    chosen = np.intersect1d(np.array(list(ids), np.uint64), subtree_ids, assume_unique=True)
    rows = read_subtrees(store, enumerations, chosen)
    vocabulary = read_vocabulary(store, parts, ids | set(rows[:, :, WORD:].ravel().tolist()))
    subtrees = {
        identity: tuple(decode_subtree(row, vocabulary.words))
        for identity, row in zip(chosen.tolist(), rows, strict=True)
    }
    return {**vocabulary.facts, **subtrees}
