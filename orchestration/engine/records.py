"""A job's files in the store: `jobs/ID/submission.json`, its leases, and a mark in `queue/` while it is detached."""

import re
import time
from contextlib import suppress
from typing import Any

from orchestration.engine.leases import Term, encode, is_held, newest_term, read_document
from schemas.jobs import JobRecord, Lease, Spec, Submission
from teikei.errors import NotFound
from workers.store import Store

QUEUE = "queue"
ORCHESTRATOR = "orchestrator"  # the folder of its lease
LIVE = ("queued", "running")
_ID = re.compile(r"[0-9A-Za-z][0-9A-Za-z_.-]{0,79}")


def create_job(store: Store, job_id: str, spec: Spec) -> bool:
    """Stores the submission. False if the id is taken."""
    submission = Submission(id=job_id, kind=spec.job_kind, spec=spec.model_dump(), submitted=time.time())
    return store.files.create(f"jobs/{job_id}/submission.json", encode(submission))


def read_submission(store: Store, job_id: str) -> Submission:
    if _ID.fullmatch(job_id):
        with suppress(FileNotFoundError):
            return read_document(store, f"jobs/{job_id}/submission.json", Submission)
    raise NotFound(f"{store.address} has no job {job_id!r}. See `teikei jobs list`.")


def job_term(store: Store, job_id: str) -> Term[JobRecord]:
    return newest_term(store, f"jobs/{job_id}/leases", JobRecord)


def effective_record(term: Term[JobRecord]) -> JobRecord:
    """The record, corrected for a driver that has died."""
    record = term.lease or JobRecord(state="interrupted")
    if record.state == "running" and not is_held(record):
        return with_state(record, "queued" if record.detached else "interrupted")
    return record


def with_state(record: JobRecord, state: str, **changes: Any) -> JobRecord:
    """A copy in another state, without what only a running driver knows."""
    idle = dict.fromkeys(("holder", "rate", "seconds_left", "waiting", "error"))
    return record.model_copy(update=idle | {"state": state} | changes)


def job_ids(store: Store) -> list[str]:
    return [name.split("/")[1] for name, _ in store.files.list("jobs") if name.endswith("/submission.json")]


def queued_ids(store: Store) -> list[str]:
    """The detached jobs that may need a driver, oldest first."""
    marks = sorted(store.files.list(QUEUE), key=lambda mark: (mark[1], mark[0]))
    return [job_id for name, _ in marks if _ID.fullmatch(job_id := name.removeprefix(f"{QUEUE}/"))]


def has_orchestrator(store: Store) -> bool:
    return is_held(newest_term(store, ORCHESTRATOR, Lease).lease)
