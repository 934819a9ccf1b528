"""Re-trains a kind whose labels have changed, and promotes the new model only if it is no worse."""

from typing import cast

from orchestration.archive.labels import read_labels
from orchestration.archive.models import choose_model, model_in_use, named_model, save_model
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import use_model
from orchestration.engine.context import Job
from orchestration.pipelines.training.cascade import train_passages
from orchestration.pipelines.training.comparison import f1_of_both
from schemas.jobs import Recipe
from schemas.manifest import Manifest, Retraining
from teikei.models import bundled_kinds
from teikei.passages.model import PassageModel
from teikei.passages.promotion import fault, shortfall, split
from teikei.passages.scoring import named_passages
from workers.store import digest


def retrain(job: Job, kind: str) -> Retraining:
    archive = Archive(job.store)
    labels = read_labels(archive, kind)
    mark = digest(repr([tuple(label) for own in labels.values() for label in own]).encode())
    if (last := archive.manifest.retrained.get(kind)) and last.labels == mark:
        # So a roll-back holds, and a resumed job reports what it did before it died.
        return last if last.job == job.id else Retraining(kind=kind, reason="the labels have not changed")

    current = model_in_use(archive.manifest, kind)
    rivals = [cast("PassageModel", current.load(job.store))] if current else []
    base = choose_model(archive.manifest, kind, "bundled").load(job.store) if kind in bundled_kinds() else None
    seen = [programme for model in (*rivals, base) if model for programme in model.trained_on]
    training, held_out = split(archive, labels, seen)
    if too_few := shortfall(training, "to train on") or shortfall(held_out, "held out and new to both models"):
        return Retraining(kind=kind, reason=too_few)

    # From the bundled model each time, so that a wrong label leaves no trace once it is corrected.
    recipe = Recipe(kind=kind, base="bundled" if base else None, names=rivals[0].names if rivals else [])
    model = train_passages(job, archive, recipe, training)
    f1, f1_before = f1_of_both(job, archive, model, rivals[0] if rivals else None, held_out)
    refusal = fault(f1, f1_before)
    result = Retraining(
        kind=kind,
        reason=refusal or "the new model is no worse",
        promoted=not refusal,
        # A kind's first model is promoted by being saved.
        model=save_model(job.store, model).name if current or not refusal else None,
        f1=f1,
        previous=current.name if current else None,
        previous_f1=f1_before if current else None,
        passages=len(named_passages(held_out)),
        labels=mark,
        job=job.id,
    )

    def change(manifest: Manifest) -> None:
        manifest.retrained[kind] = own = result.model_copy()
        if own.promoted and own.model:
            if (now := model_in_use(manifest, kind)) and now.name not in (own.previous, own.model):
                own.promoted, own.reason = False, f"{now.name} was promoted by hand meanwhile"
            else:
                use_model(job.store, manifest, named_model(manifest, own.model))

    return job.store.commit(change).retrained[kind]
