import csv
import io
import json

import pytest

from orchestration.archive.label_files import add_label_files
from orchestration.archive.labels import read_labels, remove_labels
from orchestration.archive.programmes import Archive
from orchestration.services.demo import SAMPLE
from orchestration.services.review import ReviewRow, review_sheet
from orchestration.services.search.filters import Filters
from teikei.errors import TeikeiError
from teikei.timecodes import parse_time
from tests.planted import FOUND, ingest, plant, published, search_passages, write_captions
from tests.review.desk import read_sheet


def save_sheet(path, rows, excel=False):
    """Excel shows a time with a fraction as mm:ss.0, and saves what it shows, in CP932."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    for row in rows:
        shown = {edge: divmod(round(parse_time(row[edge]), 1) % 3600, 60) for edge in ("start", "end") if excel}
        writer.writerow(row | {edge: f"{minutes:02.0f}:{seconds:04.1f}" for edge, (minutes, seconds) in shown.items()})
    path.write_bytes(text.getvalue().encode("cp932" if excel else "utf-8-sig", "replace"))
    return path


@pytest.fixture
def sheet(store, teikei, tmp_path):
    teikei("review", "-o", "sheet.csv")
    return read_sheet(tmp_path / "sheet.csv")


@pytest.fixture(params=[False, True], ids=["text editor", "excel"])
def judge(request, store, sheet, tmp_path):
    def judge(edits):
        rows = [row | edits.get(row["name"], {}) for row in sheet]
        added = add_label_files(store, [save_sheet(tmp_path / "judged.csv", rows, request.param)])
        return [one.label for one in added.judgements]

    return judge


def by_name(store):
    return {one["name"]: one for one in published(store)}


def test_a_sheet_has_the_least_sure_on_both_sides_and_the_commonest_result(store, teikei):
    def names(*options):
        return {row["name"] for row in teikei.records("review", *options)}

    # 京都府京都市 and 京都市 are one name.
    assert names("--kind", "place", "--count", 3) == {"千代田城", "宇治", "京都府京都市"}
    assert names("--kind", "place", "--count", 6) == {"千代田城", "宇治", "京都府京都市", "", "掛川", "大坂城"}
    (row,) = teikei.records("review", "--kind", "person")
    assert row["before"].endswith("[00:01:00.123] 京都の職人が庭を造りました。") and not row["after"]


def test_kinds_share_a_sheet_equally_while_they_last(store, teikei):
    people = [("旅/2022-11-20", 5, 5, "person", "秀吉", 0.999), ("旅/2021-04-03", 6, 6, "person", "職人", 0.01)]
    plant(store, [FOUND[4], *people], "second")
    for count, expected in ((4, 2), (6, 3), (10, 3)):
        kinds = [row["kind"] for row in teikei.records("review", "--count", count)]
        assert (len(kinds), kinds.count("person")) == (count, expected)


def test_no_cell_is_a_formula(sheet, tmp_path):
    assert (tmp_path / "sheet.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "'=SUM(A1)と書かれた江戸城。" in [row["text"] for row in sheet]
    assert not any(cell.startswith(tuple("=+-@")) for row in sheet for cell in row.values())


def test_an_untouched_sheet_says_nothing(judge):
    assert judge({}) == []


def test_a_verdict_labels_that_passage_only(store, judge):
    before = by_name(store)
    labels = judge({"掛川": {"verdict": "×"}, "宇治": {"verdict": "yes"}, "𠮷田良寛": {"verdict": "no"}})
    assert sorted(label[1:] for label in labels) == [
        (40.123, 48.456, "place", "掛川", "no"),
        (60.123, 68.456, "place", "宇治", "yes"),
        (70.123, 78.456, "person", "𠮷田良寛", "no"),
    ]
    after = by_name(store)
    assert (after["宇治"]["reviewed"], after.pop("宇治")["score"]) == (True, 1)
    assert after == {name: one for name, one in before.items() if name not in ("掛川", "𠮷田良寛")}
    assert len(review_sheet(store, Filters(), 100).rows) == len(FOUND) - 3


def test_mended_times(store, judge):
    judge({"江戸城": {"end": "01:00:48.500"}, "京都": {"start": "00:00:40.100", "end": "00:00:48.500", "name": "盆地"}})
    after = by_name(store)
    assert [after["江戸城"][field] for field in ("start", "end", "last_sentence")] == [3630.123, 3648.5, 4]
    assert after["江戸城"]["text"].endswith("江戸城。千代田城とも呼ばれました。")
    assert "京都" not in after and after["盆地"]["text"] == "京都市は盆地にあります。"


def test_mended_names_and_kinds(store, judge):
    labels = judge({"静岡県掛川市": {"name": "掛川市"}, "大坂城": {"name": "秀吉", "kind": "person"}})
    assert sorted(label[3:] for label in labels) == [
        ("person", "秀吉", "yes"),
        ("place", "大坂城", "no"),
        ("place", "掛川市", "yes"),
    ]
    after = by_name(store)
    assert not {"静岡県掛川市", "大坂城"} & after.keys() and after["掛川市"]["key_start"] == 3


def test_an_unnamed_passage_takes_a_name_that_the_captions_lack(store, judge):
    assert [label.name for label in judge({"": {"name": "龍華院"}})] == [""]
    assert "" not in by_name(store)
    assert search_passages(store, "竜華院")["start"].to_pylist() == [50.123]


def test_a_name_must_otherwise_be_in_the_captions(store, judge):
    with pytest.raises(TeikeiError, match=r"row 4: '浜松' is not in the captions"):
        judge({"掛川城": {"verdict": "no"}, "掛川": {"name": "浜松"}})
    assert not read_labels(Archive(store), "place")


def test_a_change_of_mind_leaves_no_trace(store, judge):
    before = published(store)
    judge({"大坂城": {"name": "秀吉"}})
    judge({"大坂城": {"verdict": "yes"}})
    assert "秀吉" not in by_name(store) and by_name(store)["大坂城"]["reviewed"]
    remove_labels(store, ["旅/2022-11-20"], None)
    assert published(store) == before


def test_corrections_outlive_another_model_and_another_version(store, judge, tmp_path):
    judge({"掛川": {"verdict": "no"}, "大坂城": {"verdict": "yes"}, "京都市": {"verdict": "no"}})
    found = [("旅/2021-04-03", 3, 4, "place", "掛川", 0.9), ("旅/2021-04-03", 2, 4, "place", "掛川城", 0.9)]
    plant(store, [*found, ("旅/2022-11-20", 1, 1, "place", "京都市", 0.9)], "second")
    write_captions(tmp_path / "a.srt", "旅/2022-11-20")
    ingest(store, tmp_path / "a.srt")
    places = [(one["name"], one["first_sentence"]) for one in published(store) if one["kind"] == "place"]
    assert places == [("掛川城", 2), ("京都市", 1), ("大坂城", 5)]
    assert by_name(store)["大坂城"]["text"] == "秀吉が築いた大坂城。"


def test_a_missed_passage_is_a_new_row(store, sheet, tmp_path):
    row = dict.fromkeys(ReviewRow._fields, "") | {"programme": "2022-11-20", "kind": "place", "name": "ル・アーヴル"}
    add_label_files(store, [save_sheet(tmp_path / "new.csv", [*sheet, row | {"start": "30", "end": "39"}])])
    assert by_name(store)["ル・アーヴル"]["text"] == "港町ル・アーヴルと縁があります。"


def test_a_programme_that_excel_took_for_a_date(judge):
    (label,) = judge({"掛川": {"verdict": "no", "programme": "2021/4/3"}})
    assert label.programme == "旅/2021-04-03"


def test_exports_and_reports_have_the_corrections(store, sheet, teikei):
    edits = {"霞ヶ関": {"verdict": "no"}, "": {"name": "龍華院"}}
    add_label_files(
        store, [save_sheet(teikei.folder / "judged.csv", [row | edits.get(row["name"], {}) for row in sheet])]
    )
    exported = {one["name"] for one in teikei.records("export")}
    assert "龍華院" in exported and "霞ヶ関" not in exported
    teikei("report", "-o", "report.html")
    assert "龍華院" in (teikei.folder / "report.html").read_text("utf-8")


def test_from_extraction_to_training(teikei):
    first = teikei.records("extract", "--fast", *sorted(SAMPLE.glob("travel/travel0[1-3].srt")), "--kind", "place")
    teikei("review", "--count", "1000", "-o", "sheet.csv")
    rows = [row for row in read_sheet(teikei.folder / "sheet.csv") if row["name"] and float(row["score"]) > 0.8]
    wrong, right = rows[0] | {"verdict": "no"}, rows[1] | {"verdict": "yes"}
    save_sheet(teikei.folder / "sheet.csv", [wrong, right], excel=True)
    assert "may hold verdicts" in teikei("review", "-o", "sheet.csv", status=2).stderr
    teikei("labels", "add", "sheet.csv")
    second = teikei.records("extract", "--fast", "--kind", "place", "--explain")
    assert len(second) == len(first) - 1
    assert [one["name"] for one in second if one["reviewed"]] == [right["name"]]
    assert wrong["text"] not in [one["text"] for one in teikei.records("search", wrong["name"])]

    teikei("labels", "list", "-o", "labels.csv")
    teikei("labels", "add", "labels.csv")
    assert len(teikei.records("labels", "list")) == 2
    teikei("train", "place", "--promote")
    bundled, taught = (json.loads(teikei("models", "export", name).stdout) for name in ("bundled-place", "place"))
    assert taught["data"]["passages"] == 1
    assert all(taught[field] == bundled[field] for field in ("slope", "intercept", "threshold"))
    third = teikei.records("extract", "--fast", "--kind", "place")
    assert [one["name"] for one in third if one["reviewed"]] == [right["name"]]
    assert len(third) > len(first) / 2
