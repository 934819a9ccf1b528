"""Finds passages and chapters, best first."""

from collections.abc import Sequence

from tantivy import Query

from orchestration.archive.search.fields import all_of, any_of
from orchestration.archive.search.snapshot import Record
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters
from orchestration.services.search.query import Request, snippet
from orchestration.services.search.repeats import count_repeats, repeats_among


class Hits:
    def __init__(self, index: Index, request: Request | None, filters: Filters) -> None:
        self._index, self._request = index, request
        self._steps: Sequence[tuple[str | None, Query]] = request.steps() if request else [(None, Query.all_query())]
        self._passing = filters.occurrences(index, chapters=True)
        matching = all_of(any_of(query for _, query in self._steps), self._passing) if request else self._passing
        self._repeats = repeats_among(index, matching, filters, request is not None)
        self._left_out = all_of(self._repeats, matching)
        self.query = all_of(matching, but=[self._repeats])
        self.total = index.count(self.query)

    def page(self, offset: int, limit: int | None) -> list[Record]:
        """Each has `match`, `snippet`, and `repeats`: how many passages of its series are left out for it."""
        room = max(self.total - offset, 0) if limit is None else min(self.total - offset, limit)
        hits, better = list[Record](), [self._repeats]
        for match, step in self._steps:
            if len(hits) >= room:
                break
            query = all_of(step, self._passing, but=better)
            found = self._index.page(query, room - len(hits), offset)
            hits += (self._index.record(address) | {"match": match} for address in found)
            offset = 0 if found or not offset else offset - self._index.count(query)
            better.append(step)
        repeats = count_repeats(self._index, self._left_out, {hit["wording"] for hit in hits if "wording" in hit})
        for hit in hits:
            hit |= {"snippet": snippet(hit["text"], self._place(hit)), "repeats": repeats.pop(hit.get("wording", 0), 0)}
        return hits

    def _place(self, hit: Record) -> int:
        in_text = self._request and hit["match"] in ("text", "words") and self._request.spans(hit["text"])
        return in_text[0][0] if in_text else int(hit["key_start"])
