"""The extraction job: runs models over the segments that they have not seen."""

from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa

from orchestration.archive.catalogue import read_blurbs
from orchestration.archive.learned_places import learn_places
from orchestration.archive.models import Chosen, is_in_use
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import add_results, finished_segments, has_encoder_stage, publish, results_key
from orchestration.engine.context import Job
from orchestration.pipelines.segments import run_over_segments, segments_of
from schemas.manifest import Manifest
from schemas.messages import Extract, Extracted, Rows
from schemas.tables import RESULT_FILES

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
    if count or only is None:
        learn_places(job.store, whole=only is None)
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
    """Reads whole segments. Returns how many programmes it read.

    The programmes of `again` are read even if they have results.
    """
    archive, store = Archive(job.store), job.store
    keys = {model.file: results_key(store, model, fast, reasons)._replace(trial=model in trials) for model in models}
    encoding = {model.file for model in models if not fast and has_encoder_stage(store, model)}
    wanted = segments_of(archive, only)
    stale = set(archive.table(only=again)["segment"].to_pylist()) if again else set()
    missing = {file: (wanted - finished_segments(archive, key)) | stale for file, key in keys.items()}
    blurbs = read_blurbs(archive) if any(model.kind == "trailer" for model in models) else {}

    def tasks_of(programmes: list[Rows]) -> Iterator[Extract]:
        files = [file for file in keys if programmes[0].segment in missing[file]]
        step = PROGRAMMES_IN_ENCODER_TASK if encoding.intersection(files) else len(programmes)
        for start in range(0, len(programmes), step):
            some = programmes[start : start + step]
            yield Extract(programmes=some, models=files, reasons=reasons, fast=fast).with_blurbs(blurbs)

    def record(manifest: Manifest, done: list[tuple[Extract, Extracted | None]]) -> None:
        for model in models:
            rows = [
                {"segment": task.segment, "file": reply and reply.files[task.models.index(model.file)]}
                for task, reply in done
                if model.file in task.models
            ]
            if rows:
                add_results(store, manifest, model, keys[model.file], pa.Table.from_pylist(rows, RESULT_FILES))

    count = run_over_segments(job, archive, set().union(*missing.values()), "Extracting", "extract", tasks_of, record)
    job.result["extracted"] = job.result.get("extracted", 0) + count
    if count and archive.index_has_changed():
        return count + extract(job, models, archive.ids if only is None else only, reasons, fast, trials)
    return count
