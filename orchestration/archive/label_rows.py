"""Reads the rows of label files and review sheets, and checks them against the captions."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import frames_a_second, read_catalogue
from orchestration.archive.programmes import Archive
from orchestration.archive.sheets import RowFaults, read_sheet
from teikei.errors import TeikeiError
from teikei.labels import Label, Verdict, bare_name, displaces, overlap, read_found, read_kind, spell_found
from teikei.timecodes import format_time, parse_time
from workers.store.segments import read_rows

COLUMNS = {
    "programme": ("program", "番組", "番組ID"),
    "start": ("in", "start time", "開始", "開始時刻", "開始時間"),
    "end": ("out", "end time", "終了", "終了時刻", "終了時間"),
    "kind": ("type", "種類", "種別"),
    "name": ("名前", "名称"),
    "verdict": ("判定",),
    "given_name": (),
    "found": (),
    "score": (),
}
_VERDICTS = {
    **dict.fromkeys(["", "yes", "y", "true", "1", "ok", "right", "o", "○", "〇", "◯", "はい", "正"], Verdict.YES),
    **dict.fromkeys(["no", "n", "false", "0", "ng", "wrong", "x", "×", "✕", "いいえ", "誤"], Verdict.NO),
    **dict.fromkeys(["complete", "完了"], Verdict.COMPLETE),
}
# Excel shows and saves 01:03:31.599 as 03:31.6.
_WITHOUT_HOUR = re.compile(r"\d\d:\d\d[.,]\d")
_DECIMALS = re.compile(r"[.,](\d*)$")

Cells = Mapping[str, str]


class Judgement(NamedTuple):
    label: Label
    reviewed: bool = False  # whether it judges a model's passage
    given_name: str | None = None
    found: str | None = None

    def identity(self) -> tuple[object, ...]:
        label = self.label
        return *label[:4], bare_name(label.name), label.verdict == Verdict.COMPLETE


def read_judgements(archive: Archive, path: Path) -> list[Judgement]:
    """Raises one error that lists every faulty row."""
    table = read_sheet(path, COLUMNS, ["programme", "start", "end", "kind", "name"])
    if "verdict" not in table.columns and "found" in table.columns:
        raise TeikeiError(f"{path}: this review sheet has lost its verdict column. Put the header back.")
    faults, by_programme = RowFaults(path), defaultdict(list)
    for row in table.rows:
        with faults.at(row):
            # Results with a column of verdicts added: an empty one is no verdict.
            if row.cells["verdict"] or row.cells["found"] or not (row.cells["score"] and "verdict" in table.columns):
                by_programme[_programme(archive, row.cells)].append(row)
    judgements: dict[tuple[object, ...], Judgement] = {}
    catalogue = read_catalogue(archive, by_programme)
    for programme in archive.rows(by_programme):
        sentences = read_rows(archive.store, [programme], ["text", "start", "end"])
        captions = _Captions(
            programme.programme, sentences, frames_a_second(catalogue[programme.programme]["frame_rate"])
        )
        for row in by_programme[programme.programme]:
            with faults.at(row):
                for one in (_reviewed if row.cells["found"] else _plain)(row.cells, captions):
                    if judgements.setdefault(one.identity(), one).label.verdict != one.label.verdict:
                        raise TeikeiError("an earlier row gives this passage the opposite verdict; keep one")
    faults.check()
    return list(judgements.values())


class _Captions:
    def __init__(self, programme: str, sentences: pa.Table, frame_rate: float) -> None:
        self.programme, self._sentences, self._frame_rate = programme, sentences, frame_rate

    def time(self, cell: str, earlier: float | None = None) -> float:
        """`earlier` is what the cell held before a spreadsheet had it."""
        if self._sentences["start"].null_count:
            raise TeikeiError(f"{self.programme!r} has no times, and labels are times")
        seconds = parse_time(cell, self._frame_rate)
        if _WITHOUT_HOUR.fullmatch(cell):
            if earlier is not None:
                seconds = round(seconds + 3600 * max(round((earlier - seconds) / 3600), 0), 3)
            elif seconds + 3600 <= pc.max(self._sentences["end"]).as_py() + 1:
                raise TeikeiError(
                    f"{cell!r} may have lost its hour, as Excel drops it; format the time columns as [h]:mm:ss.000 "
                    "before saving"
                )
        decimals = _DECIMALS.search(cell)
        rounding = 10.0 ** -len(decimals[1]) if decimals else 1.0
        return earlier if earlier is not None and abs(seconds - earlier) <= rounding / 2 + 1e-6 else seconds

    def text(self, label: Label) -> str:
        if label.end <= label.start:
            raise TeikeiError(f"its end, {format_time(label.end)}, is not after its start, {format_time(label.start)}")
        sentences = self._sentences
        touched = pc.and_(pc.less(sentences["start"], label.end), pc.greater(sentences["end"], label.start))
        if not (texts := sentences.filter(touched)["text"].to_pylist()):
            raise TeikeiError(f"{self.programme!r} has no captions from {_span(label)}; check the times")
        return "".join(texts)

    def restored(self, label: Label) -> Label:
        """Saving as Shift_JIS turns 𠮷田 into ??田."""
        text = self.text(label)
        if "?" in label.name and (lost := [one for one in set(text) if not one.encode("cp932", "ignore")]):
            pattern = f"[{re.escape(''.join(lost))}]+".join(map(re.escape, re.split(r"\?+", label.name)))
            return label._replace(name=match[0] if (match := re.search(pattern, text)) else label.name)
        return label

    def holds(self, label: Label) -> bool:
        return bare_name(label.name) in bare_name(self.text(label))

    def checked(self, label: Label) -> Label:
        if not self.holds(label):
            raise TeikeiError(
                f"{label.name!r} is not in the captions from {_span(label)}; copy the name as it stands there"
            )
        return label


def _programme(archive: Archive, cells: Cells) -> str:
    """Excel rewrites an id such as 2021-04-03 as a date, but not inside `found`."""
    return archive.resolve(read_found(cells["found"]).programme if cells["found"] else cells["programme"])


def _plain(cells: Cells, captions: _Captions) -> list[Judgement]:
    label = captions.checked(_label(cells, captions))
    return [Judgement(label, bool(cells["score"]) and bool(cells["verdict"]), cells["given_name"] or None)]


def _reviewed(cells: Cells, captions: _Captions) -> list[Judgement]:
    """An untouched row says nothing. A mended one is right as mended, and was wrong if it now is something else."""
    found = captions.restored(read_found(cells["found"])._replace(programme=captions.programme))
    wrong = Judgement(found, True, None, spell_found(found))
    if (verdict := _verdict(cells["verdict"])) == Verdict.NO:
        return [wrong._replace(label=captions.checked(found))]
    if verdict == Verdict.COMPLETE:
        raise TeikeiError("a passage is right or wrong; write yes or no, and give `complete` a row of its own")
    label, given_name = _label(cells, captions, found), cells["given_name"] or None
    if label.name != found.name and unicodedata.normalize("NFKC", label.name) == unicodedata.normalize(
        "NFKC", found.name
    ):
        label = label._replace(name=found.name)
    if not cells["verdict"] and label[:5] == found[:5]:
        return []
    if not found.name and not captions.holds(label):
        label, given_name = label._replace(name=""), label.name
    right = Judgement(captions.checked(label), True, given_name, wrong.found)
    same = label.kind == found.kind and displaces(label.name, found.name) and overlap(*label[1:3], *found[1:3])
    return [right] if same else [right, wrong]


def _label(cells: Cells, captions: _Captions, found: Label | None = None) -> Label:
    start, end = (captions.time(cells[edge], found and getattr(found, edge)) for edge in ("start", "end"))
    verdict = _verdict(cells["verdict"])
    if (kind := read_kind(cells["kind"])) == "trailer":
        raise TeikeiError("example trailers are added as JSON Lines, not as passages")
    name = "" if verdict == Verdict.COMPLETE else unicodedata.normalize("NFC", cells["name"])
    return captions.restored(Label(captions.programme, start, end, kind, name, verdict.value))


def _verdict(cell: str) -> Verdict:
    if (verdict := _VERDICTS.get(unicodedata.normalize("NFKC", cell).lower())) is None:
        raise TeikeiError(f"{cell!r} is no verdict; write yes, no or complete")
    return verdict


def _span(label: Label) -> str:
    return f"{format_time(label.start)} to {format_time(label.end)}"
