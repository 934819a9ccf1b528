"""Single verdicts, undoing, copied rows and hidden names."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestration.archive.sheets import Upload
from orchestration.services.labels import VerdictSpec, add_files, save_verdict, undo
from orchestration.services.review import review_sheet
from orchestration.services.search.filters import Filters
from teikei.errors import Conflict, Invalid, NotFound
from teikei.labels import Label, read_found
from tests.planted import published
from tests.review.desk import HEADER, as_csv, read_sheet, srt, write


@pytest.fixture
def verdict(store):
    """Saves one on a row of a sheet that was opened when the test began."""
    sheet = review_sheet(store, Filters(), 100)

    def verdict(shown, seen=sheet.revision, **changes):
        (row,) = (row for row in sheet.rows if row.name == shown)
        found = read_found(row.found)
        return save_verdict(store, VerdictSpec(found._replace(**{"verdict": "yes"} | changes), found, row.text, seen))

    return verdict


def names(store):
    return {one["name"] for one in published(store)}


def shown(teikei, *command):
    return {one["name"] for one in teikei.records(*command)}


def test_verdicts_are_undone_one_by_one(store, verdict):
    untouched = published(store)
    first = verdict("大坂城", name="秀吉", kind="person").addition
    mended = published(store)
    assert "秀吉" in names(store) and "大坂城" not in names(store)
    second = verdict("大坂城", seen=first, end=68.456).addition
    assert "秀吉" not in names(store)
    assert [one["last_sentence"] for one in published(store) if one["name"] == "大坂城"] == [6]
    with pytest.raises(Conflict, match=f"Addition {second} has since"):
        undo(store, first)
    assert undo(store, second) == 1 and published(store) == mended
    assert undo(store, first) == 2 and published(store) == untouched
    with pytest.raises(NotFound):
        undo(store, first)


def test_a_second_reviewer_may_agree_but_not_overrule_unawares(store, verdict):
    first = verdict("掛川", verdict="no").addition
    assert verdict("掛川", verdict="no").addition is None
    with pytest.raises(Conflict, match="no on '掛川'"):
        verdict("掛川")
    assert "掛川" not in names(store)
    verdict("掛川", seen=first)
    assert "掛川" in names(store)


def test_verdicts_that_are_saved_at_once_are_all_kept(store, verdict):
    before, wrong = names(store), ["掛川", "掛川城", "京都", "大坂城", "江戸城", "霞ヶ関"]
    with ThreadPoolExecutor(len(wrong)) as reviewers:
        additions = list(reviewers.map(lambda name: verdict(name, verdict="no").addition, wrong))
    assert names(store) == before - set(wrong)
    undo(store, additions[0])
    assert names(store) == before - set(wrong[1:])


def test_a_missed_passage_a_faulty_verdict_and_an_upload(store, verdict):
    save_verdict(store, VerdictSpec(Label("旅/2022-11-20", 30.123, 38.456, "place", "ル・アーヴル", "yes")))
    with pytest.raises(Invalid, match=r"^'浜松' is not in the captions"):
        verdict("掛川", name="浜松")
    add_files(store, [Upload("labels.csv", f"{HEADER}旅/2022-11-20,50,58,person,秀吉,yes\n".encode())])
    assert {"ル・アーヴル", "秀吉", "掛川"} <= names(store)


def test_a_file_is_undone_by_the_number_that_was_printed(store, teikei):
    row = HEADER + "旅/2021-04-03,40,48,place,掛川,{}\n"
    teikei("labels", "add", write(teikei, "first.csv", row.format("no")))
    assert "undo" not in teikei("labels", "add", "first.csv").stderr
    said = teikei("labels", "add", write(teikei, "second.csv", row.format("yes"))).stderr
    assert "掛川" in shown(teikei, "export")
    teikei("compact", "--grace-minutes", 0)
    teikei(*said.split("`")[1].split()[1:])
    assert "掛川" not in shown(teikei, "export")
    assert "Removed 1 label" in teikei("labels", "remove", "2021-04-03").stderr
    assert "no programme 'nowhere'" in teikei("labels", "remove", "nowhere", status=1).stderr


@pytest.mark.parametrize("original", [{}, {"verdict": "yes"}, {"end": "00:01:08.456"}])
@pytest.mark.parametrize("copy_first", [False, True])
def test_a_copied_row_does_not_reject_its_original(store, teikei, original, copy_first):
    teikei("review", "-o", "sheet.csv")
    (row,) = (row for row in read_sheet(teikei.folder / "sheet.csv") if row["name"] == "大坂城")
    copies = [
        row | {"name": "秀吉", "kind": "person"},
        row | {"name": "ル・アーヴル", "start": "30.123", "end": "38.456"},
        row | {"programme": "街/late", "name": "東京都", "start": "3610.123", "end": "3618.456"},
    ]
    rows = [*copies, row | original] if copy_first else [row | original, *copies]
    teikei("labels", "add", write(teikei, "judged.csv", as_csv(rows)))
    assert {"大坂城", "秀吉", "ル・アーヴル", "東京都"} <= shown(teikei, "export")
    assert {one["verdict"] for one in teikei.records("labels", "list")} == {"yes"}


def test_never_in_a_sheet_hides_every_spelling_at_once_until_it_is_undone(store, teikei):
    commands = [("export",), ("search", "京都"), ("names",), ("review",)]
    before = [shown(teikei, *command) for command in commands]
    teikei("review", "-o", "sheet.csv")
    rows = [row | {"verdict": "never"} for row in read_sheet(teikei.folder / "sheet.csv") if row["name"] == "京都市"]
    teikei("labels", "add", write(teikei, "judged.csv", as_csv(rows)))
    for command, earlier in zip(commands, before, strict=True):
        assert shown(teikei, *command) == earlier - {"京都市", "京都府京都市"} != earlier
    teikei("labels", "never", "京都市", "--undo")
    assert [shown(teikei, *command) for command in commands] == before
    assert "is not hidden" in teikei("labels", "never", "京都市", "--undo", status=1).stderr


def test_never_by_name_and_kind(store, teikei):
    before = shown(teikei, "export")
    teikei("labels", "never", "大阪城", "吉田 良寛", "広島県京都市")
    teikei("labels", "never", "掛川", "--kind", "person")
    assert before - shown(teikei, "export") == {"大坂城", "𠮷田良寛", "京都市"}
    teikei("labels", "list", "-o", "labels.csv")
    assert "undo" not in teikei("labels", "add", "labels.csv").stderr
    right = write(teikei, "right.csv", f"{HEADER}旅/2022-11-20,50,58,place,大坂城,yes\n")
    assert "still hidden: 大坂城" in teikei("labels", "add", right).stderr
    assert "is none" in teikei("labels", "never", "・", status=1).stderr


def test_never_outlasts_a_nightly_run_and_holds_for_its_new_programmes(teikei):
    write(teikei, "in/ep1.srt", srt())
    assert "海音寺" in shown(teikei, "extract", "in", "--fast", "--kind", "place")
    teikei("labels", "never", "海音寺")
    lines = [
        "町の外れにある海音寺。",
        "鎌倉時代に建てられた古い寺です。",
        "丘の上にそびえる掛川城。",
        "町のシンボルです。",
    ]
    write(teikei, "in/ep2.srt", srt(lines))
    teikei("nightly", TEIKEI_INBOX=str(teikei.folder / "in"), TEIKEI_NIGHTLY_FAST="1")
    assert "掛川城" in (names := shown(teikei, "export")) and "海音寺" not in names
    teikei("labels", "never", "海音寺", "--undo")
    assert {one["programme"] for one in teikei.records("search", "海音寺") if one["name"] == "海音寺"} == {"ep1", "ep2"}
