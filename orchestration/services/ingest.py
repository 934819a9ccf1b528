"""Takes captions into the archive, from paths or as bytes."""

from collections.abc import Mapping

from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import dry_run, ingest_paths
from orchestration.pipelines.ingest.scanning import uploaded
from orchestration.pipelines.ingest.summary import Ingested
from schemas.jobs import IngestSpec
from workers.store import Store


def ingest(job: Job, spec: IngestSpec, uploads: Mapping[str, bytes] | None = None) -> Ingested:
    """`uploads` are caption files by name. They count as files that have passed through an inbox."""
    files = [uploaded(name, data) for name, data in (uploads or {}).items()]
    return ingest_paths(job, spec.paths, spec.prefix, files)


def preview_ingest(store: Store, spec: IngestSpec) -> Ingested:
    """What `ingest` would do, with nothing written."""
    return dry_run(store, spec.paths, spec.prefix)
