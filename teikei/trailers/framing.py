"""Generated intros and closings: the narrator's description of the subject, in a frame that the narration bears out.

今回の主役は + 真冬の川に潜る小鳥 カワガラス。    カワガラス + の子育てを見つめます。
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from teikei.trailers.cutting import run_ons
from teikei.trailers.story import PAST, Kind, Story
from teikei.trailers.trees import Link, Tree, subtree_start


class Description(NamedTuple):
    """A noun phrase that ends in the subject's full name."""

    text: str
    sentence: int
    worth: float


class Ending(NamedTuple):
    text: str
    sentences: tuple[int, ...]  # one that bears it out, if it claims anything


class _Frame(NamedTuple):
    kinds: tuple[Kind, ...]
    polite: str
    plain: str
    cues: str = ""  # what the narration must speak of
    share: float = 0.0  # in how many of its sentences; half as many will do where few name the subject


_PERSON, _ANIMAL, _PLACE, _THING = ((kind,) for kind in Kind)
_FRAMES = [
    _Frame(
        _PERSON,
        "ゆかりの地を訪ねます",
        "ゆかりの地を訪ねる",
        "ゆかり|跡|残され|残って|[墓碑]|生家|屋敷|神社|寺|邸|滞在|地[をでに]",
        0.2,
    ),
    _Frame(_PERSON, "の生涯をたどります", "の生涯をたどる", "生まれ|生涯|晩年|世を去|最期|亡くな|育[ちっ]", 0.2),
    _Frame(_PERSON, "の思いに迫ります", "の思いに迫る", "思い|志[をはが]|決意|信念|願い[をがは]|覚悟", 0.2),
    _Frame(_PERSON, "の恋の行方を追います", "の恋の行方を追う", "恋|告白", 0.1),
    _Frame(
        _ANIMAL, "の子育てを見つめます", "の子育てを見つめる", "子育て|ヒナ|ひな|親子|赤ちゃん|母親|子[はがをの]", 0.08
    ),
    _Frame(_ANIMAL, "の恋の季節を追います", "の恋の季節を追う", "求愛|プロポーズ|産卵|メスが", 0.05),
    _Frame(_ANIMAL, "の旅を追います", "の旅を追う", "旅|渡り", 0.04),
    _Frame(_ANIMAL, "の謎に迫ります", "の謎に迫る", "謎|なぜ|どうして|不思議", 0.03),
    _Frame(_ANIMAL, "の暮らしを見つめます", "の暮らしを見つめる", "暮ら|巣|食べ|獲物", 0.06),
    _Frame(_PLACE, "の歴史をひもときます", "の歴史をひもとく", PAST.pattern, 0.2),
    _Frame(_THING, "をめぐる歴史をたどります", "をめぐる歴史をたどる", PAST.pattern, 0.2),
    _Frame(_PLACE, "の自然を訪ねます", "の自然を訪ねる", "森|渓谷|滝|原生|山頂|紅葉", 0.2),
    _Frame(_PLACE, "の味を訪ねます", "の味を訪ねる", "味|料理|名物|おいし", 0.2),
    _Frame(_PLACE, "を巡る旅です", "を巡る旅だ", "旅|列車|駅|向かい", 0.15),
    _Frame(_THING, "のおいしさに迫ります", "のおいしさに迫る", "おいし|うま[み味]|絶品|風味|食感", 0.15),
    _Frame(_THING, "を支える技に迫ります", "を支える技に迫る", "職人|技[がをはでの]|名人", 0.15),
    _Frame(_THING, "の魅力をお届けします", "の魅力をお届けする", "美し|人気|愛さ|逸品|魅|楽し", 0.2),
    _Frame(_THING, "の仕組みに迫ります", "の仕組みに迫る", "仕組み|開発|構造", 0.08),
    _Frame(_THING, "にまつわる疑問を解き明かします", "にまつわる疑問を解き明かす", "[?？]$", 0.25),
    _Frame(_THING, "の作法をご紹介します", "の作法を紹介する", "作法|マナー|流儀", 0.08),
]
_CUES = [re.compile(frame.cues) for frame in _FRAMES]
# True of any programme about such a subject.
_LAST_RESORTS = {
    Kind.PERSON: ("の姿を追います", "の姿を追う"),
    Kind.ANIMAL: ("の姿を追います", "の姿を追う"),
    Kind.PLACE: ("を訪ねます", "を訪ねる"),
    Kind.THING: ("をご紹介します", "を紹介する"),
}
_OPENINGS = {
    Kind.PERSON: "今回の主人公は",
    Kind.ANIMAL: "今回の主役は",
    Kind.PLACE: "今回の舞台は",
    Kind.THING: "今回 注目するのは",
}
_ASPECT = "の ?(魅力|秘密|謎|素顔|暮らし|生態|子育て|歴史|神髄|知恵|物語)(?![一-鿿のと])"
_FEWEST_CUES = 2

_LONGEST, _EASY_LENGTH = 44, 26  # characters of a description
# Words that point outside the phrase, and marks of a sentence that was run into the next.
_OUTSIDE = re.compile(
    "[こそあど](?:の|れ|んな|ちら|こ)|^[こそ]う|[こそ]う[しいす 、]|彼|今回|今日|今度|本日|"
    "こよい|先ほど|続い|次の|同じ|もう|更に|さらに|他の|^(?:結果|今[ や]|現在)|最後の|まず|"
    "です|ます|まし|ませ|でしょ|ござ|ください|ものの|ような|[2２]人の|再び|"
    "[?？!！…。―♪〓「」『』〝〞“”]"
)
_FOR_TITLE, _FOR_PRESENTED, _FOR_FULL_NAME = 1.5, 1.5, 1.0
_USES_READ, _SHORTEST_CLAUSE = 14, 9


