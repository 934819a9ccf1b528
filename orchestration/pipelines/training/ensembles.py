"""One ensemble's examples as files in the store, enumerated and searched by the workers."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from typing import Self

import numpy as np

from orchestration.engine.context import Job
from orchestration.pipelines.training.rounds import ShardedSearch
from schemas.messages import Enumerate, Matrix, Part
from schemas.packing import pack_arrays
from teikei.arrays import Hashes, Mask
from teikei.boosting.examples import Examples, Labelling, Patterns, Vocabulary
from teikei.boosting.learning import chosen_by_part
from teikei.boosting.loop import Learning, Search
from workers.store.examples import SCRATCH, labelling_of, read_examples, read_patterns, read_vocabulary

# Examples times subtrees. A cell takes about two bytes.
_CELLS_IN_SHARD = 150_000_000


class StoredExamples:
    """An `ExampleSet` from the replies of tasks that called `write_part`."""

    def __init__(self, job: Job, name: str, parts: Sequence[Part]) -> None:
        self._job, self._name, self._parts = job, name, list(parts)
        self._enumerations: dict[int, list[str]] = {}
        self.labelling = Labelling.joined(map(labelling_of, parts))

    def parts(self) -> Iterator[Examples]:
        return (read_examples(self._job.store, part) for part in self._parts)

    def subset(self, chosen: Mask) -> Self:
        each = chosen_by_part(chosen, [labelling_of(part) for part in self._parts])
        parts = [
            part.model_copy(update={"chosen": (own if part.chosen is None else np.array(part.chosen)[own]).tolist()})
            for part, own in zip(self._parts, each, strict=True)
        ]
        return type(self)(self._job, self._name, parts)

    def patterns(self, subtree_nodes: int) -> Iterator[Patterns]:
        return (read_patterns(self._job.store, file) for file in self._enumerated(subtree_nodes))

    def search(self, facts: Hashes, subtrees: Hashes, learning: Learning) -> AbstractContextManager[Search]:
        job = self._job
        patterns = job.store.put(SCRATCH, pack_arrays({"facts": facts, "subtrees": subtrees}), "arrow")
        matrix = Matrix(parts=self._parts, enumerations=self._enumerated(learning.subtree_nodes), patterns=patterns)
        waves = len(subtrees) * len(self.labelling.signs) // (_CELLS_IN_SHARD * job.pool.slots) + 1
        file = job.store.put(SCRATCH, matrix.encode(), "json")
        return closing(ShardedSearch(job, self._name, file, job.shards or waves * job.pool.slots, learning))

    def vocabulary(self, ids: Collection[int]) -> Vocabulary:
        return read_vocabulary(self._job.store, self._parts, ids)

    def _enumerated(self, subtree_nodes: int) -> list[str]:
        if subtree_nodes not in self._enumerations:
            tasks = (Enumerate(part=part, subtree_nodes=subtree_nodes) for part in self._parts)
            replies = self._job.map(f"{self._name}: enumerating patterns", tasks)
            self._enumerations[subtree_nodes] = [written.file for written in replies]
        return self._enumerations[subtree_nodes]
