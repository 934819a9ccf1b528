"""Scores passage models on a store's labels."""

from collections.abc import Sequence
from typing import cast

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.labels import read_labels
from orchestration.archive.models import Chosen
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import reparse_outdated
from orchestration.pipelines.training.cascade import StoredCorpus, training_of
from orchestration.pipelines.training.passages import forget_rounds
from schemas.jobs import Recipe
from teikei.errors import NotFound
from teikei.passages import evaluation
from teikei.passages.evaluation import Report
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Found, Labels, named_passages


def evaluate(job: Job, chosen: Chosen, min_score: float | None = None, fast: bool = False) -> Report | None:
    """A model's scores. None if it has seen every labelled programme."""
    archive, labels = _labelled(job, chosen.kind)
    model = cast("PassageModel", chosen.load(job.store))
    report = evaluation.evaluate(StoredCorpus(job, archive), model, labels, min_score, fast)
    return report and {"kind": chosen.kind, "model": chosen.name} | report


def cross_validate(
    job: Job, recipe: Recipe, by_series: bool = False, min_score: float | None = None, fast: bool = False
) -> Report:
    archive, labels = _labelled(job, recipe.kind)
    series = {one: entry["series"] for one, entry in read_catalogue(archive, labels).items()} if by_series else None
    report = evaluation.cross_validate(StoredCorpus(job, archive), training_of(recipe), labels, series, min_score, fast)
    forget_rounds(job)
    return {"kind": recipe.kind} | report


def find_labelled(
    job: Job, archive: Archive, models: Sequence[PassageModel], labels: Labels, min_score: float | None = None
) -> list[Found]:
    """Each model's passages in the labelled programmes."""
    return evaluation.find_labelled(StoredCorpus(job, archive), models, labels, min_score)


def _labelled(job: Job, kind: str) -> tuple[Archive, Labels]:
    reparse_outdated(job)
    archive = Archive(job.store)
    labels = read_labels(archive, kind)
    if not named_passages(labels):
        raise NotFound(f"No {kind} passage is labelled. Run `teikei labels add FILE` first.")
    return archive, labels
