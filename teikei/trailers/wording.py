"""What an editor holds against a line's wording, heard with nothing before it. Costs are in log-odds."""

import math
import re

from teikei.trailers.cutting import TODAY, run_ons
from teikei.trailers.fitness import LEANING, LONGEST, SHORTEST
from teikei.trailers.trees import Link, Tree, is_polite, spell, subtree_start

_PAIRS = list(zip("「『〝“（(", "」』〞”）)", strict=True))
_NEVER = re.compile(
    f"^(?:{LEANING})|^[ぁぃぅぇぉっゃゅょんーをはがへ…・]|^(?:という|といった|では?な[くい]|のが|のは|にも|とは)"
    "|[…―→➡♪〓]|こちら|そちら|あちら|これら?[はがをものにでこ 、]|ご覧|先ほど|さっき"
    "|ヒント|お分かり|正解|質問|[前先]の[^一-鿿]|次の|同じく"
    "|ど[～ー]?れ[?？でが]|どっち|どちら|のうち|彼[はがのをにもら女]|こんな|このよう|こうし[たて]|あんな"
    "|ないです|すごい|思います|思って(?:い?ます|た)|ですよ|ですね|ますね|んですけ|(?:[ねよさわ]|んだ|てる|てた)[。！!]?$"
)
_COSTS = [
    (re.compile(pattern), cost)
    for pattern, cost in {
        # It points at the picture, or at what came before.
        "この(?![道世国])|ここ(?!ろ|ち)|あの": 3.0,
        "そんな|それ(?!ぞれ)|そこ[でにはがへか]|そう[しいす 、]": 2.5,
        # It counts on a scene that the trailer has not set.
        "(?<![0-9])[2２二]人[はがのをも]|両者|一行|もう[一1１]|今度|同じ|別の|他の|ほかの|残り|翌|当時|再び|以来": 1.5,
        "[0-9][かヶ]?(?:日|月|年|分|時間)[後前]|^(?:午[前後]|[0-9]+[時日月])|今日も|今や|この日|ベスト[0-9]": 1.5,
        "伺い|伺っ|いただ[きい]|頂きま|ましょう$|ください|てみ[るまた]": 1.5,
        # Captions ran two sentences together.
        "もの[一-鿿ァ-ヺあこそま]|[るたいうの](?:まさに|こよい|今回|更に|なんと|実は)": 3.0,
        "[一-鿿つ](?:まさに|実は|一体)|がなんと": 3.0,
        " (?:一方|でも|ところが|そして|しかし|まず|では)[ 、]": 1.5,
    }.items()
]
_HONORIFIC = re.compile("(?<![客屋皆くな人主])(?:さん|君|くん|ちゃん|先生)$")
# They are of something that the sentence does not name.
_PARTS = re.compile(
    "ご?主人|店主|店内?|お店|境内|園内|館内|構内|車内|山頂|頂上?|中|奥|裏|周り|周囲|辺り|相手|距離|重さ|長さ|高さ|大きさ|"
    "数|お?値段|名前?|理由|訳|答え|標的|リーダー|政局|兄弟|[0-9]代目|目的|場所|仕上げ|最初|最後|名物|麓|料理長|社殿|本堂|[町村]|塾|乱|戦い?|家"
)
_MEASURES = ("長さ", "大きさ", "重さ", "高さ")
_EASY_LENGTH, _FOR_A_CHARACTER = 38, 0.07
_FULL_LENGTH = 18  # a shorter line says little
_FOR_RUN_ON, _FOR_STRANGER, _FOR_PART, _FOR_TWO_TOPICS = 3.0, 2.0, 2.0, 1.0
_FOR_THAT, _FOR_THAT_EXPLAINED, _FOR_ALSO, _FOR_LABEL = 3.0, 0.7, 1.0, 2.5


def wording_cost(tree: Tree, subject: str, asks: bool = False) -> float:
    """Infinite for a fragment, and for a line that means nothing by itself."""
    text = spell(tree).removesuffix("…") if is_polite(tree[-1].tail) else spell(tree)
    story = re.match("これは.*(?:物語|記録)", text)
    if not SHORTEST <= len(text) <= LONGEST or _NEVER.search(text[3:].lstrip() if story else text):
        return math.inf
    if any(text.count(left) != text.count(right) for left, right in _PAIRS) or not (asks or _is_finished(tree)):
        return math.inf
    cost = sum(cost for pattern, cost in _COSTS if pattern.search(text))
    cost += _FOR_A_CHARACTER * (max(len(text) - _EASY_LENGTH, 0) + 2 * max(_FULL_LENGTH - len(text), 0))
    cost += _FOR_RUN_ON * len(run_ons(tree))
    cost += _FOR_TWO_TOPICS * (sum(one.tail == "は" and one.link is Link.TOPIC for one in tree) > 1)
    if tree[-1].link is not Link.END and not asks and not TODAY.match(text):
        cost += _FOR_LABEL * all(one.link not in (Link.TOPIC, Link.SUBJECT, Link.RELATIVE) for one in tree)
    for number, one in enumerate(tree):
        cost += _FOR_ALSO * (one.link is Link.TOPIC and one.tail == "も")
        if one.stem == "その":
            explained = any(other.link in (Link.CLAUSE, Link.RELATIVE) for other in tree[:number])
            cost += _FOR_THAT_EXPLAINED if explained else _FOR_THAT
        if one.link is Link.TOPIC and one.stem in _MEASURES and subject not in spell(tree[:number]):
            return math.inf  # of something else
        if one.nominal and subtree_start(tree, number) == number and subject not in one.stem:
            cost += _FOR_STRANGER * bool(_HONORIFIC.search(one.stem))
            cost += _FOR_PART * bool(_PARTS.fullmatch(one.stem) and subject not in text[: text.find(one.stem)])
    return cost


def spoken_of(tree: Tree) -> list[int]:
    """The bunsetsu that say whom or what the sentence is about. With none, it goes on about something earlier."""
    root = len(tree) - 1
    found = [
        number
        for number, one in enumerate(tree[:-1])
        if one.link is Link.TOPIC or (one.link is Link.SUBJECT and _in_main_clause(tree, number))
    ]
    # In 町を守るのは 鐘です, and in a sentence that is one noun phrase, it is the last noun.
    cleft = any(not tree[number].nominal for number in found)
    presented = not found and tree[root].link is Link.NOUN
    nouns = [number for number in found if tree[number].nominal]
    return [*nouns, root] if tree[root].nominal and (cleft or presented) else nouns


def _in_main_clause(tree: Tree, number: int) -> bool:
    head = tree[tree[number].head]
    return head.head < 0 or head.link is Link.CLAUSE or head.tail.endswith(("と", "のは", "のが"))


def _is_finished(tree: Tree) -> bool:
    root = tree[-1]
    if root.nominal and not root.tail:  # a noun ends a sentence if something is said of it
        if any(one.link is Link.CONDITION and one.head == len(tree) - 1 for one in tree):  # the first of a list
            return False
        return any(one.link in (Link.TOPIC, Link.SUBJECT, Link.RELATIVE, Link.OF, Link.CASE) for one in tree[:-1])
    return root.link is Link.END
