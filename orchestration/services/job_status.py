"""Shows, lists and follows jobs."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime

from orchestration.engine.records import LIVE, effective_record, has_orchestrator, job_ids, job_term, read_submission
from schemas.jobs import JobStatus
from teikei.errors import TeikeiError, Unavailable
from workers.store import Store

NO_ORCHESTRATOR = "No orchestrator is running on this store. Start `teikei orchestrator` or `teikei up`."
_PATIENCE_SECONDS = 30


def describe_job(store: Store, job_id: str) -> JobStatus:
    submission, record = read_submission(store, job_id), effective_record(job_term(store, job_id))
    if record.state == "queued" and not has_orchestrator(store):
        record.waiting = NO_ORCHESTRATOR
    return JobStatus(
        id=job_id,
        kind=submission.kind,
        submitted=_timestamp(submission.submitted),
        updated=_timestamp(record.renewed or submission.submitted),
        spec=submission.spec,
        **record.model_dump(include=set(JobStatus.model_fields)),
    )


def list_jobs(store: Store) -> list[JobStatus]:
    """Every job, newest first."""
    jobs = []
    for job_id in job_ids(store):
        try:
            jobs.append(describe_job(store, job_id))
        except TeikeiError as error:
            jobs.append(JobStatus(id=job_id, state="unreadable", error=str(error)))
    return sorted(jobs, key=lambda job: job.submitted, reverse=True)


def follow_job(store: Store, job_id: str) -> Iterator[JobStatus]:
    """The job at each change, up to its end. Raises Unavailable if no orchestrator comes to run it."""
    last, deadline = None, time.monotonic() + _PATIENCE_SECONDS
    while True:
        if (job := describe_job(store, job_id)) != last:
            yield job
        if job.state not in LIVE:
            return
        if job.waiting != NO_ORCHESTRATOR:
            deadline = time.monotonic() + _PATIENCE_SECONDS
        elif time.monotonic() > deadline:
            raise Unavailable(f"Job {job_id} stays queued. {NO_ORCHESTRATOR}")
        last = job
        time.sleep(0.25)


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
