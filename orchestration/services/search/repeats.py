"""Chooses, among the passages that match, one occurrence of each text that a series repeats."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from tantivy import Query

from orchestration.archive.search.fields import all_of, among, term
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters


def repeats_among(index: Index, matching: Query, filters: Filters, searched: bool = False) -> Query:
    """The passages to leave out. Unless text is `searched` for, `matching` is the filters' `occurrences`.

    The index marks all but the first occurrence. Where that one does not match, the first that does takes its place.
    """
    if filters.repeats or filters.programmes:
        return Query.empty_query()
    marked = term("flag", "repeat")
    if not (searched or filters.choose_programmes or filters.choose_places or filters.min_score is not None):
        return marked
    addresses = index.every(all_of(term("flag", "recurs"), matching))
    turns, ids = index.numbers("turn", addresses), index.numbers("id", addresses)
    wordings = np.unique(index.numbers("wording", addresses), return_inverse=True)[1]
    firsts = np.full(len(addresses), np.iinfo(np.int64).max)
    np.minimum.at(firsts, wordings, turns)
    standing_in = ids[(turns == firsts[wordings]) & (turns > 0)]
    return all_of(marked, but=[among("id", standing_in.tolist())]) if len(standing_in) else marked


def unrepeated(index: Index, filters: Filters) -> Query:
    """The passages that pass the filters."""
    occurrences = filters.occurrences(index)
    return all_of(occurrences, but=[repeats_among(index, occurrences, filters)])


def count_repeats(index: Index, left_out: Query, wordings: Collection[int]) -> Counter[int]:
    addresses = index.every(all_of(among("wording", wordings), left_out)) if wordings else []
    return Counter(index.numbers("wording", addresses).tolist())
