"""The process in which the orchestrator runs one job."""

import logging
import os
import signal
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.process import BaseProcess

from orchestration.engine.context import Progress
from orchestration.engine.leases import LeaseLost
from orchestration.services.jobs import run_queued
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


def _run_and_log(store: Store, job_id: str, term_number: int) -> None:
    log = logging.LoggerAdapter(logging.getLogger(__name__), {"job": job_id})
    try:
        log.info("Started")
        ran = run_queued(store, read_settings(), job_id, term_number, [_PhaseLog(log)])
        log.info("Done" if ran else "Left alone, since it has changed meanwhile")
    except KeyboardInterrupt:
        log.info("Stopped, to go on under the next orchestrator")
    except LeaseLost as error:
        log.info("%s", error)
    except Exception as error:
        log.error("Failed: %s", explained(error), exc_info=not isinstance(error, TeikeiError | OSError | MemoryError))


def start_driver(store: Store, job_id: str, term_number: int) -> BaseProcess:
    """Forks a driver, so that a job moves at once after a take-over, with the code that the orchestrator began with."""
    process = get_context("fork").Process(target=_child_main, args=(store.address, job_id, term_number))
    process.start()
    return process


def _child_main(address: str, job_id: str, term_number: int) -> None:
    end_with_parent(signal.SIGKILL)
    os.setsid()  # keeps Ctrl-C for the orchestrator, which then stops this process once
    with suppress(KeyboardInterrupt):
        _run_and_log(Store(address), job_id, term_number)  # a new store: a connection to S3 can't be shared
