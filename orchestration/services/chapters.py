"""Finds and stores chapters, and gives them back."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from orchestration.archive.chapters import read_chapters
from orchestration.archive.programmes import Archive
from orchestration.archive.search_index import prepare_index
from orchestration.engine.context import Job
from orchestration.pipelines.chapters import chapters_job
from orchestration.pipelines.ingest.parsing import Ingested
from schemas.jobs import ChaptersSpec


class Divided(NamedTuple):
    chapters: Iterator[dict[str, Any]]  # read as they are asked for
    ingested: Ingested | None


def find_chapters(job: Job, spec: ChaptersSpec) -> Divided:
    ingested = chapters_job(job, spec)
    prepare_index(job.store)
    tables = read_chapters(Archive(job.store), ingested.programmes if ingested else None)
    return Divided((row for table in tables for row in table.to_pylist()), ingested)
