"""The index as one commit left it. A snapshot never changes, and any number of threads may read it."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import tantivy
from numpy.typing import NDArray
from tantivy import DocAddress, Order, Query

from orchestration.archive.search.fields import Entry, term

Record = dict[str, Any]
_FIRST_PAGE = 64


class Snapshot:
    def __init__(self, folder: Path) -> None:
        """Raises ValueError if the folder holds no sound index."""
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        self._searcher = index.searcher()
        # It is a document, so that it is committed with the rest.
        self.state: Record = next(self.records(term("entry", Entry.STATE)), {})

    def count(self, query: Query) -> int:
        return int(self._searcher.search(query, 1, order_by_field="order").count)  # type: ignore[attr-defined]

    def page(self, query: Query, limit: int, offset: int = 0, by: str = "order") -> list[DocAddress]:
        """Highest first, or in order of id if `by` is the programme."""
        if (limit := min(limit, self._searcher.num_docs - offset)) <= 0:  # tantivy would make room for them all
            return []
        order = Order.Asc if by == "programme" else Order.Desc
        return [address for _, address in self._searcher.search(query, limit, False, by, offset, order).hits]

    def every(self, query: Query) -> list[DocAddress]:
        return self.page(query, self.count(query))

    def record(self, address: DocAddress) -> Record:
        return dict(json.loads(self._searcher.doc(address)["record"][0]))

    def records(self, query: Query, by: str = "order") -> Iterator[Record]:
        """In the order of `page`, read as they are asked for."""
        offset, size = 0, _FIRST_PAGE
        while True:
            yield from map(self.record, addresses := self.page(query, size, offset, by))
            if len(addresses) < size:
                return
            offset, size = offset + size, 8 * size

    def numbers(self, field: str, addresses: Sequence[DocAddress]) -> NDArray[np.int64]:
        """Each of the documents must have the field."""
        return np.array(self._searcher.fast_field_values(field, list(addresses)), np.int64)

    def terms(self, field: str, query: Query, prefix: str = "") -> list[tuple[str, int]]:
        """The field's terms in the documents that match, commonest first, each with its count of them."""
        return [one for one in self._searcher.terms_with_prefix(field, prefix, query) if one[1]]

    def facets(self, query: Query, fields: Sequence[str], most: int) -> dict[str, dict[str, int]]:
        """The commonest values of each field, with their counts."""
        # A segment that gave only its own commonest would leave the counts short.
        asked = {field: {"terms": {"field": field, "size": most, "segment_size": 60_000}} for field in fields}
        found = self._searcher.aggregate(query, asked) if asked else {}
        return {field: {one["key"]: one["doc_count"] for one in found[field]["buckets"]} for field in fields}

    @cached_property
    def columns(self) -> pa.Schema:
        """Of a passage. The code that defines them loads the kernels, which a search must not wait for."""
        return pa.ipc.read_schema(pa.py_buffer(bytes.fromhex(self.state["columns"])))

    @cached_property
    def series(self) -> list[str]:
        return [title for title, _ in self.terms("series", term("entry", Entry.PROGRAMME))]
