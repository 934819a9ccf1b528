"""Which Celery workers a driver can use."""

from collections import Counter
from typing import Any

from redis import RedisError

from teikei.errors import TeikeiError
from workers import broker
from workers.version import code_version


def call_roll(client: Any, url: str) -> tuple[Counter[str], str | None]:
    """How many processes each worker with this code has; and if there is none, what is wrong."""
    members = client.zrangebyscore(broker.WORKERS, client.time()[0], "+inf")
    workers = sorted(member.decode().split(" ", 2) for member in members)
    if processes := Counter({name: int(slots) for version, slots, name in workers if version == code_version()}):
        return processes, None
    if workers:
        return processes, (
            f"The worker {workers[0][2]} runs Teikei version {workers[0][0]}, and this is {code_version()}. "
            "Install the same Teikei on both."
        )
    return processes, f"No worker is running on {broker.shown(url)}. Start `teikei worker`, or unset TEIKEI_BROKER_URL."


class Homes:
    """Which worker keeps each shard of patterns. When workers come and go, as few shards move as can."""

    def __init__(self) -> None:
        self.slots: Counter[str] = Counter()
        self._workers: dict[int, str] = {}  # by shard

    def of(self, shard: int) -> str:
        if shard not in self._workers:
            load = Counter(self._workers.values())
            self._workers[shard] = min(self.slots, key=lambda name: (load[name] + 1) / self.slots[name])
        return self._workers[shard]

    def is_crowded(self, name: str) -> bool:
        """Whether the worker has more shards than processes."""
        return list(self._workers.values()).count(name) > self.slots[name]

    def move_to(self, slots: Counter[str]) -> None:
        if slots != self.slots:
            share, load = -(-len(self._workers) // max(slots.total(), 1)), Counter[str]()
            for shard, name in list(self._workers.items()):
                load[name] += 1
                if load[name] > share * slots[name]:
                    del self._workers[shard]
            self.slots = slots


def no_broker(url: str, error: Exception) -> str:
    return f"{broker.shown(url)}: Redis does not answer ({error}). Start it, or unset TEIKEI_BROKER_URL."


def ask_for_workers(url: str) -> str | None:
    """What is wrong with the workers, if anything. Raises if Redis does not answer."""
    try:
        with broker.connect(url) as client:
            return call_roll(client, url)[1]
    except RedisError as error:
        raise TeikeiError(no_broker(url, error)) from None
