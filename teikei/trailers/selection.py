"""Chooses one programme's lines from its ranked sentences, as the paper does, within an editor's limits."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np

from teikei.arrays import Floats
from teikei.errors import TeikeiError
from teikei.spots import PAUSE
from teikei.trailers.examples import COUNTS, ROLES, Role
from teikei.trailers.grafting import grafted_closings, paper_subject
from teikei.trailers.lines import CHARS_A_SECOND, Line, repeats
from teikei.trailers.model import TrailerModel
from teikei.trailers.options import TrailerOptions, allowed, has_words, not_found, pinned, pointed_at
from teikei.trailers.survey import Survey

# The question comes before the features, which must not answer it. A short spot drops lines from the end.
_SLOTS: tuple[Role, ...] = ("intro", "question", "feature", "closing", "feature", "feature")
_COSTS_OF_A_SECOND = (0.0, 0.1, 0.2, 0.4, 0.8, 2.0)  # in margin; raised until the lines fit the spot


class PaperSelection:
    """Section 4.1: each role takes its best sentences, whatever the others took."""

    def __init__(
        self,
        survey: Survey,
        programme: int,
        margins: Mapping[Role, Floats],
        model: TrailerModel,
        options: TrailerOptions,
    ) -> None:
        """`margins` are for every sentence of the batch, and -inf where the method would never take it."""
        self.survey, self.programmes, self.programme = survey, survey.programmes, programme
        self.margins, self.model, self.options = margins, model, options
        self.allowed = allowed(self.programmes, programme, options)
        self.pins = [
            self.line(role, one) for role, own in pinned(self.programmes, programme, options).items() for one in own
        ]

    def lines(self) -> list[Line]:
        """In the order in which they are spoken."""
        for pointer in self.options.rejects:
            made = (line for line in self.generated() if isinstance(pointer, str) and has_words(line.text, pointer))
            if not (len(pointed_at(self.programmes, self.programme, pointer)) or any(made)):
                raise not_found(self.programmes.ids[self.programme], pointer)
        limit = self.options.room
        if limit and self.length(self.pins) > limit:
            raise TeikeiError(f"The pinned lines take {self.length(self.pins):.1f} s, over {limit:g}. Drop a pin.")
        return sorted(self.choose(), key=lambda line: (ROLES.index(line.role), line.sources[0]))

    def choose(self) -> list[Line]:
        lines, limit = self._filled(_SLOTS, 0), self.options.room
        return self._within(limit) if limit and self.length(lines) > limit else lines

    def why_none(self) -> str:
        """Why no line was chosen."""
        return "No sentence fits the length, the cut-off and the rejections."

    def alternatives(self, role: Role, lines: Sequence[Line]) -> list[Line]:
        """Each could take the place of a line of this role."""
        offered: list[Line] = []
        others = [line for line in lines if line.role != role or COUNTS[role] > 1]
        for line in self.ranked(role):
            if len(offered) == self.options.alternatives:
                break
            if self.goes_with(line, others) and not any(repeats(line.text, one.text) for one in [*lines, *offered]):
                offered.append(line)
        return offered

    def length(self, lines: Sequence[Line]) -> float:
        return sum(line.seconds(self.programmes) + PAUSE for line in lines)

    def line(self, role: Role, sentence: int) -> Line:
        margin = float(self.margins[role][sentence])
        return Line(role, self.programmes.text(sentence), (sentence,), margin if np.isfinite(margin) else None)

    def generated(self) -> Iterator[Line]:
        return iter(self._grafted)

    def goes_with(self, line: Line, others: Sequence[Line]) -> bool:
        return not any((line.role, line.sources) == (other.role, other.sources) for other in others)

    def _within(self, limit: float) -> list[Line]:
        """As many lines as fit when they are short, and then the best that still fit."""
        for count in range(len(_SLOTS), 0, -1):
            if self.length(self._filled(_SLOTS[:count], _COSTS_OF_A_SECOND[-1])) <= limit:
                attempts = (self._filled(_SLOTS[:count], cost) for cost in _COSTS_OF_A_SECOND)
                return next(lines for lines in attempts if self.length(lines) <= limit)
        return self.pins

    def _filled(self, slots: Sequence[Role], cost: float) -> list[Line]:
        lines = list(self.pins)
        for number, role in enumerate(slots):
            if sum(line.role == role for line in lines) <= slots[:number].count(role):
                lines += islice((line for line in self.ranked(role, cost) if self.goes_with(line, lines)), 1)
        return lines

    def ranked(self, role: Role, cost: float = 0.0) -> Iterator[Line]:
        sentences = self.allowed
        clips = self.programmes.ends[sentences] - self.programmes.starts[sentences]
        seconds = np.where(np.isnan(clips), self.survey.outline.lengths[sentences] / CHARS_A_SECOND, clips)
        order = np.argsort(cost * seconds - self.margins[role][sentences], kind="stable")
        extracted = (self.line(role, sentence) for sentence in sentences[order].tolist())
        if role != "closing" or self.options.closing != "generated":
            return extracted
        made = sorted(self.generated(), key=lambda line: len(line.text)) if cost else self.generated()
        unwanted = [pointer for pointer in self.options.rejects if isinstance(pointer, str)]
        lines = chain(made, extracted)
        return (line for line in lines if not any(has_words(line.text, words) for words in unwanted))

    @cached_property
    def subjects(self) -> list[str]:
        term = paper_subject(self.survey, self.programme)
        return [] if term is None else [self.survey.terms.spell(term)]

    @cached_property
    def _grafted(self) -> list[Line]:
        return grafted_closings(self.survey, self.programme, self.allowed, self.model.closing_words)
