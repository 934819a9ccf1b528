"""Scores passage models on a store's labels."""

from collections.abc import Sequence
from typing import cast

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.labels import read_labels
from orchestration.archive.models import Chosen, model_in_use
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
from teikei.passages.scoring import Found, Labels, named_passages, scores, tally


def evaluate(job: Job, chosen: Chosen, min_score: float | None = None, fast: bool = False) -> Report | None:
    """A model's scores. None if it has seen every labelled programme."""
    archive, labels = _labelled(job, chosen.kind)
    model = cast("PassageModel", chosen.load(job.store))
    report = evaluation.evaluate(StoredCorpus(job, archive), model, labels, min_score, fast)
    return report and {"kind": chosen.kind, "model": chosen.name} | report


def beside_model_in_use(job: Job, chosen: Chosen, min_score: float | None = None, fast: bool = False) -> Report:
    """The field `in_use` of a model's report: both models' scores on the programmes that neither has seen.

    If the model has seen them all, the one in use is scored alone.
    """
    current = model_in_use(job.store.manifest(), chosen.kind)
    if not current or current.file == chosen.file:
        return {}
    archive, labels = _labelled(job, chosen.kind)
    models = {one.name: cast("PassageModel", one.load(job.store)) for one in (chosen, current)}
    for names in ([chosen.name, current.name], [current.name]):
        seen = archive.seen_by([mark for name in names for mark in models[name].trained_on], labels)
        unseen = {one: labels[one] for one in archive.one_version_each(labels.keys() - seen)}
        if count := len(named_passages(unseen)):
            compared = [models[name] for name in names]
            found = evaluation.find_labelled(StoredCorpus(job, archive), compared, unseen, min_score, fast)
            rows = [
                {"model": name} | scores([tally(own, passages.get(one, [])) for one, own in unseen.items()])
                for name, passages in zip(names, found, strict=True)
            ]
            return {"in_use": {"model": current.name, "programmes": len(unseen), "labels": count, "scores": rows}}
    return {"in_use": {"model": current.name, "programmes": 0, "labels": 0, "scores": []}}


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
