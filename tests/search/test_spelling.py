import random

import pyarrow as pa
import pytest

from orchestration.services.search import scanning
from teikei.addresses import group_keys
from teikei.errors import TeikeiError
from teikei.spelling import Phrase, fold

ALIKE = [
    ["ル・アーヴル", "ルアーブル", "ル・アブル", "ル=アーヴル", "ル アーブル", "るあーぶる"],
    ["霞ヶ関", "霞が関", "霞ケ関", "霞ヵ関"],
    ["大坂城", "大阪城"],
    ["江の島", "江ノ島", "江之島", "江ノ嶋"],
    ["ヴェネツィア", "ベネチア", "ベネツィア"],
    ["ギリシャ", "ギリシア"],
    ["ウィーン", "ウイーン"],
    ["モン・サン=ミッシェル", "モンサンミシェル"],
    ["ルマン", "ル・マン"],
    ["髙﨑", "高崎"],
    ["𠮷野", "吉野"],
    ["神戸", "\ufa19戸"],
    ["坂本龍馬", "坂本 竜馬"],
    ["NHK", "nhk"],
    ["Café Noir", "CAFE NOIR"],
]


@pytest.mark.parametrize("spellings", ALIKE, ids=lambda spellings: spellings[0])
def test_each_spelling_finds_the_others(spellings):
    texts = pa.chunked_array([["どこでもない", *(f"ここは「{one}」です" for one in spellings)]])
    for asked in spellings:
        phrase = Phrase(asked)
        assert scanning.rows_that_may_hold(texts, [phrase]).tolist() == list(range(1, len(texts)))
        for written in spellings:
            assert phrase.find(f"ここは「{written}」です") == (4, 4 + len(written))


def test_width_does_not_matter():
    assert Phrase("ﾙ･ｱｰｳﾞﾙ").find("港町ル・アーヴル") == (2, 8)
    assert Phrase("ＪＲ").find("JR掛川駅") == (0, 2)


@pytest.mark.parametrize(
    ("asked", "text", "span"),
    [
        ("京都", "東京都の西", None),
        ("京都", "東京都庁", None),
        ("京都", "東京 都内", None),
        ("京都", "東京都から京都へ", (5, 7)),
        ("京都", "古都京都の寺", (2, 4)),
        ("京都", "京都府宇治市", (0, 2)),
        ("大阪", "東大阪市", None),
        ("掛川", "静岡県掛川市", (3, 5)),
        ("信長", "織田信長", (2, 4)),
        ("インド", "インドネシア", None),
        ("インド", "インドカレー", (0, 3)),
        ("ビル", "ビールを飲む", None),
        ("タイ", "早く食べたい", None),
        ("パリ", "やっぱり", None),
        ("ぱり", "パリの朝", (0, 2)),
        ("UK", "FUKUOKA", None),
        ("a.*b", "axxb", None),
        ("(株)山川[", "(株)山川", (1, 5)),
        ("C++\\d^", "C++ d", (0, 5)),
    ],
)
def test_whole_words(asked, text, span):
    assert Phrase(asked).find(text) == span
    assert len(scanning.rows_that_may_hold(pa.chunked_array([[text]]), [Phrase(asked)])) >= bool(span)


@pytest.mark.parametrize("text", ["", " ", "・*", "京" * 101])
def test_nothing_to_search_for(text):
    with pytest.raises(TeikeiError):
        Phrase(text)


def test_addresses():
    names = [
        "京都市",
        "京都府京都市",
        "東京都府中市",
        "広島県府中市",
        "福島県耶麻郡猪苗代町",
        "猪苗代町",
        "北海道大学",
        "福島県郡山市",
    ]
    expected = ["京都市", "京都市", "東京都府中市", "広島県府中市", "猪苗代町", "猪苗代町", "北海道大学", "郡山市"]
    assert group_keys([fold(name) for name in names]) == expected


def test_scanning_misses_nothing_that_plain_finding_finds(monkeypatch):
    monkeypatch.setattr(scanning, "_BLOCK", 37)
    rng, letters = random.Random(0), "京都東坂阪ヶがのノヴァバーッティ・ aAé𠮷吉1"
    texts = ["".join(rng.choices(letters, k=rng.randrange(9))) for _ in range(400)]
    for asked in filter(fold, texts[:150]):
        phrase, column = Phrase(asked), pa.chunked_array([["京都", *texts]]).slice(1)
        found = {row for row, text in enumerate(texts) if phrase.find(text)}
        assert texts.index(asked) in found, asked
        assert found <= set(scanning.rows_that_may_hold(column, [phrase]).tolist()), asked
