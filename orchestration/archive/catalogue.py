"""What is known of each programme beside its captions. It starts from the paths, and users edit it as CSV."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.dates import DateColumn, date_in
from orchestration.archive.programmes import Archive
from orchestration.archive.sheets import RowFaults, read_sheet
from schemas.manifest import Manifest
from schemas.tables import CATALOGUE
from teikei.errors import TeikeiError
from teikei.exports.frames import frame_rate
from teikei.spreadsheets import as_retyped
from teikei.timecodes import parse_time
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
}
FRAME_RATES = ("23.976", "24", "25", "29.97", "29.97ndf", "30", "50", "59.94", "59.94ndf", "60")
_DECIMAL_COMMA = re.compile(r"[^:]*,\d\d?")


class Attached(NamedTuple):
    programmes: int
    other_headers: list[str]


def read_catalogue(archive: Archive, only: Collection[str] | None = None) -> dict[str, Entry]:
    """Every column of CATALOGUE for each programme, in order of id. An offset is seconds to add to its times."""
    rows = archive.table("source", "media", only=only).to_pylist()
    entries = {row["programme"]: _from_path(row) for row in rows}
    edits = _edits(archive.store, archive.manifest)
    for edit in edits.filter(pc.is_in(edits["programme"], pa.array(list(entries), pa.string()))).to_pylist():
        entries[edit["programme"]] |= {
            name: value if value != "" else None for name, value in edit.items() if value is not None
        }
    return entries


def read_blurbs(archive: Archive) -> dict[str, str]:
    """By programme, for those that have one."""
    edits = _edits(archive.store, archive.manifest).select(["programme", "blurb"])
    return dict(zip(*edits.filter(pc.not_equal(edits["blurb"], "")).to_pydict().values(), strict=True))


def attach_catalogue(store: Store, path: Path) -> Attached:
    """Sets the columns that the file has, for all its rows or none. An empty cell clears its field."""
    archive, table, faults = Archive(store), read_sheet(path, COLUMNS, ["programme"]), RowFaults(path)
    if len(table.columns) == 1:
        raise TeikeiError(f"{path}: it has no column to take. Name one of {', '.join(list(COLUMNS)[1:])}.")
    dates = DateColumn(row.cells["date"] for row in table.rows)
    grouping = ",." if any(_DECIMAL_COMMA.fullmatch(row.cells["offset"]) for row in table.rows) else ","
    edits: dict[str, Entry] = {}
    rates = dict(
        zip(*_edits(store, archive.manifest).select(["programme", "frame_rate"]).to_pydict().values(), strict=True)
    )
    for row in table.rows:
        with faults.at(row):
            programme = archive.resolve(row.cells["programme"])
            edit: Entry = {name: row.cells[name] for name in table.columns} | {"programme": programme}
            rate = read_rate(edit.get("frame_rate", rates.get(programme)) or "")
            if "frame_rate" in edit:
                edit["frame_rate"] = rate
            if "offset" in edit:
                edit["offset"] = _read_offset(edit["offset"], rate, grouping)
            if edit.get("date"):
                edit["date"] = dates.read(edit["date"])
            if edits.setdefault(programme, edit) != edit:
                raise TeikeiError(f"{programme!r} has an earlier row that says otherwise; keep one")
    faults.check()
    for file in archive.table("media", only=edits).to_pylist():
        edits[file["programme"]] = _departures(edits[file["programme"]], _from_path(file))

    def change(manifest: Manifest) -> None:
        rows = {row["programme"]: row for row in _edits(store, manifest).to_pylist()}
        rows |= {programme: rows.get(programme, {}) | edit for programme, edit in edits.items()}
        manifest.catalogue = store.put_table(
            "catalogue", pa.Table.from_pylist([rows[key] for key in sorted(rows)], CATALOGUE)
        )

    store.commit(change)
    return Attached(len(edits), table.other_headers)


def read_rate(text: str) -> str:
    """One of FRAME_RATES, or nothing. 29.97 and 59.94 are drop-frame."""
    spelling = re.sub(r"\s|fps|(?<!n)df|(?<=\d)[pi]", "", unicodedata.normalize("NFKC", text).lower()).replace(",", ".")
    spelling = re.sub(r"\.0+$|(?<=\.97)0", "", spelling)
    spelling = {"23.98": "23.976", "24000/1001": "23.976", "30000/1001": "29.97", "60000/1001": "59.94"}.get(
        spelling, spelling
    )
    if spelling and spelling not in FRAME_RATES:
        raise TeikeiError(f"{text!r} is no frame rate; write one of {', '.join(FRAME_RATES)}")
    return spelling


def frames_a_second(rate: str | None) -> float:
    return float((rate or "29.97").removesuffix("ndf"))


def _read_offset(cell: str, rate: str, grouping: str) -> float:
    """`grouping` holds the marks that may group thousands in this column."""
    offset = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}[{grouping}]\d{{3}}", offset):
        raise TeikeiError(f"the offset {cell!r} could be thousands or a fraction; write it as 3600 or 00:00:03.600")
    # A timecode is counted as its programme is, whichever mark stands before its frames.
    offset = re.sub(r"(?<=[:;]\d\d[:;]\d\d)[:;]", ";" if frame_rate(rate).drop_frame else ":", offset)
    seconds = parse_time(re.sub("^[+-]", "", offset) if offset else "0", frames_a_second(rate))
    return -seconds if offset.startswith("-") else seconds


def _departures(edit: Entry, default: Entry) -> Entry:
    """A cell left as it was exported goes on following the files, so a video that arrives later is still found."""
    same = [name for name in edit if as_retyped(str(edit[name] or "")) == as_retyped(str(default[name] or ""))]
    return edit | dict.fromkeys(same) | {"programme": edit["programme"]}


def _edits(store: Store, manifest: Manifest) -> pa.Table:
    return store.get_table(manifest.catalogue) if manifest.catalogue else CATALOGUE.empty_table()


def _from_path(row: Entry) -> Entry:
    folder, _, title = row["programme"].rpartition("/")
    return dict.fromkeys(CATALOGUE.names) | {
        "programme": row["programme"],
        "title": title,
        "series": folder.rpartition("/")[2] or None,
        "date": date_in(title) or date_in(folder),
        "media": row["media"],
        "offset": 0.0,
    }
