"""A detached job's files: the submitter copies them into the store, and the driver ingests them from there."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.engine.context import Job, Progress
from orchestration.pipelines.ingest.staging import Row, plan_ingest, stage
from schemas.jobs import FilesSpec, Staged
from schemas.messages import Ingest
from schemas.tables import INDEX, STAGED
from workers.store import Store
from workers.store.index import read_index

_STEP = "staged"
_SLOTS = 8  # the workers are not known yet


def stage_ahead(job: Job, spec: FilesSpec) -> None:
    store = job.store

    def copy() -> dict[str, str]:
        plan, bundles = plan_ingest(store, spec.paths, spec.prefix), dict[str, str]()
        store.commit(lambda manifest: manifest.roots.update(plan.roots))
        job.begin("Copying into the store", len(plan.changed), "files")
        for task in stage(store, plan, _SLOTS):
            bundles |= dict.fromkeys(task.sources, task.bundle)
            job.advance(len(task.sources))
        modified, sources = {file.source: file.modified for file, _ in plan.changed}, pa.array(plan.sources, "string")
        columns = [list(map(column.get, plan.sources)) for column in (bundles, modified)]
        files = pa.table([sources, *columns, _indexed(store, sources)["modified"]], schema=STAGED)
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
    now = _indexed(job.store, copied["source"])
    # Read meanwhile, by an earlier attempt or by another job, whose newer content must not be undone.
    changed = pc.fill_null(pc.not_equal(now["modified"], copied["indexed"]), True)
    overtaken = pc.and_(changed, pc.greater_equal(now["modified"], copied["modified"]))
    done = pc.or_kleene(overtaken, pc.equal(now["bundle"], copied["bundle"]))
    left = copied.filter(pc.invert(pc.fill_null(done, False)))
    bundles = left.group_by("bundle", use_threads=False).aggregate([("source", "list")])
    tasks = (Ingest(bundle=name.as_py(), sources=own.as_py()) for name, own in zip(*bundles.columns, strict=True))
    return files["source"].to_pylist(), tasks, len(left), job.store.get_table(staged.rows).to_pylist()


def _indexed(store: Store, sources: pa.Array) -> pa.Table:
    index = read_index(store, store.manifest(), ("source", "modified", "bundle"), source=sources.to_pylist())
    return index.take(pc.index_in(sources, index["source"]))
