"""Where tasks run: in processes of this machine, or on Celery workers."""

from typing import Protocol

from schemas.messages import Outcome, Request
from workers.settings import Settings

LOST = Outcome(state="crashed", error="its process died")


class Pool(Protocol):
    trouble: str | None  # why no task can run just now

    @property
    def slots(self) -> int:
        """How many tasks can run at once."""

    def has_room(self, urgent: bool) -> bool:
        """Whether to send another task now. Queues are kept short, so that jobs share the workers."""

    def send(self, request: Request, affinity: int | None, alone: bool) -> str:
        """Returns a ticket. A task is `alone` if no other goes with it."""

    def receive(self) -> list[tuple[str, Outcome]]:
        """Waits a moment for outcomes. Each ticket gets exactly one."""

    def close(self) -> None:
        """Drops the tasks that are left."""


def open_pool(settings: Settings, patience: float = 60) -> Pool:
    """`patience` is how many seconds a job waits for Redis or the workers to come back."""
    if settings.broker_url:
        from orchestration.engine.pools.cluster import ClusterPool

        return ClusterPool(settings.broker_url, patience)
    from orchestration.engine.pools.local import LocalPool

    return LocalPool(settings.workers)
