"""The extraction job: runs models over the segments that they have not seen."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import read_blurbs
from orchestration.archive.models import Chosen, list_models
from orchestration.archive.programmes import Archive
from orchestration.archive.results import results_key, threshold_of, whole_segments
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import Ingested, ingest_paths, reparse_outdated
from schemas.manifest import Manifest, Results
from schemas.messages import Extract, Rows
from schemas.tables import RESULT_FILES
from teikei.errors import TeikeiError
from workers.store.index import read_index

_COMMIT_SECONDS = 2.0


def extract(
    job: Job,
    models: Sequence[Chosen],
    only: Collection[str] | None = None,
    reasons: bool = False,
    again: Collection[str] = (),
) -> int:
    """Whole segments, so that a result is there for all of a segment or none. Returns how many programmes it read.

    The programmes of `again` are read even if they have results.
    """
    archive, store = Archive(job.store), job.store
    keys = {model.file: results_key(store, model, reasons) for model in models}
    among = {} if only is None else {"programme": only}
    wanted = set(pc.unique(read_index(store, archive.manifest, ["segment"], **among)["segment"]).to_pylist()) - {None}
    stale = set(archive.table(only=again)["segment"].to_pylist()) if again else set()
    missing = {file: (wanted - whole_segments(archive, key)) | stale for file, key in keys.items()}
    blurbs = read_blurbs(archive) if any(model.kind == "trailer" for model in models) else {}
    table = read_index(store, archive.manifest, list(Rows.model_fields), segment=set().union(*missing.values()))
    table = table.sort_by([("segment", "ascending"), ("first_row", "ascending")])
    sizes = {count["values"]: count["counts"] for count in pc.value_counts(table["segment"]).to_pylist()}

    def tasks() -> Iterator[Extract]:
        first = 0
        for segment, size in sizes.items():
            programmes = [Rows(**row) for row in table.slice(first, size).to_pylist()]
            yield Extract(
                programmes=programmes, models=[file for file in keys if segment in missing[file]], reasons=reasons
            ).with_blurbs(blurbs)
            first += size

    left = dict(sizes)
    partial: dict[str, list[tuple[str, str | None]]] = defaultdict(list)  # by segment: model and table
    finished: dict[str, list[dict[str, str | None]]] = defaultdict(list)  # by model

    def note(task: Extract, files: Sequence[str | None]) -> None:
        segment = task.programmes[0].segment
        partial[segment] += zip(task.models, files, strict=True)
        left[segment] -= len(task.programmes)
        for model, file in partial.pop(segment) if not left[segment] else ():
            finished[model].append({"segment": segment, "file": file})
        job.advance(len(task.programmes))

    def set_aside(task: Extract, error: str) -> None:
        job.progress.failures.append(f"{task.programmes[0].programme}: {error}")
        note(task, [None] * len(task.models))

    def commit(manifest: Manifest) -> None:
        for model in models:
            key, earlier = keys[model.file], manifest.results.get(keys[model.file])
            if finished[model.file]:
                tables = store.get_table(earlier.file) if earlier else RESULT_FILES.empty_table()
                added = pa.Table.from_pylist(finished[model.file], RESULT_FILES)
                # Another job may have done the same segments meanwhile.
                tables = tables.filter(pc.invert(pc.is_in(tables["segment"], added["segment"])))
                file = store.put_table("results", pa.concat_tables([tables, added]))
                manifest.results[key] = Results(
                    kind=model.kind, model=model.name, file=file, threshold=threshold_of(store, model)
                )

    if sizes:
        job.begin("Extracting", len(table), "programmes")
    due = time.monotonic() + _COMMIT_SECONDS
    try:
        for task, reply in job.run(tasks(), "extract", set_aside):
            note(task, reply.files)
            if time.monotonic() > due:
                store.commit(commit)
                finished.clear()
                due = time.monotonic() + _COMMIT_SECONDS
    finally:
        index = store.commit(commit).index
    job.result["extracted"] = job.result.get("extracted", 0) + len(table)
    if sizes and index != archive.manifest.index:
        # Meanwhile an ingest or a compaction may have moved some of the programmes to other segments.
        return len(table) + extract(job, models, archive.ids if only is None else only, reasons)
    return len(table)


def publish(job: Job, models: Sequence[Chosen], reasons: bool = False) -> None:
    """Makes these models' results the ones that search, exports and reports read."""
    keys = {model.kind: results_key(job.store, model, reasons) for model in models}
    job.store.commit(
        lambda manifest: manifest.latest_results.update(
            {kind: key for kind, key in keys.items() if key in manifest.results}
        )
    )


def extract_paths(
    job: Job, paths: Sequence[Path], models: Sequence[Chosen], prefix: str | None = None, reasons: bool = False
) -> Ingested | None:
    """With no path, the whole archive."""
    ingested = ingest_paths(job, paths, prefix) if paths else None
    reparse_outdated(job)
    archive = Archive(job.store)
    stored = len(read_index(job.store, archive.manifest, ["first_row"])["first_row"].drop_null())
    if not paths and not stored:
        raise TeikeiError(f"{job.store.address} holds no programmes. Give a path, or set TEIKEI_STORE.")
    extract(job, models, ingested.programmes if ingested else None, reasons)
    # Trying another model on a few files must not hide the whole archive's results.
    whole = not ingested or len(ingested.programmes) == stored
    in_use = {model["name"] for model in list_models(archive.manifest) if model["in_use"]}
    first = [model for model in models if model.kind not in archive.manifest.latest_results]
    publish(job, [model for model in models if whole or model.name in in_use or model in first], reasons)
    return ingested
