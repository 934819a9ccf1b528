"""Compares a model with the one in use, on the best evidence that the store has."""

from typing import cast

from orchestration.archive.labels import read_labels
from orchestration.archive.models import Chosen, choose_model, model_in_use
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.evaluation import find_labelled
from orchestration.pipelines.ingest.parsing import reparse_outdated
from orchestration.pipelines.training.cascade import train_passages
from schemas.comparison import Comparison
from schemas.jobs import Recipe
from teikei.hashing import word_hash
from teikei.passages.model import PassageModel
from teikei.passages.promotion import compared_f1, fault, passages_kept, shortfall, split, unproven_fault
from teikei.passages.scoring import Labels, named_passages

_SAMPLED_PROGRAMMES = 60


def compare(job: Job, chosen: Chosen, recipe: Recipe | None = None) -> Comparison:
    """With the `recipe` that made it, a model that has seen every label can still be judged on held-out ones."""
    current = model_in_use(job.store.manifest(), chosen.kind)
    result = Comparison(kind=chosen.kind, model=chosen.name, in_use=current.name if current else None)
    if not current or current.file == chosen.file or chosen.kind == "trailer":
        return result
    reparse_outdated(job)
    archive = Archive(job.store)
    model, rival = (cast("PassageModel", one.load(job.store)) for one in (chosen, current))
    labels = read_labels(archive, chosen.kind)
    seen, seen_by_rival = (archive.seen_by(one.trained_on, labels) for one in (model, rival))

    unseen = {one: labels[one] for one in archive.one_version_each(labels.keys() - seen - seen_by_rival)}
    if not shortfall(unseen, "held out"):
        result.evidence = "held out"
        return _scored(job, archive, result, model, rival, unseen)
    if recipe:
        base = [choose_model(archive.manifest, recipe.kind, recipe.base).load(job.store)] if recipe.base else []
        training, held_out = split(archive, labels, [mark for one in (rival, *base) for mark in one.trained_on])
        if not (shortfall(training, "to train on") or shortfall(held_out, "held out")):
            result.evidence = "trained again"
            return _scored(job, archive, result, train_passages(job, archive, recipe, training), rival, held_out)

    # Labels that only the model in use has learned would refuse every other model.
    result.evidence = "too few held out"
    fair = {one: labels[one] for one in archive.one_version_each(labels.keys() - (seen_by_rival - seen))}
    if named_passages(fair):
        result.f1, result.in_use_f1 = f1_of_both(job, archive, model, rival, fair)
        result.passages = len(named_passages(fair))
    candidates = sorted(archive.one_version_each(archive.ids), key=word_hash)[: _SAMPLED_PROGRAMMES + len(seen)]
    known = archive.seen_by(model.trained_on, candidates)
    if result.f1 is None and known.issuperset(candidates):
        known = set()  # weak evidence, but better than none
    sample = dict.fromkeys([one for one in candidates if one not in known][:_SAMPLED_PROGRAMMES], ())
    result.kept, result.sampled = passages_kept(*find_labelled(job, archive, [model, rival], sample))
    result.refusal = unproven_fault(result.f1 or 0, result.in_use_f1 or 0, result.kept, result.sampled)
    return result


def f1_of_both(
    job: Job, archive: Archive, model: PassageModel, rival: PassageModel | None, labels: Labels
) -> tuple[float, float]:
    """The F1 of a model and of the one that it would replace."""
    found, *earlier = find_labelled(job, archive, [model, rival] if rival else [model], labels)
    found_before = earlier[0] if earlier else {}
    return compared_f1(labels, found, found_before), compared_f1(labels, found_before, found_before)


def _scored(
    job: Job, archive: Archive, result: Comparison, model: PassageModel, rival: PassageModel, labels: Labels
) -> Comparison:
    result.f1, result.in_use_f1 = f1_of_both(job, archive, model, rival, labels)
    result.passages, result.refusal = len(named_passages(labels)), fault(result.f1, result.in_use_f1)
    return result
