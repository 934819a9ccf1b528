"""Runs detached jobs, each in a process of its own. One orchestrator holds the lease; any other stands by."""

import logging
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pkgutil import resolve_name

from orchestration.daemons.job_process import start_driver
from orchestration.engine.leases import LAPSE_SECONDS, RENEW_SECONDS, Term, is_held, newest_term, this_process
from orchestration.engine.records import LIVE, ORCHESTRATOR, QUEUE, job_term, let_go, queued_ids, standing
from orchestration.pipelines.kinds import KINDS
from schemas.jobs import JobRecord, Lease
from teikei.errors import TeikeiError, explained
from workers.health import report_health
from workers.store import Store

_DEATHS = 5  # of one job's driver, before the job is failed
_RETRY_SECONDS = 3
_STOP_SECONDS = 5
_STUCK_SECONDS = 10 * LAPSE_SECONDS
_log = logging.getLogger(__name__)


def run_orchestrator(store: Store, most_jobs: int) -> None:
    """Until interrupted."""
    store.manifest()  # a wrong address is an error at the start, and only a warning later
    for function in KINDS.values():  # before any fork
        resolve_name(function)
    orchestrator = _Orchestrator(store, most_jobs)
    try:
        while True:
            orchestrator.turn()
            time.sleep(RENEW_SECONDS / 2)
    except KeyboardInterrupt:
        _log.info("Stopping")
    finally:
        orchestrator.step_down()


class _Orchestrator:
    def __init__(self, store: Store, most_jobs: int) -> None:
        self._store, self._most_jobs = store, most_jobs
        self._term: Term[Lease] | None = None
        self._drivers: dict[str, BaseProcess] = {}
        self._started: dict[str, float] = {}
        self._deaths: Counter[str] = Counter()
        self._said: dict[str | None, str] = {}  # by job

    def turn(self) -> None:
        report_health()
        try:
            for job_id in dict.fromkeys([*self._drivers, *queued_ids(self._store)]) if self._lead() else ():
                try:
                    self._tend(job_id)
                except (TeikeiError, OSError) as error:  # one job's damaged record must not hold up the others
                    self._say(logging.WARNING, explained(error), job_id)
        except (TeikeiError, OSError) as error:
            self._say(logging.WARNING, explained(error))

    def step_down(self) -> None:
        for driver in self._drivers.values():
            driver.terminate()
        while self._drivers:
            (driver := self._drivers.popitem()[1]).join(_STOP_SECONDS)
            driver.kill()
            driver.join()
        term, self._term = self._term, None
        if term:
            with suppress(TeikeiError, OSError):
                term.renew(Lease())

    def _lead(self) -> bool:
        if self._term and not self._term.is_newest():
            self.step_down()
        if self._term:
            self._term.renew(Lease(holder=this_process()))
        elif is_held((term := newest_term(self._store, ORCHESTRATOR, Lease)).lease) and term.lease:
            self._say(logging.INFO, f"Standing by for the orchestrator {term.lease.holder}")
        else:
            self._term = term.succeed(Lease(holder=this_process()))
        if self._term:
            self._say(logging.INFO, f"Running the jobs of {self._store.address}")
        return self._term is not None

    def _tend(self, job_id: str) -> None:
        driver = self._drivers.get(job_id)
        ended = driver is None or not driver.is_alive()
        term = job_term(self._store, job_id)
        if driver and not ended:
            if time.time() > self._started[job_id] + _STUCK_SECONDS and not is_held(term.lease, _STUCK_SECONDS):
                driver.kill()
        elif driver:
            del self._drivers[job_id]
            if driver.exitcode:
                self._note_death(job_id, driver, term)
        elif (state := standing(term).state) == "queued":
            if len(self._drivers) < self._most_jobs and time.time() > self._started.get(job_id, 0) + _RETRY_SECONDS:
                self._start(job_id, term.number)
        elif state not in LIVE and term.lease:
            self._unqueue(job_id)

    def _start(self, job_id: str, term: int) -> None:
        self._drivers[job_id] = start_driver(self._store, job_id, term)
        self._started[job_id] = time.time()

    def _note_death(self, job_id: str, driver: BaseProcess, term: Term[JobRecord]) -> None:
        self._deaths[job_id] += 1
        _log.warning("Its driver died with status %d", driver.exitcode, extra={"job": job_id})
        record = standing(term)
        if record.state == "queued" or record.holder == this_process(driver.pid):
            if self._deaths[job_id] >= _DEATHS:
                error = f"Its driver died {self._deaths.pop(job_id)} times. See the orchestrator's log and memory."
                term.succeed(let_go(record, "failed", error=error))
            else:
                self._start(job_id, term.number)  # there is no need to wait for the lease to lapse

    def _unqueue(self, job_id: str) -> None:
        self._store.files.delete(f"{QUEUE}/{job_id}")
        if standing(job_term(self._store, job_id)).state in LIVE:  # resumed at this very moment
            self._store.files.replace(f"{QUEUE}/{job_id}", b"")
        for notes in (self._started, self._deaths, self._said):
            notes.pop(job_id, None)

    def _say(self, level: int, message: str, job_id: str | None = None) -> None:
        if self._said.get(job_id) != message:
            self._said[job_id] = message
            _log.log(level, "%s", message, extra={"job": job_id})
