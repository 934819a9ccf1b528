"""The process in which the orchestrator runs one job."""

import logging
import math
import os
import signal
from contextlib import closing, suppress
from multiprocessing import get_context
from multiprocessing.process import BaseProcess

from orchestration.engine.context import Job, Progress
from orchestration.engine.leases import LeaseLost
from orchestration.engine.pools import open_pool
from orchestration.engine.records import job_term, read_submission
from orchestration.engine.runner import driving
from orchestration.pipelines.kinds import function_and_spec
from teikei.errors import TeikeiError, explained
from workers.local import end_with_parent
from workers.settings import read_settings
from workers.store import Store


class _PhaseLog:
    def __init__(self, log: logging.LoggerAdapter[logging.Logger]) -> None:
        self._log, self._phase, self._failures = log, "", 0
        self._waiting: str | None = None

    def __call__(self, progress: Progress) -> None:
        if progress.phase != self._phase:
            self._log.info("%s: %d %s", progress.phase, progress.total, progress.unit)
        if progress.waiting and progress.waiting != self._waiting:
            self._log.warning("Waiting. %s", progress.waiting)
        for failure in progress.failures[self._failures :]:
            self._log.warning("Set aside %s", failure)
        self._phase, self._waiting, self._failures = progress.phase, progress.waiting, len(progress.failures)


def _drive(store: Store, job_id: str, term_number: int) -> None:
    """Does nothing if the job has moved on from the term in which the orchestrator found it."""
    log = logging.LoggerAdapter(logging.getLogger(__name__), {"job": job_id})
    try:
        settings, term = read_settings(), job_term(store, job_id)
        if term.number != term_number or not term.lease or term.lease.state not in ("queued", "running"):
            return
        with closing(open_pool(settings, patience=math.inf)) as pool:
            job = Job(store, pool, job_id, settings.shards, [_PhaseLog(log)])
            with driving(job, term, detached=True):
                log.info("Started")
                function, spec = function_and_spec(read_submission(store, job_id))
                function(job, spec)
        log.info("Done")
    except KeyboardInterrupt:
        log.info("Stopped, to go on under the next orchestrator")
    except LeaseLost as error:
        log.info("%s", error)
    except Exception as error:
        log.error("Failed: %s", explained(error), exc_info=not isinstance(error, TeikeiError | OSError))


def start_driver(store: Store, job_id: str, term_number: int) -> BaseProcess:
    """By a fork, so that a job moves at once after a take-over, and runs the code that the orchestrator began with."""
    process = get_context("fork").Process(target=_drive_in_child, args=(store.address, job_id, term_number))
    process.start()
    return process


def _drive_in_child(address: str, job_id: str, term_number: int) -> None:
    end_with_parent(signal.SIGKILL)
    os.setsid()  # keeps Ctrl-C for the orchestrator, which then stops this process once
    with suppress(KeyboardInterrupt):
        _drive(Store(address), job_id, term_number)  # a store of its own, as a connection to S3 can't be shared
