"""The extraction job: runs models over the segments that they have not seen."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import read_blurbs
from orchestration.archive.models import Chosen, is_in_use
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import add_results, finished_segments, has_encoder_stage, publish, results_key
from orchestration.engine.context import Job
from orchestration.pipelines.committing import periodic_commits
from schemas.manifest import Manifest
from schemas.messages import Extract, Rows
from schemas.tables import RESULT_FILES
from workers.store.index import read_index

# The encoder takes up to two seconds a programme, and a task must stay short.
PROGRAMMES_IN_ENCODER_TASK = 40


def extract_passages(
    job: Job, models: Sequence[Chosen], only: Collection[str] | None = None, reasons: bool = False, fast: bool = False
) -> int:
    """Publishes the results of the models that are in use. Those of any other are kept as a trial."""
    manifest = job.store.manifest()
    trials = [model for model in models if not is_in_use(manifest, model)]
    count = extract(job, models, only, reasons, fast, trials)

    def change(manifest: Manifest) -> None:
        for model in models:
            if is_in_use(manifest, model):  # asked again, since one may have been promoted meanwhile
                publish(job.store, manifest, model)

    job.store.commit(change)
    return count


def extract(
    job: Job,
    models: Sequence[Chosen],
    only: Collection[str] | None = None,
    reasons: bool = False,
    fast: bool = False,
    trials: Collection[Chosen] = (),
    again: Collection[str] = (),
) -> int:
    """Whole segments, so that a result is there for all of a segment or none. Returns how many programmes it read.

    The programmes of `again` are read even if they have results.
    """
    archive, store = Archive(job.store), job.store
    keys = {model.file: results_key(store, model, fast, reasons)._replace(trial=model in trials) for model in models}
    encoding = {model.file for model in models if not fast and has_encoder_stage(store, model)}
    among = {} if only is None else {"programme": only}
    wanted = set(pc.unique(read_index(store, archive.manifest, ["segment"], **among)["segment"]).to_pylist()) - {None}
    stale = set(archive.table(only=again)["segment"].to_pylist()) if again else set()
    missing = {file: (wanted - finished_segments(archive, key)) | stale for file, key in keys.items()}
    blurbs = read_blurbs(archive) if any(model.kind == "trailer" for model in models) else {}
    table = read_index(store, archive.manifest, list(Rows.model_fields), segment=set().union(*missing.values()))
    table = table.sort_by([("segment", "ascending"), ("first_row", "ascending")])
    sizes = {count["values"]: count["counts"] for count in pc.value_counts(table["segment"]).to_pylist()}

    def tasks() -> Iterator[Extract]:
        first = 0
        for segment, size in sizes.items():
            programmes = [Rows(**row) for row in table.slice(first, size).to_pylist()]
            files = [file for file in keys if segment in missing[file]]
            step = PROGRAMMES_IN_ENCODER_TASK if encoding.intersection(files) else size
            for start in range(0, size, step):
                some = programmes[start : start + step]
                yield Extract(programmes=some, models=files, reasons=reasons, fast=fast).with_blurbs(blurbs)
            first += size

    left = dict(sizes)
    partial: dict[str, list[tuple[str, str | None]]] = defaultdict(list)  # by segment: model and table
    finished: dict[str, list[dict[str, str | None]]] = defaultdict(list)  # by model

    def note(task: Extract, files: Sequence[str | None]) -> None:
        segment = task.programmes[0].segment
        partial[segment] += zip(task.models, files, strict=True)
        left[segment] -= len(task.programmes)
        if not left[segment]:
            for model, file in sorted(partial.pop(segment), key=str):  # whichever task ended first
                finished[model].append({"segment": segment, "file": file})
        job.advance(len(task.programmes))

    def set_aside(task: Extract, error: str) -> None:
        job.progress.failures.append(f"{task.programmes[0].programme}: {error}")
        note(task, [None] * len(task.models))

    def change(manifest: Manifest) -> None:
        for model in models:
            if rows := finished[model.file]:
                add_results(store, manifest, model, keys[model.file], pa.Table.from_pylist(rows, RESULT_FILES))

    def commit() -> None:
        store.commit(change)
        finished.clear()

    if sizes:
        job.begin("Extracting", len(table), "programmes")
    with periodic_commits(commit) as commit_if_due:
        for task, reply in job.run(tasks(), "extract", set_aside):
            note(task, reply.files)
            commit_if_due()
    job.result["extracted"] = job.result.get("extracted", 0) + len(table)
    if sizes and store.manifest().index != archive.manifest.index:
        # Meanwhile an ingest or a compaction may have moved some of the programmes to other segments.
        return len(table) + extract(job, models, archive.ids if only is None else only, reasons, fast, trials)
    return len(table)
