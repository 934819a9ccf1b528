import random

import pytest

from teikei.addresses import group_keys
from teikei.errors import TeikeiError
from teikei.readings import readings
from teikei.search_terms import is_short, letter_pairs, pair_runs, speaker_keys, word_runs, words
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


def holds(terms, runs):
    return any(f" {' '.join(run)} " in f" {' '.join(terms.split())} " for run in runs)


def by_terms(phrase, text):
    """What the index does with them."""
    if is_short(phrase):
        return holds(words(["前の文", text])[1], word_runs(phrase))
    return holds(letter_pairs(["前の文", text])[1], pair_runs(phrase))


@pytest.mark.parametrize("spellings", ALIKE, ids=lambda spellings: spellings[0])
def test_each_spelling_finds_the_others(spellings):
    for asked in spellings:
        phrase = Phrase(asked)
        assert not by_terms(phrase, "どこでもない")
        for written in spellings:
            assert phrase.find(f"ここは「{written}」です") == (4, 4 + len(written))
            assert by_terms(phrase, f"ここは「{written}」です")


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
    assert by_terms(Phrase(asked), text) == bool(span) or " " in text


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


def test_pairs_miss_nothing_that_plain_finding_finds():
    rng, letters = random.Random(0), "京都東坂阪ヶがのノバーッ・ aAé𠮷吉1"
    texts = ["".join(rng.choices(letters, k=rng.randrange(9))) for _ in range(400)]
    pairs = letter_pairs(texts)
    for asked in filter(fold, texts[:150]):
        phrase = Phrase(asked)
        found = [row for row, text in enumerate(texts) if phrase.find(text)]
        assert found, asked
        assert not pair_runs(phrase) or all(holds(pairs[row], pair_runs(phrase)) for row in found), asked


@pytest.mark.parametrize(
    ("name", "reading", "spelling"),
    [("京都府京都市", "キョウト", "京都"), ("清水寺", "キヨミズデラ", "清水寺"), ("上田城", "ウエダジョウ", "上田城")],
)
def test_readings(name, reading, spelling):
    assert (reading, spelling) in readings(name)


@pytest.mark.parametrize(
    ("label", "is_he"),
    [("秀吉", True), ("豊臣秀吉", True), ("秀吉の声", True), ("秀吉・寧", True), ("秀吉の母", False)],
)
def test_a_speakers_labels(label, is_he):
    assert ("秀吉" in speaker_keys(label)) == is_he
