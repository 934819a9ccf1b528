"""Starts, submits, cancels and resumes jobs."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Literal

from orchestration.engine.context import Job, Progress, new_job_id
from orchestration.engine.leases import Term, fence
from orchestration.engine.pools import open_pool
from orchestration.engine.pools.local import LocalPool
from orchestration.engine.records import (
    LIVE,
    QUEUE,
    create_job,
    effective_record,
    has_orchestrator,
    job_term,
    read_submission,
    with_state,
)
from orchestration.engine.runner import Observer, under_lease
from orchestration.pipelines.kinds import function_and_spec
from orchestration.services.job_status import NO_ORCHESTRATOR, describe_job
from schemas.jobs import FilesSpec, JobRecord, JobStatus, Spec
from teikei.errors import Conflict, TeikeiError
from workers.settings import Settings
from workers.store import Store

Watchers = Sequence[Callable[[Progress], None]]
Uploads = Mapping[str, bytes] | None  # the files that a spec names in `uploads`


@dataclass(frozen=True)
class Queued:
    id: str
    waiting: list[str] = field(default_factory=list)  # what it lacks before it can run


@dataclass(frozen=True)
class Resumed:
    outcome: Literal["running already", "done already", "queued", "ran"]
    queued: Queued | None = None


@contextmanager
def start(store: Store, settings: Settings, spec: Spec | None = None, watchers: Watchers = ()) -> Iterator[Job]:
    """A job that the caller drives in this process. With a spec it is recorded, and can be cancelled and resumed."""
    with closing(open_pool(settings)) as pool:
        job = Job(store, pool, shards=settings.shards, watchers=list(watchers))
        if spec is None:
            yield job
            return
        store.manifest()  # nothing is written into a store that can't be read
        create_job(store, job.id, spec)
        with under_lease(job, job_term(store, job.id), observer=_flower(store, settings, job.id)):
            yield job


def submit(store: Store, settings: Settings, spec: Spec, watchers: Watchers = (), uploads: Uploads = None) -> Queued:
    """Queues a job for the orchestrator. What would surely fail later is refused now."""
    from orchestration.pipelines.standard_jobs import check_spec

    check_spec(store, spec)
    fault = None
    if settings.broker_url:
        from orchestration.engine.pools.nodes import live_nodes

        fault = live_nodes(settings).fault()
    submit_once(store, job_id := new_job_id(), spec, watchers, uploads)
    return _queued(store, job_id, fault)


def submit_once(store: Store, job_id: str, spec: Spec, watchers: Watchers = (), uploads: Uploads = None) -> None:
    """Queues a job under this id, unless that has been done."""
    create_job(store, job_id, spec)
    if not (term := job_term(store, job_id)).lease:
        _enqueue(store, job_id, spec, term, watchers, uploads)


def resume(
    store: Store, settings: Settings, job_id: str, detach: bool | None = None, watchers: Watchers = ()
) -> Resumed:
    """Goes on with a stopped job: through the queue or in this process, by default as it ran before."""
    spec = function_and_spec(read_submission(store, job_id))[1]
    record = effective_record(term := _settled_term(store, job_id))
    if record.state in ("running", "done"):
        return Resumed("running already" if record.state == "running" else "done already")
    if record.detached if detach is None else detach:
        _enqueue(store, job_id, spec, term, watchers)
        return Resumed("queued", _queued(store, job_id))
    _run(store, settings, job_id, term, watchers, detached=False)
    return Resumed("ran")


def run_queued(store: Store, settings: Settings, job_id: str, term_number: int, watchers: Watchers = ()) -> bool:
    """Drives a detached job to its end. False if it has moved on from the term in which it was found."""
    term = job_term(store, job_id)
    if term.number != term_number or not term.lease or term.lease.state not in LIVE:
        return False
    _run(store, settings, job_id, term, watchers, detached=True)
    return True


def fail(store: Store, settings: Settings, job_id: str, term: Term[JobRecord], error: str) -> None:
    """Ends a job whose driver can't."""
    record = with_state(effective_record(term), "failed", error=error)
    if term.start_next(record) and (observer := _flower(store, settings, job_id)):
        observer(record)


def cancel(store: Store, job_id: str) -> JobStatus:
    """Stops a job. Once this returns, it commits nothing more."""
    read_submission(store, job_id)
    while (record := effective_record(term := job_term(store, job_id))).state != "cancelled":
        if record.state == "done":
            raise Conflict(f"Job {job_id} is done already.")
        term.start_next(with_state(record, "cancelled"))
    fence(store)
    return describe_job(store, job_id)


def _run(
    store: Store, settings: Settings, job_id: str, term: Term[JobRecord], watchers: Watchers, detached: bool
) -> None:
    with closing(open_pool(settings, math.inf) if detached else open_pool(settings)) as pool:
        job = Job(store, pool, job_id, settings.shards, list(watchers))
        with under_lease(job, term, detached, observer=_flower(store, settings, job_id)):
            function, spec = function_and_spec(read_submission(store, job_id))
            function(job, spec)
            _index_what_it_stored(store)


def _index_what_it_stored(store: Store) -> None:
    from orchestration.archive.search.fields import Part
    from orchestration.archive.search_index import prepare_index

    if store.manifest().latest_results:
        prepare_index(store, Part.PASSAGES, Part.CAPTIONS)


def _flower(store: Store, settings: Settings, job_id: str) -> Observer | None:
    if not settings.broker_url:
        return None
    from orchestration.engine.flower import JobEvents

    try:
        kind = read_submission(store, job_id).kind
    except TeikeiError:  # the job is about to fail on it, which Flower must show
        kind = "unreadable"
    return JobEvents(settings, job_id, kind)


def _queued(store: Store, job_id: str, fault: str | None = None) -> Queued:
    waiting = [fault] if fault else []
    return Queued(job_id, waiting if has_orchestrator(store) else [*waiting, NO_ORCHESTRATOR])


def _enqueue(
    store: Store, job_id: str, spec: Spec, term: Term[JobRecord], watchers: Watchers, uploads: Uploads = None
) -> None:
    # Marked before as well as after, so that no death in between leaves a queued job that nobody looks for.
    store.files.replace(f"{QUEUE}/{job_id}", b"")
    if isinstance(spec, FilesSpec) and (spec.paths or spec.uploads):
        from orchestration.pipelines.ingest.detached import stage_ahead

        job = Job(store, LocalPool(1), job_id, watchers=list(watchers))
        with under_lease(job, term, then="queued"):
            stage_ahead(job, spec, uploads or {})
    else:
        term.start_next(with_state(effective_record(term), "queued", detached=True))
    store.files.replace(f"{QUEUE}/{job_id}", b"")


def _settled_term(store: Store, job_id: str) -> Term[JobRecord]:
    """The job's term, once its lease is renewed or has lapsed: a driver that died a moment ago looks alive."""
    first = term = job_term(store, job_id)
    while effective_record(term).state == "running" and term.lease == first.lease:
        time.sleep(0.1)
        term = job_term(store, job_id)
    return term
