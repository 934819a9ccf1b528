"""Workbooks, what Excel does to CSV, and the output files of labels, review, catalogue and export."""

import datetime

import openpyxl
import pytest

from tests.planted import PROGRAMMES, plant
from tests.review.desk import HEADER, LINES, as_csv, edit_workbook, read_sheet, srt, write
from workers.store import Store

WRITERS = [("labels", "list"), ("review",), ("catalogue", "export"), ("export",)]


def ingest(teikei, *ids):
    for number, programme in enumerate(ids):
        write(teikei, f"in/{programme}.srt", srt(LINES[number : number + 1]))
    teikei("ingest", "in")


def column(teikei, name):
    return {row["programme"]: row[name] for row in teikei.records("catalogue", "export")}


def attach(teikei, text, status=0):
    return teikei("catalogue", "attach", write(teikei, "catalogue.csv", text), status=status).stderr


def test_a_review_in_a_workbook(store, teikei):
    teikei("review", "-o", "sheet.xlsx")
    sheet = openpyxl.load_workbook(teikei.folder / "sheet.xlsx").active
    assert sheet.data_validations.dataValidation[0].formula1 == '"yes,no,never"'
    cells = [cell for cells in sheet.iter_cols() if cells[0].value != "score" for cell in cells if cell.value]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    edits = {"掛川": {"verdict": "no"}, "江戸城": {"end": datetime.time(1, 0, 48, 456_000)}}
    edit_workbook(teikei.folder / "sheet.xlsx", "name", edits)
    teikei("labels", "add", "sheet.xlsx")
    ends = {one["name"]: one["end"] for one in teikei.records("export")}
    assert "掛川" not in ends and ends["江戸城"] == 3648.456
    teikei("labels", "list", "-o", "labels.xlsx")
    edit_workbook(teikei.folder / "labels.xlsx", "name", {"掛川": {"verdict": "yes"}})
    teikei("labels", "add", "labels.xlsx")
    assert [one["verdict"] for one in teikei.records("labels", "list")] == ["yes", "yes"]


def test_a_catalogue_in_a_workbook(teikei):
    ingest(teikei, "12.1", "12.10", "1-2")
    teikei("catalogue", "export", "-o", "catalogue.xlsx")
    edits = {"12.10": {"title": "1月2日", "date": datetime.date(2024, 3, 31)}, "12.1": {"title": "3-4"}}
    edit_workbook(teikei.folder / "catalogue.xlsx", "programme", edits)
    teikei("catalogue", "attach", "catalogue.xlsx")
    assert column(teikei, "title") == {"1-2": "1-2", "12.1": "3-4", "12.10": "1月2日"}
    assert column(teikei, "date")["12.10"] == "2024-03-31"
    edit_workbook(teikei.folder / "catalogue.xlsx", "programme", {"1-2": {"series": datetime.date(2024, 5, 6)}})
    assert "row 2: Excel may have" in teikei("catalogue", "attach", "catalogue.xlsx", status=1).stderr


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        ("12.10", "12.1"),
        ("1-2", "1月2日"),
        ("1-2", "2-Jan"),
        ("2024-03-01", "45352"),
        ("2024-03", "Mar-24"),
        ("202403311930", "2.02403E+11"),
    ],
)
def test_a_retyped_id_and_title_are_restored(teikei, text, saved):
    ingest(teikei, text, "other")
    attach(teikei, f"programme,title,date\n{saved},{saved},45382\n".encode("cp932"))
    assert (column(teikei, "title")[text], column(teikei, "date")[text]) == (text, "2024-03-31")
    teikei("labels", "add", write(teikei, "labels.csv", f"{HEADER}{saved},10,18,place,入り江,yes\n"))
    assert teikei.records("labels", "list")[0]["programme"] == text


def test_a_retyped_id_never_updates_another_programme(teikei):
    ingest(teikei, "12.1", "12.10")
    assert "row 2: '12.1' could be '12.1' or '12.10'" in attach(teikei, "programme,series\n12.1,旅\n", status=1)
    labels = write(teikei, "labels.csv", f"{HEADER}12.1,10,18,place,,complete\n")
    assert "could be" in teikei("labels", "add", labels, status=1).stderr
    attach(teikei, "programme,series\n'12.1,旅\n")
    assert column(teikei, "series") == {"12.1": "旅", "12.10": None}
    attach(teikei, "programme,series\n12.1,海\n12.10,山\n")
    assert column(teikei, "series") == {"12.1": "海", "12.10": "山"}


