"""Deletes the files that nothing needs any more. Jobs and readers may run meanwhile."""

import re
import time
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import pyarrow.compute as pc

from orchestration.engine.leases import fence, is_held
from orchestration.engine.records import LIVE, QUEUE, job_ids, job_term, read_submission, standing
from orchestration.pipelines.repacking import repack
from teikei.errors import TeikeiError
from workers.store import SCRATCH, Store

# Only these folders' files, and only those named by content, are ever deleted.
_FOLDERS = ("bundles", "catalogue", "index", "labels", "models", "results", SCRATCH, "segments", "staged")
_NAME = re.compile(rf"(?:{'|'.join(_FOLDERS)})/[0-9a-f]{{32}}\.[a-z]+")
_ANY_NAME = re.compile(rb"[a-z_]+/[0-9a-f]{32}\.[a-z]+")
_NAMING_COLUMNS = ("file", "segment", "bundle")
_CLOCK = "compacted"
_SKEW_SECONDS = 60  # between a driver's clock and the store's
_ABANDONED_SECONDS = 3600
_JOBS_KEPT_SECONDS = 30 * 86400


@dataclass
class Compacted:
    repacked: int = 0  # segments and bundles
    deleted: int = 0
    forgotten: int = 0  # jobs
    spared: int = 0  # files that only a reader or a running job may still need


def compact(store: Store, grace: float, old_results: bool = False) -> Compacted:
    """`grace` is how many seconds a reader may have been at work. Running jobs are known, and need none."""
    if not store.manifest().number:
        return Compacted()
    if old_results and (running := [one for one in job_ids(store) if is_held(job_term(store, one).lease)]):
        raise TeikeiError(f"Job {running[0]} is running, and may need older results. Wait, or drop --old-results.")
    done = Compacted(repacked=repack(store, old_results))
    store.files.replace(_CLOCK, b"")
    now = store.files.written(_CLOCK) or 0
    horizon, unfinished = now - grace, set()
    for job_id in job_ids(store):
        if (since := _running_since(store, job_id)) is not None:
            horizon = min(horizon, since - _SKEW_SECONDS)
        record = standing(job_term(store, job_id))
        changed = record.renewed or read_submission(store, job_id).submitted
        if record.state not in LIVE and changed < time.time() - _JOBS_KEPT_SECONDS:
            _forget(store, job_id)
            done.forgotten += 1
        elif record.state != "done":
            unfinished.add(job_id)

    manifests = sorted(file for file in store.files.list("manifests") if file[0].endswith(".json"))  # newest first
    in_use = next((place + 1 for place, (_, written) in enumerate(manifests) if written <= horizon), len(manifests))
    notes = [name for job in unfinished for top in ("jobs", SCRATCH) for name, _ in store.files.list(f"{top}/{job}")]
    current = _named_by(store, [manifests[0][0]], strict=True) | _named_by(store, notes, strict=False)
    recent = _named_by(store, [name for name, _ in manifests[1:in_use]], strict=False)

    for name, _ in reversed(manifests[in_use:]):  # oldest first: see `Store.commit`
        store.files.delete(name)
        done.deleted += 1
    for name, written in (file for folder in _FOLDERS for file in store.files.list(folder)):
        owner = name.split("/")[1] if name.startswith(f"{SCRATCH}/") and name.count("/") > 1 else None
        if name in current or owner in unfinished or not (owner or _NAME.fullmatch(name)):
            continue
        # Asked again, since a job that makes the same content writes it afresh.
        if name in recent or written >= horizon or (store.files.written(name) or 0) >= horizon:
            done.spared += 1
        else:
            store.files.delete(name)
            done.deleted += 1
    for name, written in list(store.files.list("drafts")):  # left by processes that were killed while writing
        if written < now - _ABANDONED_SECONDS:
            store.files.delete(name)
            done.deleted += 1
    return done


def _running_since(store: Store, job_id: str) -> float | None:
    """A driver that has long been silent may only be asleep, so it is fenced off before its files go."""
    term = job_term(store, job_id)
    if not term.lease or term.lease.state != "running":
        return None
    if is_held(term.lease, _ABANDONED_SECONDS) or not term.succeed(standing(term)):
        return term.lease.started
    fence(store)
    return None


def _forget(store: Store, job_id: str) -> None:
    store.files.delete(f"{QUEUE}/{job_id}")
    store.files.delete(f"jobs/{job_id}/submission.json")
    for name, _ in list(store.files.list(f"jobs/{job_id}")):
        store.files.delete(name)


def _named_by(store: Store, documents: Iterable[str], strict: bool) -> set[str]:
    """The files that these name, and those that their tables name in turn.

    By the look of a name, so that a field that is added to the manifest is safe without a word here.
    """
    direct = set[str]()
    for document in documents:
        # Its job may just have ended, or another compaction be ahead.
        with nullcontext() if strict else suppress(FileNotFoundError):
            direct.update(name.decode() for name in _ANY_NAME.findall(store.files.read(document).to_pybytes()))
    names = set(direct)
    for name in direct:
        if name.endswith(".parquet") and not name.startswith(SCRATCH) and (strict or store.files.written(name)):
            table = store.open_table(name)
            columns = [column for column in _NAMING_COLUMNS if column in table.schema_arrow.names]
            for column in table.read(columns, use_threads=False).columns:
                names.update(pc.unique(column).to_pylist())
    return names
