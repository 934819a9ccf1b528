"""A pool of Celery workers: bulk tasks go to the shared queue, and a round goes to its shards' nodes as a group."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from celery import group, states, uuid
from celery.exceptions import TimeLimitExceeded, WorkerLostError

from orchestration.engine.pools import PROCESS_DIED, Call, Finished
from orchestration.engine.pools.nodes import BROKER_ERRORS, NodeWatcher, broker_fault, require_broker
from orchestration.engine.pools.placement import ShardPlacement
from schemas.messages import Message
from teikei.errors import TeikeiError, Unavailable
from workers.broker import BULK, ROUNDS, bulk_queue, rounds_queue
from workers.celery_app import KEPT_SECONDS, make_app
from workers.settings import Settings
from workers.tasks import TaskCrashed

_RECEIVE_SECONDS = 0.25
_SHORTEST_POLL, _LONGEST_POLL = 0.0005, 0.05
_STARTING_SECONDS = 3  # a worker that was started a moment ago is worth this wait


@dataclass
class _Pending:
    call: Call
    queue: str | None = None  # None while it has to be published
    seen: float = 0  # when it was last known to be in its queue or with a node
    outlived_outage: bool = False  # if it is lost now, Redis is to blame


class ClusterPool:
    """A task misses its deadline when it has been neither queued nor with a live node for a lapse.

    So a task may run for minutes, and yet a dead worker's is sent again within seconds.
    """

    def __init__(self, settings: Settings, patience: float) -> None:
        self._settings, self._patience, self._lapse = settings, patience, settings.lapse_seconds
        self._app = make_app(settings)
        self._app.loader.import_default_modules()
        self._pending: dict[str, _Pending] = {}  # by task id
        self._placement = ShardPlacement()
        self.waiting: str | None = None
        if patience < math.inf:
            require_broker(self._app, settings)
        self._nodes = NodeWatcher(self._app, settings)
        self._nodes.wait_for_answers(_STARTING_SECONDS if patience < math.inf else 0)
        if patience < math.inf and (fault := self._nodes.live().fault()):
            self.close()
            raise Unavailable(fault)
        self._checked = self._last_usable = self._published = time.monotonic()
        try:
            self._check_nodes()
        except BROKER_ERRORS as error:
            self._note_outage(error)

    @property
    def slots(self) -> int:
        return max(self._nodes.live().processes(BULK).total(), 1)

    def has_room(self, pinned: bool) -> bool:
        return pinned or len(self._pending) < 2 * self.slots

    def send(self, call: Call, alone: bool) -> None:
        self._pending[uuid()] = _Pending(call)
        if call.task.affinity() is None:  # a round's calls wait for `receive`, and go together
            try:
                self._publish()
            except BROKER_ERRORS as error:
                self._note_outage(error)

    def receive(self) -> list[Finished]:
        finished: list[Finished] = []
        try:
            self._publish()
            self._collect(finished)
            if time.monotonic() > self._checked + self._lapse / 10:
                self._check_nodes()
                self._check_deadlines(finished)
        except BROKER_ERRORS as error:
            self._note_outage(error)
            time.sleep(_RECEIVE_SECONDS)
        return finished

    def close(self) -> None:
        self._nodes.close()
        if self._pending and not self.waiting:
            with suppress(*BROKER_ERRORS):
                self._app.control.revoke(list(self._pending))
        self._app.close()

    def _publish(self) -> None:
        unsent = {task_id: one for task_id, one in self._pending.items() if one.queue is None}
        if self.waiting or not unsent:
            return
        signatures = [self._signature(task_id, one.call) for task_id, one in unsent.items()]
        group(signatures, app=self._app).apply_async()
        self._published = time.monotonic()
        for one, signature in zip(unsent.values(), signatures, strict=True):
            one.queue, one.seen, one.outlived_outage = signature.options["queue"], self._published, False

    def _signature(self, task_id: str, call: Call) -> Any:
        shard = call.task.affinity()
        queue = bulk_queue() if shard is None else rounds_queue(self._placement.node_of(shard))
        task = self._app.tasks[f"teikei.{call.task.name}"]
        signature = task.s(store=call.store, task=call.task.to_fields(), job=call.job, label=call.label)
        return signature.set(task_id=task_id, queue=queue)

    def _collect(self, finished: list[Finished]) -> None:
        """Polls the result backend, the less often the longer ago a task was sent."""
        backend, until = self._app.backend, time.monotonic() + _RECEIVE_SECONDS
        while self._pending:
            for task_id, meta in backend.get_many(list(self._pending), interval=0, max_iterations=1):
                call = self._pending.pop(task_id).call
                finished.append((call, _outcome(call, meta)))
                backend.forget(task_id)
            if finished or time.monotonic() > until:
                return
            time.sleep(min(max((time.monotonic() - self._published) / 10, _SHORTEST_POLL), _LONGEST_POLL))

    def _check_nodes(self) -> None:
        self._app.backend.client.ping()
        live = self._nodes.live()
        nodes = live.processes(ROUNDS)
        for queue in map(rounds_queue, self._placement.processes.keys() - nodes.keys()):
            self._app.backend.client.expire(queue, KEPT_SECONDS)  # nobody will empty it
            for one in self._still_queued(queue):
                one.queue = None
        self._placement.set_nodes(nodes)
        self._note_waiting(live.fault())

    def _check_deadlines(self, finished: list[Finished]) -> None:
        now, held = time.monotonic(), self._nodes.held_tasks()
        was_away, self._checked = now > self._checked + self._lapse / 2, now
        sent = {task_id: one for task_id, one in self._pending.items() if one.queue}
        for task_id, one in sent.items():
            one.seen = now if was_away else max(one.seen, held.get(task_id, 0))
        for queue in {one.queue for one in sent.values() if one.queue and now > one.seen + self._lapse / 4}:
            for one in self._still_queued(queue):
                one.seen = now
        for task_id, one in sent.items():
            if not self.waiting and now > one.seen + self._lapse:
                if one.outlived_outage:
                    one.queue = None
                else:
                    finished.append((self._pending.pop(task_id).call, TaskCrashed(PROCESS_DIED)))

    def _still_queued(self, queue: str) -> list[_Pending]:
        messages = b"".join(self._app.backend.client.lrange(queue, 0, -1))
        return [one for task_id, one in self._pending.items() if one.queue == queue and task_id.encode() in messages]

    def _note_outage(self, error: Exception) -> None:
        for one in self._pending.values():
            one.seen, one.outlived_outage = time.monotonic(), True
        self._note_waiting(broker_fault(self._settings, error))

    def _note_waiting(self, fault: str | None) -> None:
        """Raises Unavailable once the job has waited past its patience."""
        if not fault or not self.waiting:
            self._last_usable = time.monotonic()
        self.waiting = fault
        if fault and time.monotonic() > self._last_usable + self._patience:
            raise Unavailable(fault)


def _outcome(call: Call, meta: dict[str, Any]) -> Message | Exception:
    result = meta["result"]
    if meta["status"] == states.SUCCESS:
        return call.task.reply.model_validate(result)
    if isinstance(result, TeikeiError | TaskCrashed):
        return result
    if isinstance(result, TimeLimitExceeded):
        return TaskCrashed("it ran out of time")
    return TaskCrashed(PROCESS_DIED if isinstance(result, WorkerLostError) else repr(result))
