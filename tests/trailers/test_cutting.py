import math

import pytest

from teikei.captions import read_file
from teikei.trailers.cutting import cuts
from teikei.trailers.examples import outline_of
from teikei.trailers.trees import read_tree, spell
from teikei.trailers.wording import wording_cost
from tests.trailers.test_composing import FILES


def tree_of(sentence):
    return read_tree(outline_of({"one": [sentence]}), 0)


def forms(sentence):
    return {spell(tree) for tree in cuts(tree_of(sentence), "風鈴")}


@pytest.mark.parametrize(
    ("sentence", "core"),
    [
        ("今回は そんな風鈴の工房を訪ねます。", "今回は 風鈴の工房を訪ねます。"),
        ("やがて 風鈴は 庶民の家にも広まります。", "風鈴は 庶民の家にも広まります。"),
        ("職人は ガラスを溶かし 息だけで丸い風鈴を作ります。", "職人は 息だけで丸い風鈴を作ります。"),
        ("風鈴は 夏の道具ですが 工房は冬も休みません。", "風鈴は 夏の道具です"),
        ("長い旅から戻った田中は 港町に工房を開きました。", "田中は 港町に工房を開きました。"),
        ("工房は朝から動いています 風鈴は 一日に百個も生まれます", "風鈴は 一日に百個も生まれます"),
    ],
)
def test_a_sentence_is_cut_to_its_core(sentence, core):
    assert core in forms(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "風鈴は 縁を磨けば 澄んだ音色を出せなくなります。",  # a condition
        "割れた風鈴は 二度と元の音には戻りません。",  # not every 風鈴
        "風鈴は 江戸時代に広まり とても高価な品とされていました。",  # only then
        "そこで売られる風鈴は どれも手作りです。",
        "風鈴は 夏は もちろん 秋にも売れます。",
        "職人は 鉄を溶かして作った 重い風鈴を軒先につるします。",  # the clause is the noun's
    ],
)
def test_no_cut_changes_what_is_said(sentence):
    assert forms(sentence) == {sentence}


def test_a_cut_adds_nothing_and_keeps_the_order():
    sentences = [text for file in FILES[::5] for text in read_file(file).texts]
    outline, shortened = outline_of({"all": sentences}), 0
    for number, sentence in enumerate(sentences):
        for tree in cuts(read_tree(outline, number), "ムササビ"):
            rest = iter(sentence)
            assert all(char in rest for char in spell(tree))
            assert all(place < one.head < len(tree) for place, one in enumerate(tree[:-1]))
            shortened += spell(tree) != sentence
    assert shortened > 50


@pytest.mark.parametrize(
    "line",
    [
        "ではなく 風鈴の音を楽しみます。",
        "今回は 涼しい音色の風鈴で",
        "こよいは 見事な技と音色を備えた…",
        "風鈴の秘密は こちらの部品です。",
        "それが 風鈴の始まりといわれています。",
        "「風鈴は 夏の音ですと職人は言います。",
    ],
)
def test_a_fragment_or_a_pointer_is_no_line(line):
    assert wording_cost(tree_of(line), "風鈴") == math.inf
    assert wording_cost(tree_of("風鈴は 魔よけとして寺の軒先につるされていました。"), "風鈴") == 0
