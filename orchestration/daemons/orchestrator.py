"""Runs detached jobs, each in a process of its own. One orchestrator holds the lease; any other stands by."""

import logging
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pkgutil import resolve_name

from orchestration.daemons.job_process import start_driver
from orchestration.engine.leases import RENEWALS_IN_LAPSE, Term, is_held, newest_term, this_process
from orchestration.engine.records import LIVE, ORCHESTRATOR, QUEUE, effective_record, job_term, queued_ids
from orchestration.pipelines.kinds import KINDS
from orchestration.services.jobs import fail
from schemas.jobs import JobRecord, Lease
from teikei.errors import TeikeiError, explained
from workers.broker import parse_address
from workers.health import report_health
from workers.settings import Settings
from workers.store import Store

_DEATHS = 5  # of one job's driver, before the job is failed
_STOP_SECONDS = 5
_RETRY_LAPSES = 0.3  # between two starts of one job
_STUCK_LAPSES = 10  # without a renewal, before a driver is killed
_CELERY_MODULES = ("orchestration.engine.pools.cluster", "orchestration.engine.flower", "workers.celery_tasks")
_log = logging.getLogger(__name__)


def run_orchestrator(store: Store, settings: Settings, most_jobs: int) -> None:
    """Until interrupted."""
    store.manifest()  # a wrong address is an error at the start, and only a warning later
    if settings.broker_url:
        parse_address(settings.broker_url)  # refused here, and not by each job
    for name in (*KINDS.values(), *(_CELERY_MODULES if settings.broker_url else ())):
        resolve_name(name)  # before any fork, so that drivers start at once
    orchestrator = _Orchestrator(store, settings, most_jobs)
    try:
        while True:
            orchestrator.poll()
            time.sleep(settings.lapse_seconds / RENEWALS_IN_LAPSE / 2)
    except KeyboardInterrupt:
        _log.info("Stopping")
    finally:
        orchestrator.release()


class _Orchestrator:
    def __init__(self, store: Store, settings: Settings, most_jobs: int) -> None:
        self._store, self._settings, self._most_jobs = store, settings, most_jobs
        self._lapse = settings.lapse_seconds
        self._term: Term[Lease] | None = None
        self._drivers: dict[str, BaseProcess] = {}
        self._started: dict[str, float] = {}
        self._deaths: Counter[str] = Counter()
        self._logged: dict[str | None, str] = {}  # by job

    def poll(self) -> None:
        report_health()
        try:
            for job_id in dict.fromkeys([*self._drivers, *queued_ids(self._store)]) if self._hold_lease() else ():
                try:
                    self._check_job(job_id)
                except (TeikeiError, OSError) as error:  # one job's damaged record must not hold up the others
                    self._log_once(logging.WARNING, explained(error), job_id)
        except (TeikeiError, OSError) as error:
            self._log_once(logging.WARNING, explained(error))

    def release(self) -> None:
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

    def _hold_lease(self) -> bool:
        """Renews the orchestrator's lease, or takes it if it has lapsed. False while another holds it."""
        if self._term and not self._term.is_newest():
            self.release()
        if self._term:
            self._term.renew(Lease(holder=this_process(), lapse=self._lapse))
        elif is_held((term := newest_term(self._store, ORCHESTRATOR, Lease)).lease) and term.lease:
            self._log_once(logging.INFO, f"Standing by for the orchestrator {term.lease.holder}")
        else:
            self._term = term.start_next(Lease(holder=this_process(), lapse=self._lapse))
        if self._term:
            self._log_once(logging.INFO, f"Running the jobs of {self._store.address}")
        return self._term is not None

    def _check_job(self, job_id: str) -> None:
        driver = self._drivers.get(job_id)
        ended = driver is None or not driver.is_alive()
        term = job_term(self._store, job_id)
        if driver and not ended:
            stuck = _STUCK_LAPSES * self._lapse
            if time.time() > self._started[job_id] + stuck and not is_held(term.lease, stuck):
                driver.kill()
        elif driver:
            del self._drivers[job_id]
            if driver.exitcode:
                self._note_death(job_id, driver, term)
        elif (state := effective_record(term).state) == "queued":
            due = self._started.get(job_id, 0) + _RETRY_LAPSES * self._lapse
            if len(self._drivers) < self._most_jobs and time.time() > due:
                self._start(job_id, term.number)
        elif state not in LIVE and term.lease:
            self._unqueue(job_id)

    def _start(self, job_id: str, term: int) -> None:
        self._drivers[job_id] = start_driver(self._store, job_id, term)
        self._started[job_id] = time.time()

    def _note_death(self, job_id: str, driver: BaseProcess, term: Term[JobRecord]) -> None:
        self._deaths[job_id] += 1
        _log.warning("Its driver died with status %d", driver.exitcode, extra={"job": job_id})
        record = effective_record(term)
        if record.state == "queued" or record.holder == this_process(driver.pid):
            if self._deaths[job_id] >= _DEATHS:
                error = f"Its driver died {self._deaths.pop(job_id)} times. See the orchestrator's log and memory."
                fail(self._store, self._settings, job_id, term, error)
            else:
                self._start(job_id, term.number)  # there is no need to wait for the lease to lapse

    def _unqueue(self, job_id: str) -> None:
        self._store.files.delete(f"{QUEUE}/{job_id}")
        if effective_record(job_term(self._store, job_id)).state in LIVE:  # resumed at this very moment
            self._store.files.replace(f"{QUEUE}/{job_id}", b"")
        for notes in (self._started, self._deaths, self._logged):
            notes.pop(job_id, None)

    def _log_once(self, level: int, message: str, job_id: str | None = None) -> None:
        if self._logged.get(job_id) != message:
            self._logged[job_id] = message
            _log.log(level, "%s", message, extra={"job": job_id})
