"""The lines that one programme offers for each role, each with its merit in log-odds."""

import math
import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from teikei.arrays import Floats, Indices
from teikei.trailers.cutting import cuts, run_ons
from teikei.trailers.examples import Role
from teikei.trailers.framing import Description, descriptions, endings, opening
from teikei.trailers.lines import Line
from teikei.trailers.story import GUEST, Kind, Story
from teikei.trailers.trees import Link, Tree, spell, subtree_start
from teikei.trailers.wording import spoken_of, wording_cost


class Tie(Enum):
    """How a line belongs to the story."""

    ABOUT = auto()  # it speaks of the subject
    NAMES = auto()  # it speaks of something else, and names the subject
    ITEM = auto()  # it speaks of a named item of the programme
    IMPLIED = auto()  # it means the subject, so it must follow a line that speaks of that
    FOLLOWS = auto()  # it describes what the sentence before presented, so it must follow that
    NEAR = auto()  # it has a subject of its own, and is best from beside a mention


class Offer(NamedTuple):
    line: Line
    merit: float
    tie: Tie = Tie.ABOUT
    item: str = ""


_TRUST = 0.6  # in the classifiers' margins, beside the rules' costs
_FOR_TIE = {Tie.ABOUT: 2.5, Tie.NAMES: 2.0, Tie.ITEM: 1.5, Tie.IMPLIED: 0.8, Tie.FOLLOWS: 1.5, Tie.NEAR: -1.5}
_FOR_NAMELESS = _FOR_FAR = 1.5
_FOR_SIDE_STORY = 1.5  # an item, where the story is of one person or animal
_FOR_CUT = 0.3  # it needs a new voice-over
_WORST_WORDING = 2.9
_FOR_ANNOUNCEMENT, _FOR_NAMING, _FOR_FRAME, _BARE = 3.0, 1.5, 1.0, -4.0
_FOR_DEED = 3.0  # an intro says what its subject is, and not only something that it did
_FOR_SCENE = 2.0  # it tells what has just happened in the picture
_OPENING, _THE_END = 0.25, 0.85  # of a programme
_FOR_ENDING = 1.0  # it may give the end away
_SHORTEST_IMPLIED = 18  # characters
_NEAR = 3  # sentences from a mention of the subject
_SENTENCES_READ = {"intro": 8, "feature": 28, "question": 10, "closing": 5}  # and as many more for a long spot
_ENOUGH, _GOOD = 8, -2.0  # sentences of this merit, for three features
_PHRASES, _ENDINGS, _EASY_PHRASE = 4, 3, 16
_SCENE = re.compile("(?!.*(?:年|時代|世紀|昔|古く|かつて|江戸|明治)).*(?<!てき)(?<!でき)(?:ました|[^でし]た)。?")
_NO_FEATURE = re.compile(
    "今回.*のは|カメラ[をが]|(?:ましょう|ください)。?$|(?:どう|何|どこ|なぜ).*でしょう|一体|果たして"
)
_OPEN_QUESTION = re.compile("なぜ|どうして|どうやって|どのよう|どんな|一体|果たして|何|なあに|どこ[でにかへ]|いくら")
_HOW = re.compile("なぜ|どうして|どうやって|何を")


