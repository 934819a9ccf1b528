"""Trains and evaluates models."""

from typing import Any, NamedTuple

from orchestration.archive.models import is_in_use
from orchestration.engine.context import Job
from orchestration.pipelines.standard_jobs import evaluate_job, train_job
from schemas.comparison import Comparison
from schemas.jobs import EvaluateSpec, Recipe, TrainSpec
from teikei.labels import read_kind
from teikei.models import bundled_kinds


class Trained(NamedTuple):
    name: str
    kind: str
    in_use: bool
    comparison: Comparison | None  # with the model that it replaced


class Evaluated(NamedTuple):
    report: dict[str, Any]
    seen_by: str | None  # a model that has seen every labelled programme, so that its method was scored instead


def make_recipe(kind: str, method: str = "default", from_scratch: bool = False, **settings: Any) -> Recipe:
    """The default method boosts on from the kind's bundled model, if it has one."""
    kind = read_kind(kind)
    base = "bundled" if kind in bundled_kinds() and method == "default" and not from_scratch else None
    return Recipe.model_validate({"kind": kind, "method": method, "base": base, **settings})


def train(job: Job, spec: TrainSpec) -> Trained:
    """Raises Conflict if the model was to be promoted and is worse than the one in use. It is stored even so."""
    model = train_job(job, spec)
    comparison = Comparison(**job.result["comparison"]) if "comparison" in job.result else None
    return Trained(model.name, model.kind, is_in_use(job.store.manifest(), model), comparison)


def evaluate(job: Job, spec: EvaluateSpec) -> Evaluated:
    return Evaluated(evaluate_job(job, spec), job.result.get("seen_by"))