def test_an_edited_title_is_kept_and_a_new_retyped_one_refused(teikei):
    ingest(teikei, "a")
    attach(teikei, "programme,title,series\na,3-4,𠮷野の旅\n")
    attach(teikei, "programme,title,series\na,3月4日,??野の旅\n")
    assert (column(teikei, "title"), column(teikei, "series")) == ({"a": "3-4"}, {"a": "𠮷野の旅"})
    assert "row 2: Excel may have" in attach(teikei, "programme,title\na,1月2日\n", status=1)
    assert "lost its hour" in attach(teikei, "programme,offset\na,00:00.5\n", status=1)
    attach(teikei, "programme,title\na,'1月2日\n")
    attach(teikei, teikei("catalogue", "export").stdout)
    assert column(teikei, "title") == {"a": "1月2日"}


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_odd_ids_survive_sheets_and_file_names(teikei, extension, monkeypatch):
    ids = sorted(["a", " a ", "a\\b", "a/b", "=a | b", "長" * 83])
    ingest(teikei, *ids)
    titles = column(teikei, "title")
    assert list(titles) == ids
    teikei("catalogue", "export", "-o", f"catalogue.{extension}")
    assert "6 programmes" in teikei("catalogue", "attach", f"catalogue.{extension}").stderr
    assert column(teikei, "title") == titles

    for programme, line in zip(ids, LINES, strict=False):
        monkeypatch.setitem(PROGRAMMES, programme, [line])
    plant(Store(str(teikei.store)), [(programme, 1, 1, "place", "", 0.6) for programme in ids])
    teikei("review", "-o", sheet := teikei.folder / f"sheet.{extension}")
    if extension == "csv":
        write(teikei, sheet.name, as_csv([row | {"verdict": "yes"} for row in read_sheet(sheet)]))
    else:
        edit_workbook(sheet, "kind", {"place": {"verdict": "yes"}})
    teikei("labels", "add", sheet)
    teikei("labels", "list", "-o", f"labels.{extension}")
    teikei("labels", "add", f"labels.{extension}")
    assert [one["programme"] for one in teikei.records("labels", "list")] == ids
    teikei("export", "--format", extension, "-o", "out/")
    assert len(list((teikei.folder / "out").rglob(f"*.{extension}"))) == len(ids)


def test_a_timecode_is_counted_at_the_programmes_rate_in_labels_and_offsets_alike(store, teikei):
    attach(teikei, "programme,offset\n街/late,01:00:10:04\n")
    teikei("labels", "add", write(teikei, "a.csv", f"{HEADER}街/late,01:00:10:04,01:00:18;14,place,霞ヶ関,yes\n"))
    assert teikei.records("labels", "list")[0]["start"] == column(teikei, "offset")["街/late"] == 3610.14


@pytest.mark.parametrize("command", [*WRITERS, ("labels", "remove", "a"), ("labels", "never", "a")], ids=" ".join)
def test_a_missing_store_fails_and_nothing_is_written(teikei, command):
    output = ("-o", write(teikei, "out.csv", "" if command == ("review",) else "mine")) if command in WRITERS else ()
    before = {path: path.read_bytes() for path in teikei.folder.iterdir()}
    assert "There is no store" in teikei(*command, *output, status=1).stderr
    assert {path: path.read_bytes() for path in teikei.folder.iterdir()} == before


@pytest.mark.parametrize("command", WRITERS, ids=" ".join)
def test_an_extension_is_honoured_or_refused_and_captions_are_never_overwritten(store, teikei, command):
    teikei(*command, "-o", "out.xlsx")
    assert "programme" in [cell.value for cell in openpyxl.load_workbook(teikei.folder / "out.xlsx").active[1]]
    teikei(*command, "-o", "out.xls", status=2)
    teikei(*command, "-o", "other.xlsx", "--format", "csv", status=2)
    assert [path.name for path in teikei.folder.glob("o*")] == ["out.xlsx"]
    captions = f"start,end,text\n10,18,{LINES[0]}\n"
    teikei("ingest", write(teikei, "table.csv", captions))
    teikei(*command, "-o", "table.csv", status=2 if command == ("review",) else 1)
    assert (teikei.folder / "table.csv").read_text("utf-8") == captions
