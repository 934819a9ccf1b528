"""Chooses the passages whose verdicts are worth most, and sets them out for a reviewer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.labels import by_version, placed_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.search_index import Index, open_index
from orchestration.services.search.filters import Filters
from teikei.arrays import Floats, Indices
from teikei.labels import Label, Verdict, displaces, overlap, spell_found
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
    index = open_index(store)
    archive, kinds = Archive(store, index.manifest), index.passages["kind"]
    wanted = replace(filters, min_score=filters.min_score or 0).passages(index)
    wanted &= ~index.passages["reviewed"].to_numpy() & ~np.isnan(index.passages["start"].to_numpy())
    labels = {version: [one.label for one in own] for version, own in by_version(placed_labels(archive)).items()}
    queues = [
        _of_one_kind(index, np.flatnonzero(wanted & pc.equal(kinds, kind).to_numpy()), kind, labels)
        for kind in sorted(pc.unique(kinds).to_pylist())
    ]
    passages = index.records(pa.array(list(islice(_in_turn(queues), count)), pa.int64())).to_pylist()
    passages.sort(key=itemgetter("programme", "start", "kind", "key_start"))
    places = {rows.programme: rows for rows in archive.rows({passage["programme"] for passage in passages})}
    rows = [_row(one, read_rows(store, [places[one["programme"]]], ["text", "start", "end"])) for one in passages]
    return ReviewSheet(rows, index.manifest.number)


def _of_one_kind(index: Index, rows: Indices, kind: str, labels: dict[str, list[Label]]) -> Iterator[int]:
    """Two doubtful passages, which teach the model most, to each confident one, which users see most."""
    passages = index.passages
    names = index.names["group"].combine_chunks().dictionary_encode().indices.to_numpy()[passages["name"].to_numpy()]
    scores, thresholds = (passages[column].to_numpy()[rows] for column in ("score", "threshold"))
    confirmed = names[pc.and_(passages["reviewed"], pc.equal(passages["kind"], kind)).to_numpy()]
    shown = (scores >= thresholds) & ~np.isin(names[rows], confirmed)
    doubtful = rows[np.argsort(np.abs(_log_odds(scores) - _log_odds(thresholds)), kind="stable")]
    confident = rows[shown][_commonest_first(names[rows][shown], scores[shown])]
    chosen, taken = set[int](), Counter[int]()

    def unsettled(candidates: Indices, most: int) -> Iterator[int]:
        for row in map(int, candidates):
            if row not in chosen and taken[names[row]] < most and not _is_settled(index, row, kind, labels):
                chosen.add(row)
                taken[names[row]] += 1
                yield row

    near_threshold = unsettled(doubtful, _MOST_OF_ONE_NAME)
    yield from _in_turn([near_threshold, near_threshold, unsettled(confident, 1)])
    yield from unsettled(doubtful, len(rows))


def _commonest_first(names: Indices, scores: Floats) -> Indices:
    """Their order: by how many passages share the name, then by score."""
    return np.lexsort((-scores, -np.bincount(names)[names]))


def _log_odds(scores: Floats) -> Floats:
    scores = np.clip(scores, 1e-4, 1 - 1e-4)
    return np.log(scores / (1 - scores))


def _in_turn(queues: Iterable[Iterator[int]]) -> Iterator[int]:
    return (row for turn in zip_longest(*queues) for row in turn if row is not None)


def _is_settled(index: Index, row: int, kind: str, labels: dict[str, list[Label]]) -> bool:
    programme, name, start, end = (index.passages[one][row].as_py() for one in ("programme", "name", "start", "end"))
    return any(
        label.start <= (start + end) / 2 <= label.end
        if label.verdict == Verdict.COMPLETE
        else overlap(label.start, label.end, start, end) and displaces(label.name, index.names["name"][name].as_py())
        for label in labels.get(index.programmes["programme"][programme].as_py(), ())
        if label.kind == kind
    )


def _row(passage: dict[str, Any], sentences: pa.Table) -> ReviewRow:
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
