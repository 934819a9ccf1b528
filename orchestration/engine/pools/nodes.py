"""Which Celery nodes are alive, and which tasks they hold, as they answer an inspect command."""

import threading
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from celery import Celery
from kombu.exceptions import KombuError
from redis import AuthenticationError, RedisError

from schemas.messages import NodeStatus
from teikei.errors import Unavailable
from workers.broker import BULK, ROUNDS, parse_address
from workers.celery_app import make_app
from workers.settings import Settings
from workers.version import code_version

BROKER_ERRORS = (RedisError, KombuError, OSError)
_ANSWER_SECONDS = 0.25  # a node that is well answers sooner


@dataclass(frozen=True)
class LiveNodes:
    address: str  # the broker's
    statuses: dict[str, NodeStatus]  # by node

    def processes(self, role: str) -> Counter[str]:
        """The number of processes of each live node that has this role and this code."""
        return Counter(
            {
                node: status.processes
                for node, status in self.statuses.items()
                if node.startswith(role) and status.version == code_version()
            }
        )

    def fault(self) -> str | None:
        """Why no worker can be used, if so."""
        if self.processes(BULK) and self.processes(ROUNDS):
            return None
        for node, status in sorted(self.statuses.items()):
            if status.version != code_version():
                return (
                    f"The worker {node} runs Teikei version {status.version}, and this is {code_version()}. "
                    "Install the same Teikei on both."
                )
        return f"No worker is running on {self.address}. Start `teikei worker`, or unset TEIKEI_BROKER_URL."


class NodeWatcher:
    """Asks the nodes again and again from a thread, so that the driver never waits for a dead one."""

    def __init__(self, app: Celery, settings: Settings) -> None:
        self._app, self._lapse = app, settings.lapse_seconds
        self._address = parse_address(settings.needed_broker_url()).shown
        self._answers: dict[str, tuple[float, NodeStatus]] = {}  # by node, with the time
        self._asked, self._closed = threading.Event(), threading.Event()
        self._asking = threading.Thread(target=self._keep_asking, daemon=True)
        self._asking.start()

    def wait_for_answers(self, seconds: float = 0) -> None:
        """Returns when a worker can be used, or when all have been asked once and the seconds are over."""
        began = time.monotonic()
        self._asked.wait(_ANSWER_SECONDS)  # no longer, since a killed node is still counted as a listener
        while self.live().fault() and time.monotonic() < began + (seconds if self._asked.is_set() else self._lapse):
            time.sleep(0.05)

    def live(self) -> LiveNodes:
        """The nodes that have answered within a lapse."""
        since = time.monotonic() - self._lapse
        return LiveNodes(self._address, {node: status for node, (at, status) in self._answers.items() if at > since})

    def held_tasks(self) -> dict[str, float]:
        """When a node last said that it holds each task."""
        return {task: at for at, status in sorted(self._answers.values(), key=itemgetter(0)) for task in status.tasks}

    def close(self) -> None:
        self._closed.set()
        self._asking.join(_ANSWER_SECONDS)  # or the queue of its replies would stay in Redis

    def _keep_asking(self) -> None:
        interval = self._lapse / 10
        while not self._closed.is_set():
            with suppress(*BROKER_ERRORS), self._app.connection_for_write() as connection:
                while not self._closed.is_set():
                    # With the number of listeners as the limit, Celery need not wait out its timeout.
                    if listeners := len(connection.default_channel.get_table(self._app.control.mailbox.exchange.name)):
                        options = {"timeout": 3 * interval, "limit": listeners, "callback": self._note}
                        self._app.control.broadcast("teikei_status", connection=connection, reply=True, **options)
                    self._asked.set()
                    self._closed.wait(interval)
            self._asked.set()
            self._closed.wait(interval)

    def _note(self, reply: dict[str, Any]) -> None:
        # A new dictionary each time, so that the driver's thread can read it without a lock.
        fresh = {
            node: (time.monotonic(), NodeStatus(**fields)) for node, fields in reply.items() if "version" in fields
        }
        self._answers = self._answers | fresh


def broker_fault(settings: Settings, error: Exception) -> str:
    """A message for one of BROKER_ERRORS."""
    address = parse_address(settings.needed_broker_url()).shown
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return (
            f"{address}: Redis's certificate is not trusted ({error}). "
            "Use the host name on it, and name its authority's file with ?ssl_ca_certs=FILE."
        )
    if isinstance(error, AuthenticationError):
        return f"{address}: Redis refuses the login ({error}). Correct the password in TEIKEI_BROKER_URL."
    return f"{address}: Redis does not answer ({error}). Start it, or unset TEIKEI_BROKER_URL."


def require_broker(app: Celery, settings: Settings) -> None:
    try:
        app.backend.client.ping()
    except BROKER_ERRORS as error:
        raise Unavailable(broker_fault(settings, error)) from None


def live_nodes(settings: Settings) -> LiveNodes:
    """Asks the nodes once. Raises Unavailable if Redis does not answer."""
    with make_app(settings) as app:
        require_broker(app, settings)
        with closing(NodeWatcher(app, settings)) as nodes:
            nodes.wait_for_answers()
            return nodes.live()
