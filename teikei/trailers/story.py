"""What one programme's trailer is to be about: its subject by name and kind, and the items that it covers."""

import re
from collections import Counter
from enum import Enum, auto
from functools import cached_property

import numpy as np

from teikei.arrays import Hashes, Indices, Mask
from teikei.lexicon import IS_PLACE_NOUN, among
from teikei.parsing import IS_NOUN, IS_NOUN_SUFFIX, IS_PERSON_NAME, IS_PLACE_NAME, IS_PROPER_NOUN, Pos
from teikei.trailers.survey import MOSTLY_TOLD, Survey
from teikei.trailers.terms import hashes_of
from teikei.trailers.trees import Tree, is_polite, read_tree, subtree_start
from teikei.trailers.wording import spoken_of

_OPENING = 0.2  # of a programme
_MAIN_SALIENCE, _FOR_ANNOUNCED, _IF_LATE, _IF_GUEST = 0.3, 0.6, 0.6, 0.2
# 藩士, 跡 and 幕府 are in every story.
_IS_VAGUE, _IF_VAGUE = among("身分", "親族", "藩", "行政区画", "場所", "史跡", "集団"), 0.5
_COMPOUND_SHARE = 0.4  # of a word's uses
_USES_READ, _OFTEN = 30, 3
_FOCUS_REACH, _FARTHEST = 4, 25  # sentences
GUEST = re.compile("旅人|ゲスト|先生は|案内(?:人|役|を頼|して)|リポーター|ご一緒|指南|挑戦者|歩くのは|旅するのは")
_GROUP = re.compile("(?:職人|女性|少年|少女|漁師|藩士|隊士|武士)$")
_SIGHT = re.compile("[一-鿿ァ-ー]{2,}(?:神社|神宮|寺|城|跡|駅|山|岳|湖|滝|島|市|市場|温泉|橋|館|園|堂|商店街)")
_FOREIGN_NAME = re.compile("[ァ-ヺーA-Za-z.]+(?:・[ァ-ヺーA-Za-z]+)+")
_ROYAL = ("天皇", "上皇", "法皇", "親王")
_KIN = re.compile(
    "(?:オス|メス|雄|雌|母親?|父親?|親子?|子|子ども|ヒナ|ひな|赤ちゃん|群れ|夫婦|つがい|女王|体|体重|体温|翼|毛|羽|目|口|歯|足|胃|殻|尾|背中|くちばし|獲物|好物|天敵|巣|卵)(?:たち)?"
)
_FAMILY, _TITLES = hashes_of("家 氏 藩 一門 軍 兵 隊 組"), hashes_of("さん ちゃん ちん くん 君 天皇 上皇 法皇 親王")
_ACTING, _LYING = hashes_of("は が ら も"), hashes_of("で へ に から まで")
_TAGGED = 0.2  # what the dictionary's tag counts for, beside the share of uses with such a particle
PAST = re.compile(
    "時代|世紀|幕末|幕府|明治|江戸[^前]|戦国|平安|鎌倉|藩|武将|武士|朝廷|天皇|上皇|家臣|合戦|挙兵|[軍兵][はがをの]|生涯|伝わ[りっ]"
    "|(?<![0-9,])1?[0-9]{3}年(?![の以間もほ])|^[一-鿿]{2}(?:元|[0-9]+)年"
)
_PAST_SHARE = 0.08  # of the narration
_PLAIN = re.compile("(?<!まし)(?<!でし)[たるだ]。?$")
_IN_COMPOUND = (IS_NOUN | IS_NOUN_SUFFIX) & ~np.isin(
    np.arange(len(Pos)), [Pos.NUMERAL, Pos.ADVERBIAL_NOUN, Pos.ADVERBIAL_SUFFIX, Pos.COUNTER, Pos.COUNTER_NOUN]
)


class Kind(Enum):
    PERSON = auto()
    ANIMAL = auto()
    PLACE = auto()
    THING = auto()


