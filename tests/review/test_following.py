"""Labels follow their text, as seen through the command line."""

import json

import pytest

from teikei.timecodes import format_time
from tests.review.desk import HEADER, LINES, as_csv, read_sheet, srt, write

LABELS = f"{HEADER}ep1,20,38,place,海音寺,yes\nep1,50,58,place,潮見市場,no\n"
RECAP = ["前回は山あいの温泉郷を歩きました。", "湯けむりの向こうに古い宿が並んでいました。"]


@pytest.fixture
def user(teikei):
    ingest(teikei, srt())
    teikei("labels", "add", write(teikei, "labels.csv", LABELS))
    return teikei


def ingest(teikei, content, name="ep1"):
    write(teikei, f"in/{name}.srt", content)
    return teikei("ingest", "in").stderr


def listed(teikei, *options):
    return [(one["start"], one["end"], one["name"]) for one in teikei.records("labels", "list", *options)]


def found(teikei, *programmes):
    """The exported passages that a label confirms."""
    teikei("extract", "--fast", "--kind", "place")
    return [(one["start"], one["end"], one["name"]) for one in teikei.records("export", *programmes) if one["reviewed"]]


@pytest.mark.parametrize(
    ("content", "shift"),
    [
        (srt().replace("\n", "\r\n"), 0),
        (srt().encode("cp932"), 0),
        (srt(start=40), 30),
        (srt(RECAP + LINES), 20),
        (srt(start=12.5).replace("見えてきたのは", "見えるのは").replace("信仰", "しんこう"), 2.5),
    ],
    ids=["crlf", "shift_jis", "re-timed", "recap added", "corrected"],
)
def test_labels_follow_and_an_old_file_restores_no_times(user, content, shift):
    expected = [(20 + shift, 38 + shift, "海音寺"), (50 + shift, 58 + shift, "潮見市場")]
    user("labels", "list", "-o", "list.xlsx")
    ingest(user, content)
    user("compact", "--grace-minutes", 0)
    assert listed(user) == expected and not listed(user, "--flagged")
    assert found(user) == expected[:1]
    for old in ("labels.csv", "list.xlsx"):
        assert ("Moved" in user("labels", "add", old).stderr) == bool(shift)
        assert listed(user) == expected


def test_labels_follow_a_file_that_is_renamed_and_re_timed_at_once(user):
    (user.folder / "in" / "ep1.srt").unlink()
    ingest(user, srt(start=40), "ep1_fixed")
    user("labels", "add", "labels.csv")
    assert found(user) == [(50, 68, "海音寺")] and len(listed(user)) == 2


def test_an_old_file_with_a_changed_verdict_judges_the_same_words(user):
    ingest(user, srt(start=40))
    user("labels", "add", write(user, "changed.csv", LABELS.replace("no", "yes")))
    ingest(user, srt(start=70))
    user("labels", "add", "changed.csv")
    assert found(user) == [(80, 98, "海音寺"), (110, 118, "潮見市場")]


def test_a_sheet_that_was_out_during_a_re_timing_and_a_real_extraction(teikei):
    ingest(teikei, srt())
    teikei("extract", "--fast", "--kind", "place")
    teikei("review", "-o", "sheet.csv")
    rows = {row["name"]: row for row in read_sheet(teikei.folder / "sheet.csv")}
    ingest(teikei, srt(start=40))
    end = 78 if rows["潮見市場"]["end"] == format_time(88) else 88  # another than the model's, or nothing is mended
    judged = [rows["海音寺"] | {"verdict": "no"}, rows["潮見市場"] | {"end": format_time(end)}]
    teikei("labels", "add", write(teikei, "sheet.csv", as_csv(judged)))
    passages = {one["name"]: one for one in teikei.records("extract", "--fast", "--kind", "place", "--min-score", 0)}
    assert "海音寺" not in passages
    assert [passages["潮見市場"][field] for field in ("start", "end", "reviewed")] == [80, end + 30, True]


def test_labels_hold_in_every_version_and_outlive_their_own(user):
    ingest(user, srt(start=110), "rerun")
    assert found(user, "rerun") == [(120, 138, "海音寺")] and len(found(user)) == 1
    user("programmes", "remove", "ep1")
    assert found(user) == [(120, 138, "海音寺")] and not listed(user, "--flagged")
    user("labels", "add", write(user, "later.csv", f"{HEADER}rerun,120,138,place,海音寺,no\n"))
    assert found(user) == []


def test_a_label_whose_text_is_gone_is_reported_and_comes_back_with_it(user):
    assert "labels list --flagged" in ingest(user, srt([LINES[0], *LINES[3:]]))
    assert listed(user, "--flagged") == [(20, 38, "海音寺")] and found(user) == []
    assert "海音寺です" in user.records("labels", "list", "--flagged")[0]["text"]
    for command in (["export"], ["labels", "list"], ["labels", "add", "labels.csv"]):
        assert "their text" in (said := user(*command).stderr) and ": 1 label." in said
    assert "text is gone" in user.records("programmes", "list", "--problems")[0]["warnings"][0]
    ingest(user, srt(start=15))
    assert found(user) == [(25, 43, "海音寺")] and len(listed(user)) == 2


def test_a_verdict_on_a_refrain_stays_with_its_own_occurrence(teikei):
    lines = [*LINES[:5], LINES[1], *LINES[5:]]
    ingest(teikei, srt(lines))
    teikei("labels", "add", write(teikei, "labels.csv", f"{HEADER}ep1,60,68,place,海音寺,yes\n"))
    ingest(teikei, srt(lines, start=50))
    assert listed(teikei) == [(100, 108, "海音寺")]
    ingest(teikei, srt())
    assert listed(teikei, "--flagged") == [(60, 68, "海音寺")]


def test_a_complete_range_does_not_vouch_for_new_sentences(teikei):
    ingest(teikei, srt())
    teikei("labels", "add", write(teikei, "labels.csv", f"{HEADER}ep1,10,108,place,,complete\n"))
    ingest(teikei, srt([*LINES[:4], *RECAP, *LINES[4:]]))
    teikei("labels", "add", "labels.csv")
    assert listed(teikei) == [(10, 48, ""), (70, 128, "")]


def test_a_complete_range_stays_whole_when_a_short_sentence_is_corrected(teikei):
    ingest(teikei, srt([*LINES[:4], "おはようさん。", *LINES[4:]]))
    teikei("labels", "add", write(teikei, "labels.csv", f"{HEADER}ep1,10,118,place,,complete\n"))
    ingest(teikei, srt([*LINES[:4], "おはよーさん。", *LINES[4:]]))
    assert listed(teikei) == [(10, 118, "")]


def test_an_example_trailers_ranges_follow_too(teikei):
    ingest(teikei, srt())
    example = {"programme": "ep1", "acceptable": {"intro": [[10, 18]]}}
    teikei("labels", "add", write(teikei, "example.jsonl", json.dumps(example)))
    ingest(teikei, srt(start=40))
    (one,) = teikei.records("labels", "list", "--kind", "trailer")
    assert (one["acceptable"], one["flagged"]) == ({"intro": [[40, 48]]}, False)
    ingest(teikei, srt(LINES[1:]))
    assert teikei.records("labels", "list", "--kind", "trailer")[0]["flagged"]
