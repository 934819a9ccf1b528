"""The nightly run: ingests the inbox, re-trains where the labels have changed, and extracts what is out of date."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from orchestration.archive.labels import labelled_kinds
from orchestration.archive.models import choose_model, passage_models
from orchestration.engine.context import Job
from orchestration.engine.leases import LeaseLost
from orchestration.pipelines.chapters import store_chapters
from orchestration.pipelines.extraction import extract_passages
from orchestration.pipelines.ingest.parsing import Ingested, ingest_paths, reparse_outdated
from orchestration.pipelines.trailers.composing import store_trailers
from orchestration.pipelines.training.retraining import retrain
from schemas.jobs import NightlySpec
from teikei.errors import TeikeiError


def nightly_job(job: Job, spec: NightlySpec) -> Ingested | None:
    ingested, errors = None, []

    @contextmanager
    def failing_at_the_end(step: str) -> Iterator[None]:
        """An inbox that is not mounted, or one kind's labels, must not cost the whole night."""
        try:
            yield
        except LeaseLost:
            raise
        except TeikeiError as error:
            errors.append(f"{step}: {error}")

    if spec.inbox:
        with failing_at_the_end("The inbox"):
            ingested = ingest_paths(job, [spec.inbox])
    reparse_outdated(job)
    job.result["retraining"] = []
    for kind in labelled_kinds(job.store):
        with failing_at_the_end(f"Training {kind}"):
            retraining = retrain(job, kind)
            job.result["retraining"].append(retraining.model_dump(exclude={"labels", "job"}, exclude_none=True))
            logging.getLogger(__name__).info("%s", retraining, extra={"job": job.id})
    manifest = job.store.manifest()
    extracted = extract_passages(job, passage_models(manifest, []), fast=spec.fast)
    store_chapters(job)
    if "trailer" in manifest.latest_results:  # kept up only in a store that has them
        store_trailers(job, choose_model(manifest, "trailer"))
    job.result["extracted"] = extracted
    if errors:
        raise TeikeiError(" ".join(errors))
    return ingested
