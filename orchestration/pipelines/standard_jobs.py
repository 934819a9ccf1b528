"""Ingest, extraction, training and evaluation as jobs: the same functions in the foreground and detached."""

from typing import Any

from orchestration.archive.models import Chosen, check_name, choose_model, named_model, passage_models
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.extraction import extract_passages
from orchestration.pipelines.ingest.parsing import Ingested, ingest_paths, reparse_outdated
from orchestration.pipelines.ingest.scanning import resolve_paths
from schemas.jobs import EvaluateSpec, ExtractSpec, FilesSpec, IngestSpec, PromoteSpec, Spec, TrainSpec
from teikei.errors import NotFound
from workers.store import Store


def check_spec(store: Store, spec: Spec) -> None:
    """The mistakes that can be seen before a job runs."""
    manifest = store.manifest()
    if isinstance(spec, FilesSpec):
        resolve_paths(spec.paths)
    if isinstance(spec, ExtractSpec):
        passage_models(manifest, spec.kinds, spec.model)
    if isinstance(spec, TrainSpec):
        check_name(spec.name)
    if isinstance(spec, PromoteSpec):
        named_model(manifest, spec.model)
    if isinstance(spec, EvaluateSpec) and spec.model:
        choose_model(manifest, spec.recipe.kind, spec.model)


def ingest_job(job: Job, spec: IngestSpec) -> Ingested:
    return ingest_paths(job, spec.paths, spec.prefix)


def ready_programmes(job: Job, spec: FilesSpec) -> Ingested | None:
    """Ingests the paths, if there are any, and parses again what an earlier Teikei parsed."""
    ingested = ingest_paths(job, spec.paths, spec.prefix) if spec.paths or spec.uploads else None
    reparse_outdated(job)
    if not ingested and not Archive(job.store).ids:
        raise NotFound(f"{job.store.address} holds no programmes. Give a path, or set TEIKEI_STORE.")
    return ingested


def extract_job(job: Job, spec: ExtractSpec) -> tuple[list[Chosen], Ingested | None]:
    # A resumed job keeps its models, even if another has been promoted since.
    kept = job.step("models", lambda: passage_models(job.store.manifest(), spec.kinds, spec.model))
    models = [Chosen(*model) for model in kept]
    job.result["models"] = [model.name for model in models]
    ingested = ready_programmes(job, spec)
    extract_passages(job, models, ingested.programmes if ingested else None, spec.reasons, spec.fast)
    return models, ingested


def train_job(job: Job, spec: TrainSpec) -> Chosen:
    from orchestration.pipelines.training.passages import train
    from orchestration.pipelines.training.promotion import promote_if_no_worse

    model = Chosen(*job.step("model", lambda: train(job, spec.recipe, spec.name)))
    job.result["model"] = model.name
    if spec.promote:
        promote_if_no_worse(job, model, spec.force, spec.recipe)
    return model


def evaluate_job(job: Job, spec: EvaluateSpec) -> dict[str, Any]:
    """`seen_by` in the job's result names a model that could not be scored, having seen every labelled programme."""
    from orchestration.pipelines.evaluation import beside_model_in_use, cross_validate, evaluate

    if spec.recipe.kind == "trailer":
        from orchestration.pipelines.trailers.evaluation import evaluate_trailers

        scores = job.result["report"] = evaluate_trailers(job, spec.recipe, spec.model)
        return scores
    recipe, manifest, report = spec.recipe.model_copy(), job.store.manifest(), None
    if not spec.cross_validate and (spec.model or recipe.kind in ("place", "person", *manifest.promoted)):
        chosen = choose_model(manifest, recipe.kind, spec.model)
        if (report := evaluate(job, chosen, spec.min_score, spec.fast)) is None:
            job.result["seen_by"], recipe.method = chosen.name, chosen.load(job.store).method
    report = job.result["report"] = report or cross_validate(job, recipe, spec.by_series, spec.min_score, spec.fast)
    if spec.model:
        report |= beside_model_in_use(job, choose_model(manifest, recipe.kind, spec.model), spec.min_score, spec.fast)
    return report
