import json
import re

import pytest

from orchestration.services.demo import SAMPLE
from teikei.captions import read_file
from teikei.errors import TeikeiError
from teikei.models import BUNDLED, bundled_model, read_model
from teikei.outline import Outline
from teikei.programmes import Programmes
from teikei.trailers.composing import compose_trailer, compose_trailers
from teikei.trailers.examples import ROLES
from teikei.trailers.model import PAPER_MODEL_FILE
from teikei.trailers.options import TrailerOptions, read_options
from tests.trailers.conftest import PROGRAMME, texts, write_programme

SIX = ["intro", "feature", "feature", "feature", "question", "closing"]
FILES = sorted(SAMPLE.glob("*/*.srt"))


@pytest.fixture(scope="module")
def paper():
    return read_model(PAPER_MODEL_FILE.read_bytes(), "paper")


def test_six_lines_on_the_subject(compose):
    trailer = compose()
    assert [line["role"] for line in trailer["lines"]] == SIX and not trailer["missing"]
    assert trailer["subject"] == ["風鈴"] and all("風鈴" in text for text in texts(trailer))
    assert texts(trailer, "intro")[0].startswith("今回は")
    assert texts(trailer, "question") == ["なぜ 風鈴の縁は ぎざぎざのままなのでしょうか？"]


def test_no_line_or_alternative_is_unfit(compose):
    trailer = compose(alternatives=50)
    offered = [line["text"] for line in trailer["lines"] + trailer["alternatives"]]
    assert len(set(offered)) > len(SIX) and not set(offered[: len(SIX)]) & set(offered[len(SIX) :])
    # A recap, talk, the answer and its sequel, a promotion, a preview and its sequel, and lines that lean on others.
    assert not [
        text for text in offered if re.search("炭焼き|大好き|摩擦|配信|ちょうちん|竹ひご|^(しかし|そ|こ)", text)
    ]


def test_a_generated_closing_names_its_sources(compose):
    closing = compose()["lines"][-1]
    assert (closing["text"], closing["generated"]) == ("夏の軒先に涼しさを運ぶ風鈴の魅力に迫ります。", True)
    assert [(source["start"], source["end"]) for source in closing["sources"]] == [(144, 149), (6, 11)]
    extracted = compose(closing="extracted")["lines"][-1]
    assert (extracted["text"], extracted["generated"]) == ("夏の軒先に涼しさを運ぶ風鈴。", False)


@pytest.mark.parametrize(
    ("sentence", "closing"),
    [
        ("夏の軒先に涼しさを運ぶ風鈴です。", "夏の軒先に涼しさを運ぶ風鈴"),
        ("窯の中で割れてしまった風鈴は 溶かし直します。", None),  # it is said of some only
        ("この町で大切に作られる風鈴。", None),  # it points outside itself
        ("職人は 朝早く起きて 新しい風鈴を作ります。", None),  # the clause is the verb's
        ("夏の軒先に涼しさを運ぶ風鈴の箱です。", None),  # the modifier may be the box's
        ("これが 風鈴の歴史の本です。", None),  # 歴史 is no aspect here
    ],
)
def test_only_a_whole_phrase_is_made_a_closing(tmp_path, sentence, closing):
    sentences = [one.replace("の魅力", "") for one in PROGRAMME if not re.search("涼しさ|南部鉄器", one)]
    sentences[-2:] = [f"＜{sentence}＞"]
    trailer = compose_trailer(write_programme(tmp_path / "one.srt", sentences), TrailerOptions(alternatives=9))
    made = [line for line in trailer["lines"] + trailer["alternatives"] if line["generated"]]
    phrases = {re.match(".*風鈴", line["text"])[0] for line in made if line["role"] == "closing"}
    assert phrases - {"風鈴"} == ({closing} if closing else set()) and "歴史" not in str(made)


def test_a_role_with_no_fit_sentence_is_reported(tmp_path):
    trailer = compose_trailer(write_programme(tmp_path / "one.srt", [one for one in PROGRAMME if "なぜ" not in one]))
    assert trailer["missing"] == [{"role": "question", "count": 1, "reason": "no fit sentence"}]
    talk = compose_trailer(
        write_programme(tmp_path / "talk.srt", ["（太郎）ねえ 僕のこと好き？", "うん 好きだよ。"] * 9)
    )
    assert not talk["lines"] and sum(gap["count"] for gap in talk["missing"]) == len(SIX)


@pytest.mark.parametrize("seconds", [1, 6, 15, 20, 30])
def test_the_lines_fit_the_spot(compose, seconds):
    trailer = compose(seconds=seconds)
    assert trailer["seconds"] == (seconds if trailer["lines"] else 0)
    assert sum(line["end"] - line["start"] for line in trailer["lines"]) <= seconds
    assert {gap["reason"] for gap in trailer["missing"]} <= {"no time left"}


