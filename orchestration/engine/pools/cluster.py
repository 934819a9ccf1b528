"""A pool of Celery workers. The driver watches each task's heartbeat, and sends again whatever is lost."""

import math
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from kombu.exceptions import OperationalError
from redis import RedisError

from orchestration.engine.pools import LOST
from orchestration.engine.pools.roll import Homes, call_roll, no_broker
from schemas.messages import Outcome, Request
from teikei.errors import TeikeiError
from workers import broker
from workers.celery_app import make_app
from workers.version import code_version

_UNREACHABLE = (RedisError, OperationalError)
_CHECK_SECONDS = 1.0
_UNCLAIMED_SECONDS = 10  # after so long, a task that has not started may be with a dead worker
_TURN_SECONDS, _BULK_SECONDS = 15, 3


@dataclass
class _Sent:
    request: Request
    affinity: int | None
    worker: str | None = None
    due: float = -math.inf  # when to send it again
    reminders: int = 0


class ClusterPool:
    def __init__(self, url: str, patience: float) -> None:
        self._url, self._patience = url, patience
        self._redis: Any = broker.connect(url)
        self._app = make_app(url)
        self._driver, self._numbers = secrets.token_hex(6), count()
        self._sent: dict[str, _Sent] = {}
        self._finished: list[str] = []  # their keys go with the next message
        self._homes = Homes()
        self._lines: set[str] = set()
        self._others_rounds = False
        self._checked = self._last_well = time.monotonic()
        try:
            fault = self._find_workers()
            # A worker that was started a moment ago is worth a short wait.
            while fault and patience < math.inf and time.monotonic() < self._last_well + 3:
                time.sleep(0.1)
                fault = self._find_workers()
        except RedisError as error:
            fault = no_broker(url, error)
        if fault and patience < math.inf:
            raise TeikeiError(fault)
        self.trouble = fault

    @property
    def slots(self) -> int:
        return max(self._homes.slots.total(), 1)

    def has_room(self, urgent: bool) -> bool:
        if urgent or not self._others_rounds:
            return urgent or len(self._sent) < 2 * self.slots
        # A round takes milliseconds, and would wait seconds behind each bulk task. So bulk work gives way, but for
        # a short turn that all drivers take together, by the clock.
        return len(self._sent) < self.slots and time.time() % _TURN_SECONDS < _BULK_SECONDS

    def send(self, request: Request, affinity: int | None, alone: bool) -> str:
        ticket = f"{self._driver}-{next(self._numbers)}"
        self._sent[ticket] = _Sent(request, affinity)
        if not self.trouble:
            with suppress(*_UNREACHABLE):  # the next check sends it
                self._publish(ticket)
        return ticket

    def receive(self) -> list[tuple[str, Outcome]]:
        outcomes = {}
        try:
            if reply := self._redis.blpop([broker.replies_key(self._driver)], 0.25):
                ticket, _, encoded = reply[1].partition(b" ")
                outcomes[ticket.decode()] = Outcome.decode(encoded)
            if time.monotonic() > self._checked + _CHECK_SECONDS:
                self._checked = time.monotonic()
                self._bear(self._find_workers())
                outcomes |= dict.fromkeys(self._check_tasks([one for one in self._sent if one not in outcomes]), LOST)
        except _UNREACHABLE as error:
            self._bear(no_broker(self._url, error))
            time.sleep(0.25)
        self._finished += outcomes
        return [(ticket, outcome) for ticket, outcome in outcomes.items() if self._sent.pop(ticket, None)]

    def close(self) -> None:
        with suppress(*_UNREACHABLE):
            self._redis.delete(broker.replies_key(self._driver), *_keys([*self._finished, *self._sent]))
        self._app.close()
        self._redis.close()

    def _publish(self, ticket: str) -> None:
        sent = self._sent[ticket]
        pipeline, sent.worker, sent.request.line = self._redis.pipeline(), None, None
        if self._finished:
            pipeline.delete(*_keys(self._finished))
        # If its own worker lives and yet never gets to it, any other may.
        if sent.affinity is not None and sent.reminders < 2:
            sent.worker = self._homes.of(sent.affinity)
            pipeline.set(broker.ROUNDS, self._driver, ex=2)
            if sent.request.recurs and not self._homes.is_crowded(sent.worker):
                sent.request.line = broker.line_key(self._driver, sent.affinity)
        pipeline.set(broker.request_key(ticket), sent.request.encode(), ex=broker.KEPT_SECONDS)
        if line := sent.request.line:
            self._lines.add(line)
        # An empty ticket frees a process that waits for a round in vain.
        for one in [line] if line else self._lines:
            pipeline.delete(one).rpush(one, ticket if line else "").expire(one, 1).delete(broker.listening_key(one))
        heard = pipeline.execute()[-1] and line
        self._finished, self._lines = [], self._lines if line else set()
        if not heard:
            queue = broker.own_queue(sent.worker) if sent.worker else broker.shared_queue(code_version())
            label = f"job {sent.request.job}: {sent.request.label}"
            self._app.send_task(f"teikei.{sent.request.task}", (ticket, label), queue=queue, argsrepr=label)
        sent.due = time.monotonic() + _UNCLAIMED_SECONDS * 2**sent.reminders

    def _find_workers(self) -> str | None:
        """Returns what is wrong, if there is none to use."""
        slots, fault = call_roll(self._redis, self._url)
        if gone := self._homes.slots.keys() - slots.keys():
            self._redis.delete(*map(broker.own_queue, gone))  # nobody else would ever empty them
        self._homes.move_to(slots)
        return fault

    def _check_tasks(self, tickets: list[str]) -> list[str]:
        """Sends again the tasks that no worker has, and returns those whose process died."""
        pipeline = self._redis.pipeline()
        pipeline.get(broker.ROUNDS).llen(broker.replies_key(self._driver))
        for ticket in tickets:
            pipeline.exists(broker.request_key(ticket)).get(broker.started_key(ticket)).exists(broker.alive_key(ticket))
        rounds, unread, *states = pipeline.execute()
        self._others_rounds = rounds not in (None, self._driver.encode())
        lost = []
        for number, ticket in enumerate(tickets):
            sent, (requested, started, alive) = self._sent[ticket], states[3 * number : 3 * number + 3]
            stranded = sent.worker is not None and sent.worker not in self._homes.slots
            if started:
                lost += [ticket] * (not unread if started == broker.ANSWERED else not alive)
            elif not self.trouble and (not requested or stranded or time.monotonic() > sent.due):
                sent.reminders = sent.reminders + 1 if requested and not stranded else 0
                self._publish(ticket)  # only the first delivery runs
        return lost

    def _bear(self, fault: str | None) -> None:
        self.trouble = fault
        if not fault:
            self._last_well = time.monotonic()
        elif time.monotonic() > self._last_well + self._patience:
            raise TeikeiError(fault)


def _keys(tickets: list[str]) -> list[str]:
    return [key for ticket in tickets for key in broker.task_keys(ticket)]
