"""Reads the rows of label files and review sheets, and checks them against the captions."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.placing import quote_labels, read_texts
from orchestration.archive.programmes import Archive
from orchestration.archive.row_times import Cells, Located, RowTimes
from orchestration.archive.sheets import GivenFile, ProgrammeColumn, RowFaults, read_sheet
from orchestration.archive.stored_labels import StoredLabel
from teikei.errors import Invalid
from teikei.labels import Label, Verdict, bare_name, displaces, overlap, read_found, read_kind, spell_found
from teikei.quotes import Quote
from teikei.retyping import may_be_retyped
from teikei.tables import Row, Table
from teikei.timecodes import format_time, frame_rate

COLUMNS = {
    "programme": ("program", "番組", "番組ID"),
    "start": ("in", "start time", "開始", "開始時刻", "開始時間"),
    "end": ("out", "end time", "終了", "終了時刻", "終了時間"),
    "kind": ("type", "種類", "種別"),
    "name": ("名前", "名称"),
    "verdict": ("判定",),
    **dict.fromkeys(["given_name", "found", "score", "text", "before", "after"], ()),
}
_WHERE = ("programme", "start", "end")
_VERDICTS = {
    **dict.fromkeys(["", "yes", "y", "true", "1", "ok", "right", "o", "○", "〇", "◯", "はい", "正"], Verdict.YES),
    **dict.fromkeys(["no", "n", "false", "0", "ng", "wrong", "x", "×", "✕", "いいえ", "誤"], Verdict.NO),
    **dict.fromkeys(["never", "never this name", "除外", "常に除外"], Verdict.NEVER),
    **dict.fromkeys(["complete", "完了"], Verdict.COMPLETE),
}


class LabelSheet(NamedTuple):
    name: str
    table: Table


class Judgement(NamedTuple):
    label: Label  # in the current times, unless it is lost. A `never` may have no programme
    quote: Quote | None = None
    reviewed: bool = False  # whether it judges a model's passage
    given_name: str | None = None
    found: str | None = None
    lost: bool = False  # the captions no longer have its text
    moved: bool = False  # its row was written for an earlier timing
    stored: bool = False  # it is a complete range that the store has, perhaps in several parts by now

    def identity(self) -> tuple[object, ...]:
        label = self.label
        return *label[:4], bare_name(label.name), label.verdict == Verdict.COMPLETE, self.lost


def read_label_sheet(file: GivenFile) -> LabelSheet:
    table = read_sheet(file, COLUMNS, ["kind", "name"])
    if "verdict" not in table.columns and "found" in table.columns:
        raise Invalid(f"{file}: this review sheet has lost its verdict column. Put the header back.")
    missing = [column for column in _WHERE if column not in table.columns]
    if missing and not all(_is_for_everywhere(row.cells) for row in table.rows):
        raise Invalid(f"{file}: its header must also name the columns {', '.join(missing)}.")
    return LabelSheet(str(file), table)


def read_judgements(archive: Archive, sheet: LabelSheet, stored: Sequence[StoredLabel]) -> list[Judgement]:
    """Raises one error that lists every faulty row. `stored` are the store's labels, placed."""
    faults, judgements = RowFaults(sheet.name), dict[tuple[object, ...], Judgement]()

    def take(one: Judgement) -> None:
        if judgements.setdefault(one.identity(), one).label.verdict != one.label.verdict:
            raise Invalid("an earlier row gives this passage the opposite verdict; keep one")

    by_programme, ids = defaultdict(list), ProgrammeColumn(archive, sheet.table.rows)
    for row in sheet.table.rows:
        with faults.at(row):
            cells = row.cells
            if _is_for_everywhere(cells):
                take(never_anywhere(cells["name"], cells["kind"]))
            elif _says_something(cells, "verdict" in sheet.table.columns):
                by_programme[_programme(row, ids)].append(row)
    copies = _Copies(sheet.table.rows)
    for times in _row_times(archive, by_programme, stored):
        for row in by_programme[times.programme]:
            with faults.at(row):
                for judgement in _judgements(row, times, copies):
                    take(judgement)
    faults.check()
    return list(judgements.values())


