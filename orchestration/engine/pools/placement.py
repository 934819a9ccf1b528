"""Which node keeps each shard of patterns."""

from collections import Counter


class ShardPlacement:
    """When nodes come and go, as few shards move as can."""

    def __init__(self) -> None:
        self.processes: Counter[str] = Counter()  # by node
        self._nodes: dict[int, str] = {}  # by shard

    def node_of(self, shard: int) -> str:
        if shard not in self._nodes:
            load = Counter(self._nodes.values())
            self._nodes[shard] = min(sorted(self.processes), key=lambda node: (load[node] + 1) / self.processes[node])
        return self._nodes[shard]

    def set_nodes(self, processes: Counter[str]) -> None:
        if processes != self.processes:
            share, load = -(-len(self._nodes) // max(processes.total(), 1)), Counter[str]()
            for shard, node in list(self._nodes.items()):
                load[node] += 1
                if load[node] > share * processes[node]:
                    del self._nodes[shard]
            self.processes = processes
