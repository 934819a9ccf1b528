"""One round of boosting: beside LightGBM and scikit-learn on the same matrix, and fanned out to two processes."""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
import psutil

from benchmarks.harness import Bench, report
from orchestration.archive.labels import read_labels
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.engine.pools import Pool, open_pool
from orchestration.engine.pools.local import LocalPool
from orchestration.pipelines.training.cascade import train_passages
from schemas.jobs import Recipe
from schemas.messages import BestStumps, Matrix
from teikei.arrays import Indices
from teikei.boosting.rules import AdaBoost, Booster, LogitBoost, Newton
from teikei.boosting.search import best_stumps
from teikei.boosting.table import StumpTable, write_answers
from teikei.passages.methods import stage_learning
from workers.settings import Settings
from workers.store import Store
from workers.store.examples import read_examples
from workers.tasks import best_stumps as task

_ROUNDS = 50
_MOST_PATTERNS = 30_000  # the peers hold the matrix whole, as floats


class NotingJob(Job):
    """Keeps the tasks of the first stage's rounds."""

    rounds: list[list[BestStumps]]

    def run(self, tasks: Iterable[Any], label: str = "", set_aside: Any = None) -> Iterator[tuple[Any, Any]]:
        if label.startswith("stage 1, round"):
            self.rounds.append(tasks := list(tasks))
        return super().run(tasks, label, set_aside)


def against_peers(bench: Bench) -> None:
    bench.load_labelled()
    store = Store(str(bench.store))
    for method in ("paper", "default"):
        table, signs = _matrix(store, method)
        everyone, zeros = np.ones(len(signs), np.bool_), np.zeros(len(signs))
        # Like the peers' round: the one best stump of all the patterns.
        boosters: dict[str, Booster] = (
            {"Teikei": AdaBoost(signs, zeros, everyone)}
            if method == "paper"
            else {
                "Teikei": LogitBoost(signs, zeros, everyone, Newton(stumps=1, share=1), 0),
                "Teikei, with the default's own settings": LogitBoost(
                    signs, zeros, everyone, stage_learning(method, 1).newton, 0
                ),
            }
        )
        report(f"{method} method", f"{len(signs):,} examples x {len(table.ids):,} patterns")
        levels = _levels(table, len(signs), sparse=method == "default")
        lightgbm = _lightgbm(levels, signs)
        seconds = {name: _own(booster, table) for name, booster in boosters.items()}
        for name, each in (seconds | {"LightGBM": lightgbm, "scikit-learn": _scikit_learn(levels, signs)}).items():
            report(f"  {name}", f"{1000 * each:.2f} ms", f"{lightgbm / each:.2f} x as fast as LightGBM")


def fan_out(bench: Bench) -> None:
    bench.load_labelled()
    store = Store(str(bench.store))
    rounds = _first_stage(store, Recipe(kind="place", stages=1, rounds=150), 2)
    report(f"{len(rounds)} rounds", f"{len(rounds[0][0].data):,} bytes to each shard")
    with bench.cluster() as cluster:
        pools = {"local processes": LocalPool(2), "Celery workers": open_pool(Settings(broker_url=cluster.url))}
        for name, pool in pools.items():
            with closing(pool):
                waits, cpu = _added(store, pool, rounds)
            deciles = statistics.quantiles(waits, n=10)
            report(f"two {name} add", f"{deciles[4]:.1f} ms (median)", f"{deciles[8]:.1f} ms (ninth decile)")
            report("  CPU time, all processes together", f"{cpu:.1f} ms")


def _first_stage(store: Store, recipe: Recipe, shards: int) -> list[list[BestStumps]]:
    job, archive = NotingJob(store, LocalPool(1), shards=shards), Archive(store)
    job.rounds = []
    train_passages(job, archive, recipe, read_labels(archive, "place"))
    return job.rounds


def _matrix(store: Store, method: str) -> tuple[StumpTable, Indices]:
    """The first stage's; or an even share of its patterns, if they are too many."""
    rounds = _first_stage(
        store, Recipe.model_validate({"kind": "place", "method": method, "stages": 1, "rounds": 1}), 1
    )
    matrix = rounds[0][0].matrix
    shards = -(-len(task.load_shard(store, matrix, 0, 1).ids) // _MOST_PATTERNS)
    signs = [read_examples(store, part).labelling.signs for part in Matrix.decode(store.get(matrix).to_pybytes()).parts]
    return task.load_shard(store, matrix, 0, shards), np.concatenate(signs)


def _levels(table: StumpTable, count: int, sparse: bool) -> Any:
    """[example, pattern]: how many of the pattern's stumps say yes. The peers get whichever layout suits them."""
    from scipy.sparse import csc_matrix

    levels = np.zeros((count, len(table.ids)), np.float32, order="F")
    for pattern in range(len(table.ids)):
        for stump in range(*table.pattern_stumps[pattern : pattern + 2]):
            write_answers(table, stump, count, bits := np.zeros((count + 7) // 8, np.uint8))
            levels[:, pattern] += np.unpackbits(bits, count=count, bitorder="little")
    return csc_matrix(levels) if sparse else levels


def _own(booster: Booster, table: StumpTable) -> float:
    booster.take(best_stumps(table, booster.query()))
    start = time.perf_counter()
    for _ in range(_ROUNDS):
        booster.take(best_stumps(table, booster.query()))
    return (time.perf_counter() - start) / _ROUNDS


def _lightgbm(levels: Any, signs: Indices) -> float:
    """The faster of its two layouts, without building the data set."""
    import lightgbm

    seconds = []
    for layout in ("force_col_wise", "force_row_wise"):
        settings = {"objective": "binary", "num_leaves": 2, "num_threads": 1, "min_data_in_leaf": 1, "verbose": -1}
        settings |= {layout: True, "min_data_in_bin": 1}
        booster = lightgbm.Booster(settings, lightgbm.Dataset(levels, signs > 0, params=settings))
        booster.update()
        start = time.perf_counter()
        for _ in range(_ROUNDS):
            booster.update()
        seconds.append((time.perf_counter() - start) / _ROUNDS)
    return min(seconds)


def _scikit_learn(levels: Any, signs: Indices) -> float:
    from sklearn.ensemble import AdaBoostClassifier

    start = time.perf_counter()
    rounds = len(AdaBoostClassifier(n_estimators=5).fit(levels, signs).estimators_)
    return (time.perf_counter() - start) / rounds


def _added(store: Store, pool: Pool, rounds: list[list[BestStumps]]) -> tuple[list[float], float]:
    """Each round's milliseconds on the pool, less its slower shard's in this process; and the mean added CPU."""
    job = Job(store, pool)
    list(job.run(rounds[0]))
    start = time.process_time()
    alone = [max(_timed(partial(task.run, store, one)) for one in tasks) for tasks in rounds]
    searching, start = time.process_time() - start, _cpu_seconds()
    fanned = [_timed(partial(list, job.run(tasks))) for tasks in rounds]
    cpu = (_cpu_seconds() - start - searching) / len(rounds)
    return [1000 * (one - other) for one, other in zip(fanned, alone, strict=True)], 1000 * cpu


def _cpu_seconds() -> float:
    """Of this process and all below it: Redis, the workers and their pools."""
    return sum(sum(one.cpu_times()[:2]) for one in (psutil.Process(), *psutil.Process().children(recursive=True)))


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