def read_judgement(archive: Archive, given: Cells, stored: Sequence[StoredLabel]) -> list[Judgement]:
    """As `read_judgements`, of one row that no spreadsheet has had."""
    row = Row(1, dict.fromkeys(COLUMNS, "") | {column: cell.strip() for column, cell in given.items()}, [], dict(given))
    (times,) = _row_times(archive, [_programme(row, ProgrammeColumn(archive, [row]))], stored)
    return _judgements(row, times, _Copies([row]))


def never_anywhere(name: str, kind: str) -> Judgement:
    """The verdict `never`, given on no passage. With no kind, it is for every kind."""
    if not bare_name(name):
        raise Invalid(f"`never` is about a name, and {name!r} is none")
    name = unicodedata.normalize("NFC", name.strip())
    return Judgement(Label("", 0.0, 0.0, kind and read_kind(kind), name, Verdict.NEVER.value))


class _Copies:
    """A reviewer who copies a row to add a passage copies its `found` cell too."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows, self._best = defaultdict(list), dict[str, tuple[bool, ...]]()
        for row in rows:
            self._rows[row.cells["found"]].append(row)

    def is_copy(self, row: Row, found: Label, times: RowTimes) -> bool:
        """Of the rows that share the cell, the original is the one most like it."""

        def likeness(other: Row) -> tuple[bool, ...]:
            with suppress(Invalid):  # a faulty row is reported in its turn
                label = _label(other.cells, times, found)
                return _is_here(other, found), label[:5] == found[:5], _is_mended(label, found)
            return _is_here(other, found), False, False

        if (cell := row.cells["found"]) not in self._best:
            self._best[cell] = max(map(likeness, self._rows[cell]))
        return likeness(row) < self._best[cell]


def _row_times(archive: Archive, programmes: Collection[str], stored: Sequence[StoredLabel]) -> Iterator[RowTimes]:
    near = defaultdict(list)
    for one in stored:
        for programme in {one.label.programme, *one.spans}:
            near[programme].append(one)
    quote_labels(archive, [one for programme in programmes for one in near[programme] if not one.spans])
    catalogue = read_catalogue(archive, programmes)
    for programme, text in read_texts(archive, programmes):
        yield RowTimes(programme, text, frame_rate(catalogue[programme]["frame_rate"]), near[programme])


def _judgements(row: Row, times: RowTimes, copies: _Copies) -> list[Judgement]:
    return _reviewed(row, times, copies) if row.cells["found"] else [_plain(row.cells, times)]


def _is_for_everywhere(cells: Cells) -> bool:
    never = _VERDICTS.get(_plain_word(cells["verdict"])) == Verdict.NEVER
    return never and not any(cells[column] for column in ("start", "end", "found"))


def _says_something(cells: Cells, has_verdicts: bool) -> bool:
    """In results with a column of verdicts added, an empty one is no verdict."""
    return bool(cells["verdict"] or cells["found"] or not (cells["score"] and has_verdicts))


def _is_here(row: Row, found: Label) -> bool:
    """Whether the row still names the programme of its `found` cell, which Excel leaves as it is."""
    cell, last = row.cells["programme"], found.programme.rpartition("/")[2]
    return not cell or any(cell == one.strip() or may_be_retyped(one, cell) for one in (found.programme, last))


def _programme(row: Row, ids: ProgrammeColumn) -> str:
    if row.cells["found"] and _is_here(row, found := read_found(row.verbatim["found"])):
        return ids.exactly(found.programme)
    return ids.read(row)


def _plain(cells: Cells, times: RowTimes) -> Judgement:
    label = _label(cells, times)
    located = times.locate(label, cells, from_model=False)
    judgement = _at(label, label, located, times)
    if label.verdict == Verdict.COMPLETE:
        return judgement._replace(stored=located.known is not None)
    reviewed = bool(cells["score"]) and bool(cells["verdict"])
    return judgement._replace(reviewed=reviewed, given_name=cells["given_name"] or None)


def _reviewed(row: Row, times: RowTimes, copies: _Copies) -> list[Judgement]:
    """An untouched row says nothing. A mended one is right as mended, and was wrong if it now is something else."""
    cells, written = row.cells, read_found(row.verbatim["found"])
    if (verdict := _verdict(cells)) == Verdict.COMPLETE:
        raise Invalid("a passage is right or wrong; write yes or no, and give `complete` a row of its own")
    found = written._replace(programme=times.programme)
    if not _is_here(row, written):
        return [_plain(cells | dict.fromkeys(["text", "before", "after"], ""), times)]
    is_copy = copies.is_copy(row, found, times)
    label = found if verdict == Verdict.NO and not is_copy else _label(cells, times, found)
    if not cells["verdict"] and label[:5] == found[:5]:
        return []
    located, given_name = times.locate(found, cells, from_model=True), cells["given_name"] or None
    if not found.name and verdict == Verdict.YES and not times.text.holds(label.name, *_moved(label, found, located)):
        label, given_name = label._replace(name=""), label.name
    said = _at(label, found, located, times)._replace(reviewed=True, given_name=given_name)
    if is_copy:
        return [said]
    wrong = _at(found, found, located, times)._replace(reviewed=True)
    cell = spell_found(found._replace(name=wrong.label.name))
    judgements = [said] if _is_mended(label, found) else [said, wrong]
    return [one._replace(found=cell) for one in judgements]


def _at(label: Label, anchor: Label, located: Located, times: RowTimes) -> Judgement:
    """The label, moved as its anchor has."""
    if label.end <= label.start:
        raise Invalid(f"its end, {format_time(label.end)}, is not after its start, {format_time(label.start)}")
    if located.span is None:
        return Judgement(label, located.quote, lost=True)
    start, end = _moved(label, anchor, located)
    moved = located.span != (anchor.start, anchor.end)
    return Judgement(times.checked(label._replace(start=start, end=end)), times.text.quote(start, end), moved=moved)


def _moved(label: Label, anchor: Label, located: Located) -> tuple[float, float]:
    start, end = located.span or (anchor.start, anchor.end)
    return max(round(start + label.start - anchor.start, 3), 0.0), round(end + label.end - anchor.end, 3)


def _is_mended(label: Label, found: Label) -> bool:
    """Whether it is still the passage that the model found."""
    return label.kind == found.kind and displaces(label.name, found.name) and overlap(*label[1:3], *found[1:3])


def _label(cells: Cells, times: RowTimes, found: Label | None = None) -> Label:
    start, end = (times.read(cells[edge], found and getattr(found, edge)) for edge in ("start", "end"))
    name = _name(cells)
    if found and (_plain_word(name) == _plain_word(found.name) or may_be_retyped(found.name, name)):
        name = found.name
    return Label(times.programme, start, end, _kind(cells), name, _verdict(cells).value)


def _kind(cells: Cells) -> str:
    if (kind := read_kind(cells["kind"])) == "trailer":
        raise Invalid("example trailers are added as JSON Lines, not as passages")
    return kind


def _name(cells: Cells) -> str:
    if (verdict := _verdict(cells)) == Verdict.NEVER and not bare_name(cells["name"]):
        raise Invalid("`never` is about a name, and this row has none; write no")
    return "" if verdict == Verdict.COMPLETE else unicodedata.normalize("NFC", cells["name"])


def _verdict(cells: Cells) -> Verdict:
    if (verdict := _VERDICTS.get(_plain_word(cells["verdict"]))) is None:
        raise Invalid(f"{cells['verdict']!r} is no verdict; write yes, no, never or complete")
    return verdict


def _plain_word(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).lower()
