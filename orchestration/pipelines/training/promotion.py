"""Re-trains a kind whose labels have changed, and promotes the new model only if it is no worse."""

from collections.abc import Sequence
from typing import cast

from orchestration.archive.labels import read_labels
from orchestration.archive.models import Chosen, choose_model, save_model
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.evaluation import Found, Labels, find_labelled
from orchestration.pipelines.training.cascade import train_passages
from schemas.jobs import Recipe
from schemas.manifest import Manifest, Retraining
from teikei.labels import Verdict
from teikei.models import bundled_kinds
from teikei.passages.model import PassageModel
from teikei.passages.scoring import scores, tally
from workers.store import digest

_HELD_OUT_ONE_IN = 4  # never to be changed: models in use would have seen the programmes that they are judged on
LEAST_PASSAGES = 20  # to train on, and again to compare on
LEAST_PROGRAMMES = 3
# Against labels that no model can follow, "no worse" is a toss of a coin.
LEAST_F1 = 0.25


def is_held_out(programme: str) -> bool:
    return int(digest(programme.encode()), 16) % _HELD_OUT_ONE_IN == 0


def retrain(job: Job, kind: str) -> Retraining:
    archive = Archive(job.store)
    labels = read_labels(archive, kind)
    mark = digest(repr([tuple(label) for own in labels.values() for label in own]).encode())
    if (last := archive.manifest.retrained.get(kind)) and last.labels == mark:
        # So a roll-back holds, and a resumed job reports what it did before it died.
        return last if last.job == job.id else Retraining(kind=kind, reason="the labels have not changed")

    current = _in_use(archive.manifest, kind)
    rivals = [cast("PassageModel", current.load(job.store))] if current else []
    base = choose_model(archive.manifest, kind, "bundled").load(job.store) if kind in bundled_kinds() else None
    seen = [programme for model in (*rivals, base) if model for programme in model.trained_on]
    training, held_out = _split(archive, labels, seen)
    if shortfall := _shortfall(training, "to train on") or _shortfall(held_out, "held out and new to both models"):
        return Retraining(kind=kind, reason=shortfall)

    # From the bundled model each time, so that a wrong label leaves no trace once it is corrected.
    recipe = Recipe(kind=kind, base="bundled" if base else None, names=rivals[0].names if rivals else [])
    model = train_passages(job, archive, recipe, training)
    found, *earlier = find_labelled(job, archive, [model, *rivals], held_out)
    found_before = earlier[0] if earlier else {}
    f1, f1_before = _f1(held_out, found, found_before), _f1(held_out, found_before, found_before)
    fault = _fault(f1, f1_before)
    result = Retraining(
        kind=kind,
        reason=fault or "the new model is no worse",
        promoted=not fault,
        # A kind's first model is promoted by being saved.
        model=save_model(job.store, model).name if current or not fault else None,
        f1=f1,
        previous=current.name if current else None,
        previous_f1=f1_before if current else None,
        passages=sum(_passage_counts(held_out)),
        labels=mark,
        job=job.id,
    )

    def change(manifest: Manifest) -> None:
        manifest.retrained[kind] = own = result.model_copy()
        if own.promoted and own.model:
            if (now := _in_use(manifest, kind)) and now.name not in (own.previous, own.model):
                own.promoted, own.reason = False, f"{now.name} was promoted by hand meanwhile"
            else:
                manifest.promoted[kind] = own.model

    return job.store.commit(change).retrained[kind]


def _in_use(manifest: Manifest, kind: str) -> Chosen | None:
    return choose_model(manifest, kind) if kind in (*manifest.promoted, *bundled_kinds()) else None


def _split(archive: Archive, labels: Labels, trained_on: Sequence[str]) -> tuple[Labels, Labels]:
    """A programme's other versions go with it, or a repeat would be trained on and the original scored."""
    held_out = set(filter(is_held_out, labels))
    groups = {archive.first_version(programme) for programme in held_out}
    unseen = archive.one_version_each(held_out - archive.seen_by(trained_on, held_out))
    training = {programme: own for programme, own in labels.items() if archive.first_version(programme) not in groups}
    return training, {programme: labels[programme] for programme in unseen}


def _passage_counts(labels: Labels) -> list[int]:
    """Of the programmes that have any."""
    counts = (sum(label.verdict == Verdict.YES and bool(label.name) for label in own) for own in labels.values())
    return [count for count in counts if count]


def _shortfall(labels: Labels, purpose: str) -> str | None:
    counts = _passage_counts(labels)
    if sum(counts) < LEAST_PASSAGES or len(counts) < LEAST_PROGRAMMES:
        return (
            f"too few labels {purpose} (passages: {sum(counts)} of {LEAST_PASSAGES}; "
            f"programmes: {len(counts)} of {LEAST_PROGRAMMES})"
        )
    if all(label.verdict == Verdict.YES for own in labels.values() for label in own):
        return f"the labels {purpose} have no `complete` range and no `no` row"
    return None


def _f1(labels: Labels, found: Found, found_before: Found) -> float:
    """Where no range is complete, nobody has seen a new model's extra passages, so they count as wrong.

    Otherwise a model that accepted every key would win on review verdicts.
    """
    tallies, extra = [], 0.0
    for programme, own in labels.items():
        passages, earlier = found.get(programme, []), found_before.get(programme, [])
        tallies.append(tally(own, passages))
        if not any(label.verdict == Verdict.COMPLETE for label in own):
            extra += len(passages) - tallies[-1].found - (len(earlier) - tally(own, earlier).found)
    tallies[0] = tallies[0]._replace(found=tallies[0].found + max(extra, 0))
    return scores(tallies)["f1"]


def _fault(f1: float, f1_before: float) -> str | None:
    if f1 < f1_before:
        return "the new model is worse"
    return f"the new model's F1 is below {LEAST_F1}; check the labels" if f1 < LEAST_F1 else None
