"""The ingest job: staged files are parsed by the workers, and made visible every few seconds."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.engine.context import Job
from orchestration.pipelines.ingest.detached import staged_work
from orchestration.pipelines.ingest.scanning import id_start
from orchestration.pipelines.ingest.staging import Plan, Row, clash, plan_ingest, read_changed, stage
from schemas.manifest import IndexFile, Manifest
from schemas.messages import Ingest
from schemas.packing import unpack_table
from schemas.tables import INDEX
from workers.store import Store
from workers.store.index import DERIVATION, append_index, read_index

_COMMIT_SECONDS = 2.0
_ABOUT_THE_FILE = ("source", "size", "modified", "skipped", "cause", "detail", "media")


@dataclass
class Ingested:
    programmes: list[str]  # of the files given, changed or not
    read: int
    warned: int
    refused: list[tuple[str, str, str]]  # source, cause, detail
    skipped: Counter[str]  # by cause
    unprefixed: int  # programmes that had their ids before this prefix was given


def ingest_paths(job: Job, paths: Sequence[Path], prefix: str | None = None) -> Ingested:
    """A detached job reads the copies that its submitter made, and never the paths."""
    if (work := staged_work(job)) is None:
        plan = plan_ingest(job.store, paths, prefix)
        job.store.commit(lambda manifest: manifest.roots.update(plan.roots))
        work = plan.sources, stage(job.store, plan, job.pool.slots), len(plan.changed), plan.rows
    read = run_ingest(job, *work[1:])
    index = read_index(job.store, job.store.manifest(), _SUMMARY, source=work[0])
    ingested = summarise(index, work[0], read, prefix)
    job.result |= {"programmes": len(ingested.programmes), "read": read, "refused": len(ingested.refused)}
    return ingested


def run_ingest(job: Job, tasks: Iterable[Ingest], files: int, rows: list[Row]) -> int:
    """Returns how many programmes were read. `rows` go to the index too, and may grow as tasks are drawn."""
    committer, tables, read = _Committer(job.store), list[pa.Table](), 0

    def commit() -> None:
        committer.commit(pa.concat_tables([pa.Table.from_pylist(rows, INDEX), *tables]))
        rows.clear()
        tables.clear()

    def set_aside(task: Ingest, error: str) -> None:
        detail = f"reading it failed each time ({error}); please report this file"
        rows.extend(
            {"source": source, "skipped": False, "cause": "set aside", "detail": detail} for source in task.sources
        )
        job.progress.failures += [f"{source}: {error}" for source in task.sources]

    if files:
        job.begin("Reading and parsing", files, "files")
    due = time.monotonic() + _COMMIT_SECONDS
    try:
        for task, reply in job.run(tasks, "ingest", set_aside):
            tables.append(unpack_table(reply.data))
            read += len(tables[-1]) - tables[-1]["segment"].null_count
            job.advance(len(task.sources))
            if time.monotonic() > due:
                commit()
                due = time.monotonic() + _COMMIT_SECONDS
    finally:
        commit()  # also on Ctrl-C: what is done stays done
    return read


def reparse_outdated(job: Job) -> None:
    """Reads again, from their bundles, the programmes that an earlier reader or parser made."""
    manifest = job.store.manifest()
    derivations = pc.unique(read_index(job.store, manifest, ["derivation"])["derivation"]).to_pylist()
    if not (earlier := set(derivations) - {DERIVATION, None}):
        return
    index = read_index(job.store, manifest, ("source", "bundle"), derivation=earlier)
    outdated = index.filter(pc.is_valid(index["bundle"]))
    bundles: dict[str, list[str]] = defaultdict(list)
    for row in outdated.to_pylist():
        bundles[row["bundle"]].append(row["source"])
    run_ingest(job, (Ingest(bundle=bundle, sources=sources) for bundle, sources in bundles.items()), len(outdated), [])


def rehearse(store: Store, paths: Sequence[Path], prefix: str | None = None) -> Ingested:
    """What an ingest would do. Files are read, and neither parsed nor stored."""
    from workers.tasks.ingest import read_into

    plan: Plan = plan_ingest(store, paths, prefix)
    rows = []
    for row in read_changed(plan):
        read_into(row, {})
        rows.append(row if "cause" in row else row | {"segment": "to be made"})
    earlier = read_index(store, store.manifest(), _SUMMARY, source=plan.sources)
    index = {row["source"]: row for row in earlier.to_pylist()}
    index |= {row["source"]: row | _kept(row, index.get(row["source"])) for row in [*plan.rows, *rows]}
    read = sum("segment" in row for row in rows)
    return summarise(pa.Table.from_pylist(list(index.values()), INDEX), plan.sources, read, prefix)


def _kept(row: Row, before: Row | None) -> Row:
    """A file that was only touched, or has gone bad, keeps its programme."""
    if row.get("segment") or not (before and before["segment"]):
        return {}
    return {name: value for name, value in before.items() if name not in _ABOUT_THE_FILE}


_SUMMARY = ("source", "programme", "segment", "skipped", "cause", "detail", "warnings")


def summarise(index: pa.Table, sources: Sequence[str], read: int, prefix: str | None) -> Ingested:
    index = index.filter(pc.is_in(index["source"], pa.array(sources, pa.string())))
    stored, refused = index.filter(pc.is_valid(index["segment"])), index.filter(pc.invert(index["skipped"]))
    return Ingested(
        stored["programme"].to_pylist(),
        read,
        len(stored.filter(pc.greater(pc.list_value_length(stored["warnings"]), 0))),
        sorted(zip(*(refused[name].to_pylist() for name in ("source", "cause", "detail")), strict=True)),
        Counter(index.filter(index["skipped"])["cause"].to_pylist()),
        len(stored.filter(pc.invert(pc.starts_with(stored["programme"], id_start(prefix))))),
    )


class _Committer:
    """Settles new rows against the index as it is at the moment of the commit, which another job may have changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._index: list[IndexFile] | None = None
        self._stored = INDEX.empty_table().select(["source", "programme"])  # as of `_index`

    def commit(self, rows: pa.Table) -> None:
        settled = rows

        def change(manifest: Manifest) -> None:
            nonlocal settled
            if manifest.index != self._index:
                index = read_index(self._store, manifest, ("source", "programme", "segment"))
                self._stored = index.filter(pc.is_valid(index["segment"])).select(["source", "programme"])
                self._index = list(manifest.index)
            settled = self._settled(manifest, rows)
            append_index(self._store, manifest, settled)

        if rows.num_rows:
            self._index = self._store.commit(change).index
            added = settled.filter(pc.is_valid(settled["segment"])).select(["source", "programme"])
            self._stored = pa.concat_tables([self._stored, added])

    def _settled(self, manifest: Manifest, table: pa.Table) -> pa.Table:
        rivals = self._stored.filter(pc.is_in(self._stored["programme"], table["programme"]))
        owners = dict(zip(rivals["programme"].to_pylist(), rivals["source"].to_pylist(), strict=True))
        unread = table.filter(pc.is_null(table["segment"]))["source"]
        earlier = {}
        if pc.any(pc.is_in(self._stored["source"], unread)).as_py():
            index = read_index(self._store, manifest, source=unread.to_pylist())
            earlier = {row["source"]: row for row in index.to_pylist()}
        rows = table.to_pylist()
        for row in rows:
            source, before = row["source"], earlier.get(row["source"])
            if row["segment"] and owners.get(row["programme"], source) != source:
                row.update(
                    dict.fromkeys(INDEX.names) | {"source": source} | clash(row["programme"], owners[row["programme"]])
                )
            else:
                row.update(_kept(row, before))
        return pa.Table.from_pylist(rows, INDEX)
