"""A running job: its store, its pool, and how far it has come."""

import json
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar, cast

from orchestration.engine.pools import Call, Pool
from schemas.messages import Reply, Task
from teikei.errors import TeikeiError
from workers.store import SCRATCH, Store, digest
from workers.version import code_version

SomeTask = TypeVar("SomeTask", bound=Task[Any])
_ATTEMPTS = 3


@dataclass
class Progress:
    phase: str = ""
    unit: str = ""
    done: int = 0
    total: int = 0
    failures: list[str] = field(default_factory=list)  # programmes that were set aside, and why
    waiting: str | None = None  # what keeps the job from moving
    rate: float | None = None  # units a second in this phase

    @property
    def seconds_left(self) -> float | None:
        return round(max(self.total - self.done, 0) / self.rate, 1) if self.rate else None


def new_job_id() -> str:
    """Sorts by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


@dataclass
class Job:
    store: Store
    pool: Pool
    id: str = field(default_factory=new_job_id)
    shards: int | None = None
    # Each is called at least every second while tasks run, and may raise to stop the job.
    watchers: list[Callable[[Progress], None]] = field(default_factory=list)
    progress: Progress = field(default_factory=Progress)
    result: dict[str, Any] = field(default_factory=dict)  # a little JSON, for `teikei jobs show`
    recorded: bool = False  # in the store, so that it may be resumed
    _began: tuple[float, int] = (0, 0)  # when the phase did, and with how much done

    def step(self, name: str, work: Callable[[], Any]) -> Any:
        """What `work` returns, as JSON gives it back. A resumed job gets the same without the work."""
        if (kept := self.recall(name)) is None:
            encoded = json.dumps(work())
            if self.recorded and not self.store.files.create(self._step_file(name), encoded.encode()):
                return self.recall(name)
            kept = json.loads(encoded)
        return kept

    def recall(self, name: str) -> Any:
        """The value of a finished step, or None."""
        with suppress(FileNotFoundError):
            return json.loads(self.store.files.read(self._step_file(name)).to_pybytes()) if self.recorded else None

    def _step_file(self, name: str) -> str:
        return f"jobs/{self.id}/steps/{digest(name.encode())[:16]}.json"

    def begin(self, phase: str, total: int, unit: str, done: int = 0) -> None:
        self.progress = Progress(phase, unit, done, total, self.progress.failures)
        self._began = time.monotonic(), done
        self.advance(0)

    def advance(self, count: int = 1) -> None:
        self.progress.done += count
        self.progress.waiting = self.pool.waiting
        if gained := self.progress.done - self._began[1]:
            self.progress.rate = float(f"{gained / (time.monotonic() - self._began[0]):.4g}")
        for watcher in self.watchers:
            watcher(self.progress)

    def run(
        self, tasks: Iterable[SomeTask], label: str = "", set_aside: Callable[[SomeTask, str], None] | None = None
    ) -> Iterator[tuple[SomeTask, Any]]:
        """Each task with its reply, as they finish. Tasks are drawn only as the pool has room.

        A task that keeps killing its process is halved until one programme is left, which goes to `set_aside`.
        """
        upcoming = enumerate(tasks)
        waiting = deque((shard, task, 1) for shard, task in islice(upcoming, 2))
        alone = len(waiting) == 1
        running: dict[Call, tuple[int, SomeTask, int]] = {}
        while waiting or running:
            while waiting and self.pool.has_room(pinned=waiting[0][1].affinity() is not None):
                shard, task, _ = entry = waiting.popleft()
                call = Call(self.store.address, task, self.id, f"{label or self.progress.phase}, shard {shard}")
                running[call] = entry
                self.pool.send(call, alone)
                waiting.extend((shard, task, 1) for shard, task in islice(upcoming, 0 if waiting else 1))
            for call, outcome in self.pool.receive():
                if call not in running:  # left by an earlier phase that failed
                    continue
                shard, task, attempt = running.pop(call)
                if not isinstance(outcome, Exception):
                    yield task, outcome
                elif isinstance(outcome, TeikeiError):
                    raise outcome
                elif set_aside and attempt > 1 and (halves := task.halves()):
                    waiting.extendleft((shard, half, _ATTEMPTS - 1) for half in halves)
                elif attempt < _ATTEMPTS:
                    waiting.appendleft((shard, task, attempt + 1))
                elif set_aside:
                    set_aside(task, str(outcome))
                else:
                    raise TeikeiError(
                        f"{self.progress.phase}, shard {shard}: {outcome}, {_ATTEMPTS} times. "
                        "See the workers' logs and memory."
                    )
            self.advance(0)

    def map(self, phase: str, tasks: Iterable[Task[Reply]]) -> list[Reply]:
        """A phase of its own, with the replies in order. They are kept until the job is done, for its resumption."""
        listed, replies, files = list(tasks), {}, {}
        for task in listed:
            # A task with an affinity fills a worker's cache, which may be gone by then.
            if self.recorded and task.affinity() is None:
                name = files[id(task)] = f"{SCRATCH}/{self.id}/{digest(code_version().encode() + task.encode())}"
                with suppress(FileNotFoundError):
                    replies[id(task)] = task.reply.decode(self.store.files.read(name).to_pybytes())
        self.begin(phase, len(listed), "shards", len(replies))
        for task, reply in self.run([task for task in listed if id(task) not in replies]):
            replies[id(task)] = reply
            if id(task) in files:
                self.store.files.replace(files[id(task)], reply.encode())
            self.advance()
        return [cast("Reply", replies[id(task)]) for task in listed]
