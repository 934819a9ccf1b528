"""Submits, cancels and resumes jobs. Only the store is needed."""

import time
from collections.abc import Callable, Sequence

from orchestration.engine.context import Job, Progress, new_job_id
from orchestration.engine.leases import RENEW_SECONDS, Term, fence
from orchestration.engine.pools.local import LocalPool
from orchestration.engine.records import QUEUE, create_job, job_term, let_go, read_submission, standing
from orchestration.engine.runner import driving
from schemas.jobs import FilesSpec, JobRecord, Spec
from teikei.errors import TeikeiError
from workers.store import Store

Watchers = Sequence[Callable[[Progress], None]]


def submit(store: Store, spec: Spec, job_id: str | None = None, watchers: Watchers = ()) -> str:
    """Queues a job for the orchestrator, and returns its id. Given an id, it is submitted once, however often asked."""
    job_id = job_id or new_job_id()
    create_job(store, job_id, spec)
    if not (term := job_term(store, job_id)).lease:
        enqueue(store, job_id, spec, term, watchers)
    return job_id


def submit_checked(store: Store, spec: Spec, broker_url: str | None, watchers: Watchers) -> tuple[str, str | None]:
    """Refuses now what would surely fail later. Returns the job's id, and what is wrong with the workers."""
    from orchestration.pipelines.standard_jobs import check_spec

    check_spec(store, spec)
    trouble = None
    if broker_url:
        from orchestration.engine.pools.roll import ask_for_workers

        trouble = ask_for_workers(broker_url)
    return submit(store, spec, watchers=watchers), trouble


def enqueue(store: Store, job_id: str, spec: Spec, term: Term[JobRecord], watchers: Watchers = ()) -> None:
    # Marked before as well as after, so that no death in between leaves a queued job that nobody looks for.
    store.files.replace(f"{QUEUE}/{job_id}", b"")
    if isinstance(spec, FilesSpec) and spec.paths:
        from orchestration.pipelines.ingest.detached import stage_ahead

        job = Job(store, LocalPool(1), job_id, watchers=list(watchers))
        with driving(job, term, then="queued"):
            stage_ahead(job, spec)
    else:
        term.succeed(let_go(standing(term), "queued", detached=True))
    store.files.replace(f"{QUEUE}/{job_id}", b"")


def cancel(store: Store, job_id: str) -> None:
    """Once this returns, the job commits nothing more."""
    read_submission(store, job_id)
    while (record := standing(term := job_term(store, job_id))).state != "cancelled":
        if record.state == "done":
            raise TeikeiError(f"Job {job_id} is done already.")
        term.succeed(let_go(record, "cancelled"))
    fence(store)


def settled_term(store: Store, job_id: str) -> Term[JobRecord]:
    """A driver that died a moment ago looks alive, so this waits until its lease is renewed or lapses."""
    first = term = job_term(store, job_id)
    while standing(term).state == "running" and term.lease == first.lease:
        time.sleep(RENEW_SECONDS / 4)
        term = job_term(store, job_id)
    return term
