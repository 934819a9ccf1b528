"""A job's files in the store: `jobs/ID/submission.json`, its leases, and a mark in `queue/` while it is detached."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from orchestration.engine.context import Progress
from orchestration.engine.leases import Term, encode, is_held, newest_term, read_document
from schemas.jobs import JobRecord, Lease, Spec, Submission
from teikei.errors import TeikeiError
from workers.store import Store

QUEUE = "queue"
ORCHESTRATOR = "orchestrator"  # the folder of its lease
LIVE = ("queued", "running")
NO_ORCHESTRATOR = "No orchestrator is running on this store. Start `teikei orchestrator` or `teikei up`."
_PATIENCE_SECONDS = 30
_UNSHOWN = {"format", "renewed", "started"}
_ID = re.compile(r"[0-9A-Za-z][0-9A-Za-z_.-]{0,79}")


def create_job(store: Store, job_id: str, spec: Spec) -> bool:
    """False if the id is taken."""
    submission = Submission(id=job_id, kind=spec.job_kind, spec=spec.model_dump(), submitted=time.time())
    return store.files.create(f"jobs/{job_id}/submission.json", encode(submission))


def read_submission(store: Store, job_id: str) -> Submission:
    if _ID.fullmatch(job_id):
        with suppress(FileNotFoundError):
            return read_document(store, f"jobs/{job_id}/submission.json", Submission)
    raise TeikeiError(f"{store.address} has no job {job_id!r}. See `teikei jobs list`.")


def job_term(store: Store, job_id: str) -> Term[JobRecord]:
    return newest_term(store, f"jobs/{job_id}/leases", JobRecord)


def standing(term: Term[JobRecord]) -> JobRecord:
    """The record, corrected for a driver that has died."""
    record = term.lease or JobRecord(state="interrupted")
    if record.state == "running" and not is_held(record):
        return let_go(record, "queued" if record.detached else "interrupted")
    return record


def let_go(record: JobRecord, state: str, **changes: Any) -> JobRecord:
    idle = dict.fromkeys(("holder", "rate", "seconds_left", "waiting", "error"))
    return record.model_copy(update=idle | {"state": state} | changes)


def job_ids(store: Store) -> list[str]:
    return [name.split("/")[1] for name, _ in store.files.list("jobs") if name.endswith("/submission.json")]


def queued_ids(store: Store) -> list[str]:
    """Oldest first."""
    marks = sorted(store.files.list(QUEUE), key=lambda mark: (mark[1], mark[0]))
    return [job_id for name, _ in marks if _ID.fullmatch(job_id := name.removeprefix(f"{QUEUE}/"))]


def has_orchestrator(store: Store) -> bool:
    return is_held(newest_term(store, ORCHESTRATOR, Lease).lease)


def describe_job(store: Store, job_id: str) -> dict[str, Any]:
    submission, record = read_submission(store, job_id), standing(job_term(store, job_id))
    if record.state == "queued" and not has_orchestrator(store):
        record.waiting = NO_ORCHESTRATOR
    return {
        "id": job_id,
        "kind": submission.kind,
        **record.model_dump(exclude=_UNSHOWN),
        "submitted": _moment(submission.submitted),
        "updated": _moment(record.renewed or submission.submitted),
        "spec": submission.spec,
    }


def list_jobs(store: Store) -> list[dict[str, Any]]:
    """Newest first."""
    jobs = []
    for job_id in job_ids(store):
        try:
            jobs.append(describe_job(store, job_id))
        except TeikeiError as error:
            fields = JobRecord(state="failed", error=str(error)).model_dump(exclude=_UNSHOWN)
            jobs.append({"id": job_id, "kind": None, **fields, "state": "unreadable", "submitted": ""})
    return sorted(jobs, key=lambda job: job["submitted"], reverse=True)


def follow_job(store: Store, job_id: str) -> Iterator[tuple[dict[str, Any], Progress]]:
    """The job at each change, up to its end. It gives up on a job that no orchestrator is there to run."""
    last, tended = None, time.monotonic()
    while True:
        if (job := describe_job(store, job_id)) != last:
            shown = ("phase", "unit", "done", "total", "failures", "waiting", "rate")
            yield job, Progress(**{name: job[name] for name in shown})
        if job["state"] not in LIVE:
            return
        if job["waiting"] != NO_ORCHESTRATOR:
            tended = time.monotonic()
        elif time.monotonic() > tended + _PATIENCE_SECONDS:
            raise TeikeiError(f"Job {job_id} stays queued. {NO_ORCHESTRATOR}")
        last = job
        time.sleep(0.25)


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
