"""A whole search: a page of its hits, their counts, and what a user should know about those that are not there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from orchestration.archive.search.fields import FACETS, Part, term
from orchestration.archive.search_index import Index, OnIndexing, is_at_hand, open_index
from orchestration.services.search.captions import InCaptions, Mentions, Page, Scenes
from orchestration.services.search.filters import MENTION, Filters
from orchestration.services.search.hits import Hits
from orchestration.services.search.query import Request, Span
from teikei.errors import Invalid
from teikei.exports.frames import with_timecodes
from teikei.places.typed import read_place_type
from workers.store import Store

_OF_A_HIT = pa.schema(
    [
        *((name, pa.string()) for name in ("match", "snippet")),
        ("repeats", pa.int64()),
        ("sentence", pa.int64()),  # this and the next two are a mention's
        *((name, pa.string()) for name in ("speaker", "sort")),
    ]
)
_FACET_VALUES = 2000  # enough for every municipality


class SearchSpec(NamedTuple):
    text: str = ""  # with none, all that passes the filters
    filters: Filters = Filters()
    limit: int | None = None
    offset: int = 0
    facets: Sequence[str] = ()  # any of FACETS. A `point` is a latitude, a longitude and a label, with commas between
    spans: bool = False  # say where each hit's text has the words


class Searched(NamedTuple):
    hits: pa.Table  # with timecodes
    total: int
    exact: bool  # if not, `total` is an estimate: only the first programmes were read for mentions or scenes
    more: bool  # after this page
    understood: str | None  # what the text and the filters were taken for, if that is more than was typed
    facets: dict[str, dict[str, int]]  # commonest first. For mentions and scenes, they count programmes
    unextracted: int  # programmes that had no passages to search
    spans: list[list[Span]]  # for each hit, if they were asked for


class Elsewhere(NamedTuple):
    mentions: Page | None  # with no hits; None if a passage was found
    speaks_in: int  # programmes


def search(store: Store, spec: SearchSpec, on_indexing: OnIndexing | None = None) -> Searched:
    """Passages and chapters, then any mentions; or a speaker's scenes. Any number of threads may call it."""
    filters = replace(spec.filters, mentions=spec.filters.mentions or MENTION in spec.filters.kinds)
    _check(spec, filters)
    index = filters.open_index(store, on_indexing)
    request = Request(index, spec.text) if spec.text else None
    records, total, exact, unextracted = [], 0, True, 0
    facets = {field: Counter[str]() for field in spec.facets}
    understood = [request.understood() if request else None, *_understood(filters)]
    if not filters.speaker:
        hits = Hits(index, request, filters)
        records, total = hits.page(spec.offset, spec.limit), hits.total
        _add(facets, index.facets(hits.query, spec.facets, _FACET_VALUES))
        unextracted = 0 if filters.mentions else index.count(term("flag", "unextracted"))
    if filters.speaker or filters.mentions:
        captions = open_index(store, Part.CAPTIONS, on_indexing)
        found = _in_captions(captions, request, filters)
        page = found.page(max(spec.offset - total, 0), None if spec.limit is None else spec.limit - len(records))
        records, total, exact = records + page.hits, total + page.total, page.exact
        _add(facets, captions.facets(found.query, spec.facets, _FACET_VALUES))
        if isinstance(found, Scenes) and found.names[1:]:
            understood.append(f"speaker {' or '.join(found.names)}")
    return Searched(
        with_timecodes(pa.Table.from_pylist(records, pa.schema([*index.columns, *_OF_A_HIT]))),
        total,
        exact,
        spec.offset + len(records) < total,
        "; ".join(filter(None, understood)) or None,
        {field: dict(counts.most_common()) for field, counts in facets.items()},
        unextracted,
        [request.spans(hit["text"]) if request else [] for hit in records] if spec.spans else [],
    )


def look_elsewhere(store: Store, spec: SearchSpec, found: Searched) -> Elsewhere | None:
    """What the captions hold of a text that was looked for in passages alone. None if that is not quick to tell."""
    filters = spec.filters
    if not spec.text or filters.speaker or filters.mentions or filters.choose_places or MENTION in filters.kinds:
        return None
    if not is_at_hand(store, Part.CAPTIONS):
        return None
    captions = open_index(store, Part.CAPTIONS)
    mentions = None if found.total else Mentions(captions, Request(open_index(store), spec.text), filters).page(0, 0)
    return Elsewhere(mentions, Scenes(captions, spec.text, None, filters).programmes)


def _check(spec: SearchSpec, filters: Filters) -> None:
    if spec.offset < 0 or (spec.limit or 0) < 0:
        raise Invalid("An offset or a limit can't be below zero.")
    if unknown := set(spec.facets) - set(FACETS):
        raise Invalid(f"There is no facet {min(unknown)!r}. They are {', '.join(FACETS)}.")
    if filters.speaker and (filters.kinds or filters.mentions or filters.min_score is not None):
        raise Invalid("A speaker's scene has no kind or score, and is no mention. Drop one of these filters.")
    if (filters.speaker or filters.mentions) and (filters.choose_places or filters.names):
        raise Invalid("Only a passage has a name, an area or a type. Write it as text, or search the passages.")
    if filters.mentions and not spec.text:
        raise Invalid("Mentions are of some text. Say what to look for.")


def _in_captions(index: Index, request: Request | None, filters: Filters) -> InCaptions:
    if request and not filters.speaker:
        return Mentions(index, request, filters)
    return Scenes(index, filters.speaker or "", request, filters)


def _understood(filters: Filters) -> list[str]:
    areas, types = list(map(str, filters.read_areas())), list(map(read_place_type, filters.place_types))
    pairs = ("in", areas, filters.areas), ("of type", types, filters.place_types)
    return [f"{word} {' or '.join(meant)}" for word, meant, typed in pairs if meant != list(typed)]


def _add(facets: dict[str, Counter[str]], counts: dict[str, dict[str, int]]) -> None:
    for field, own in counts.items():
        facets[field].update(own)
