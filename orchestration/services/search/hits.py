"""Finds passages by name or text, best first."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.chapters import with_chapters
from orchestration.archive.programmes import Archive
from orchestration.archive.recurring import told_by
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters
from orchestration.services.search.query import Query, Span, snippet
from teikei.addresses import UNITS, split_address
from teikei.arrays import Indices, Mask

# How a name fits, best first.
_SAME, _SAME_PLACE, _PART, _OTHER = range(4)
_MATCHES = ("name", "name", "part of name")
_ROWS_AT_ONCE = 1024

Hit = tuple[int, str, int | None]  # its row, how it matches, and where in the text if not at the name


def find_hits(index: Index, text: str, filters: Filters, limit: int | None = None) -> pa.Table:
    """Best first, with the columns of `orchestration.archive.results.read_passages`, and three more.

    They are `match`, `snippet`, and `repeats`: how many passages of its series are left out for this one.
    """
    wanted = filters.occurrences(index)
    tellers = told_by(index.passages, wanted & (not filters.repeats))
    hits = list(islice(_unrepeated_hits(index, Query(index, text), wanted, tellers), limit))
    left_out = dict(zip(*np.unique(tellers[tellers >= 0], return_counts=True), strict=True))
    repeats = [left_out.pop(index.passages["wording"][row].as_py(), 0) for row, _, _ in hits]
    table = with_chapters(
        Archive(index.store, index.manifest), index.records(pa.array([row for row, _, _ in hits], pa.int64()))
    )
    snippets = [
        snippet(whole, key if place is None else place)
        for (_, _, place), whole, key in zip(
            hits, table["text"].to_pylist(), table["key_start"].to_pylist(), strict=True
        )
    ]
    table = table.append_column("match", pa.array([match for _, match, _ in hits], pa.string()))
    table = table.append_column("snippet", pa.array(snippets, pa.string()))
    return table.append_column("repeats", pa.array(repeats, pa.int64()))


def named_by(index: Index, query: Query) -> Mask:
    """For each of the index's names, whether it is or holds what the query asks for."""
    return _fit_of_names(index, query) < _OTHER


def _unrepeated_hits(index: Index, query: Query, wanted: Mask, tellers: Indices) -> Iterator[Hit]:
    """A repeat may have a few words of its own, so it is a hit if the passage that it repeats is not."""
    wordings, given = index.passages["wording"].to_numpy(), set[int]()
    for hit in _hits(index, query, wanted & (tellers < 0)):
        given.add(wordings[hit[0]])
        yield hit
    left = (tellers >= 0) & ~np.isin(tellers, list(given))
    for hit in _hits(index, query, left) if left.any() else ():
        if tellers[hit[0]] not in given:
            given.add(tellers[hit[0]])
            yield hit


def _hits(index: Index, query: Query, wanted: Mask) -> Iterator[Hit]:
    """Lazily, since most searches are filled by names and never read the texts."""
    passages = index.passages
    scores, fits = passages["score"].to_numpy(), _fit_of_names(index, query)[passages["name"].to_numpy()]
    rows = np.flatnonzero(wanted & (fits != _OTHER))
    for row in rows[np.lexsort((-scores[rows], fits[rows]))].tolist():
        yield row, _MATCHES[fits[row]], None
    left = wanted & (fits == _OTHER)
    for match, narrow, find in (
        ("text", query.rows_with_phrase, query.find_phrase),
        ("words", query.rows_with_words, query.find_words),
    ):
        rows = narrow(passages["text"], left)
        for row, (start, _) in _found(passages["text"], rows[np.argsort(-scores[rows], kind="stable")], find):
            left[row] = False
            yield row, match, start


def _fit_of_names(index: Index, query: Query) -> Indices:
    names, keys = index.names["name"], index.names["key"]
    fits = np.full(len(names), _OTHER, np.int8)
    fits[[row for row, _ in _found(names, query.rows_with_phrase(names), query.find_phrase)]] = _PART
    for prefecture, rest in query.addresses:
        rows = np.flatnonzero(pc.match_substring(keys, rest).to_numpy())
        for row, key in zip(rows.tolist(), keys.take(rows).to_pylist(), strict=True):
            own_prefecture, own_rest = split_address(key)
            if prefecture and own_prefecture and prefecture != own_prefecture:
                continue
            if own_rest == rest:
                fits[row] = _SAME
            elif own_rest[:-1] == rest and own_rest[-1] in UNITS and len(rest) > 1:  # 掛川市 for 掛川
                fits[row] = min(fits[row], _SAME_PLACE)
    return fits


def _found(texts: pa.ChunkedArray, rows: Indices, find: Callable[[str], Span | None]) -> Iterator[tuple[int, Span]]:
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[first : first + _ROWS_AT_ONCE]
        for row, text in zip(some.tolist(), texts.take(some).to_pylist(), strict=True):
            if span := find(text):
                yield row, span
