"""Applies what an ingest has found to the index as it is at the commit, which another job may have changed.

A finding is a row of INDEX. It is one of:

- a parse, with a segment;
- a fault, with a cause;
- a sighting, with a programme and its stored digest: the file was touched, renamed or moved;
- a departure, with only a source. It takes a programme with it only if it gives that programme's digest.

No finding overwrites another programme. One whose path is taken stays in the index with no file.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.history import keep_earlier_captions
from orchestration.pipelines.ingest.naming import IdTaken
from schemas.manifest import IndexFile, Manifest
from schemas.tables import INDEX
from teikei.revisions import Revision, compare_texts
from workers.store import Store
from workers.store.index import Row, append_index, fileless, has_file, read_index
from workers.store.segments import read_texts

_BLANK = dict.fromkeys(INDEX.names)
_FAULT = ("skipped", "cause", "detail")
_OF_THE_FILE = ("source", "size", "modified", "changed", "seen", *_FAULT)
_OF_THE_PARSE = (
    "derivation",
    "segment",
    "first_row",
    "sentences",
    "format",
    "start",
    "end",
    "warnings",
    "signature",
    "genre",
)
_ROWS_AT_ONCE = 50_000


@dataclass
class Outcome:
    read: set[str] = field(default_factory=set)  # programmes
    moved: set[str] = field(default_factory=set)
    displaced: dict[str, str] = field(default_factory=dict)  # programmes, with the paths that others have taken
    misnamed: list[Row] = field(default_factory=list)  # parses whose id has meanwhile gone to another programme

    def add(self, later: "Outcome") -> None:
        self.read |= later.read
        self.moved |= later.moved
        self.displaced = {one: path for one, path in self.displaced.items() if one not in later.moved} | later.displaced
        self.misnamed += later.misnamed


class Settlement:
    """Works on `rows`, the part of the index that the findings touch. `is_same` compares two parses' texts."""

    def __init__(self, rows: Iterable[Row], is_same: Callable[[Row, Row], bool]) -> None:
        self.rows = {row["source"]: row for row in rows}
        self._sources = {row["programme"]: source for source, row in self.rows.items() if row["segment"]}
        self._is_same = is_same
        self.changes: dict[str, Row] = {}  # by source
        self.replaced: list[Row] = []
        self.outcome = Outcome()

    def apply(self, finding: Row) -> None:
        finding = _BLANK | finding
        current, occupant = self._programme(finding["programme"]), self.rows.get(finding["source"], _BLANK)
        if finding["segment"]:
            self._apply_parse(finding, current)
        elif finding["cause"]:
            if not _is_older(finding, occupant):
                kept = occupant if occupant["segment"] else finding
                self._write(kept | _cells(finding, _OF_THE_FILE))
        elif finding["programme"]:
            if current and current["digest"] == finding["digest"] and not _is_older(finding, current):
                self._place(current | _cells(finding, _OF_THE_FILE), current, finding["media"])
        elif not occupant["segment"] or occupant["digest"] == finding["digest"]:
            self._delete(finding["source"])

    def apply_reparse(self, finding: Row) -> None:
        """Only to a programme that is still there with that content."""
        current = self._programme(finding["programme"])
        if current and current["digest"] == finding["digest"]:
            self._write(current | _cells(finding, _OF_THE_PARSE if finding["segment"] else _FAULT))

    def _apply_parse(self, parse: Row, current: Row | None) -> None:
        if current and current["digest"] != parse["digest"] and not self._is_same(current, parse):
            if has_file(current["source"]) and parse["source"] not in (current["source"], current["first_source"]):
                taken = IdTaken(parse["programme"], current["source"])
                fault = {"size": -1, "skipped": False, "cause": taken.cause, "detail": str(taken)}
                self.apply(_cells(parse, _OF_THE_FILE) | fault)
            else:
                self.outcome.misnamed.append(parse)
        elif not (current and _is_older(parse, current)):
            if current and current["digest"] != parse["digest"]:
                self.replaced.append(current)
            self._place(parse | {"bundled_as": parse["source"]}, current, parse["media"])
            self.outcome.read.add(parse["programme"])

    def _place(self, row: Row, before: Row | None, media: str | None) -> None:
        source, programme = row["source"], row["programme"]
        row = row | {"media": media or (before and before["media"]), "first_source": source}
        if before:
            row["first_source"] = before["first_source"] or before["source"]
            row["bundled_as"] = row["bundled_as"] or before["source"]
            if before["source"] != source:
                self._vacate(before, row["seen"])
                self.outcome.moved.add(programme)
                self.outcome.displaced.pop(programme, None)
        occupant = self.rows.get(source, _BLANK)
        if not occupant["segment"] or occupant["programme"] == programme:
            self._write(row)
            return
        earlier, later = (row, occupant) if _is_older(row, occupant) else (occupant, row)
        self._write(_without_file(earlier))
        self._write(later)
        self.outcome.displaced[str(earlier["programme"])] = source

    def _vacate(self, row: Row, seen: int | None) -> None:
        """A fault that this ingest found at the old path stays listed."""
        self._delete(row["source"])
        if row["cause"] and row["seen"] == seen:
            self._write(_BLANK | _cells(row, _OF_THE_FILE))

    def _programme(self, programme: str | None) -> Row | None:
        row = self.rows.get(self._sources.get(programme or "", ""), _BLANK)
        return row if row["segment"] and row["programme"] == programme else None

    def _write(self, row: Row) -> None:
        self.rows[row["source"]] = self.changes[row["source"]] = row
        if row["segment"]:
            self._sources[row["programme"]] = row["source"]

    def _delete(self, source: str) -> None:
        self.rows.pop(source, None)
        self.changes[source] = {"source": source}


