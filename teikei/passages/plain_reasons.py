"""A passage's reasons as a few sentences of plain Japanese. Each says only what a pattern really matched."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_MOST = 3
_FAINTEST_VOTE = 0.05
_KIND_NAMES = {"place": "場所", "person": "人物"}
# A topic, which is spoken of once; patterns; and what to say. The first that matches is used.
_WORDINGS = [
    (topic, re.compile(pattern), sentence)
    for topic, pattern, sentence in (
        ("network", "言語モデルの判定", "言語モデルが前後の文を読み、「{name}」を{kind}の紹介と判定しました。"),
        ("network", "小型モデルの判定", "「{name}」の前後の言い回しが、{kind}の紹介によくあるものです。"),
        ("network", "言語モデルの特徴", "言語モデルの見るところ、「{name}」は学習した例に似ています。"),
        ("type", "(名前が示す)?場所の種類: [a-z]+", "名前や前後の文から、場所の種類は {value} と見られます。"),
        ("name", "キーが名前一覧にある", "「{name}」は登録された名前の一覧にあります。"),
        ("name", "キーが敬称つき", "「{name}」に敬称が付いています。"),
        ("name", "キーが肩書きつき", "「{name}」に肩書きや続柄が添えられています。"),
        ("name", "キーが括弧つき", "「{name}」が括弧でくくられています。"),
        ("name", "キーが地名を含む", "「{name}」は地名を含んでいます。"),
        ("name", "キーが人名を含む", "「{name}」は人名を含んでいます。"),
        ("name", "キーが場所の語で終わる", "「{name}」は場所を表す語で終わる名前です。"),
        ("name", "キーの末尾の語類?: .*", "名前に「{words}」が付いています。"),
        ("name", "キーの末尾の字: .", "名前が「{value}」で終わります。"),
        ("after", "キーの付属語: .*", "名前の後に「{words}」が続きます。"),
        ("after", "直後の語: ∅", "名前で文が終わっています。"),
        ("after", "直後の[23]?語類?: .*", "名前のすぐ後に「{words}」が続きます。"),
        ("before", "直前の語: ∅", "文が名前から始まっています。"),
        ("before", "直前の2?語類?: .*", "名前のすぐ前に「{words}」があります。"),
        (
            "words",
            "(キーより[前後]の語類?|[23]つ[前後]の語類?|係り先の(主辞|語類)): .*",
            "同じ文に「{words}」とあります。",
        ),
        ("next", "次の文の最初の語類?: .*", "次の文が「{words}」で始まります。"),
        ("ending", "文の終わり方: 体言止め", "見出しのように、名詞で終わる文です。"),
        ("shape", r"\{.*", "「{words}」という文の組み立てが、学習した紹介の文に似ています。"),
        ("voice", "ナレーションの印", "ナレーションの文です。"),
        ("pause", r"文の前の間\(秒\): [25]以上", "直前に２秒以上の間があります。"),
    )
]


def plain_reasons(passage: Mapping[str, Any], reasons: Sequence[Mapping[str, Any]]) -> list[str]:
    """`reasons` are the technical ones, strongest first. Those against the passage are not put into words."""
    fields = {"name": passage["name"] or "…", "kind": _KIND_NAMES.get(passage["kind"], passage["kind"])}
    said: dict[str, str] = {}
    # The encoder's word is the later and surer one, whatever its vote.
    for reason in sorted(reasons, key=lambda reason: reason["pattern"] != "言語モデルの判定"):
        for topic, pattern, sentence in _WORDINGS:
            if reason["vote"] >= _FAINTEST_VOTE and pattern.fullmatch(reason["pattern"]):
                if reason["words"] or "{words}" not in sentence:
                    value = reason["pattern"].partition(": ")[2]
                    said.setdefault(topic, sentence.format(words=reason["words"], value=value, **fields))
                break
    return list(said.values())[:_MOST]


def with_plain_reasons(passage: dict[str, Any]) -> Any:
    """With `why`, if it has `reasons`."""
    return passage | {"why": plain_reasons(passage, passage["reasons"] or ())} if "reasons" in passage else passage
