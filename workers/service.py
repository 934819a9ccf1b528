"""Runs a worker: a Celery node for bulk work and one for rounds, which start and stop together."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
from collections.abc import MutableSequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from celery import signals

from teikei.errors import TeikeiError
from workers.broker import BULK, ROUNDS, bulk_queue, parse_address, rounds_queue
from workers.celery_app import make_app
from workers.health import report_health
from workers.local import end_with_parent
from workers.logs import start_logs
from workers.settings import Settings
from workers.tasks import TASKS

_ROLES = (BULK, ROUNDS)
# A fork shares the libraries' pages among all the processes, but is unsafe on macOS.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def run_worker(settings: Settings, processes: int) -> None:
    """Until interrupted. Each node has `processes` processes."""
    parse_address(settings.needed_broker_url())  # refused here, and not once by each node
    for task in TASKS:
        import_module(f"workers.tasks.{task}")
    gc.freeze()  # or the first collection in each process would copy the shared pages
    context: Any = multiprocessing.get_context(START_METHOD)
    heard = context.RawArray("b", len(_ROLES))  # whose heartbeat has gone out since the last look
    nodes = [
        context.Process(target=_run_node, args=(settings, role, processes, START_METHOD, heard), name=role)
        for role in _ROLES
    ]
    try:
        for node in nodes:
            node.start()
        while not (ended := wait([node.sentinel for node in nodes], 1)):
            if all(heard):
                heard[:] = bytes(len(_ROLES))
                report_health()
        role = next(node.name for node in nodes if node.sentinel in ended)
        raise TeikeiError(f"The worker's {role} node has ended. See its log above, and start the worker again.")
    except KeyboardInterrupt:
        logging.getLogger(__name__).info("Stopping after the running tasks. Interrupt again to stop at once")
    finally:
        _stop([node for node in nodes if node.is_alive()])


def _stop(nodes: list[BaseProcess]) -> None:
    with suppress(KeyboardInterrupt):
        for node in nodes:
            node.terminate()  # Celery's warm shutdown
        for node in nodes:
            node.join()
    for node in nodes:
        node.kill()


def _run_node(settings: Settings, role: str, processes: int, start_method: str, heard: MutableSequence[int]) -> None:
    def note_heartbeat(**_: Any) -> None:
        heard[_ROLES.index(role)] = 1

    end_with_parent(signal.SIGKILL)
    start_logs("worker")
    # Sent by the loop that takes tasks, and only while it is connected.
    signals.heartbeat_sent.connect(note_heartbeat, weak=False)
    name, app = f"{role}-{os.getppid()}@{socket.gethostname()}", make_app(settings)
    app.conf.update(
        include=[*app.conf.include, "workers.spawned"] if start_method == "spawn" else app.conf.include,
        worker_pool_start_method=start_method,
        # A worker waits for Redis to take a result or a retry. A driver does not: it reports the outage.
        result_backend_always_retry=True,
        result_backend_max_sleep_between_retries_ms=1000,
        task_publish_retry=True,
    )
    app.worker_main(
        [
            *("--quiet", "worker", "--loglevel=INFO", "--without-gossip", "--without-mingle"),
            f"--hostname={name}",
            f"--concurrency={processes}",
            f"--queues={bulk_queue() if role == BULK else rounds_queue(name)}",
        ]
    )
