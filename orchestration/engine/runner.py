"""Runs a job under its lease, and keeps its record up to date."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from orchestration.engine.context import Job, Progress
from orchestration.engine.leases import RENEW_SECONDS, FencedStore, LeaseLost, Term, fence, this_process
from orchestration.engine.records import job_term, let_go, standing
from schemas.jobs import JobRecord
from teikei.errors import TeikeiError, explained
from workers.store import SCRATCH


@contextmanager
def driving(job: Job, term: Term[JobRecord], detached: bool = False, then: str = "done") -> Iterator[None]:
    """Takes the job over from `term`. When the block ends well, the job's state is `then`."""
    driver = _Driver(job, term, detached)
    reserve = f"jobs/{job.id}/reserve"  # given up on a full disk, to make room for the record that says so
    try:
        job.store.files.replace(reserve, bytes(2**15))
        if term.lease and term.lease.state == "running":
            fence(job.store)
        yield
    except LeaseLost:
        raise
    except BaseException as error:
        with suppress(OSError, TeikeiError):  # the lease lapses instead
            job.store.files.delete(reserve)
            if isinstance(error, Exception):
                driver.end("failed", error=explained(error))
            else:
                driver.end("queued" if detached else "interrupted")
        raise
    else:
        driver.check()
        job.store.files.delete(reserve)
        driver.end(then, detached=detached or then == "queued")
        if then == "done":
            for name, _ in list(job.store.files.list(f"{SCRATCH}/{job.id}")):
                job.store.files.delete(name)
    finally:
        driver.leave()


class _Driver:
    def __init__(self, job: Job, earlier: Term[JobRecord], detached: bool) -> None:
        before = standing(earlier)
        self._record = let_go(before, "running", holder=this_process(), detached=detached, attempt=before.attempt + 1)
        self._record.started = time.time()
        if (term := earlier.succeed(self._record)) is None:
            raise LeaseLost(f"Job {job.id} was just taken up by another process. See `teikei jobs show {job.id}`.")
        self._job, self._store, self._term = job, job.store, term
        job.store = FencedStore(job.store, self.check)
        job.recorded, job.result = True, dict(before.result)
        job.progress.failures = list(before.failures)
        job.watchers.append(self._watch)
        self._lost, self._leaving = False, threading.Event()
        # A thread, since one step of a driver may take longer than the lease.
        self._renewing = threading.Thread(target=self._renew, daemon=True)
        self._renewing.start()

    def check(self) -> None:
        if not self._term.is_newest():
            record, job_id = standing(job_term(self._store, self._job.id)), self._job.id
            raise LeaseLost(
                f"Job {job_id} was cancelled. `teikei jobs resume {job_id}` goes on with it."
                if record.state == "cancelled"
                else f"Job {job_id} was taken over by another process. See `teikei jobs show {job_id}`."
            )

    def end(self, state: str, **changes: object) -> None:
        self.leave()
        self._term.renew(let_go(self._current(), state, **changes))

    def leave(self) -> None:
        self._leaving.set()
        self._renewing.join()
        self._job.store = self._store
        with suppress(ValueError):
            self._job.watchers.remove(self._watch)

    def _watch(self, _: Progress) -> None:
        if self._lost:
            self.check()

    def _renew(self) -> None:
        while not self._lost and not self._leaving.wait(RENEW_SECONDS):
            with suppress(OSError, TeikeiError):  # the job's own next write reports it
                self._lost = not self._term.is_newest()
                self._term.renew(self._current())

    def _current(self) -> JobRecord:
        progress = self._job.progress
        names = ("phase", "unit", "done", "total", "rate", "seconds_left", "waiting") if progress.phase else ["waiting"]
        return self._record.model_copy(
            update={name: getattr(progress, name) for name in names}
            | {"failures": list(dict.fromkeys(progress.failures)), "result": dict(self._job.result)}
        )
