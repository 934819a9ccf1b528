"""The rounds of boosting. `search` hides where the shards are."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from teikei.arrays import Floats, Indices
from teikei.boosting.folds import FOLDS
from teikei.boosting.rules import AdaBoost, Booster, LogitBoost, Newton, Vote, log_odds
from teikei.boosting.search import Candidate, Query

Search = Callable[[Sequence[Query]], list[list[Candidate]]]
_PATIENCE = 20
_WORTHWHILE = 0.001  # the share of the held-out loss that so many rounds must save
_UNCHECKED_ROUNDS = 30
_HALF_TRUST = 30  # examples of the rarer sign


class Learning(NamedTuple):
    rule: Literal["adaboost", "reversible", "logit"]
    rounds: int  # at most
    newton: Newton = Newton()
    # Examples that a fact must hold for, or positives that a subtree must come from. None: as few as memory allows.
    min_support: int | None = None
    subtree_nodes: int = 0  # the size of gapped subtrees; 0 for none


class Fit(NamedTuple):
    bias: float
    votes: dict[tuple[int, int], float]  # by pattern and threshold


class Boosted(NamedTuple):
    folds: list[Fit]  # each trained without its fold; the model is their mean. AdaBoost has one, trained on all.
    margins: Floats  # each example's, from the fit that did not see it
    losses: list[float]  # by round: the held-out logistic loss, or AdaBoost's share of training errors


def boost(search: Search, learning: Learning, signs: Indices, priors: Floats | None, folds: Indices) -> Boosted:
    """`priors` are the margins to boost on from."""
    margins = np.zeros(len(signs)) if priors is None else priors
    everyone = np.ones(len(signs), np.bool_)
    if learning.rule != "logit":
        booster = AdaBoost(signs, margins, everyone, learning.rule == "reversible")
        errors: list[float] = []
        while len(booster.rounds) < learning.rounds and not booster.finished:
            _round(search, [booster])
            errors.append(float(np.mean((booster.margins > 0) != (signs > 0))))
        return Boosted([_fit(0.0, booster.rounds)], booster.margins, errors[: len(booster.rounds)])

    bias = log_odds(int(np.sum(signs > 0)), int(np.sum(signs < 0))) if priors is None else 0.0
    can_hold_out = len(set(folds[signs > 0].tolist())) > 1
    boosters = [
        LogitBoost(signs, margins + bias, folds != fold if can_hold_out else everyone, learning.newton, fold)
        for fold in range(FOLDS)
    ]
    best, best_margins = 0, margins + bias
    losses = [_loss(best_margins, signs)]
    for number in range(1, (learning.rounds if can_hold_out else _UNCHECKED_ROUNDS) + 1):
        _round(search, boosters)
        held_out = np.choose(folds, [booster.margins for booster in boosters])
        losses.append(_loss(held_out, signs))
        if losses[number] < losses[best]:
            best, best_margins = number, held_out
        if number >= _PATIENCE and losses[best] > min(losses[: number - _PATIENCE + 1]) * (1 - _WORTHWHILE):
            break
    return Boosted([_fit(bias, booster.rounds[:best]) for booster in boosters], best_margins, losses[1 : best + 1])


def trust_in(signs: Indices) -> float:
    """How far these examples may move a model that was trained on others.

    Held-out folds can't show that a few alike programmes, or labels of one sign, undo what that model knows.
    """
    rarer = 1 + min(int(np.sum(signs > 0)), int(np.sum(signs < 0)))
    return rarer / (rarer + _HALF_TRUST)


def tempered(boosted: Boosted, trust: float, priors: Floats) -> Boosted:
    folds = [Fit(trust * bias, {stump: trust * vote for stump, vote in votes.items()}) for bias, votes in boosted.folds]
    return Boosted(folds, priors + trust * (boosted.margins - priors), boosted.losses)


def mean_fit(fits: Sequence[Fit]) -> Fit:
    votes: dict[tuple[int, int], float] = defaultdict(float)
    for fit in fits:
        for stump, vote in fit.votes.items():
            votes[stump] += vote / len(fits)
    return Fit(sum(fit.bias for fit in fits) / len(fits), votes)


def _round(search: Search, boosters: Sequence[Booster]) -> None:
    for booster, candidates in zip(boosters, search([booster.query() for booster in boosters]), strict=True):
        booster.take(candidates)


def _fit(bias: float, rounds: list[list[Vote]]) -> Fit:
    votes: dict[tuple[int, int], float] = defaultdict(float)
    for vote in (vote for one_round in rounds for vote in one_round):
        bias += vote.always
        if vote.if_yes:
            votes[vote.pattern, vote.threshold] += vote.if_yes
    return Fit(bias, votes)


def _loss(margins: Floats, signs: Indices) -> float:
    return float(np.log1p(np.exp(np.minimum(-signs * margins, 40))).mean())
