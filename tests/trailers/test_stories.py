import re

import pytest

from teikei.captions import read_file
from teikei.spots import PAUSE
from teikei.trailers.composing import compose_trailer
from teikei.trailers.options import TrailerOptions
from tests.trailers.conftest import texts, write_programme
from tests.trailers.test_composing import FILES

HISTORY = """
海に開けた城下町 青浜。
幕末の蘭学者 佐伯清三郎は この町で生まれました。
長崎で医術を学んだ清三郎は 藩に願い出て 町で初めての病院を開きます。
その庭には 今も薬草が茂っています。
明治3年 清三郎は 私財を投じ 貧しい子どもたちのために学校を建てました。
港を見下ろす丘には 清三郎の墓が残されています。
彼を慕う人は 今も絶えません。
清三郎の志は 町の医師たちに受け継がれているのです。
""".split("\n")[1:-1]

# Two items that share no subject.
MAGAZINE = """
信州の山里で 四百年も打ち継がれてきた そば。
そばは 冷たい湧き水で締めると 香りが引き立ちます。
村の名人は そばを一日に二百人分も打ちます。
江戸時代 そばは 将軍への献上品でした。
石臼でひいたそばは 甘みが強いといわれています。
そばの花は 秋の初めに畑を白く染めます。
続いては 群馬の畑です。
こんにゃくは 芋を三年かけて育てて作ります。
昔ながらの製法で作られる こんにゃく。
こんにゃくは 灰汁を加えると固まります。
""".split("\n")[1:-1]


def narrated(tmp_path, sentences, **options):
    path = write_programme(tmp_path / "one.srt", [f"＜{one}＞" for one in sentences])
    return compose_trailer(path, TrailerOptions(**options))


def test_a_person_is_presented_in_full_and_no_line_points_outside(tmp_path):
    trailer = narrated(tmp_path, HISTORY, seconds=30)
    assert texts(trailer, "intro") == ["今回の主人公は 幕末の蘭学者 佐伯清三郎。"]
    assert all("清三郎" in text and not re.search("この|その|彼", text) for text in texts(trailer))
    assert re.fullmatch("佐伯清三郎(ゆかりの地を訪ねます|の足跡をたどります)。", *texts(trailer, "closing"))


@pytest.mark.parametrize("seconds", [None, 15, 30])
def test_a_trailer_keeps_to_one_story(tmp_path, seconds):
    trailer = narrated(tmp_path, MAGAZINE, seconds=seconds)
    assert len(trailer["lines"]) >= 3 and all(trailer["subject"][0] in text for text in texts(trailer))


def test_a_closing_claims_only_what_the_narration_speaks_of(tmp_path):
    closings = narrated(tmp_path, MAGAZINE[:3] + MAGAZINE[4:6], alternatives=50)
    assert not re.search("歴史|作法|仕組み|疑問", "".join(line["text"] for line in closings["alternatives"]))
    assert "生涯" not in "".join(texts(narrated(tmp_path, HISTORY)))


@pytest.mark.parametrize("seconds", [15, 30, 60])
def test_a_spot_has_an_intro_a_feature_and_a_closing(seconds):
    closings = set()
    for file in (one for one in FILES if one.stem in ("nature01", "nature05", "travel01", "travel08", "travel14")):
        trailer, sentences = compose_trailer(file, TrailerOptions(seconds=seconds)), read_file(file).texts
        roles = [line["role"] for line in trailer["lines"]]
        assert roles[:2] == ["intro", "feature"] and roles[-1] == "closing" and trailer["seconds"] == seconds
        assert seconds / 2 < sum(line["seconds"] + PAUSE for line in trailer["lines"]) <= seconds
        for line in (line for line in trailer["lines"] if not line["generated"]):
            assert line.get("shortened", False) == (line["text"] != sentences[line["sentence"] - 1])
        closings.add(trailer["lines"][-1]["text"][-7:])
    assert len(closings) >= 3


@pytest.mark.parametrize(
    ("sentences", "options", "reason"),
    [
        (["（太郎）ねえ 僕のこと好き？", "うん 好きだよ。"] * 9, {}, "too little narration"),
        ([f"＜{one}＞" for one in HISTORY], {"seconds": 6}, "fit in 6 s"),
        ([f"＜{one}＞" for one in HISTORY], {"cut_off": 1}, "cut-off"),
    ],
)
def test_no_sound_trailer_says_why(tmp_path, sentences, options, reason):
    trailer = compose_trailer(write_programme(tmp_path / "one.srt", sentences), TrailerOptions(**options))
    assert not trailer["lines"] and reason in trailer["reason"]


def test_a_question_about_an_animal_need_not_name_it():
    trailer = compose_trailer(next(file for file in FILES if file.stem == "nature05"))
    assert texts(trailer, "question") == ["針の効かない相手から どうやって 家族を守るというのでしょう？"]


def test_pins_make_a_trailer_of_talk(tmp_path):
    path = write_programme(tmp_path / "one.srt", ["（太郎）ねえ 僕のこと好き？", "うん 好きだよ。"] * 9)
    assert texts(compose_trailer(path, TrailerOptions(pins=[("question", "僕のこと")]))) == ["ねえ 僕のこと好き？"]
