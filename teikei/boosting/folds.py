"""Deals programmes, or groups of them, into folds."""

from collections.abc import Container, Iterable

from teikei.hashing import word_hash

FOLDS = 5


def deal(order: Iterable[str], count: int = FOLDS) -> dict[str, int]:
    """Each one's fold, in turn, so that any run of alike ones is spread evenly."""
    return {name: place % count for place, name in enumerate(order)}


def deal_folds(groups: Iterable[str], with_positives: Container[str], count: int = FOLDS) -> dict[str, int]:
    """Each group's fold, at random but repeatably. Those with positives go first, so that even a few are spread."""
    return deal(sorted(set(groups), key=lambda group: (group not in with_positives, word_hash(group))), count)
