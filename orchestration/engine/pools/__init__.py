"""Where tasks run: in processes of this machine, or on Celery workers."""

from dataclasses import dataclass
from typing import Any, Protocol

from schemas.messages import Message, Task
from workers.settings import Settings

PROCESS_DIED = "its process died"


@dataclass(eq=False)
class Call:
    """One attempt at a task."""

    store: str
    task: Task[Any]
    job: str
    label: str


# A call with its reply, or with the TeikeiError or TaskCrashed that ended it.
Finished = tuple[Call, Message | Exception]


class Pool(Protocol):
    waiting: str | None  # why no task can run just now

    @property
    def slots(self) -> int:
        """How many tasks can run at once."""

    def has_room(self, pinned: bool) -> bool:
        """Whether to send another task now, with an affinity or without. Short queues let jobs share the workers."""

    def send(self, call: Call, alone: bool) -> None:
        """Starts a call. It is `alone` if no other goes with it."""

    def receive(self) -> list[Finished]:
        """Waits a moment for calls to finish. Each is returned exactly once."""

    def close(self) -> None:
        """Drops the calls that are left."""


def open_pool(settings: Settings, patience: float = 60) -> Pool:
    """The pool that the settings ask for. A job waits `patience` seconds for Redis or the workers to come back."""
    if settings.broker_url:
        from orchestration.engine.pools.cluster import ClusterPool

        return ClusterPool(settings, patience)
    from orchestration.engine.pools.local import LocalPool

    return LocalPool(settings.workers)
