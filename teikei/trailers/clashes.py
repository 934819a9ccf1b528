"""Which lines can't be in one trailer: they repeat each other, or one answers the other."""

import numpy as np

from teikei.trailers.lines import Line, repeats
from teikei.trailers.story import Story
from teikei.trailers.terms import NOUN

_ANSWER, _FARTHEST_ANSWER = 3, 80  # sentences
_UNCOMMON = 1.5  # an IDF
_SHARED_NOUNS = 0.4


class Clashes:
    def __init__(self, story: Story) -> None:
        self._story, self._survey = story, story.survey
        # Not `functools.cache` on bound methods: that cycle would keep the whole batch until a garbage collection.
        self._clashes: dict[tuple[Line, Line], bool] = {}
        self._answers: dict[int, list[int]] = {}
        self._nouns_of: dict[int, set[int]] = {}

    def between(self, one: Line, other: Line) -> bool:
        if (clash := self._clashes.get((one, other))) is None:
            clash = self._clashes[one, other] = self._between(one, other)
        return clash

    def answer(self, question: int) -> list[int]:
        if question not in self._answers:
            self._answers[question] = self._answer(question)
        return self._answers[question]

    def _nouns(self, sentence: int) -> set[int]:
        if sentence not in self._nouns_of:
            self._nouns_of[sentence] = self._uncommon_nouns(sentence)
        return self._nouns_of[sentence]

    def _between(self, one: Line, other: Line) -> bool:
        first, second = one.sources[0], other.sources[0]
        if one.bare or other.bare:
            return False
        # Every line may name the subject.
        texts = (line.text.replace(self._story.name, "").replace(self._story.word, "") for line in (one, other))
        if first == second or repeats(*texts):
            return True
        if one.role == other.role == "feature":
            nouns = self._nouns(first), self._nouns(second)
            return len(nouns[0] & nouns[1]) > max(_SHARED_NOUNS * min(map(len, nouns)), 1)
        return self._gives_away(one, other) or self._gives_away(other, one)

    def _gives_away(self, line: Line, question: Line) -> bool:
        """Whether the line is part of the answer, or has a word that the answer brings in."""
        if question.role != "question":
            return False
        answer, source = self.answer(question.sources[0]), line.sources[0]
        telling = set().union(*map(self._nouns, answer[:1])) - self._nouns(question.sources[0])
        return source in answer or bool(telling & self._nouns(source))

    def _answer(self, question: int) -> list[int]:
        """The narration from the next 正解は on, and that which follows the question."""
        fitness, end = self._survey.fitness, self._survey.programmes.offsets[self._story.programme + 1]
        after = np.arange(question + 1, min(question + _FARTHEST_ANSWER, end))
        told = after[fitness.told[after] & ~fitness.asks[after]]
        stated = np.flatnonzero(fitness.answers[told])[:1].tolist()
        return [one for first in [*stated, 0] for one in told[first : first + _ANSWER + bool(first)].tolist()]

    def _uncommon_nouns(self, sentence: int) -> set[int]:
        """Other than the subject."""
        survey, own = self._survey, self._survey.terms.of(sentence)
        telling = (survey.terms.parts[own] == NOUN) & ~survey.is_subject[own] & (survey.idf[own] > _UNCOMMON)
        return set(survey.terms.words[own][telling].tolist())
