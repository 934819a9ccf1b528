"""A boosting round over the workers: the weights go to every shard, and the best of their stumps come back."""

import time
from collections import deque
from collections.abc import Sequence

import pyarrow as pa

from orchestration.engine.context import Job
from schemas.messages import BestStumps
from schemas.packing import pack_table, unpack_table
from teikei.boosting.loop import Learning
from teikei.boosting.search import Candidate, Query, best_of
from workers.rounds import decode_candidates, encode_candidates, encode_queries
from workers.store import digest
from workers.store.examples import SCRATCH
from workers.version import code_version

_LOG_SECONDS = 1.0


class ShardedSearch:
    """Logs each round's winners in the store. A resumed job replays them, and goes on from the last."""

    def __init__(self, job: Job, name: str, matrix: str, shards: int, learning: Learning) -> None:
        self._job, self._name, self._rounds = job, name, learning.rounds
        self._tasks = [BestStumps(matrix=matrix, shard=shard, shards=shards) for shard in range(shards)]
        self._log = f"{SCRATCH}/{job.id}/{digest(f'{matrix} {learning} {code_version()}'.encode())}"
        self._round = self._logged_rounds = 0
        self._replay: deque[bytes] = deque()
        self._unlogged: list[bytes] = []
        self._logged_at: float | None = None  # None until the shards are built

    def __call__(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        if self._logged_at is None and not self._replay:
            self._read_log_or_build_shards()
        self._round += 1
        if self._replay:
            return decode_candidates(self._replay.popleft(), queries)
        data = encode_queries(queries)
        replies = self._job.run(
            [task.model_copy(update={"data": data}) for task in self._tasks], f"{self._name}, round {self._round}"
        )
        candidates = decode_candidates(b"".join(reply.data for _, reply in replies), queries)
        winners = [best_of(some, query.count) for some, query in zip(candidates, queries, strict=True)]
        self._write_log(encode_candidates(winners))
        self._job.advance()
        return winners

    def _read_log_or_build_shards(self) -> None:
        try:
            self._replay.extend(unpack_table(self._job.store.files.read(f"{self._log}/{self._round}"))[0].to_pylist())
        except FileNotFoundError:
            self._job.map(f"{self._name}: matching patterns", self._tasks)
            self._job.begin(f"{self._name}: boosting", self._rounds, "rounds", self._round)
            self._logged_rounds, self._logged_at = self._round, time.monotonic()

    def _write_log(self, winners: bytes) -> None:
        self._unlogged.append(winners)
        if time.monotonic() > (self._logged_at or 0) + _LOG_SECONDS:
            self.close()

    def close(self) -> None:
        """Logs the rounds that are not yet."""
        if self._unlogged:
            table = pa.table({"winners": pa.array(self._unlogged, pa.large_binary())})
            self._job.store.files.replace(f"{self._log}/{self._logged_rounds}", pack_table(table, "zstd"))
            self._logged_rounds += len(self._unlogged)
            self._unlogged, self._logged_at = [], time.monotonic()
