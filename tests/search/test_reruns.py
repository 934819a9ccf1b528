"""A rerun with one new item: what it repeats is given once, and what is new is not hidden."""

from collections import Counter

import pytest

from orchestration.archive.repeats import Told, first_tellings
from orchestration.services.demo import SAMPLE
from teikei.captions import read_file
from tests.archive.conftest import srt

ITEM = ["静岡県掛川市。", "町の中心にそびえるのが 掛川城です。", "白い天守は 木造で建て直されました。"]


@pytest.fixture
def rerun(teikei):
    """Returns the original's passages."""
    texts = list(read_file(SAMPLE / "travel/travel01.srt").texts)
    for name, lines in (("2021-04-03", texts), ("2024-05-06", [*texts[:60], *ITEM, *texts[60:]])):
        (teikei.folder / f"{name}.srt").write_text(srt(lines), "utf-8")
    original = teikei.records("extract", "2021-04-03.srt", "--fast")
    teikei("extract", "2024-05-06.srt", "--fast")
    assert teikei.records("programmes", "show", "2024-05-06")[0]["versions"] == ["2021-04-03"]
    return original


def programmes(records):
    return [one["programme"] for one in records]


def test_the_new_item_is_found_and_the_rest_once(teikei, rerun):
    assert set(programmes(teikei.records("search", "掛川"))) == {"2024-05-06"}
    assert programmes(teikei.records("search", "天守は 木造", "--kind", "mention")) == ["2024-05-06"]
    assert set(programmes(teikei.records("search", "高鍋"))) == {"2021-04-03"}
    assert len(set(programmes(teikei.records("search", "高鍋", "--kind", "mention")))) == 1
    for command in (["export"], ["extract", "--fast"]):
        passages = teikei.records(*command)
        assert [one["text"] for one in passages[: len(rerun)]] == [one["text"] for one in rerun]
        assert passages[len(rerun) :] and all("掛川" in one["name"] for one in passages[len(rerun) :])
    assert sum(one["passages"] for one in teikei.records("names")) == sum(bool(one["name"]) for one in passages)
    teikei("report", "-o", "report.html")
    assert "2024-05-06" in (teikei.folder / "report.html").read_text("utf-8")


def test_a_rerun_is_found_by_its_own_date(teikei, rerun):
    whole = teikei.records("export", "2024-05-06")
    assert teikei.records("export", "--since", "2024") == whole and len(whole) > len(rerun)
    assert set(programmes(teikei.records("search", "高鍋", "--since", "2024"))) == {"2024-05-06"}
    assert set(programmes(teikei.records("search", "高鍋", "--since", "2024", "--kind", "mention"))) == {"2024-05-06"}
    assert teikei.records("search", "高鍋", "--since", "2020") == teikei.records("search", "高鍋")
    assert teikei.records("search", "掛川", "--until", "2023") == []


def test_a_rejected_passage_does_not_come_back_from_the_rerun(teikei, rerun):
    counts = Counter(one["name"] for one in rerun)
    wrong = next(one for one in rerun if one["name"] and counts[one["name"]] == 1)
    row = ",".join(str(wrong[field]) for field in ("programme", "start", "end", "kind", "name"))
    (teikei.folder / "no.csv").write_text(f"programme,start,end,kind,name,verdict\n{row},no\n", "utf-8")
    teikei("labels", "add", "no.csv")
    for command in (["export"], ["search", wrong["name"]], ["search", wrong["name"], "--since", "2024"]):
        assert wrong["name"] not in [one["name"] for one in teikei.records(*command)]


def test_a_repeat_has_the_name_and_most_of_the_text():
    castle, tea = "町の中心にそびえる掛川城。白い天守が映えます。", "掛川城の門前で 新茶の市が開かれました。"
    passages = [
        Told("a", "place", "掛川城", castle),
        Told("a", "place", "掛川城", castle),
        Told("b", "place", "掛川", "町の中心に そびえる掛川城"),
        Told("b", "place", "掛川城", castle),
        Told("b", "place", "掛川城", tea),
        Told("b", "person", "掛川城", castle),
        Told("c", "place", "掛川城", tea),
    ]
    assert first_tellings(passages) == [0, 1, 0, 1, 4, 5, 4]
