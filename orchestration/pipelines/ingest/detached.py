"""A detached job's files: the submitter copies them into the store, and the driver ingests them from there."""

from collections.abc import Iterator, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.engine.context import Job, Progress
from orchestration.pipelines.ingest.planning import plan_job
from orchestration.pipelines.ingest.scanning import uploaded
from orchestration.pipelines.ingest.staging import stage
from schemas.jobs import FilesSpec, Staged
from schemas.messages import Ingest
from schemas.tables import INDEX, STAGED
from teikei.errors import Invalid
from workers.store.index import Row, read_index

_STEP = "staged"
_SLOTS = 8  # the workers are not known yet


def stage_ahead(job: Job, spec: FilesSpec, uploads: Mapping[str, bytes]) -> None:
    store = job.store

    def copy() -> dict[str, str]:
        if uploads.keys() != set(spec.uploads):
            raise Invalid("Its files did not reach the store. Upload them again.")
        given = [uploaded(name, data) for name, data in uploads.items()]
        plan, bundles = plan_job(job, spec.paths, spec.prefix, given), dict[str, str]()
        job.begin("Copying into the store", len(plan.changed), "files")
        for task in stage(store, plan, _SLOTS):
            bundles |= dict.fromkeys(task.sources, task.bundle)
            job.advance(len(task.sources))
        files = pa.table([plan.sources, list(map(bundles.get, plan.sources))], schema=STAGED)
        return Staged(
            files=store.put_table("staged", files),
            rows=store.put_table("staged", pa.Table.from_pylist(plan.rows, INDEX)),
        ).model_dump()

    job.step(_STEP, copy)
    job.progress = Progress(failures=job.progress.failures)


def staged_work(job: Job) -> tuple[list[str], Iterator[Ingest], int, list[Row]] | None:
    """Every file that was found; the tasks that are left, and how many files they have; and rows for the index."""
    if (kept := job.recall(_STEP)) is None:
        return None
    staged = Staged.model_validate(kept)
    files = job.store.get_table(staged.files)
    copied = files.filter(pc.is_valid(files["bundle"]))
    index = read_index(job.store, job.store.manifest(), ("source", "bundle"), source=copied["source"].to_pylist())
    # An earlier attempt has read those whose rows name their bundles.
    done = pc.equal(index["bundle"].take(pc.index_in(copied["source"], index["source"])), copied["bundle"])
    left = copied.filter(pc.invert(pc.fill_null(done, False)))
    bundles = left.group_by("bundle", use_threads=False).aggregate([("source", "list")])
    tasks = (Ingest(bundle=name.as_py(), sources=own.as_py()) for name, own in zip(*bundles.columns, strict=True))
    return files["source"].to_pylist(), tasks, len(left), job.store.get_table(staged.rows).to_pylist()