class Offers:
    def __init__(self, story: Story, margins: Mapping[Role, Floats], thorough: bool) -> None:
        """With `thorough`, more sentences are read."""
        self.story, self.survey, self._margins, self._thorough = story, story.survey, margins, thorough
        self._forms: dict[int, list[tuple[Tree, float]]] = {}

    @cached_property
    def intros(self) -> list[Offer]:
        story, survey, offers = self.story, self.survey, []
        early = story.narration[survey.positions[story.narration] < _OPENING]
        announced = [] if story.announcement is None else [story.announcement]
        for sentence in dict.fromkeys([*announced, *self._best("intro", np.intersect1d(early, self._naming))]):
            for tree, cost in self._sound_forms(sentence):
                text = spell(tree)
                announces = sentence in announced and bool(re.search("今[回日夜宵週]|こよい|きょう|本日|^これは", text))
                leads = [one for one in tree if story.name in one.stem and (one.tail == "は" or one.head < 0)]
                if announces or (leads and not _NO_FEATURE.search(text) and not GUEST.search(text)):
                    worth = _FOR_ANNOUNCEMENT * announces + _FOR_NAMING * (story.word in text) * (1 + announces)
                    deed = not tree[-1].nominal or any(
                        one.link is Link.CASE and one.head == len(tree) - 1 for one in tree
                    )
                    worth -= _FOR_DEED * (deed and not announces)
                    offers.append(self._offer("intro", sentence, tree, worth - cost))
        for phrase in self._descriptions:
            merit = phrase.worth + _TRUST * max(self._margins["intro"][phrase.sentence], -4) + _FOR_FRAME
            offers.append(Offer(Line("intro", opening(story, phrase.text), (phrase.sentence,), generated=True), merit))
        bare = Line("intro", opening(story, story.name), (self._naming[0],), generated=True, bare=True)
        return _ranked([*offers, Offer(bare, _BARE)])

    @cached_property
    def features(self) -> list[Offer]:
        story, survey = self.story, self.survey
        offers: list[Offer] = []
        told = story.narration[~survey.fitness.asks[story.narration] & ~survey.fitness.announces[story.narration]]
        for sentence in self._best("feature", told):
            if not self._thorough and len({one.line.sources for one in offers if one.merit > _GOOD}) >= _ENOUGH:
                break
            late = _FOR_ENDING * (survey.positions[sentence] > _THE_END)
            for tree, cost in self._sound_forms(sentence):
                if (tie := self._tie(sentence, tree)) and not (
                    _NO_FEATURE.search(spell(tree)) or GUEST.search(spell(tree))
                ):
                    worth = _FOR_TIE[tie] - self._straying(sentence, tree, tie) - cost - late
                    worth -= _FOR_SCENE * (not story.historical and bool(_SCENE.fullmatch(spell(tree))))
                    offers.append(self._offer("feature", sentence, tree, worth, tie))
        return _ranked(offers)

    @cached_property
    def questions(self) -> list[Offer]:
        story, offers = self.story, []
        for sentence in self._best("question", story.narration[self.survey.fitness.asks[story.narration]]):
            for tree, cost in self._sound_forms(sentence):
                is_open = tree[-1] == story.tree(sentence)[-1]._replace(head=-1) and _OPEN_QUESTION.search(spell(tree))
                if is_open and (tie := self._question_tie(sentence, tree)):
                    offers.append(self._offer("question", sentence, tree, _FOR_TIE[tie] - cost, tie))
        return _ranked(offers)

    @cached_property
    def made_closings(self) -> list[Offer]:
        story, offers = self.story, []
        bare = Description(story.name, self._naming[0], 0.0)
        for rank, ending in enumerate(list(endings(story))[:_ENDINGS]):
            for phrase in (*self._descriptions, bare):
                # Before another noun, a long modifier is heard as that noun's.
                worth = min(phrase.worth, 1.5) - 0.1 * max(len(phrase.text) - _EASY_PHRASE, 0)
                sources = tuple(dict.fromkeys((phrase.sentence, *ending.sentences)))
                line = Line("closing", phrase.text + ending.text, sources, generated=True, bare=phrase is bare)
                offers.append(Offer(line, worth + 0.5 * (phrase is not bare) - 0.5 * rank))
        return _ranked(offers)

    @cached_property
    def spoken_closings(self) -> list[Offer]:
        """Sentences that name the subject and sum up."""
        survey, naming = self.survey, np.array(self._naming)
        naming = naming[~survey.fitness.asks[naming] & ~survey.fitness.announces[naming]]
        summing_up = naming[(survey.positions[naming] > _THE_END) | (self._margins["closing"][naming] > -3)]
        return _ranked(
            [
                self._offer("closing", sentence, tree, -cost)
                for sentence in self._best("closing", summing_up)
                for tree, cost in self._sound_forms(sentence)
                if self.story.word in spell(tree)
            ]
        )

    @cached_property
    def _naming(self) -> list[int]:
        return list(dict.fromkeys(self.survey.terms.sentences[self.story.uses].tolist()))

    @cached_property
    def _descriptions(self) -> list[Description]:
        return descriptions(self.story)[:_PHRASES]

    def _best(self, role: Role, among: Indices) -> list[int]:
        """Trees are slow to read, so the margins say which sentences are worth it."""
        naming = np.isin(among, self._naming, kind="table") if len(among) else 0
        order = np.argsort(-(_TRUST * self._margins[role][among] + naming), kind="stable")
        return list(among[order[: _SENTENCES_READ[role] * (1 + 2 * self._thorough)]].tolist())

    def _sound_forms(self, sentence: int) -> list[tuple[Tree, float]]:
        if sentence not in self._forms:
            story, asks = self.story, bool(self.survey.fitness.asks[sentence])
            forms = ((tree, wording_cost(tree, story.word, asks)) for tree in cuts(story.tree(sentence), story.word))
            self._forms[sentence] = [(tree, cost) for tree, cost in forms if cost <= _WORST_WORDING]
        return self._forms[sentence]

    def _tie(self, sentence: int, tree: Tree) -> Tie | None:
        story, topics = self.story, spoken_of(tree)
        if story.is_about_subject(tree):
            return Tie.ABOUT
        if topics and story.mention.search(spell(tree)):
            return Tie.NAMES
        if not topics or story.is_about_its_kind(tree):
            # After a cut, what the line is about may have been dropped.
            whole = bool(topics) or not (spoken_of(story.tree(sentence)) or run_ons(story.tree(sentence)))
            if not whole or tree[-1].link is not Link.END:
                return None
            other_noun = tree[-1].named or (tree[-1].nominal and story.kind is Kind.ANIMAL and not topics)
            says_enough = len(spell(tree)) >= _SHORTEST_IMPLIED and not other_noun
            if story.documentary and says_enough and story.goes_on_about_subject(sentence):
                return Tie.IMPLIED
            follows = sentence > story.narration[0] and not topics and self.survey.usable[sentence - 1]
            presented = follows and story.tree(sentence - 1)[-1].named
            return Tie.FOLLOWS if presented and tree[-1].nominal else None
        if story.item(sentence, tree) and story.covers(sentence):
            return Tie.ITEM
        return Tie.NEAR if story.documentary and story.covers(sentence) else None

    def _question_tie(self, sentence: int, tree: Tree) -> Tie | None:
        story, text = self.story, spell(tree)
        if story.mention.search(text):
            # 何をする機械でしょう asks about the picture, and a piece of a run-on may have lost its start.
            whole = not (text.startswith(("何", "一体", "どんな")) or run_ons(story.tree(sentence)))
            return Tie.NAMES if whole or spoken_of(tree) else None
        tie = self._tie(sentence, tree)
        if tie is Tie.ITEM:
            return tie
        if story.kind is Kind.ANIMAL:  # why and how are asked of the animal, unless another is named
            others = self.survey.is_animal[self.survey.terms.of(sentence)].any()
            return Tie.IMPLIED if _HOW.search(text) and not others else None
        if tie is Tie.IMPLIED:
            return tie if _HOW.search(text) else None
        # A digest may ask about any of its items that the question itself names.
        named = any(subtree_start(tree, number) < number for number in spoken_of(tree))
        return Tie.NEAR if named and story.announcement is not None and story.covers(sentence) else None

    def _straying(self, sentence: int, tree: Tree, tie: Tie) -> float:
        """The cost of a feature that is not about the subject."""
        kind = self.story.kind
        if tie is Tie.NEAR:
            nameless = kind is not Kind.PLACE and not any(one.named for one in tree)
            far = min(abs(sentence - other) for other in self._naming) > _NEAR
            return _FOR_NAMELESS * nameless + _FOR_FAR * far
        return _FOR_SIDE_STORY * (tie is Tie.ITEM and kind in (Kind.PERSON, Kind.ANIMAL))

    def _offer(self, role: Role, sentence: int, tree: Tree, worth: float, tie: Tie = Tie.ABOUT) -> Offer:
        whole, text, margin = self.survey.programmes.text(sentence), spell(tree), float(self._margins[role][sentence])
        shortened = text != whole.strip(" 、，")
        line = Line(
            role,
            text.removesuffix("…"),
            (sentence,),
            margin if math.isfinite(margin) else None,
            shortened=shortened,
            skipped=tree[0].offset / len(whole),
        )
        item = self.story.item(sentence, tree) if role == "feature" else ""
        return Offer(line, _TRUST * margin + worth - _FOR_CUT * shortened, tie, item)


def _ranked(offers: list[Offer]) -> list[Offer]:
    return sorted(offers, key=lambda offer: -offer.merit)
