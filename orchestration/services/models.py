"""Lists, describes, compares, promotes and rolls back models."""

from typing import NamedTuple

from orchestration.archive.models import (
    Chosen,
    all_models,
    bundled,
    choose_model,
    model_in_use,
    named_model,
    save_model,
)
from orchestration.archive.publishing import use_model
from orchestration.engine.context import Job
from schemas.comparison import Comparison
from schemas.jobs import PromoteSpec
from schemas.manifest import Manifest
from teikei.errors import Conflict
from teikei.labels import read_kind
from teikei.models import bundled_kinds, read_model
from workers.store import Store


class ListedModel(NamedTuple):
    name: str
    kind: str
    method: str
    created: str | None  # None for a bundled one
    in_use: bool


class Stump(NamedTuple):
    pattern: str
    vote: float


class ModelPart(NamedTuple):
    name: str
    rounds: int
    stumps: int
    strongest: list[Stump]


class DescribedModel(NamedTuple):
    name: str
    kind: str
    method: str
    data: dict[str, int]
    scores: dict[str, float]  # empty unless they were held out
    parts: list[ModelPart]


def list_models(store: Store) -> list[ListedModel]:
    """Oldest first."""
    manifest, listed = store.manifest(), []
    for name, model in all_models(manifest).items():
        entry = manifest.models.get(name)
        method, created = (entry.method, entry.created) if entry else ("default", None)
        listed.append(ListedModel(name, model.kind, method, created, model == model_in_use(manifest, model.kind)))
    return listed


def describe_model(store: Store, name: str, patterns: int) -> DescribedModel:
    chosen = named_model(store.manifest(), name)
    model, parts = chosen.load(store), []
    for part, ensemble in model.ensembles().items():
        stumps = sorted(map(Stump._make, ensemble.described()), key=lambda stump: -abs(stump.vote))
        parts.append(ModelPart(part, len(ensemble.losses), len(stumps), stumps[:patterns]))
    return DescribedModel(chosen.name, model.kind, model.method, model.data, model.held_out_scores, parts)


def export_model(store: Store, name: str) -> bytes:
    return named_model(store.manifest(), name).load(store).to_bytes()


def import_model(store: Store, data: bytes, file_name: str, name: str | None = None) -> str:
    """Returns the name that it has in the store."""
    return save_model(store, read_model(data, file_name), name).name


def compare_model(job: Job, name: str) -> Comparison:
    """What a promotion would find, with nothing changed."""
    from orchestration.pipelines.training.comparison import compare

    return compare(job, named_model(job.store.manifest(), name))


def promote_model(job: Job, spec: PromoteSpec) -> Comparison:
    """Raises Conflict, with both scores, if it is worse than the model in use."""
    from orchestration.pipelines.training.promotion import promote_job

    return promote_job(job, spec)


def roll_back(store: Store, kind: str) -> Chosen:
    """Undoes the kind's last promotion, and returns the model now in use.

    Nothing is compared, since the labels may be the very thing that is wrong.
    """
    kind = read_kind(kind)

    def change(manifest: Manifest) -> None:
        earlier = list(manifest.earlier_models.get(kind, ()))
        if not earlier and kind in bundled_kinds() and model_in_use(manifest, kind) != bundled(kind):
            earlier = [bundled(kind).name]  # a store of format 1 kept no history
        if not earlier:
            raise Conflict(f"No earlier {kind} model was in use. See `teikei models list`.")
        use_model(store, manifest, named_model(manifest, earlier.pop()))
        manifest.earlier_models[kind] = earlier

    return choose_model(store.commit(change), kind)
