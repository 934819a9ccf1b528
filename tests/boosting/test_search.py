import numpy as np
import pytest

from teikei.boosting.folds import FOLDS
from teikei.boosting.loop import Learning, boost, mean_fit
from teikei.boosting.rules import Newton
from teikei.boosting.search import Gain, Query, best_of, best_stumps
from teikei.boosting.table import graded_table, join_tables, presence_table

NONE = np.zeros(0, np.uint64)


def naive_gain(query, yes):
    if query.gain != Gain.NEWTON:
        edge = int(query.weights[yes].sum() - query.weights[~yes].sum())
        return abs(edge) if query.gain == Gain.EITHER_EDGE else edge
    gradients, hessians = query.weights >> 32, query.weights & 0xFFFFFFFF
    centred = yes - hessians[yes].sum() / hessians.sum()
    return (gradients @ centred) ** 2 / (hessians @ centred**2 + query.damping)


def naive_gains(levels, query):
    return {
        pattern: max((naive_gain(query, row >= threshold) for threshold in np.unique(row)[1:]), default=0)
        for pattern, row in enumerate(levels)
        if pattern not in query.used
    }


def table_of(levels):
    return graded_table(np.arange(len(levels), dtype=np.uint64), np.array(levels, np.int32))


def searcher(*tables):
    return lambda queries: [best_of([c for t in tables for c in best_stumps(t, q)], q.count) for q in queries]


@pytest.mark.parametrize("gain", Gain)
@pytest.mark.parametrize("seed", range(15))
def test_best_stumps_agree_with_trying_every_threshold(gain, seed):
    rng = np.random.default_rng(seed)
    levels = rng.integers(0, rng.integers(1, 7, (30, 1)), (30, 25), dtype=np.int32) * 7
    weights = rng.integers(-99, 99, 25)
    if gain == Gain.NEWTON:
        weights = (weights << 32) + rng.integers(1, 50, 25)
    query = Query(gain.value, weights, np.array([3, 11], np.uint64), 4, 5.0)
    expected = naive_gains(levels, query)
    found = best_stumps(table_of(levels), query)
    assert [c.gain for c in found] == pytest.approx([g for g in sorted(expected.values())[::-1][:4] if g > 0])
    for candidate in found:
        assert (candidate.says_yes(25) == (levels[candidate.pattern] >= candidate.threshold)).all()
        assert naive_gain(query, candidate.says_yes(25)) == pytest.approx(expected[candidate.pattern])


def test_presence_and_graded_patterns_share_a_table():
    presence = presence_table(np.array([7, 8], np.uint64), np.array([1, 0, 1, 1]), np.array([2, 1, 0, 2]), 4)
    table = join_tables([presence, table_of([[5, 5, 5, 1]])])
    found = best_stumps(table, Query(Gain.EDGE.value, np.array([3, -1, 3, -3]), NONE, 3))
    assert [(c.pattern, c.gain, c.says_yes(4).tolist()) for c in found] == [
        (8, 10, [True, False, True, False]),
        (0, 8, [True, True, True, False]),
    ]


@pytest.mark.parametrize("learning", [Learning("adaboost", 20), Learning("logit", 20, Newton(stumps=3))])
def test_the_fit_is_the_same_however_patterns_are_sharded(learning):
    rng = np.random.default_rng(0)
    levels = np.tile(rng.integers(0, 4, (20, 300), dtype=np.int32), (2, 1))  # every stump ties with another
    signs = np.where(levels[0] + levels[1] + rng.normal(size=300) > 3, 1, -1)
    ids, folds = np.arange(40, dtype=np.uint64), np.arange(300) % FOLDS
    whole = boost(searcher(table_of(levels)), learning, signs, None, folds)
    shards = [graded_table(ids[shard::3].copy(), levels[shard::3].copy()) for shard in (2, 0, 1)]
    assert boost(searcher(*shards), learning, signs, None, folds).folds == whole.folds
    fit = mean_fit(whole.folds)
    margins = fit.bias + sum(vote * (levels[pattern] >= level) for (pattern, level), vote in fit.votes.items())
    assert np.mean(np.sign(margins) == signs) > 0.75


def adaboost(levels, signs):
    return boost(searcher(table_of(levels)), Learning("adaboost", 50), np.array(signs), None, np.zeros(len(signs), int))


def test_adaboost_follows_figure_3():
    boosted = adaboost([[1, 1, 0, 0], [0, 0, 1, 0]], [1, 1, 1, -1])
    # A quarter of the weight is wrong, then a third; then no pattern is left.
    assert boosted.folds[0].votes == pytest.approx({(0, 1): np.log(3), (1, 1): np.log(2)})


def test_adaboost_stops_at_a_perfect_stump_and_at_chance():
    perfect = adaboost([[1, 0], [2, 0]], [1, -1])
    assert list(perfect.folds[0].votes) == [(0, 1)] and np.isfinite(perfect.margins).all()
    assert adaboost([[0, 1]], [1, -1]).folds[0].votes == {}
