"""Searches one shard of patterns, building it first if this machine lacks it."""

import os
from functools import lru_cache
from pathlib import PurePosixPath

import pyarrow as pa

from schemas.messages import BestStumps, Matrix, Message
from schemas.packing import pack_arrays, unpack_arrays
from teikei.boosting.examples import stump_table
from teikei.boosting.search import best_stumps
from teikei.boosting.table import StumpTable
from workers.cache import cached
from workers.rounds import decode_queries, encode_candidates
from workers.store import Store
from workers.store.examples import read_examples, read_subtrees


def run(store: Store, task: BestStumps) -> Message:
    table = load_shard(store, task.matrix, task.shard, task.shards)
    return Message(data=encode_candidates([best_stumps(table, query) for query in decode_queries(task.data)]))


@lru_cache(maxsize=max(2, os.cpu_count() or 1))  # any of a node's processes may get any of its shards
def load_shard(store: Store, matrix_file: str, shard: int, shards: int) -> StumpTable:
    def build() -> pa.Buffer:
        matrix = Matrix.decode(store.get(matrix_file).to_pybytes())
        ids = {name: kept[shard::shards].copy() for name, kept in unpack_arrays(store.get(matrix.patterns)).items()}
        parts = [read_examples(store, part) for part in matrix.parts]
        subtrees = read_subtrees(store, matrix.enumerations, ids["subtrees"])
        return pack_arrays(stump_table(parts, ids["facts"], ids["subtrees"], subtrees)._asdict())

    return StumpTable(**unpack_arrays(cached(f"{PurePosixPath(matrix_file).stem}-{shard}-of-{shards}", build)))
