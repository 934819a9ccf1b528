"""Chooses the passages that a model is least sure of, and sets them out for a reviewer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from orchestration.archive.labels import read_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters
from teikei.labels import Label, Verdict, displaces, overlap, spell_found
from teikei.timecodes import format_time
from workers.store.segments import read_rows

COLUMNS = ("verdict", "name", "kind", "text", "start", "end", "before", "after", "programme", "score", "found")
# A refrain or a title sequence would otherwise fill the sheet with one lesson.
_MOST_OF_ONE_NAME = 3
_SENTENCES_AROUND = 2


def review_rows(index: Index, filters: Filters, count: int) -> list[dict[str, Any]]:
    """In order of programme and time, as one would watch them."""
    archive = Archive(index.store, index.manifest)
    chosen = list(islice(_least_sure(index, archive, filters), count))
    passages = index.records(pa.array(chosen, pa.int64())).to_pylist()
    passages.sort(key=itemgetter("programme", "start", "kind", "key_start"))
    places = {rows.programme: rows for rows in archive.rows({passage["programme"] for passage in passages})}
    return [
        _row(passage, read_rows(index.store, [places[passage["programme"]]], ["text", "start", "end"]))
        for passage in passages
    ]


def _least_sure(index: Index, archive: Archive, filters: Filters) -> Iterator[int]:
    """Nearest to the model's threshold first, on either side of it, and without those that labels have settled."""
    passages = index.passages
    wanted = replace(filters, min_score=filters.min_score or 0).passages(index)
    rows = np.flatnonzero(wanted & ~passages["reviewed"].to_numpy() & ~np.isnan(passages["start"].to_numpy()))
    scores, thresholds = (np.clip(passages[name].to_numpy()[rows], 1e-4, 1 - 1e-4) for name in ("score", "threshold"))
    doubt = np.abs(np.log(scores / (1 - scores)) - np.log(thresholds / (1 - thresholds)))
    labels = {kind: read_labels(archive, kind) for kind in index.manifest.latest_results}
    groups, taken, repeats = index.names["group"], Counter[tuple[str, str]](), []
    for row in map(int, rows[np.argsort(doubt, kind="stable")]):
        kind, name = passages["kind"][row].as_py(), passages["name"][row].as_py()
        group = kind, groups[name].as_py()
        if taken[group] >= _MOST_OF_ONE_NAME:
            repeats.append(row)
        elif not _is_settled(index, row, labels[kind]):
            taken[group] += 1
            yield row
    yield from (row for row in repeats if not _is_settled(index, row, labels[passages["kind"][row].as_py()]))


def _is_settled(index: Index, row: int, labels: dict[str, list[Label]]) -> bool:
    programme, name, start, end = (index.passages[one][row].as_py() for one in ("programme", "name", "start", "end"))
    return any(
        label.start <= (start + end) / 2 <= label.end
        if label.verdict == Verdict.COMPLETE
        else overlap(label.start, label.end, start, end) and displaces(label.name, index.names["name"][name].as_py())
        for label in labels.get(index.programmes["programme"][programme].as_py(), ())
    )


def _row(passage: dict[str, Any], sentences: pa.Table) -> dict[str, Any]:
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
    return {column: cells[column] for column in COLUMNS}
