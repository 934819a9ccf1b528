"""Finds a phrase in every sentence, passage or not. There is no index of sentences: it reads the segments' text."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from orchestration.archive.recurring import wording_of
from orchestration.archive.repeats import letters
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters
from orchestration.services.search.query import Query, snippet
from teikei.arrays import Indices, spread
from teikei.sentence_sorts import SORT_NAMES, sentence_sorts

# A search that finds no passage counts the mentions. Past a few seconds' reading, it counts in a sample instead.
_COUNTED_SENTENCES = 10_000_000
_SAMPLED_SENTENCES = 300_000
_SEGMENTS_AT_ONCE = 8


class Mentions(NamedTuple):
    sentences: int
    programmes: int  # that have any
    searched: int  # programmes
    of: int


class _InSegment(NamedTuple):
    segment: str
    rows: Indices
    programmes: Indices  # for each row, in the index
    places: list[int]  # in each row's text


def find_mentions(index: Index, text: str, filters: Filters, limit: int | None = None) -> pa.Table:
    """A row a sentence, each programme's in order of time."""
    tables, count = [], 0
    for found in _scan(index, text, filters, _by_segment(index, filters)):
        if len(found.rows):
            tables.append(_records(index, found, _sentences(index, found)))
            count += len(found.rows)
        if limit is not None and count >= limit:
            break
    if not tables:
        columns = {
            "start": pa.float64(),
            "end": pa.float64(),
            **dict.fromkeys(("speaker", "text", "sort"), pa.string()),
        }
        none = np.zeros(0, np.int64)
        return _records(index, _InSegment("", none, none, []), pa.schema(columns).empty_table())
    return pa.concat_tables(tables).slice(0, limit)


def count_mentions(index: Index, text: str, filters: Filters) -> Mentions:
    segments, sizes = _by_segment(index, filters), index.programmes["sentences"].to_numpy()
    totals = np.cumsum([sizes[programmes].sum() for programmes in segments.values()])
    some = segments
    if segments and totals[-1] > _COUNTED_SENTENCES:
        some = dict(islice(segments.items(), int(np.searchsorted(totals, _SAMPLED_SENTENCES)) + 1))
    found = [one.programmes for one in _scan(index, text, filters, some)]
    return Mentions(
        sum(map(len, found)),
        sum(len(np.unique(programmes)) for programmes in found),
        sum(map(len, some.values())),
        sum(map(len, segments.values())),
    )


def _by_segment(index: Index, filters: Filters) -> dict[str, Indices]:
    """The wanted programmes, in the order of their rows."""
    segments = index.programmes["segment"].combine_chunks().dictionary_encode()
    codes, wanted = segments.indices.to_numpy(), np.flatnonzero(filters.programmes(index))
    wanted = wanted[np.lexsort((index.programmes["first_row"].to_numpy()[wanted], codes[wanted]))]
    present, firsts = np.unique(codes[wanted], return_index=True)
    return dict(zip(segments.dictionary.take(present).to_pylist(), np.split(wanted, firsts[1:]), strict=False))


def _scan(index: Index, phrase: str, filters: Filters, segments: dict[str, Indices]) -> Iterator[_InSegment]:
    query = Query(index, phrase)
    firsts, sizes = index.programmes["first_row"].to_numpy(), index.programmes["sentences"].to_numpy()

    def narrow(segment: str) -> tuple[Indices, Indices, list[str]]:
        texts, programmes = index.store.get_table(segment, ["text"])["text"], segments[segment]
        rows = np.union1d(query.rows_with_phrase(texts), query.rows_with_words(texts))
        owners = programmes[np.maximum(np.searchsorted(firsts[programmes], rows, "right") - 1, 0)]
        live = (firsts[owners] <= rows) & (rows < firsts[owners] + sizes[owners])
        return rows[live], owners[live], texts.take(rows[live]).to_pylist()

    groups = index.programmes["group"].to_numpy()
    said: dict[int, dict[str, int]] = defaultdict(dict)  # by group of versions: a mention's letters, and who has it

    def is_new(programme: int, text: str) -> bool:
        """Whether no other version has given this sentence already."""
        if groups[programme] < 0:
            return True
        earlier, own = said[groups[programme]], letters(text)
        if any(other != programme and own in sentence for sentence, other in earlier.items()):
            return False
        earlier[own] = programme
        return True

    series_said: dict[tuple[str | None, str], int] = {}  # a series' sentence, and the programme that has it first

    def is_first_in_series(programme: int, text: str) -> bool:
        if filters.repeats or (wording := wording_of(text, phrase)) is None:
            return True
        return series_said.setdefault((index.programmes["series"][programme].as_py(), wording), programme) == programme

    names = list(segments)
    with ThreadPoolExecutor(_SEGMENTS_AT_ONCE) as threads:
        for first in range(0, len(names), _SEGMENTS_AT_ONCE):
            some = names[first : first + _SEGMENTS_AT_ONCE]
            for segment, (rows, owners, texts) in zip(some, threads.map(narrow, some), strict=True):
                # In this thread, since the tokenizer may not be shared.
                spans = [query.find_phrase(text) or query.find_words(text) for text in texts]
                spans = [
                    span if span and is_new(owner, text) and is_first_in_series(owner, text) else None
                    for span, owner, text in zip(spans, owners, texts, strict=True)
                ]
                real = np.array([span is not None for span in spans], np.bool_)
                yield _InSegment(segment, rows[real], owners[real], [span[0] for span in spans if span])


def _sentences(index: Index, found: _InSegment) -> pa.Table:
    """A sentence's sort depends on its neighbours, so the whole of each programme is looked at."""
    table = index.store.get_table(found.segment, ["programme", "start", "end", "speaker", "text", "narration"])
    programmes = index.programmes.select(["first_row", "sentences"]).take(np.unique(found.programmes))
    firsts, sizes = (column.to_numpy() for column in programmes.sort_by("first_row").columns)
    rows = spread(firsts, firsts + sizes)[1]
    sorts = pa.array(SORT_NAMES).take(sentence_sorts(table.take(rows))[np.searchsorted(rows, found.rows)])
    return table.select(["start", "end", "speaker", "text"]).take(found.rows).append_column("sort", sorts)


def _records(index: Index, found: _InSegment, sentences: pa.Table) -> pa.Table:
    catalogue = index.catalogue(found.programmes)
    snippets = list(map(snippet, sentences["text"].to_pylist(), found.places))
    return pa.table(
        {"programme": catalogue["programme"]}
        | {name: sentences[name] for name in sentences.column_names}
        | {"sentence": found.rows - index.programmes["first_row"].to_numpy()[found.programmes] + 1}
        | {name: catalogue[name] for name in catalogue.column_names}
        | {"snippet": pa.array(snippets, pa.string())}
    )
