"""One sentence's dependency tree as plain objects, for the few sentences that may become lines."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from teikei.outline import Outline
from teikei.parsing import IS_NOUN, IS_NOUN_SUFFIX, IS_PROPER_NOUN, Form, Pos


class Link(Enum):
    """How a bunsetsu joins its head."""

    TOPIC = auto()  # 風鈴は
    SUBJECT = auto()  # 風鈴が
    CASE = auto()  # 風鈴を, and whatever else a predicate needs
    OF = auto()  # 風鈴の, 風鈴や, この
    RELATIVE = auto()  # 涼しさを運ぶ
    CLAUSE = auto()  # 鉄を流し: the sentence is true without it
    CONDITION = auto()  # 鉄を流せば: the sentence is not
    ADVERB = auto()
    NOUN = auto()  # with no particle
    END = auto()  # a finished predicate


class Bunsetsu(NamedTuple):
    text: str  # with its spaces and punctuation
    stem: str  # up to its head word
    tail: str  # the function words after that
    head: int  # counted within the tree; -1 for the root
    link: Link
    nominal: bool
    named: bool  # it holds a proper noun
    offset: int  # of its first character in the sentence

    @property
    def pauses(self) -> bool:
        """Captions write a comma as a space."""
        return self.text[-1] in " 、，"


Tree = Sequence[Bunsetsu]

_NOMINAL = frozenset(pos for pos in Pos if (IS_NOUN | IS_NOUN_SUFFIX)[pos] or pos == Pos.PRONOUN)
_NAMES = frozenset(pos for pos in Pos if IS_PROPER_NOUN[pos] and pos != Pos.COUNTRY)
_ADVERBS = frozenset({Pos.ADVERB, Pos.CONJUNCTION, Pos.INTERJECTION, Pos.ADVERBIAL_NOUN, Pos.ADVERBIAL_SUFFIX})
_VERBS = frozenset({Pos.VERB, Pos.LIGHT_VERB})
_MARKS = " 、，。…!！?？「」『』〝〞〟“”"
_TIME = re.compile("(?:[年月日時春夏秋冬朝夜末初]|時代|世紀|年間|以来|以降|ころ|頃|初め)$")
_CONDITION = re.compile("(?:ば|たら|だら|なら|ても|でも|と|ては|ても)$")
_POLITE = re.compile("(?:です|ます|でした|ました|ません|ましょう|でしょう)$")


def read_tree(outline: Outline, sentence: int) -> Tree:
    parses, text = outline.parses, outline.programmes.text(sentence)
    first, end = parses.sentence_bunsetsu[sentence : sentence + 2].tolist()
    start, stop = parses.sentence_morphemes[sentence : sentence + 2].tolist()
    bounds = (parses.bunsetsu_morphemes[first : end + 1] - start).tolist()
    chars = (parses.morpheme_chars[start : stop + 1] - parses.morpheme_chars[start]).tolist()
    pos, forms, is_word = (column[start:stop].tolist() for column in (parses.pos, parses.form, outline.is_word))
    heads, head_words = parses.heads[first:end].tolist(), (parses.head_words[first:end] - start).tolist()
    tree = []
    for left, right, head, word in zip(bounds, bounds[1:], heads, head_words, strict=False):
        last = right - 1
        while last > left and not is_word[last]:
            last -= 1
        stem, tail = text[chars[left] : chars[word + 1]], text[chars[word + 1] : chars[right]].strip(_MARKS)
        tree.append(
            Bunsetsu(
                text[chars[left] : chars[right]],
                stem.strip(_MARKS),
                tail,
                head - first if head >= 0 else -1,
                _link(stem, tail, pos[word], pos[last], forms[last]),
                pos[word] in _NOMINAL,
                not _NAMES.isdisjoint(pos[left:right]),
                chars[left],
            )
        )
    return tree


def subtree_start(tree: Tree, head: int) -> int:
    """The first bunsetsu that depends on this one, however indirectly. Dependencies don't cross."""
    first = head
    while first and 0 <= tree[first - 1].head <= head:
        first -= 1
    return first


def part(tree: Tree, kept: Sequence[int]) -> Tree:
    """The tree of these bunsetsu alone. One whose head is gone depends on the last."""
    places, root = {old: new for new, old in enumerate(kept)}, len(kept) - 1
    return [tree[old]._replace(head=places.get(tree[old].head, root) if old != kept[-1] else -1) for old in kept]


def spell(tree: Tree) -> str:
    return "".join(one.text for one in tree).strip(" 、，")


def is_polite(text: str) -> bool:
    return bool(_POLITE.search(text.rstrip(_MARKS)))


def _link(stem: str, tail: str, head_word: int, last: int, form: int) -> Link:
    nominal = head_word in _NOMINAL
    if last == Pos.BINDING_PARTICLE and (nominal or tail.endswith("のは")):
        if tail in ("は", "も", "とは", "こそ") or not nominal:
            return Link.ADVERB if head_word in _ADVERBS or _TIME.search(stem) else Link.TOPIC
        return Link.CASE
    if last == Pos.CASE_PARTICLE and tail.endswith("が"):
        return Link.SUBJECT
    if last == Pos.ADNOMINAL or tail.endswith(("の", "や")) or (nominal and tail in ("という", "といった")):
        return Link.OF
    if not nominal and _CONDITION.search(tail) and last != Pos.CASE_PARTICLE:
        return Link.CONDITION
    if last == Pos.CONJUNCTIVE_PARTICLE or (form == Form.CONTINUATIVE and head_word in _VERBS and tail[-1:] != "に"):
        return Link.CLAUSE
    if is_polite(tail) or form in (Form.TERMINAL, Form.VOLITIONAL) or last == Pos.FINAL_PARTICLE:
        return Link.END
    if form == Form.ATTRIBUTIVE:
        return Link.RELATIVE
    if last in _ADVERBS or (nominal and not tail and _TIME.search(stem)):
        return Link.ADVERB
    return Link.NOUN if last in _NOMINAL else Link.CASE
