"""The rule by which a new model replaces the one in use: it must be no worse on labels that neither has seen."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from teikei.labels import Verdict
from teikei.passages.corpus import Versions
from teikei.passages.scoring import Found, Labels, named_passages, scores, tally

_HELD_OUT_ONE_IN = 4  # never to be changed: models in use would have seen the programmes that they are judged on
LEAST_PASSAGES = 20  # to train on, and again to compare on
LEAST_PROGRAMMES = 3
# Against labels that no model can follow, "no worse" is a toss of a coin.
LEAST_F1 = 0.25
LEAST_KEPT = 0.5  # of the passages in use, where no held-out labels can judge a model


def is_held_out(programme: str) -> bool:
    return int(hashlib.sha256(programme.encode()).hexdigest()[:32], 16) % _HELD_OUT_ONE_IN == 0


def split(versions: Versions, labels: Labels, trained_on: Sequence[str]) -> tuple[Labels, Labels]:
    """The labels to train on, and those to compare on, which no model with these marks has seen.

    A programme's other versions go with it, or a repeat would be trained on and the original scored.
    """
    held_out = set(filter(is_held_out, labels))
    groups = {versions.first_version(programme) for programme in held_out}
    unseen = versions.one_version_each(held_out - versions.seen_by(trained_on, held_out))
    training = {programme: own for programme, own in labels.items() if versions.first_version(programme) not in groups}
    return training, {programme: labels[programme] for programme in unseen}


def shortfall(labels: Labels, purpose: str) -> str | None:
    """Why these labels are too few for their purpose, if they are."""
    counts = Counter(label.programme for label in named_passages(labels))
    if counts.total() < LEAST_PASSAGES or len(counts) < LEAST_PROGRAMMES:
        return (
            f"too few labels {purpose} (passages: {counts.total()} of {LEAST_PASSAGES}; "
            f"programmes: {len(counts)} of {LEAST_PROGRAMMES})"
        )
    if all(label.verdict == Verdict.YES for own in labels.values() for label in own):
        return f"the labels {purpose} have no `complete` range and no `no` row"
    return None


def compared_f1(labels: Labels, found: Found, found_before: Found) -> float:
    """F1 for comparing a new model with an earlier one.

    Where no range is complete, nobody has seen the new model's extra passages, so they count as wrong. Otherwise
    a model that accepted every key would win on review verdicts.
    """
    tallies, extra = [], 0.0
    for programme, own in labels.items():
        passages, earlier = found.get(programme, []), found_before.get(programme, [])
        tallies.append(tally(own, passages))
        if not any(label.verdict == Verdict.COMPLETE for label in own):
            extra += len(passages) - tallies[-1].found - (len(earlier) - tally(own, earlier).found)
    tallies[0] = tallies[0]._replace(found=tallies[0].found + max(extra, 0))
    return scores(tallies)["f1"]


def fault(f1: float, f1_before: float) -> str | None:
    """Why a model with this score may not replace one with that, if it may not."""
    if f1 < f1_before:
        return "the new model is worse"
    return f"the new model's F1 is below {LEAST_F1}; check the labels" if f1 < LEAST_F1 else None


def passages_kept(found: Found, found_before: Found) -> tuple[int, int]:
    """How many of an earlier model's passages share a sentence with a new one's, and how many there were."""
    kept = [
        any(
            new["first_sentence"] <= old["last_sentence"] and old["first_sentence"] <= new["last_sentence"]
            for new in found.get(programme, [])
        )
        for programme, own in found_before.items()
        for old in own
    ]
    return sum(kept), len(kept)


def unproven_fault(f1: float, f1_before: float, kept: int, sampled: int) -> str | None:
    """`fault`, for scores that were not held out. A model that learned a few programmes by heart would pass on them."""
    if f1 < f1_before:
        return fault(f1, f1_before)
    if kept < LEAST_KEPT * sampled:
        return "it loses most of the archive's passages, and too few labels are held out to show that they are wrong"
    return None
