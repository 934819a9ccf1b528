"""The networks in the cascade, on text that they were not trained on."""

import os
import subprocess
import sys
from unittest import mock

import pytest

import teikei
from orchestration.services.demo import SAMPLE
from teikei.captions import read_file
from teikei.models import bundled_model, read_model
from teikei.networks import reading
from teikei.networks.weights import FOLDER
from teikei.outline import Outline
from teikei.passages.finding import find_passages
from teikei.passages.plain_reasons import plain_reasons
from teikei.programmes import Programmes

TRAVEL = sorted((SAMPLE / "travel").glob("*.srt"))


def found_in(tmp_path, text, kind="place", **options):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    return teikei.find_passages(tmp_path / "a.txt", kind, **options)


def networks_run(call):
    reading._encoded.cache_clear()
    with mock.patch.object(reading, "run", wraps=reading.run) as run:
        call()
    return [(network, pieces.tobytes()) for (network, pieces), _ in run.call_args_list]


@pytest.mark.parametrize("fast", [False, True])
def test_a_programmes_passages_do_not_depend_on_its_batch(fast):
    def passages(*paths):
        reading._encoded.cache_clear()
        outline = Outline(Programmes.parse({path.stem: read_file(path) for path in paths}))
        return find_passages(outline, bundled_model("place"), reasons=True, fast=fast).to_pylist()

    alone = passages(TRAVEL[1])
    assert len(alone) > 3
    assert alone == [one for one in passages(TRAVEL[0], TRAVEL[1]) if one["programme"] == TRAVEL[1].stem]


def test_a_text_is_read_once_for_both_kinds_and_fast_leaves_the_encoder_out(tmp_path):
    text = "長崎県平戸市の船大工 浜田源七さん。\n海を望む高台の町です。"
    both = networks_run(lambda: found_in(tmp_path, text, None))
    assert [network for network, _ in both] == ["small", "encoder"]
    assert [network for network, _ in networks_run(lambda: found_in(tmp_path, text, None, fast=True))] == ["small"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("やって来たのは 路地裏の人気店 氷屋ぴぃす。\n天然の氷を使った かき氷の専門店です。", "氷屋ぴぃす"),
        ("こちらが APRONS FOOD MARKET。\n地元の野菜が並ぶ 人気の市場です。", "APRONS FOOD MARKET"),
        ("到着したのは 大都市ホーチミン。\nベトナム経済の中心地です。", "ホーチミン"),
    ],
)
def test_a_place_has_its_whole_name_and_no_more(tmp_path, text, name):
    assert [passage["name"] for passage in found_in(tmp_path, text)] == [name]


def test_a_foreign_name_with_a_space_is_one_name(tmp_path):
    found = found_in(tmp_path, "案内してくれるのは ガイドの ティエン ドゥオンさん。", "person")
    assert [passage["name"] for passage in found] == ["ティエン ドゥオン"]


def test_a_common_noun_is_no_name(tmp_path):
    assert found_in(tmp_path, "坂の上に建つ お寺。\n境内には 大きな鐘が残されています。") == []


def test_a_credit_is_no_passage(tmp_path):
    assert found_in(tmp_path, "じゃあ また明日ね\n日本語字幕 浜田 源七", "person", min_score=0) == []


def test_plain_reasons_are_few_and_quote_the_text(tmp_path):
    text = "町の北にある海音寺には 漁師の奉納した絵馬が残されています。"
    (passage,) = found_in(tmp_path, text, explain=True)
    assert 2 <= len(passage["why"]) <= 3 and "言語モデル" in passage["why"][0]
    quoted = [part.split("」")[0] for sentence in passage["why"] for part in sentence.split("「")[1:]]
    assert "海音寺" in quoted and all(part in text for words in quoted for part in words.split(" … "))
    assert not any("前回の言及" in reason["pattern"] for reason in passage["reasons"])
    numbers = [reason["pattern"].split(": ")[0] for reason in passage["reasons"] if reason["pattern"].endswith("以上")]
    assert len(numbers) == len(set(numbers))


def test_a_reason_against_is_not_given_as_one_for():
    reasons = [{"pattern": "直後の語: へ", "vote": -1.0, "words": "へ"}]
    reasons.append({"pattern": "直前の語: {町}", "vote": 0.5, "words": "{町}"})
    assert plain_reasons({"name": "汐見", "kind": "place"}, reasons) == ["名前のすぐ前に「{町}」があります。"]


def test_a_model_without_networks_keeps_format_1_and_its_bytes():
    files = {path.stem: path for path in TRAVEL[:4]}
    labels = [SAMPLE / "labels" / f"{name}.csv" for name in files]
    model = teikei.train(files, labels, "place", from_scratch=True, rounds=5, without=["small", "encoder"])
    assert model.format == 1 and b"networks" not in model.to_bytes() and len(model.stages) == 2
    assert networks_run(lambda: teikei.find_passages(TRAVEL[5], model=read_model(model.to_bytes(), "a"))) == []
    assert bundled_model("place").format == 2


def test_the_networks_fit_in_the_package():
    assert sum(file.stat().st_size for file in FOLDER.glob("*.*")) < 80e6


def test_onnx_runtime_is_told_not_to_report_before_it_loads():
    code = "import os, sys, teikei.networks.weights; print(os.environ[sys.argv[1]], 'onnxruntime' in sys.modules)"
    env = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    said = subprocess.check_output([sys.executable, "-c", code, "ORT_DISABLE_TELEMETRY"], env=env, text=True)
    assert said.split() == ["1", "False"]