def test_pins_and_rejections(compose):
    assert "やがて 庶民の家にも広まります。" in texts(compose(pins=[("feature", "庶民の家")]), "feature")
    assert texts(compose(pins=[("intro", 44.0)]), "intro")[0].startswith("下町の工房")
    for pointer in ("南部鉄器", 102.0, 104.5):
        trailer = compose(rejects=[pointer])
        assert len(texts(trailer, "feature")) == 3 and "南部鉄器" not in "".join(texts(trailer))
    assert "に迫ります" not in "".join(texts(compose(rejects=["に迫ります"])))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pins": [("intro", "ない言葉")]}, "no sentence has the words"),
        ({"rejects": [9999.0]}, "no sentence has the time 02:46:39"),
        ({"pins": [("intro", 6.0), ("intro", 18.0)]}, "1 intro at most"),
        ({"pins": [("intro", 6.0), ("closing", 6.0)]}, "pinned twice"),
        ({"pins": [("intro", 6.0)], "rejects": ["今回は"]}, "both pinned and rejected"),
        ({"pins": [("intro", 6.0)], "seconds": 3}, "pinned lines take 5.3 s"),
    ],
)
def test_an_impossible_order_says_why(compose, options, message):
    with pytest.raises(TeikeiError, match=message):
        compose(**options)


@pytest.mark.parametrize("typed", ["1:10", "00:01:10", "７０", "44%", "４４％"])
def test_nothing_comes_from_after_the_cut_off(captions, typed):
    trailer = compose_trailer(captions, read_options([], [], typed, alternatives=9))
    lines = trailer["lines"] + trailer["alternatives"]
    assert len(lines) >= 4 and max(one["end"] for line in lines for one in [line, *line.get("sources", ())]) <= 70


def test_a_blurb_sets_the_subject():
    file = SAMPLE / "nature/nature09.srt"
    assert compose_trailer(file)["subject"][0] != "砂漠"
    assert compose_trailer(file, blurb="雨の降らない砂漠を訪ねる。")["subject"][0] == "砂漠"


def test_text_with_no_times(tmp_path):
    (path := tmp_path / "plain.txt").write_text("\n".join(PROGRAMME), "utf-8")
    trailer = compose_trailer(path, TrailerOptions(seconds=20))
    assert trailer["lines"] and trailer["seconds"] == 20
    assert all(line["start"] is None and line["sentence"] for line in trailer["lines"])


@pytest.mark.parametrize("sentence", ["あ", "！？ね", "猫" * 900, "ネコ " * 300 + "です。"])
def test_odd_programmes(tmp_path, paper, sentence):
    path = write_programme(tmp_path / "odd.srt", [sentence])
    for model in (None, paper):
        trailer = compose_trailer(path, model=model)
        assert len(trailer["lines"]) + sum(gap["count"] for gap in trailer["missing"]) == len(SIX)


def test_the_papers_method_fills_every_role_and_grafts_its_closing(paper):
    grafts = 0
    for file in FILES[:6]:
        trailer, sentences = compose_trailer(file, model=paper), read_file(file).texts
        assert [line["role"] for line in trailer["lines"]] == SIX
        *extracted, closing = trailer["lines"]
        assert all(line["text"] == sentences[line["sentence"] - 1] for line in extracted)
        lead, *others = (sentences[source["sentence"] - 1] for source in closing["sources"])
        rest = iter(closing["text"])
        assert closing["generated"] and all(char in rest for char in lead)
        assert (closing["text"] != lead) == bool(others)
        grafts += len(others)
    assert grafts


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_trailer_does_not_depend_on_its_batch(paper, method):
    model = paper if method == "paper" else bundled_model("trailer")
    batch = compose_trailers(Outline(Programmes.parse({file.stem: read_file(file) for file in FILES})), model, {})
    assert batch == [compose_trailer(file, model=model) for file in FILES]


def test_the_sample_has_no_repeated_line_or_clip():
    for file in FILES:
        lines, sentences = compose_trailer(file)["lines"], read_file(file).texts
        assert len({line["text"] for line in lines}) == len({line["start"] for line in lines}) == len(lines)
        for line in (line for line in lines if not line["generated"]):
            rest = iter(sentences[line["sentence"] - 1])
            assert all(char in rest for char in line["text"])


def test_the_bundled_files_hold_short_patterns_and_no_sentences():
    model = bundled_model("trailer")
    assert set(model.roles) == set(ROLES)
    values = [value for ensemble in model.roles.values() for _, value, _ in ensemble.facts]
    words = json.loads((BUNDLED / "trailer-frequencies.json").read_bytes())["words"]
    assert len(values) > 100 and len(words) > 10_000 and max(map(len, values + words)) <= 20
