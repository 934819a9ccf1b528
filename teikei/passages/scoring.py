"""Found passages scored against labels."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from teikei.arrays import Floats
from teikei.labels import Label, Verdict, bare_name, same_name

Row = dict[str, Any]
Labels = Mapping[str, Sequence[Label]]  # by programme
Found = dict[str, list[Row]]  # by programme
_RESAMPLES = 1000


class Tally(NamedTuple):
    """One programme's counts. Programmes are the unit of resampling, since passages of one are alike."""

    labels: float
    found: float
    right: float
    exact_names: float
    shared_seconds: float
    label_seconds: float
    found_seconds: float


def named_passages(labels: Labels) -> list[Label]:
    """The labels that scores count."""
    return [label for own in labels.values() for label in own if label.verdict == Verdict.YES and label.name]


def judged(labels: Sequence[Label], passages: Sequence[Row]) -> tuple[list[Label], list[tuple[Row, Label | None]]]:
    """One programme's named labels, and each named passage that they can judge, with its label if it is right.

    A passage is right if it overlaps a label of the same name, one passage to a label. It is wrong if its middle is
    in a complete range, or if it overlaps a `no` of its name.
    """
    gold = [label for label in labels if label.verdict == Verdict.YES and label.name]
    ranges = [label for label in labels if label.verdict == Verdict.COMPLETE]
    rejected = [label for label in labels if label.verdict == Verdict.NO]
    named = [passage for passage in passages if passage["name"] and passage["start"] is not None]
    fits = [(label, number) for number, passage in enumerate(named) for label in gold if _fits(label, passage)]
    fits.sort(key=lambda fit: (not _exact(fit[0], named[fit[1]]), -_overlap(fit[0], named[fit[1]])))
    matches: dict[int, Label] = {}
    for label, number in fits:
        if number not in matches and label not in matches.values():
            matches[number] = label
    return gold, [
        (passage, matches.get(number))
        for number, passage in enumerate(named)
        if number in matches
        or any(span.start <= (passage["start"] + passage["end"]) / 2 <= span.end for span in ranges)
        or any(_fits(label, passage) for label in rejected)
    ]


def tally(labels: Sequence[Label], passages: Sequence[Row]) -> Tally:
    gold, verdicts = judged(labels, passages)
    pairs = [(label, passage) for passage, label in verdicts if label]
    return Tally(
        len(gold),
        len(verdicts),
        len(pairs),
        sum(_exact(*pair) for pair in pairs),
        sum(_overlap(*pair) for pair in pairs),
        sum(label.end - label.start for label, _ in pairs),
        sum(passage["end"] - passage["start"] for _, passage in pairs),
    )


def scores(tallies: Sequence[Tally]) -> dict[str, float]:
    totals = np.array(tallies, np.float64).reshape(-1, len(Tally._fields)).sum(axis=0)
    return {name: round(float(value), 4) for name, value in _ratios(totals).items()}


def intervals(tallies: Sequence[Tally]) -> dict[str, tuple[float, float]]:
    """95% bootstrap intervals."""
    draws = np.random.default_rng(0).multinomial(len(tallies), [1 / len(tallies)] * len(tallies), _RESAMPLES)
    ratios = _ratios((draws.astype(np.float64) @ np.array(tallies, np.float64)).T)
    return {name: tuple(np.percentile(values, [2.5, 97.5]).round(4).tolist()) for name, values in ratios.items()}


def _ratios(totals: Floats) -> dict[str, Floats]:
    labels, found, right, exact, shared, label_seconds, found_seconds = totals
    fractions = {
        "precision": (right, found),
        "recall": (right, labels),
        "f1": (2 * right, labels + found),
        "span_coverage": (shared, label_seconds),
        "span_precision": (shared, found_seconds),
        "exact_name": (exact, right),
    }
    return {name: part / np.maximum(whole, 1e-9) for name, (part, whole) in fractions.items()}


def _overlap(label: Label, passage: Row) -> float:
    return float(max(0.0, min(label.end, passage["end"]) - max(label.start, passage["start"])))


def _fits(label: Label, passage: Row) -> bool:
    return _overlap(label, passage) > 0 and same_name(bare_name(label.name), bare_name(passage["name"]))


def _exact(label: Label, passage: Row) -> bool:
    return bare_name(label.name) == bare_name(passage["name"])
