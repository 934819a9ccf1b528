"""Deletes the files that nothing needs any more. Jobs and readers may run meanwhile.

The store may share its folder with the user's own files, so only what has the very shape of Teikei's is deleted.
"""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import pyarrow.compute as pc
from pydantic import JsonValue

from orchestration.engine.leases import fence, is_held
from orchestration.engine.records import LIVE, QUEUE, effective_record, job_ids, job_term, read_submission
from orchestration.pipelines.repacking import repack
from schemas.manifest import Manifest
from teikei.errors import Conflict, TeikeiError
from workers.cache import forget_text
from workers.store import SCRATCH, Store
from workers.store.files import DRAFT
from workers.store.store import CONTENT_NAME, DELETION_MARK, MANIFEST_NAME

_FOLDERS = ("bundles", "catalogue", "index", "labels", "models", "results", SCRATCH, "segments", "staged")
_KEPT_REPLY = re.compile(rf"{SCRATCH}/(?P<job>[^/]+)/[0-9a-f]{{32}}")
_JOB_FILE = re.compile(r"jobs/[^/]+/(?:leases/[0-9]{9}|steps/[0-9a-f]{16})\.json")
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
    if old_results and (running := [one for one in _own_jobs(store) if is_held(job_term(store, one).lease)]):
        raise Conflict(f"Job {running[0]} is running, and may need older results. Wait, or drop --old-results.")
    began = store.now()
    # A change that wrote its files before that moment, and has yet to commit, must now write them again.
    fence(store)
    done = Compacted(repacked=repack(store, old_results))
    horizon, unfinished, jobs = store.now() - grace, set[str](), _own_jobs(store)
    for job_id in jobs:
        if (since := _running_since(store, job_id)) is not None:
            horizon = min(horizon, since - _SKEW_SECONDS)
        record = effective_record(job_term(store, job_id))
        changed = record.renewed or read_submission(store, job_id).submitted
        if record.state not in LIVE and changed < time.time() - _JOBS_KEPT_SECONDS:
            _forget(store, job_id)
            done.forgotten += 1
        elif record.state != "done":
            unfinished.add(job_id)

    manifests = sorted(file for file in store.files.list("manifests") if MANIFEST_NAME.fullmatch(file[0]))
    # They are newest first. The first that is older than the horizon was still current then.
    in_use = next((place + 1 for place, (_, written) in enumerate(manifests) if written <= horizon), len(manifests))
    needed = _reachable(store, store.manifest()).union(*(_needed_by_job(store, job_id) for job_id in unfinished))
    recent = _recently_reachable(store, [name for name, _ in manifests[:in_use]])
    for name, _ in reversed(manifests[in_use:]):  # oldest first: see `Store.commit`
        store.files.delete(name)
        done.deleted += 1

    horizon = min(horizon, began)
    for name, written in (file for folder in _FOLDERS for file in store.files.list(folder)):
        if (reply := _KEPT_REPLY.fullmatch(name)) and reply["job"] in jobs and reply["job"] not in unfinished:
            store.files.delete(name)
            done.deleted += 1
        elif name not in needed and store.is_own(name):
            if name not in recent and written < horizon and store.delete_if_older(name, horizon):
                done.deleted += 1
            else:
                done.spared += 1
    done.deleted += _delete_abandoned(store, began - _ABANDONED_SECONDS)
    forget_text(store)
    return done


def _own_jobs(store: Store) -> list[str]:
    """A job's folder has leases, or a submission that Teikei can read."""
    jobs = []
    for job_id in job_ids(store):
        try:
            read_submission(store, job_id)
        except TeikeiError:
            if store.files.first(f"jobs/{job_id}/leases"):
                raise  # damaged or of a later format, so what it needs can't be known
        else:
            jobs.append(job_id)
    return jobs


def _running_since(store: Store, job_id: str) -> float | None:
    """A driver that has long been silent may only be asleep, so it is fenced off before its files go."""
    term = job_term(store, job_id)
    if not term.lease or term.lease.state != "running":
        return None
    if is_held(term.lease, _ABANDONED_SECONDS) or not term.start_next(effective_record(term)):
        return term.lease.started
    fence(store)
    return None


def _forget(store: Store, job_id: str) -> None:
    store.files.delete(f"{QUEUE}/{job_id}")
    for name in _notes(store, job_id):
        store.files.delete(name)
    store.files.delete(f"jobs/{job_id}/submission.json")


def _notes(store: Store, job_id: str) -> list[str]:
    """A job's leases, finished steps and kept replies."""
    names = (name for top in ("jobs", SCRATCH) for name, _ in store.files.list(f"{top}/{job_id}"))
    return [name for name in names if _JOB_FILE.fullmatch(name) or _KEPT_REPLY.fullmatch(name)]


def _delete_abandoned(store: Store, before: float) -> int:
    """What processes left behind when they were killed."""
    left = [
        name
        for folder, shape in (("drafts", DRAFT), ("deleting", DELETION_MARK))
        for name, written in store.files.list(folder)
        if written < before and shape.fullmatch(name)
    ]
    for name in left:
        store.files.delete(name)
    return len(left)


def _reachable(store: Store, manifest: Manifest, known: frozenset[str] = frozenset()) -> set[str]:
    """The files that the manifest names, and those that its tables name in turn. `known` tables are not opened."""
    listing = {file.file: ["segment", "bundle"] for file in manifest.index}
    listing |= {results.file: ["file"] for results in manifest.results.values()}
    return manifest.files().union(*(_listed(store, *one) for one in listing.items() if one[0] not in known))


def _recently_reachable(store: Store, manifests: list[str]) -> set[str]:
    names = set[str]()
    for name in manifests:
        with suppress(TeikeiError):  # another compaction is ahead
            names |= _reachable(store, store.read_manifest(name), frozenset(names))
    return names


def _needed_by_job(store: Store, job_id: str) -> set[str]:
    """The files that its steps and replies name. A step may hold any JSON, and a reply starts with a line of it."""
    names = set[str]()
    for note in _notes(store, job_id):
        with suppress(FileNotFoundError):  # it may just have ended
            names.update(_content_names(json.loads(store.files.read(note).to_pybytes().partition(b"\n")[0])))
    staged = (name for name in names if name.startswith("staged/") and store.files.written(name))
    return names.union(*[_listed(store, name, ["bundle"]) for name in staged])


def _content_names(value: JsonValue) -> Iterator[str]:
    """Every field is looked at, so that a new step or reply can't lose its files by being left off a list."""
    if isinstance(value, str) and CONTENT_NAME.fullmatch(value):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _content_names(item)


def _listed(store: Store, table: str, columns: list[str]) -> set[str]:
    return {name for column in store.get_table(table, columns).columns for name in pc.unique(column).to_pylist()}
