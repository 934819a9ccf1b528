"""What a series repeats counts once, and nothing else is taken for a repeat."""

import pytest

from tests import planted
from workers.store import Store

OPENING = "旅の始まりは いつも東京 日本橋のたもとから。"
CARD = "汐見漁業協同組合の組合長 浜野太郎。"
# Each programme's passages of one sentence: the text, its name and its score. The threshold is 0.5.
SERIES = {
    "旅/2021-01-01": [(OPENING, "東京", 0.6), ("ここは東京です。", "東京", 0.9), (CARD, "浜野太郎", 0.9)],
    "旅/2022-01-01": [
        ("旅の始まりは、いつも東京 日本橋のたもとから！", "東京", 0.9),
        ("ここは東京です。", "東京", 0.9),
        ("東京には 江戸の堀割が今も残っています。", "東京", 0.9),
    ],
    "旅/2023-01-01": [
        ("さて 旅の始まりは いつも東京 日本橋。", "東京", 0.7),
        ("東京の地下には 大きな川が流れています。", "東京", 0.9),
    ],
    "街/2020-01-01": [(OPENING, "東京", 0.9), (CARD[:-1] + " 今年は春から不漁が続きました。", "浜野太郎", 0.9)],
    "街/2020-02-01": [(CARD[:-1] + " 若い人が戻ってきたのがうれしい。", "浜野太郎", 0.9)],
}
TRAVEL = [programme for programme in SERIES if programme.startswith("旅")]


def add(teikei, programmes):
    for programme in programmes:
        planted.write_captions(teikei.folder / "captions" / f"{programme}.srt", programme)
    teikei("ingest", "captions")
    stored = {one["programme"] for one in teikei.records("programmes", "list")}
    found = [
        (programme, number, number, "place", name, score)
        for programme in stored
        for number, (_, name, score) in enumerate(SERIES[programme], 1)
    ]
    planted.plant(Store(str(teikei.store)), found)


@pytest.fixture(autouse=True)
def captions(monkeypatch):
    """Each has words of its own, so that none is a version of another."""
    for number, (programme, passages) in enumerate(SERIES.items()):
        own = [
            f"{chr(0x4E00 + 400 * number + line)}の{chr(0x6000 + 400 * number + line)}です。" * 2 for line in range(40)
        ]
        monkeypatch.setitem(planted.PROGRAMMES, programme, [text for text, _, _ in passages] + own)


def openings(records):
    return sorted(one["programme"] for one in records if "始まり" in one["text"])


def count(teikei, *options):
    return {one["name"]: one["passages"] for one in teikei.records("names", *options)}


def test_an_opening_counts_once_in_each_series(teikei):
    add(teikei, SERIES)
    for command in (["search", "東京"], ["search", "日本橋"], ["export"], ["export", "--search", "東京"]):
        assert openings(teikei.records(*command)) == ["旅/2021-01-01", "街/2020-01-01"]
        assert "repeats them: 2 passages. --repeats" in teikei(*command).stderr
        assert openings(teikei.records(*command, "--repeats")) == [*TRAVEL, "街/2020-01-01"]
    assert count(teikei) == {"東京": 6, "浜野太郎": 3}
    assert count(teikei, "--repeats") == {"東京": 8, "浜野太郎": 3}
    assert len(teikei.records("export")) == 9
    assert openings(teikei.records("export", "旅/2022-01-01")) == ["旅/2022-01-01"]


def test_a_repeat_is_found_by_its_own_words_and_within_the_filters(teikei):
    add(teikei, SERIES)
    assert openings(teikei.records("search", "さて")) == ["旅/2023-01-01"]
    for command in (["search", "東京"], ["export"]):
        assert openings(teikei.records(*command, "--since", "2022")) == ["旅/2022-01-01"]
        assert openings(teikei.records(*command, "--series", "旅", "--min-score", 0.65)) == ["旅/2022-01-01"]
        assert openings(teikei.records(*command, "--since", "2023")) == ["旅/2023-01-01"]


def test_it_follows_programmes_and_series_as_they_change(teikei):
    add(teikei, TRAVEL[1:])
    assert openings(teikei.records("export")) == ["旅/2022-01-01"]
    add(teikei, TRAVEL[:1])
    assert openings(teikei.records("export")) == ["旅/2021-01-01"]
    teikei("programmes", "remove", "旅/2021-01-01")
    assert openings(teikei.records("export")) == ["旅/2022-01-01"]
    (teikei.folder / "catalogue.csv").write_text("programme,series\n旅/2023-01-01,別の旅\n", "utf-8")
    teikei("catalogue", "attach", "catalogue.csv")
    assert openings(teikei.records("export")) == TRAVEL[1:]


def test_mentions_count_once_and_have_their_sort(teikei):
    add(teikei, TRAVEL)
    assert openings(teikei.records("search", "たもと", "--kind", "mention")) == TRAVEL[:1]
    every = teikei.records("search", "たもと", "--kind", "mention", "--repeats")
    assert [(one["programme"], one["sort"]) for one in every] == [(programme, "talk") for programme in TRAVEL[:2]]
    assert len(teikei.records("search", "ここは東京", "--kind", "mention")) == 2
    (teikei.folder / "film.txt").write_text("汐見に着いた。\n\n日本語字幕 汐見 花子\n", "utf-8")
    teikei("ingest", "film.txt")
    assert [one["sort"] for one in teikei.records("search", "汐見", "--kind", "mention", "--limit", 0)].count(
        "credits"
    ) == 1