def descriptions(story: Story) -> list[Description]:
    """The best first."""
    survey, found = story.survey, []
    for sentence in list(dict.fromkeys(survey.terms.sentences[story.uses].tolist()))[:_USES_READ]:
        if survey.fitness.asks[sentence]:
            continue
        tree = story.tree(sentence)
        for head, one in enumerate(tree):
            if story.word in one.stem and (described := _described(story, tree, head)):
                worth = described[1] - 2 * survey.positions[sentence] - 0.15 * max(len(described[0]) - _EASY_LENGTH, 0)
                found.append(Description(described[0], sentence, float(worth)))
    return sorted(found, key=lambda one: -one.worth)


def opening(story: Story, phrase: str) -> str:
    return f"{_OPENINGS[story.kind]} {phrase}。"


def endings(story: Story) -> Iterator[Ending]:
    """What may follow the subject in a closing: first what the narrator says of it, then what is most spoken of."""
    sentences, aspect = story.narration.tolist(), re.compile(re.escape(story.name) + _ASPECT)
    for sentence, text in zip(sentences, story.texts, strict=True):
        if found := aspect.search(text):
            yield Ending(f"の{found[1]}に{'迫ります' if story.polite else '迫る'}。", (sentence,))
            break
    # Where the programme has other items too, only the sentences that name the subject count.
    throughout = story.historical or (story.kind is not Kind.THING and story.documentary)
    told = [pair for pair in zip(sentences, story.texts, strict=True) if throughout or story.word in pair[1]]
    borne_out = []
    for frame, cues in zip(_FRAMES, _CUES, strict=True):
        if story.kind in frame.kinds:
            speaking = [sentence for sentence, text in told if cues.search(text)]
            needed = frame.share * len(told) * (1 if story.kind in (Kind.PERSON, Kind.PLACE) else 0.5)
            if len(speaking) >= max(needed, _FEWEST_CUES):
                text = frame.polite if story.polite else frame.plain
                borne_out.append((-len(speaking) / frame.share, Ending(f"{text}。", (speaking[0],))))
    yield from (ending for _, ending in sorted(borne_out))
    if story.kind is Kind.PERSON and story.historical:
        yield Ending(f"の足跡を{'たどります' if story.polite else 'たどる'}。", ())
    else:
        yield Ending(_LAST_RESORTS[story.kind][not story.polite] + "。", ())


def digest_closing(story: Story, items: Sequence[str]) -> str:
    """It names the first and last item of the trailer, and claims only that both are in the programme."""
    verb = "お届けします" if story.polite else "お届けする"
    return f"{items[0]}から {items[-1]}まで たっぷりと{verb}。"


def _described(story: Story, tree: Tree, head: int) -> tuple[str, float] | None:
    """The noun phrase that this bunsetsu heads, if it is surely whole and says something, and its worth."""
    one, first, is_root = tree[head], subtree_start(tree, head), head == len(tree) - 1
    # Before の the modifiers may be the next noun's.
    if one.tail not in (("", "です", "でした", "だ") if is_root else ("は", "が", "を")):
        return None
    breaks = [number + 1 for number in run_ons(tree) if number < head - 1]
    topics = [number + 1 for number in range(first, head) if tree[number].link in (Link.TOPIC, Link.SUBJECT)]
    clefts = [number for number in topics if tree[number - 1].head == head]
    start = max([first, *breaks, *clefts])
    # Only a phrase that starts its sentence, or follows its topic, can't have lost its start to a wrong parse.
    if start and start not in breaks and tree[start - 1].link not in (Link.TOPIC, Link.ADVERB) and start not in clefts:
        return None
    inside, title = tree[start:head], one.stem.removesuffix(story.name).removesuffix(story.word)
    if title == one.stem or (title and not title.endswith(" ")) or not (inside or title):
        return None
    # 高級な豆腐は… is said of some 豆腐, and not of the subject.
    if story.kind is Kind.THING and not is_root and not story.historical:
        return None
    joins = (Link.RELATIVE, Link.OF, Link.NOUN)
    if any(other.link is Link.TOPIC or (other.head == head and other.link not in joins) for other in inside):
        return None
    # Unless the phrase ends its sentence, a linked clause or an agent in it may belong to the sentence's own verb.
    if one.tail in ("が", "を") and any(other.link is Link.CLAUSE or other.tail in ("が", "で") for other in inside):
        return None
    titled = bool(title) or inside[-1].link is Link.NOUN
    if titled and story.kind is Kind.PERSON and (title or inside[-1].stem).rstrip().endswith(tuple("県市区町村年月日")):
        return None  # a date, or a place of the same name
    if not titled and not any(other.link is Link.RELATIVE for other in inside):
        return None
    before = "".join(other.text for other in inside).lstrip() + title
    if _OUTSIDE.search(before) or story.word in before or not 4 <= len(before) <= _LONGEST - len(story.name):
        return None
    if not titled and len(before) < _SHORTEST_CLAUSE:  # 思い詰めた is true of a moment only
        return None
    worth = _FOR_TITLE * titled + _FOR_PRESENTED * is_root + _FOR_FULL_NAME * (story.name in one.stem)
    return before + story.name, worth
