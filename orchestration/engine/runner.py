"""Runs a job under its lease, and keeps its record up to date."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from orchestration.engine.context import Job, Progress
from orchestration.engine.leases import RENEWALS_IN_LAPSE, FencedStore, LeaseLost, Term, fence, this_process
from orchestration.engine.records import effective_record, job_term, with_state
from schemas.jobs import JobRecord
from teikei.errors import TeikeiError, explained
from workers.settings import read_settings
from workers.store import SCRATCH

Observer = Callable[[JobRecord], None]
_OBSERVE_SECONDS = 0.5


@contextmanager
def under_lease(
    job: Job, term: Term[JobRecord], detached: bool = False, then: str = "done", observer: Observer | None = None
) -> Iterator[None]:
    """Takes the job over from `term`. When the block ends well, the job's state is `then`.

    The observer gets the record at the start, now and then, and at the end.
    """
    driver = _Driver(job, term, detached, observer or (lambda _: None))
    reserve = f"jobs/{job.id}/reserve"  # given up on a full disk, to make room for the record that says so
    try:
        driver.announce()
        job.store.files.replace(reserve, bytes(2**15))
        if term.lease and term.lease.state == "running":
            fence(job.store)
        yield
        driver.check()
    except LeaseLost:
        driver.announce_loss()
        raise
    except BaseException as error:
        with suppress(OSError, TeikeiError):
            job.store.files.delete(reserve)
        with suppress(OSError, TeikeiError):  # the lease lapses instead
            if isinstance(error, Exception):
                driver.end("failed", error=explained(error))
            else:
                driver.end("queued" if detached else "interrupted")
        raise
    else:
        job.store.files.delete(reserve)
        driver.end(then, detached=detached or then == "queued")
        if then == "done":
            for name, _ in list(job.store.files.list(f"{SCRATCH}/{job.id}")):
                job.store.files.delete(name)
    finally:
        driver.stop_renewing()


class _Driver:
    def __init__(self, job: Job, earlier: Term[JobRecord], detached: bool, observer: Observer) -> None:
        before = effective_record(earlier)
        self._record = with_state(
            before,
            "running",
            holder=this_process(),
            detached=detached,
            attempt=before.attempt + 1,
            started=time.time(),
            lapse=read_settings().lapse_seconds,
        )
        if (term := earlier.start_next(self._record)) is None:
            raise LeaseLost(f"Job {job.id} was just taken up by another process. See `teikei jobs show {job.id}`.")
        self._job, self._store, self._term, self._earlier = job, job.store, term, earlier.lease
        self._observer, self._observed = observer, 0.0
        job.store = FencedStore(job.store, self.check)
        job.recorded, job.result = True, dict(before.result)
        job.progress.failures = list(before.failures)
        job.watchers.append(self._watch)
        self._lost, self._stopping = False, threading.Event()
        # A thread, since one step of a driver may take longer than the lease.
        self._renewing = threading.Thread(target=self._renew, daemon=True)
        self._renewing.start()

    def announce(self) -> None:
        if self._earlier and self._earlier.state == "running":  # its driver died, and could not say so
            self._observer(with_state(self._earlier, "interrupted"))
        self._observer(self._current())

    def announce_loss(self) -> None:
        self._observer(with_state(self._current(), "cancelled"))

    def check(self) -> None:
        """Raises LeaseLost unless the job is still this driver's."""
        if not self._term.is_newest():
            record, job_id = effective_record(job_term(self._store, self._job.id)), self._job.id
            raise LeaseLost(
                f"Job {job_id} was cancelled. `teikei jobs resume {job_id}` goes on with it."
                if record.state == "cancelled"
                else f"Job {job_id} was taken over by another process. See `teikei jobs show {job_id}`."
            )

    def end(self, state: str, **changes: object) -> None:
        self.stop_renewing()
        record = with_state(self._current(), state, **changes)
        try:
            self._term.renew(record)
        finally:
            self._observer(record)

    def stop_renewing(self) -> None:
        self._stopping.set()
        self._renewing.join()
        self._job.store = self._store
        with suppress(ValueError):
            self._job.watchers.remove(self._watch)

    def _watch(self, progress: Progress) -> None:
        if self._lost:
            self.check()
        if not progress.waiting and time.monotonic() > self._observed + _OBSERVE_SECONDS:
            self._observer(self._current())
            self._observed = time.monotonic()

    def _renew(self) -> None:
        while not self._lost and not self._stopping.wait(self._record.lapse / RENEWALS_IN_LAPSE):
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
