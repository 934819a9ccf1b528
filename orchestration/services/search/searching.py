"""A whole search: its hits, and what a user should know about those that are not there."""

from typing import NamedTuple

import pyarrow as pa

from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters
from orchestration.services.search.hits import find_hits
from orchestration.services.search.mentions import Mentions, count_mentions, find_mentions
from teikei.errors import Invalid
from teikei.exports.frames import with_timecodes


class SearchSpec(NamedTuple):
    text: str
    filters: Filters = Filters()
    mentions: bool = False  # search every sentence, not the passages
    limit: int | None = None


class Searched(NamedTuple):
    hits: pa.Table  # with timecodes
    more: bool  # beyond the limit
    mentions: Mentions | None  # counted when no passage was found
    unextracted: int  # programmes that had no passages to search


def search(index: Index, spec: SearchSpec) -> Searched:
    text, filters, limit = spec.text, spec.filters, spec.limit
    if spec.mentions and (filters.kinds or filters.min_score is not None):
        raise Invalid("A sentence has no kind or score. Drop that filter, or search the passages.")
    found = (find_mentions if spec.mentions else find_hits)(index, text, filters, limit and limit + 1)
    hits = with_timecodes(found.slice(0, limit))
    if spec.mentions:
        return Searched(hits, len(found) > len(hits), None, 0)
    mentions = None if len(found) else count_mentions(index, text, filters)
    return Searched(hits, len(found) > len(hits), mentions, index.unextracted())
