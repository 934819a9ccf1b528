"""The chapters job: divides the programmes of the segments that this Teikei has not divided."""

from collections.abc import Collection

import pyarrow as pa

from orchestration.archive.chapters import add_chapters, chapters_key
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import finished_segments
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import Ingested
from orchestration.pipelines.segments import run_over_segments, segments_of
from orchestration.pipelines.standard_jobs import ready_programmes
from schemas.jobs import ChaptersSpec
from schemas.manifest import Manifest
from schemas.messages import FindChapters, Written
from schemas.tables import RESULT_FILES


def chapters_job(job: Job, spec: ChaptersSpec) -> Ingested | None:
    ingested = ready_programmes(job, spec)
    store_chapters(job, ingested.programmes if ingested else None)
    return ingested


def store_chapters(job: Job, only: Collection[str] | None = None) -> None:
    """`divided` in the job's result is how many programmes were read."""
    archive, key = Archive(job.store), chapters_key()

    def record(manifest: Manifest, done: list[tuple[FindChapters, Written | None]]) -> None:
        if rows := [{"segment": task.segment, "file": reply and reply.file} for task, reply in done]:
            add_chapters(job.store, manifest, key, pa.Table.from_pylist(rows, RESULT_FILES))

    missing = segments_of(archive, only) - finished_segments(archive, key)
    count = run_over_segments(
        job, archive, missing, "Finding chapters", "chapters", lambda rows: [FindChapters(programmes=rows)], record
    )
    job.result["divided"] = job.result.get("divided", 0) + count
    if count and archive.index_has_changed():
        store_chapters(job, archive.ids if only is None else only)
