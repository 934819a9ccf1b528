"""What is known of each programme beside its captions. It starts from the paths, and users edit it as a sheet."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.dates import DateColumn, date_in
from orchestration.archive.programmes import Archive
from orchestration.archive.sheets import GivenFile, ProgrammeColumn, RowFaults, read_sheet, read_text
from schemas.manifest import Manifest
from schemas.tables import CATALOGUE
from teikei.errors import Invalid
from teikei.retyping import may_lack_hour
from teikei.tables import Row, Table
from teikei.timecodes import FrameRate, frame_rate, read_rate
from workers.store import Store

Entry = dict[str, Any]
COLUMNS = {
    "programme": ("program", "id", "番組", "番組ID"),
    "title": ("タイトル", "題名", "番組名"),
    "series": ("シリーズ", "シリーズ名"),
    "date": ("日付", "放送日"),
    "media": ("media file", "video", "映像", "映像ファイル", "動画"),
    "blurb": ("概要", "番組概要", "番組内容"),
    "offset": ("time offset", "オフセット"),
    "frame_rate": ("fps", "フレームレート"),
    "genre": ("区分",),
}
_GENRES = {"factual": "factual", "ノンフィクション": "factual", "fiction": "fiction", "フィクション": "fiction"}
_TEXTS = ("title", "series", "media", "blurb")
_DECIMAL_COMMA = re.compile(r"[^:]*,\d\d?")


class Attached(NamedTuple):
    programmes: int
    other_headers: list[str]


def read_catalogue(archive: Archive, only: Collection[str] | None = None) -> dict[str, Entry]:
    """Every column of CATALOGUE for each programme, in order of id. An offset is seconds to add to its times."""
    rows = archive.table("source", "media", "genre", only=only).to_pylist()
    entries = {row["programme"]: _from_path(row) for row in rows}
    edits = _edits(archive.store, archive.manifest)
    corrected = set()
    for edit in edits.filter(pc.is_in(edits["programme"], pa.array(list(entries), pa.string()))).to_pylist():
        entries[edit["programme"]] |= {
            name: value if value != "" else None for name, value in edit.items() if value is not None
        }
        if edit["genre"]:
            corrected.add(edit["programme"])
    for programme in entries.keys() - corrected if archive.manifest.series_genres else ():
        entries[programme]["genre"] = _series_genre(archive, entries[programme], entries[programme])
    return entries


def read_genres(archive: Archive, only: Collection[str] | None = None) -> dict[str, str | None]:
    """By programme. None for one that an earlier Teikei stored and no job has read since."""
    return {programme: entry["genre"] for programme, entry in read_catalogue(archive, only).items()}


def read_blurbs(archive: Archive) -> dict[str, str]:
    """By programme, for those that have one."""
    edits = _edits(archive.store, archive.manifest).select(["programme", "blurb"])
    return dict(zip(*edits.filter(pc.not_equal(edits["blurb"], "")).to_pydict().values(), strict=True))


def attach_catalogue(store: Store, file: GivenFile) -> Attached:
    """Sets the columns that the file has, for all its rows or none. An empty cell clears its field."""
    archive, table, faults = Archive(store), read_sheet(file, COLUMNS, ["programme"]), RowFaults(file)
    if len(table.columns) == 1:
        raise Invalid(f"{file}: it has no column to take. Name one of {', '.join(list(COLUMNS)[1:])}.")
    ids, rows = ProgrammeColumn(archive, table.rows), []
    for row in table.rows:
        with faults.at(row):
            rows.append((ids.read(row), row))
    programmes = {programme for programme, _ in rows}
    current, cells = read_catalogue(archive, programmes), _Cells(table)
    defaults = {
        row["programme"]: _from_path(row) | {"genre": _series_genre(archive, current[row["programme"]], row)}
        for row in archive.table("media", "genre", only=programmes).to_pylist()
    }
    edits: dict[str, Entry] = {}
    for programme, row in rows:
        with faults.at(row):
            edit = _departures(cells.read(row, current[programme], defaults[programme]), defaults[programme])
            if edits.setdefault(programme, edit) != edit:
                raise Invalid(f"{programme!r} has an earlier row that says otherwise; keep one")
    faults.check()
    edit_catalogue(store, edits)
    return Attached(len(edits), table.other_headers)


def edit_catalogue(store: Store, edits: Mapping[str, Entry]) -> None:
    """Sets some fields of some programmes. None returns a field to its default."""

    def change(manifest: Manifest) -> None:
        rows = {row["programme"]: row for row in _edits(store, manifest).to_pylist()}
        rows |= {programme: rows.get(programme, {}) | edit for programme, edit in edits.items()}
        manifest.catalogue = store.put_table(
            "catalogue", pa.Table.from_pylist([rows[key] for key in sorted(rows)], CATALOGUE)
        )

    store.commit(change)


def read_genre(text: str) -> str | None:
    """factual or fiction, as people type them. None leaves it to the series or the model."""
    spelling = unicodedata.normalize("NFKC", text).strip().lower()
    if spelling not in (*_GENRES, "auto", ""):
        raise Invalid(f"{text!r} is no genre; write factual, fiction or auto")
    return _GENRES.get(spelling)


class _Cells:
    """Reads the rows of one file, whose other rows may show how it writes dates and numbers."""

    def __init__(self, table: Table) -> None:
        self._table, self._dates = table, DateColumn(row.cells["date"] for row in table.rows)
        self._grouping = ",." if any(_DECIMAL_COMMA.fullmatch(row.cells["offset"]) for row in table.rows) else ","

    def read(self, row: Row, current: Entry, default: Entry) -> Entry:
        edit: Entry = {name: row.cells[name] for name in self._table.columns}
        for name in edit.keys() & _TEXTS:
            edit[name] = read_text(self._table, row, name, filter(None, (current[name], default[name])))
        if "frame_rate" in edit:
            edit["frame_rate"] = read_rate(edit["frame_rate"])
        if "offset" in edit:
            edit["offset"] = self._offset(edit["offset"], frame_rate((current | edit)["frame_rate"]))
        if "genre" in edit:
            edit["genre"] = read_genre(edit["genre"])
        if edit.get("date"):
            edit["date"] = self._dates.read(edit["date"])
        return edit | {"programme": current["programme"]}

    def _offset(self, cell: str, rate: FrameRate) -> float:
        offset = unicodedata.normalize("NFKC", cell).replace("−", "-")
        if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}[{self._grouping}]\d{{3}}", offset):
            raise Invalid(f"the offset {cell!r} could be thousands or a fraction; write it as 3600 or 00:00:03.600")
        if self._table.delimiter and may_lack_hour(offset):
            raise Invalid(f"the offset {cell!r} may have lost its hour, as Excel drops it; write it in seconds")
        seconds = rate.seconds(re.sub("^[+-]", "", offset) if offset else "0")
        return -seconds if offset.startswith("-") else seconds


def _departures(edit: Entry, default: Entry) -> Entry:
    """A cell left as it was exported goes on following the files, so a video that arrives later is still found."""
    same = [name for name in edit if (edit[name] or None) == (default[name] or None)]
    return edit | dict.fromkeys(same) | {"programme": edit["programme"]}


def _edits(store: Store, manifest: Manifest) -> pa.Table:
    return store.get_conformed(manifest.catalogue, CATALOGUE)


def _series_genre(archive: Archive, entry: Entry, marked: Entry) -> str | None:
    """The genre that a user gave the entry's series, or else the one that it was `marked` with."""
    return archive.manifest.series_genres.get(entry["series"]) or marked["genre"] or None


def _from_path(row: Entry) -> Entry:
    folder, _, title = row["programme"].rpartition("/")
    return dict.fromkeys(CATALOGUE.names) | {
        "programme": row["programme"],
        "title": title,
        "series": folder.rpartition("/")[2] or None,
        "date": date_in(title) or date_in(folder),
        "media": row["media"],
        "offset": 0.0,
        "genre": row["genre"],
    }
