import shutil

import numpy as np
import pytest

from orchestration.services.demo import SAMPLE
from teikei.captions import read_captions, read_file
from teikei.programmes import Programmes
from teikei.timecodes import format_time
from teikei.versions import group_versions, signatures
from tests.archive.conftest import HARBOUR, PASS, srt, write

ORIGINAL = SAMPLE / "travel" / "travel01.srt"
ASS_HEADER = (
    "[Script Info]\n\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
)


def groups(*programmes):
    transcripts = {str(at): read_captions(srt(lines).encode(), "a.srt") for at, lines in enumerate(programmes)}
    return group_versions(signatures(Programmes.parse(transcripts))).tolist()


@pytest.fixture(scope="module")
def texts():
    return [read_file(path).texts for path in sorted(SAMPLE.glob("travel/*.srt"))]


def test_different_programmes_are_not_versions_even_with_a_shared_recap(texts):
    assert groups(*texts) == list(range(len(texts)))
    assert groups(*(texts[0][:40] + one for one in texts[1:])) == list(range(len(texts) - 1))


def test_punctuation_cues_and_a_few_lines_make_no_new_programme(texts):
    rng = np.random.default_rng(0)
    bare = [["".join(filter(str.isalnum, line)) for line in one] for one in texts]
    edited = [[line for line in one if rng.random() > 0.04] for one in texts]
    assert groups(*texts, *bare, *edited) == list(range(len(texts))) * 3


def test_very_short_programmes_are_versions_only_if_alike():
    assert groups(HARBOUR, PASS, ["はい。"], ["いいえ。"], HARBOUR, ["はい！"]) == [0, 1, 2, 3, 0, 2]


@pytest.fixture
def versions(user):
    transcript = read_file(ORIGINAL)
    events = (
        f"Dialogue: 0,{format_time(start)[1:-1]},{format_time(end)[1:-1]},Default,,0,0,0,,{text}\n"
        for start, end, text in zip(transcript.starts, transcript.ends, transcript.texts, strict=True)
    )
    write("in/a.ass", ASS_HEADER + "".join(events)), write("in/a.srt", ORIGINAL.read_bytes())
    write("in/a_track4.srt", [line.replace("。", "") for line in transcript.texts[2:]])
    write("in/copies/b.srt", ORIGINAL.read_bytes())
    user("ingest", "in")
    return ["a", "a.ass", "a_track4", "copies/b"]


def test_versions_give_one_result_that_lists_the_others(user, versions):
    shutil.copy(SAMPLE / "travel" / "travel02.srt", "in/other.srt")
    passages = user.records("extract", "--fast", "in")
    assert {row["programme"]: row["versions"] for row in passages} == {"a": versions[1:], "other": []}
    assert user.show("a_track4")["versions"] == ["a", "a.ass", "copies/b"]
    assert {row["programme"] for row in user.records("extract", "--fast", "--all-versions")} == {*versions, "other"}


def test_a_version_that_is_asked_for_or_left_stands_for_the_programme(user, versions):
    assert {row["programme"] for row in user.records("extract", "--fast", "in/copies/b.srt")} == {"copies/b"}
    user("programmes", "remove", "a")
    assert {row["programme"]: row["versions"] for row in user.records("extract", "--fast")} == {"a.ass": versions[2:]}


def test_versions_are_one_programme_to_evaluation(user, versions):
    labels = (SAMPLE / "labels" / "travel01.csv").read_text("utf-8")
    user(
        "labels", "add", *(write(f"{at}.csv", labels.replace("travel01", one)) for at, one in enumerate(versions[::3]))
    )
    assert "in two programmes or more" in user("evaluate", "place", "--fast", status=1).err
    user("ingest", SAMPLE / "travel" / "travel02.srt")
    user("labels", "add", SAMPLE / "labels" / "travel02.csv")
    (report,) = user.records("evaluate", "place", "--fast")
    assert (report["folds"], report["programmes"]) == (2, 2)