class Committer:
    """Commits findings. It remembers what the index holds, so that a batch of new files need not read it."""

    def __init__(self, store: Store, apply: Callable[[Settlement, Row], None] = Settlement.apply) -> None:
        self._store, self._apply = store, apply
        self._index: list[IndexFile] | None = None
        self._known = INDEX.empty_table().select(["source", "programme"])  # at least those of `_index`
        self.outcome = Outcome()

    def commit(self, findings: pa.Table) -> None:
        for first in range(0, len(findings), _ROWS_AT_ONCE):
            self._commit(findings.slice(first, _ROWS_AT_ONCE))

    def _commit(self, findings: pa.Table) -> None:
        settled: list[Settlement] = []

        def change(manifest: Manifest) -> None:
            settlement = Settlement(self._touched(manifest, findings), partial(is_same_programme, self._store))
            settled.append(settlement)
            for finding in findings.to_pylist():
                self._apply(settlement, finding)
            keep_earlier_captions(self._store, manifest, settlement.replaced)
            append_index(self._store, manifest, pa.Table.from_pylist(list(settlement.changes.values()), INDEX))

        self._index = self._store.commit(change).index
        self._known = pa.concat_tables([self._known, findings.select(self._known.column_names)])
        self.outcome.add(settled[-1].outcome)

    def _touched(self, manifest: Manifest, findings: pa.Table) -> Iterable[Row]:
        if manifest.index != self._index:
            self._known, self._index = read_index(self._store, manifest, self._known.column_names), list(manifest.index)
        for column in self._known.column_names:
            if pc.any(pc.is_in(self._known[column], values := findings[column].drop_null())).as_py():
                yield from read_index(self._store, manifest, INDEX.names, **{column: values.to_pylist()}).to_pylist()


def is_same_programme(store: Store, current: Row, parse: Row) -> bool:
    return compare_texts(read_texts(store, current), read_texts(store, parse)) != Revision.OTHER


def _is_older(row: Row, other: Row) -> bool:
    """Rows of format 1 have only their files' times."""
    if row["seen"] or other["seen"]:
        return bool((row["seen"] or 0) < (other["seen"] or 0))
    return bool((row["modified"] or 0) < (other["modified"] or 0))


def _without_file(row: Row) -> Row:
    """The video beside its path is now the other programme's too."""
    source = row["source"]
    paths = {"first_source": row["first_source"] or source, "bundled_as": row["bundled_as"] or source}
    return row | dict.fromkeys((*_FAULT, "media")) | paths | {"source": fileless(source, row["programme"])}


def _cells(row: Row, columns: Iterable[str]) -> Row:
    return {name: row[name] for name in columns}
