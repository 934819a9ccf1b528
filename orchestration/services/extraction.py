"""Finds and stores passages, and gives them back."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from orchestration.archive.models import is_in_use
from orchestration.archive.programmes import Archive
from orchestration.archive.results import read_passages
from orchestration.archive.search.fields import Part
from orchestration.archive.search_index import prepare_index
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import Ingested
from orchestration.pipelines.standard_jobs import extract_job
from schemas.jobs import ExtractSpec
from teikei.passages.plain_reasons import with_plain_reasons


class Extraction(NamedTuple):
    passages: Iterator[dict[str, Any]]  # read as they are asked for
    ingested: Ingested | None
    trials: list[str]  # the models that are not in use, whose results were not published


def extract(job: Job, spec: ExtractSpec, min_score: float | None = None, all_versions: bool = False) -> Extraction:
    models, ingested = extract_job(job, spec)
    archive, only = Archive(job.store), ingested.programmes if ingested else None
    trials = [model.name for model in models if not is_in_use(archive.manifest, model)]
    if len(trials) < len(models):
        prepare_index(job.store, Part.PASSAGES)
    tables = read_passages(archive, models, only, min_score, spec.reasons, all_versions, spec.fast)
    return Extraction((with_plain_reasons(row) for table in tables for row in table.to_pylist()), ingested, trials)