class Story:
    def __init__(self, survey: Survey, programme: int, allowed: Indices) -> None:
        self.survey, self.programme = survey, programme
        self.narration = allowed[survey.usable[allowed]]
        self._own = survey.terms_of(programme)
        self._trees: dict[int, Tree] = {}

    def tree(self, sentence: int) -> Tree:
        if sentence not in self._trees:
            self._trees[sentence] = read_tree(self.survey.outline, sentence)
        return self._trees[sentence]

    @cached_property
    def announcement(self) -> int | None:
        """The sentence of the opening that says what today's programme is about, and not who is in it."""
        survey = self.survey
        early = self.narration[survey.fitness.announces[self.narration] & (survey.positions[self.narration] < _OPENING)]
        return next((one for one in early.tolist() if not GUEST.search(survey.programmes.text(one))), None)

    @cached_property
    def uses(self) -> Indices:
        """The subject's terms in the narration. It is the top noun, unless another main one is announced."""
        survey, terms = self.survey, self.survey.terms
        main = self._own[survey.salience[self._own] >= _MAIN_SALIENCE]
        main = main[np.isin(terms.sentences[main], self.narration, kind="table")]
        if not len(main):
            return main
        announced = terms.sentences[main] == self.announcement
        if survey.in_blurb[main].any():
            announced &= survey.in_blurb[main]
        vague = _IS_VAGUE[survey.outline.classes[terms.firsts[main]]] & (terms.ends[main] - terms.firsts[main] == 1)
        late = survey.positions[terms.sentences[terms.leaders[main]]] > 2 * _OPENING
        worths = survey.salience[main] * np.where(vague, _IF_VAGUE, 1) * np.where(late, _IF_LATE, 1)
        early = self.narration[survey.positions[self.narration] < _OPENING].tolist()
        guests = [one for one, text in zip(early, self.texts, strict=False) if GUEST.search(text)]
        named = main[
            np.isin(terms.sentences[main], guests) & IS_PERSON_NAME[survey.outline.parses.pos[terms.firsts[main]]]
        ]
        worths *= np.where(np.isin(terms.words[main], terms.words[named]), _IF_GUEST, 1)
        best = main[np.argmax(worths + _FOR_ANNOUNCED * announced)]
        return np.asarray(main[terms.words[main] == terms.words[best]])

    @cached_property
    def word(self) -> str:
        """What the narrator calls the subject: 象山, 庭園."""
        if not len(self.uses):
            return ""
        terms, term = self.survey.terms, self.uses[0]
        return self.survey.programmes.morphemes(terms.firsts[term], terms.ends[term])

    @cached_property
    def name(self) -> str:
        """The subject in full: 佐久間象山, 日本庭園."""
        if self.kind is Kind.ANIMAL:
            return self.word
        if self.kind is Kind.THING and (paired := self._paired()):
            return paired
        terms, uses = self.survey.terms, self.uses[:_USES_READ].tolist()
        compounds = [self._compound(term, _IN_COMPOUND) for term in uses]
        counts = Counter(compounds)
        common = [name for name in counts if counts[name] >= max(_COMPOUND_SHARE * len(uses), 2)]
        usual = max(common, key=len, default=self.word if self.word in counts else compounds[0])
        if self.kind is Kind.PERSON:  # a name is given in full once, and shortened after that
            if _GROUP.search(self.word):
                return usual.removesuffix("たち") + "たち"
            full = Counter(self._compound(term, IS_PROPER_NOUN) for term in uses)
            name = max(full, key=lambda name: (name != self.word, full[name], len(name)))
            return name + usual.partition(self.word)[2] if name.endswith(self.word) else name
        for term, compound in zip(uses, compounds, strict=True):
            if terms.sentences[term] == self.announcement and counts[compound] > 1:
                return compound
        return usual if self.kind is Kind.THING or counts[usual] > len(uses) / 2 else self.word

    @cached_property
    def kind(self) -> Kind:
        """The dictionary often takes a place for a person, or a name for a common noun; its particles say more."""
        survey, terms, parses = self.survey, self.survey.terms, self.survey.outline.parses
        if survey.is_animal[self.uses[0]]:
            return Kind.ANIMAL if self.documentary else Kind.THING  # else it is more often caught, or cooked
        firsts, ends = terms.firsts[self.uses], terms.ends[self.uses]
        pos, before, after = (parses.pos.take(at, mode="clip") for at in (firsts, firsts - 1, ends))

        def followed_by(words: Hashes) -> float:
            return float(np.isin(parses.surfaces.take(ends, mode="clip"), words).mean())

        if followed_by(_FAMILY) > _COMPOUND_SHARE:
            return Kind.THING
        speakers = survey.programmes.sentences["speaker"][slice(*survey.programmes.offsets[self.programme :][:2])]
        speaks = len(self.word) > 1 and self.word in speakers.unique().to_pylist()
        if speaks or _GROUP.search(self.word) or self.word.endswith(_ROYAL) or followed_by(_TITLES) > _COMPOUND_SHARE:
            return Kind.PERSON
        in_full = ((before == Pos.SURNAME) | (after == Pos.GIVEN_NAME)).any()
        in_full &= followed_by(_ACTING) >= _COMPOUND_SHARE or IS_PERSON_NAME[pos].any()
        if not (in_full or (IS_PROPER_NOUN[pos] | (pos == Pos.UNKNOWN_NOUN)).any()):
            return Kind.THING
        acts = followed_by(_ACTING) + _TAGGED * (IS_PERSON_NAME[pos].mean() + in_full)
        lies = followed_by(_LYING) + _TAGGED * 2 * IS_PLACE_NAME[pos].mean()
        lies += IS_PLACE_NOUN[survey.outline.classes.take(ends, mode="clip")].mean()
        if acts > lies and (in_full or (IS_PERSON_NAME[pos].any() and followed_by(_ACTING))):
            return Kind.PERSON
        return Kind.PLACE if lies >= _TAGGED else Kind.THING

    @cached_property
    def documentary(self) -> bool:
        return bool(self.survey.told_shares[self.programme] > MOSTLY_TOLD)

    @cached_property
    def historical(self) -> bool:
        """Whether it tells of the past throughout."""
        told_of = self.documentary and self.kind is not Kind.ANIMAL
        return told_of and sum(bool(PAST.search(text)) for text in self.texts) >= _PAST_SHARE * len(self.texts)

    @cached_property
    def texts(self) -> list[str]:
        """Of the narration."""
        return list(self.survey.programmes.sentences["text"].take(self.narration).to_pylist())

    @cached_property
    def polite(self) -> bool:
        """Whether the narrator ends sentences with です and ます."""
        some = self.texts[: 2 * _USES_READ]
        return sum(map(is_polite, some)) >= sum(bool(_PLAIN.search(text)) for text in some) / 2

    def item(self, sentence: int, tree: Tree) -> str:
        """What the line is about, if that is the title of its chapter, or a sight or person that it describes."""
        titles = self.survey.chapter_titles[self.survey.chapter_of[sentence]]
        for number in spoken_of(tree):
            one = tree[number]
            if one.named and any(title in one.stem for title in titles):
                return one.stem
            is_name = _SIGHT.fullmatch(one.stem) or (
                one.named and one.stem.endswith("さん") and tree[number - 1].nominal
            )
            if is_name and self.kind is not Kind.ANIMAL and subtree_start(tree, number) < number:
                return one.stem
            if one.stem in titles and len(one.stem) > 1 and sum(one.stem in text for text in self.texts) >= _OFTEN:
                return one.stem
        return ""

    def covers(self, sentence: int) -> bool:
        """Whether the sentence is in the part of the programme that the subject stands for."""
        survey = self.survey
        if self.kind is Kind.THING and self.announcement is None:
            return bool(survey.chapter_of[sentence] in survey.chapter_of[survey.terms.sentences[self.uses]])
        last = survey.terms.sentences[self.uses[-1]]
        after = self.kind is Kind.THING and survey.fitness.told[last:sentence].sum() > _FARTHEST
        return bool(survey.straying[:, sentence].min() <= _FARTHEST and not after)

    def is_about_subject(self, tree: Tree) -> bool:
        return any(self.mention.search(tree[number].stem) for number in spoken_of(tree))

    def is_about_its_kind(self, tree: Tree) -> bool:
        """Of an animal: its young, its mate or its body."""
        topics = spoken_of(tree)
        return self.kind is Kind.ANIMAL and bool(topics) and bool(_KIN.fullmatch(tree[topics[0]].stem))

    def goes_on_about_subject(self, sentence: int) -> bool:
        """Whether a sentence that leaves out what it is about means the subject."""
        survey, terms = self.survey, self.survey.terms
        animal = self.kind is Kind.ANIMAL
        first = max(sentence - _FOCUS_REACH, survey.programmes.offsets[self.programme])
        if sentence < terms.sentences[self.uses[0]]:
            return False
        if animal:  # a narrator names it once, and others as they come
            near = np.arange(terms.offsets[first], terms.offsets[sentence + 1])
            others = any(not self.mention.search(terms.spell(term)) for term in near[survey.is_animal[near]].tolist())
            if others or any("さん" in survey.programmes.text(one) for one in range(first, sentence + 1)):
                return False
        for earlier in range(sentence - 1, first - 1, -1):
            if survey.fitness.told[earlier] and (topics := spoken_of(tree := self.tree(earlier))):
                if self.is_about_subject(tree) or self.is_about_its_kind(tree):
                    return True
                if not animal or earlier == sentence - 1 or any(tree[number].named for number in topics):
                    return False
        return animal

    @cached_property
    def mention(self) -> re.Pattern[str]:
        """The subject's word. オオソリハシシギ is called シギ too."""
        terms, words = self.survey.terms, {self.word}
        if self.kind is Kind.ANIMAL:
            animals = self._own[self.survey.is_animal[self._own] & terms.is_first[self._own]]
            words.update(word for word in map(terms.spell, animals.tolist()) if self.word.endswith(word))
        return re.compile("|".join(f"(?<![ァ-ー]){re.escape(word)}" for word in sorted(words)))

    def _paired(self) -> str:
        """The subject with another main word, where the narrator joins the two by の again and again: 旬の食材."""
        others = (other for other in self.survey.subjects(self.programme) if self.word not in other)
        pairs = [pair for other in others for pair in (f"{self.word}の{other}", f"{other}の{self.word}")]
        counts = {pair: sum(pair in text for text in self.texts) for pair in pairs}
        return max((pair for pair in pairs if counts[pair] >= _OFTEN), key=counts.__getitem__, default="")

    def _compound(self, term: int, joins: Mask) -> str:
        """This use with the words beside it whose parts of speech are marked."""
        outline, terms, pos = self.survey.outline, self.survey.terms, self.survey.outline.parses.pos
        first, end = int(terms.firsts[term]), int(terms.ends[term])
        left, right = outline.parses.sentence_morphemes[terms.sentences[term] :][:2].tolist()
        while first > left and joins[pos[first - 1]] and outline.is_word[first - 1]:
            first -= 1
        counters = (Pos.COUNTER, Pos.COUNTER_NOUN) if joins is _IN_COMPOUND else ()  # after a name, 組 counts nothing
        while end < right and (joins[pos[end]] or pos[end] in counters) and outline.is_word[end]:
            end += 1
        if self.kind is not Kind.PERSON:
            first -= first > left and pos[first - 1] == Pos.PREFIX
        elif first - 2 >= left and pos[first - 1] == Pos.SPACE and pos[first - 2] == Pos.SURNAME:  # 勝 海舟
            first -= 2
        name = outline.programmes.morphemes(first, end)
        foreign = _FOREIGN_NAME.findall(outline.programmes.text(terms.sentences[term]))
        return next((whole for whole in foreign if name in whole), name)
