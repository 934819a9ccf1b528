"""Chooses the passages whose verdicts are worth most, and sets them out for a reviewer."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice, zip_longest
from operator import itemgetter
from typing import NamedTuple

import pyarrow as pa
from tantivy import Query

from orchestration.archive.labels import by_version, placed_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.search.fields import Part, all_of, among, term
from orchestration.archive.search.snapshot import Record
from orchestration.archive.search_index import Index, open_index
from orchestration.services.search.filters import Filters
from orchestration.services.search.repeats import unrepeated
from teikei.labels import Label, Verdict, displaces, name_key, overlap, spell_found
from teikei.timecodes import format_time
from workers.store import Store
from workers.store.segments import read_rows

VERDICTS = (Verdict.YES.value, Verdict.NO.value, Verdict.NEVER.value)
# A refrain or a title sequence would otherwise fill the sheet with one lesson.
_MOST_OF_ONE_NAME = 3
_SENTENCES_AROUND = 2


class ReviewRow(NamedTuple):
    verdict: str
    name: str
    kind: str
    text: str
    start: float
    end: float
    before: str
    after: str
    programme: str
    score: float
    found: str


class ReviewSheet(NamedTuple):
    rows: list[ReviewRow]  # in order of programme and time, as one would watch them
    revision: int  # of the store; a verdict on a row names it as `seen`


def review_sheet(store: Store, filters: Filters, count: int) -> ReviewSheet:
    """An equal share for each kind, without the passages that labels have settled."""
    index = open_index(store, Part.ALL_SCORES)
    archive, passing = (
        Archive(store, index.manifest),
        unrepeated(index, replace(filters, min_score=filters.min_score or 0)),
    )
    wanted = all_of(passing, but=[term("flag", "reviewed"), term("flag", "untimed")])
    labels = {version: [one.label for one in own] for version, own in by_version(placed_labels(archive)).items()}
    queues = [_of_one_kind(index, wanted, kind, labels) for kind in sorted(index.manifest.latest_results)]
    passages = sorted(islice(_in_turn(queues), count), key=itemgetter("programme", "start", "kind", "key_start"))
    places = {rows.programme: rows for rows in archive.rows({passage["programme"] for passage in passages})}
    rows = [_row(one, read_rows(store, [places[one["programme"]]], ["text", "start", "end"])) for one in passages]
    return ReviewSheet(rows, index.manifest.number)


def _of_one_kind(index: Index, wanted: Query, kind: str, labels: dict[str, list[Label]]) -> Iterator[Record]:
    """Two doubtful passages, which teach the model most, to each confident one, which users see most."""
    wanted = all_of(wanted, term("kind", kind))
    shown = all_of(wanted, but=[term("flag", "below")])
    confirmed = {key for key, _ in index.terms("key", all_of(term("flag", "reviewed"), term("kind", kind)))}
    chosen, taken = set[int](), Counter[str]()

    def unsettled(candidates: Iterable[Record], most: float) -> Iterator[Record]:
        for passage in candidates:
            key = name_key(passage["name"])[1]
            if passage["id"] not in chosen and taken[key] < most and not _is_settled(passage, labels):
                chosen.add(passage["id"])
                taken[key] += 1
                yield passage

    # By how many passages share the name, then by score.
    alike = groupby(index.terms("key", shown), key=itemgetter(1))
    commonest = (all_of(among("key", {key for key, _ in own} - confirmed), shown) for _, own in alike)
    confident = unsettled(chain.from_iterable(map(index.records, commonest)), 1)
    near_threshold = unsettled(index.records(wanted, by="doubt"), _MOST_OF_ONE_NAME)
    yield from _in_turn([near_threshold, near_threshold, confident])
    yield from unsettled(index.records(wanted, by="doubt"), math.inf)


def _in_turn(queues: Iterable[Iterator[Record]]) -> Iterator[Record]:
    return (passage for turn in zip_longest(*queues) for passage in turn if passage is not None)


def _is_settled(passage: Record, labels: dict[str, list[Label]]) -> bool:
    start, end = passage["start"], passage["end"]
    return any(
        label.start <= (start + end) / 2 <= label.end
        if label.verdict == Verdict.COMPLETE
        else overlap(label.start, label.end, start, end) and displaces(label.name, passage["name"])
        for label in labels.get(passage["programme"], ())
        if label.kind == passage["kind"]
    )


def _row(passage: Record, sentences: pa.Table) -> ReviewRow:
    """Each neighbouring sentence comes with the time that would take it into the passage.

    No cell has a line break, so that the line which an error names is the spreadsheet's row.
    """
    first, last = passage["first_sentence"] - 1, passage["last_sentence"]
    before = sentences[max(first - _SENTENCES_AROUND, 0) : first].to_pylist()
    after = sentences[last : last + _SENTENCES_AROUND].to_pylist()
    cells = passage | {
        "verdict": "",
        "before": " ".join(f"[{format_time(one['start'])}] {one['text']}" for one in before),
        "after": " ".join(f"{one['text']} [{format_time(one['end'])}]" for one in after),
        "found": spell_found(Label._make(passage.get(field, "") for field in Label._fields)),
    }
    return ReviewRow._make(cells[column] for column in ReviewRow._fields)
