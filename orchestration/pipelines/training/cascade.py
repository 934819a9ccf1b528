"""Runs the library's cascade on a store's programmes, over a job's workers."""

from collections.abc import Collection, Iterator, Sequence
from typing import cast

import pyarrow as pa

from orchestration.archive.models import choose_model
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.training.ensembles import StoredExamples
from schemas.jobs import Recipe
from schemas.messages import Collect, Extract
from teikei.arrays import Floats
from teikei.passages.cascade import Training, train_cascade
from teikei.passages.collecting import Lesson
from teikei.passages.corpus import Batch, middles_of
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Labels
from workers.store.examples import SCRATCH
from workers.store.segments import read_rows

_PROGRAMMES_IN_TASK = 32


def train_passages(job: Job, archive: Archive, recipe: Recipe, labels: Labels) -> PassageModel:
    base = choose_model(archive.manifest, recipe.kind, recipe.base).load(job.store) if recipe.base else None
    return train_cascade(StoredCorpus(job, archive), training_of(recipe), labels, cast("PassageModel | None", base))


def training_of(recipe: Recipe) -> Training:
    return Training(**recipe.model_dump(include=set(Training._fields)))


class StoredCorpus:
    """A `Corpus` whose work is a job's tasks."""

    def __init__(self, job: Job, archive: Archive) -> None:
        self._job, self._archive = job, archive
        self.versions = archive

    def collect(
        self, name: str, batches: Sequence[Batch], labels: Labels, base: PassageModel | None, lesson: Lesson
    ) -> StoredExamples:
        flat = [label._asdict() for programme in sorted(labels) for label in labels[programme]]
        labels_file = self._job.store.put_table(SCRATCH, pa.Table.from_pylist(flat))
        base_file = self._put(base) if base else None
        models = {fold: self._put(model) for fold, model in {one.fold: one.model for one in batches}.items()}
        rows = {one.programme: one for one in self._archive.rows(labels)}
        tasks = (
            Collect(
                programmes=[rows[programme] for programme in programmes],
                labels=labels_file,
                model=models[fold],
                base=base_file,
                fold=fold,
                **lesson._asdict(),
            )
            for programmes, fold, _ in batches
        )
        return StoredExamples(self._job, name, self._job.map(f"{name}: collecting examples", tasks))

    def find(self, models: Sequence[PassageModel], programmes: Sequence[str], fast: bool) -> Iterator[list[pa.Table]]:
        files, rows = [self._put(model) for model in models], self._archive.rows(programmes)
        tasks = (
            Extract(programmes=rows[first : first + _PROGRAMMES_IN_TASK], models=files, fast=fast)
            for first in range(0, len(rows), _PROGRAMMES_IN_TASK)
        )
        for reply in self._job.map("Scoring", tasks):
            yield [self._job.store.get_table(file) for file in reply.files]

    def sentence_middles(self, programmes: Collection[str]) -> dict[str, Floats]:
        return {
            rows.programme: middles_of(read_rows(self._job.store, [rows], ["start", "end"]))
            for rows in self._archive.rows(programmes)
        }

    def _put(self, model: PassageModel) -> str:
        return self._job.store.put(SCRATCH, model.to_bytes(), "json")
