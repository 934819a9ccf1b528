"""The bundled models, on text that they were not trained on."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import teikei
from teikei.models import bundled_model
from teikei.passages.finding import _Found, _one_for_each_presentation, find_passages
from tests.outlines import outline_of

# Table 1 of Yamada et al.
TABLE_1 = [
    ("08:29:03", "絵は 全然描きませんからって"),
    ("08:29:09", "まっ こんなどこですかね"),
    ("08:29:12", "やっぱり 絵を描かなくてよかったかもしれませんね"),
    ("08:29:46", "セーヌ川を挟み ル・アーブルの対岸に位置する港町 オンフルール"),
    ("08:29:53", "今なお中世の古い家並みが残る 町です"),
    ("08:29:59", "18歳の時 モネは パリに出て画家を 目指しますが 美術学校の 入学試験に合格しませんでした"),
    ("08:30:11", "実家に戻る事を 強要した父親の意向に反して なおも パリにとどまって絵の勉強を し続けた モネ"),
]
ENDS = [start for start, _ in TABLE_1[1:]] + ["08:30:20"]
TABLE_1_FILES = {
    "a.tsv": "提示時間\tクローズドキャプション\n" + "".join(f"{start}\t{text}\n" for start, text in TABLE_1),
    "a.txt": "".join(f"{text}\n" for _, text in TABLE_1),
    "a.srt": "".join(
        f"{number}\n{start},000 --> {end},000\n{text}\n\n"
        for number, ((start, text), end) in enumerate(zip(TABLE_1, ENDS, strict=True), 1)
    ),
}


def found_in(tmp_path, text, kind, name="a.txt", **options):
    (tmp_path / name).write_text(text, "utf-8")
    return teikei.find_passages(tmp_path / name, kind, **options)


@pytest.mark.parametrize("name", TABLE_1_FILES)
def test_the_papers_example_is_one_passage_of_two_sentences(tmp_path, name):
    (passage,) = found_in(tmp_path, TABLE_1_FILES[name], "place", name)
    assert (passage["name"], passage["first_sentence"], passage["last_sentence"]) == ("オンフルール", 4, 5)
    assert passage["start"] == (None if name == "a.txt" else 8 * 3600 + 29 * 60 + 46)
    assert passage["text"][passage["key_start"] :].startswith("オンフルール")


def test_the_setting_of_an_event_is_no_passage(tmp_path):
    assert found_in(tmp_path, "翌年 源七は 長崎を出て江戸へ向かいました。\n大阪の人は よく笑うね。", "place") == []


def test_a_person_is_named_without_the_honorific(tmp_path):
    found = found_in(tmp_path, "この道40年の船大工 浜田源七さん。\n今日も朝から船を直しています。", "person")
    assert [passage["name"] for passage in found] == ["浜田源七"]


def test_a_name_left_to_the_screen_gives_a_nameless_passage(tmp_path):
    text = "長崎県平戸市。\n海を望む高台に建つ…\n境内には 藩主が寄進した鐘が 今も残されています。"
    assert [passage["name"] for passage in found_in(tmp_path, text, "place")] == ["長崎県平戸市", ""]


def test_reasons_quote_the_words_that_they_matched(tmp_path):
    (passage,) = found_in(tmp_path, TABLE_1_FILES["a.txt"], "place", explain=True)
    assert sum(reason["vote"] for reason in passage["reasons"]) > 0
    quoted = [reason["words"] for reason in passage["reasons"] if reason["words"]]
    assert quoted
    assert all(part in TABLE_1_FILES["a.txt"] for words in quoted for part in words.split(" … "))


@pytest.mark.parametrize(
    ("spans", "names", "kept"),
    [
        ([(0, 0), (1, 2)], ["汐見城", "汐見城"], [1]),
        ([(0, 1), (1, 1)], ["青森県汐見町", "汐見町"], [1]),
        ([(0, 0), (2, 2)], ["汐見城", "汐見城"], [0, 1]),
        ([(0, 1), (1, 1)], ["汐見城", "海音寺"], [0, 1]),
        ([(0, 0), (1, 1)], ["", ""], [0, 1]),
    ],
)
def test_one_passage_for_one_presentation(spans, names, kept):
    found = _Found(np.arange(2), None, np.array([0.6, 0.9]), *np.array(spans).T, [])
    assert _one_for_each_presentation(found, names, np.zeros(2)).tolist() == kept


def test_passages_are_never_joined_across_programmes():
    texts = ["入り江の奥にある港町 長崎県平戸市。"]
    found = find_passages(outline_of(texts, texts), bundled_model("place")).to_pylist()
    assert [(one["programme"], one["first_sentence"], one["last_sentence"]) for one in found] == [
        ("0", 1, 1),
        ("1", 1, 1),
    ]


PIECES = [
    "清水寺",
    "県",
    "市",
    "の",
    "は",
    " ",
    "。",
    "…",
    "「",
    "」",
    "あま",
    "・",
    "ル",
    "勝",
    "さん",
    "です",
    "父",
    "町",
]
SENTENCES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.lists(SENTENCES, min_size=1, max_size=3), min_size=1, max_size=2))
def test_any_text_gives_passages_that_hold_their_names(programmes):
    for kind in ("place", "person"):
        for passage in find_passages(outline_of(*programmes), bundled_model(kind), reasons=True).to_pylist():
            assert 1 <= passage["first_sentence"] <= passage["last_sentence"] <= 3
            assert passage["text"][passage["key_start"] :].startswith(passage["name"])
