"""The default's choice of a trailer as a whole: it drafts several that fit the spot, and keeps the best."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from teikei.spots import PAUSE
from teikei.trailers.clashes import Clashes
from teikei.trailers.examples import COUNTS, ROLES, Role
from teikei.trailers.fitness import without_opener
from teikei.trailers.framing import digest_closing
from teikei.trailers.lines import Line
from teikei.trailers.offers import Offer, Offers, Tie
from teikei.trailers.options import has_words
from teikei.trailers.selection import PaperSelection
from teikei.trailers.story import Kind, Story
from teikei.trailers.survey import PARTLY_TOLD

# A feature is chosen after the question, which it must not answer; but a short spot needs a feature more.
_PLANS: tuple[tuple[Role, ...], ...] = (
    ("intro", "closing", "question", "feature"),
    ("intro", "closing", "feature", "question"),
    ("feature", "intro", "closing", "question"),
)
_COSTS_OF_A_SECOND = (0.0, 0.3, 0.8, 3.0)  # in merit
_WORTH: dict[Role, float] = {"intro": 12.0, "closing": 12.0, "feature": 1.0, "question": 2.5}
_SOUND, _PASSABLE = -2.0, -4.0  # merits; a passable feature is taken only to fill a spot
_LEAST: dict[Role, float] = {"intro": -5.0, "feature": -6.5, "question": -2.5, "closing": -np.inf}  # for a first line
_FULL, _THIN, _FOR_A_SECOND_SHORT = 0.65, 0.45, 0.5  # of the spot; handles take up the rest
_FOR_SAME_SCENE, _SCENE = 1.0, 3  # sentences
_FOR_SAME_ITEM = 1.5
_DIGEST_CLOSING = 1.0  # its merit
_MOST_FEATURES, _SECONDS_A_FEATURE = 24, 9


class WholeSelection(PaperSelection):
    def line(self, role: Role, sentence: int) -> Line:
        line = super().line(role, sentence)
        return line._replace(text=without_opener(line.text))

    def choose(self) -> list[Line]:
        """An editor's pins are kept even where no sound trailer can be made around them."""
        if not (len(self._story.uses) and self._has_story):
            return self.pins
        room = self.options.room
        drafts = (
            (self._draft(plan, cost, room) for plan in _PLANS for cost in _COSTS_OF_A_SECOND)
            if room
            else [self._draft(_PLANS[0], 0.0, None)]
        )
        best = max(drafts, key=lambda draft: (_is_whole(draft), self._worth(draft)))
        return self._with_pictures([offer.line for offer in best]) if self.pins or _is_whole(best) else []

    def why_none(self) -> str:
        if not len(self._story.narration):
            whole = self.survey.usable[slice(*self.programmes.offsets[self.programme :][:2])]
            if whole.any():
                return "The cut-off and the rejections leave none of the narration."
            return "The programme has too little narration, and talk does not stand alone. Pin lines to use some."
        if not len(self._story.uses):
            return "The narration keeps to no subject. Give the programme a blurb, or pin lines."
        if self.options.room and self._has_story and _is_whole(self._draft(_PLANS[0], 0.0, None)):
            return f"No intro, feature and closing fit in {self.options.seconds:g} s. Ask for a longer spot."
        return f"Too little of what the narrator says about {self._story.name} stands alone. Pin lines to use some."

    def ranked(self, role: Role, cost: float = 0.0) -> Iterator[Line]:
        """Without the lines that need a certain other before them."""
        sound = (offer for offer in self._offers(role) if offer.merit >= _LEAST[role])
        return (offer.line for offer in sound if offer.tie is not Tie.FOLLOWS)

    def generated(self) -> Iterator[Line]:
        if len(self._story.uses):
            yield from (offer.line for offer in self._all.intros + self._all.made_closings if offer.line.generated)
            yield Line("closing", digest_closing(self._story, ["", ""]), (0,), generated=True)

    def goes_with(self, line: Line, others: Sequence[Line]) -> bool:
        return not any(self._clashes.between(line, other) for other in others)

    @cached_property
    def subjects(self) -> list[str]:
        others = self.survey.subjects(self.programme)
        if not len(self._story.uses):
            return others
        name = self._story.name
        return [name, *(other for other in others if other not in name and self._story.word not in other)][:3]

    def _draft(self, plan: Sequence[Role], cost: float, room: float | None) -> list[Offer]:
        """Each role in turn takes the best offer that goes with the rest; then features fill what is left."""
        draft = [Offer(line, 0.0) for line in self.pins]
        for role in plan:
            if not any(offer.line.role == role for offer in draft):
                self._add(draft, role, cost, room, _LEAST[role])
        for count in range(sum(offer.line.role == "feature" for offer in draft), _MOST_FEATURES):
            short = room and self._seconds(draft) < _FULL * room
            wanted = short or count < (room // _SECONDS_A_FEATURE if room else COUNTS["feature"])
            least = _PASSABLE if short or not room else _SOUND
            if room and self._seconds(draft) < _THIN * room:
                least = _LEAST["feature"]
            if not (wanted and self._add(draft, "feature", cost, room, least)):
                break
        return self._with_digest_closing(draft, room)

    def _add(self, draft: list[Offer], role: Role, cost: float, room: float | None, least: float) -> bool:
        left, lines = room - self._seconds(draft) if room else np.inf, [offer.line for offer in draft]
        best, best_value = None, -np.inf
        for offer in self._offers(role):
            if offer.merit <= best_value or (offer.merit < least):
                break
            seconds = self._seconds([offer])
            value = offer.merit - cost * seconds - self._crowding(offer, draft)
            wins = seconds <= left and value > best_value
            if wins and self.goes_with(offer.line, lines) and _reads_on([*draft, offer]):
                best, best_value = offer, value
        if best:
            draft.append(best)
        return best is not None

    def _crowding(self, offer: Offer, draft: Sequence[Offer]) -> float:
        """Features should show the range of the programme."""
        if offer.line.role != "feature" or offer.tie is Tie.FOLLOWS:
            return 0.0
        sentence, chapters = offer.line.sources[0], self.survey.chapter_of
        others = [other.line.sources[0] for other in draft if other.line.role == "feature"]
        same_item = any(chapters[sentence] == chapters[other] for other in others)
        return _FOR_SAME_ITEM * same_item + _FOR_SAME_SCENE * any(abs(sentence - other) <= _SCENE for other in others)

    def _with_digest_closing(self, draft: list[Offer], room: float | None) -> list[Offer]:
        """A trailer whose features are of several items closes on those."""
        items = [offer for offer in _in_order(draft) if offer.tie is Tie.ITEM and offer.item]
        items = [offer for offer in items if not offer.item.endswith(("さん", "君", "市"))]
        closing = next((offer for offer in draft if offer.line.role == "closing" and offer.line.generated), None)
        one_story = self._story.kind in (Kind.PERSON, Kind.ANIMAL)
        if one_story or not closing or closing.merit >= _DIGEST_CLOSING or len(items) < 2:
            return draft
        first, last = items[0], items[-1]
        text = digest_closing(self._story, [first.item, last.item])
        line = Line("closing", text, (last.line.sources[0], first.line.sources[0]), generated=True, bare=True)
        changed = [Offer(line, _DIGEST_CLOSING) if offer is closing else offer for offer in draft]
        fits = not room or self._seconds(changed) <= room
        return (
            changed
            if fits and first.item not in last.item and last.item not in first.item and not self._is_rejected(line)
            else draft
        )

    def _worth(self, draft: Sequence[Offer]) -> float:
        total = sum(_WORTH[offer.line.role] + offer.merit for offer in draft)
        total -= sum(self._crowding(offer, draft[:number]) for number, offer in enumerate(draft))
        return total - _FOR_A_SECOND_SHORT * max(_FULL * (self.options.room or 0) - self._seconds(draft), 0)

    def _seconds(self, offers: Sequence[Offer]) -> float:
        return sum(offer.line.seconds(self.programmes) + PAUSE for offer in offers)

    def _offers(self, role: Role) -> list[Offer]:
        """The best first."""
        if role not in self._offered:
            self._offered[role] = [offer for offer in self._made(role) if not self._is_rejected(offer.line)]
        return self._offered[role]

    def _made(self, role: Role) -> list[Offer]:
        if not len(self._story.uses):
            return []
        if role == "intro":
            return self._all.intros
        if role != "closing":
            return self._all.features if role == "feature" else self._all.questions
        if self.options.closing == "extracted" and self._all.spoken_closings:
            return self._all.spoken_closings
        extras = self._all.spoken_closings if self.options.alternatives or self.options.rejects else []
        last = min(offer.merit for offer in self._all.made_closings)
        return self._all.made_closings + [offer._replace(merit=min(offer.merit, last) - 1) for offer in extras]

    def _is_rejected(self, line: Line) -> bool:
        return any(isinstance(words, str) and has_words(line.text, words) for words in self.options.rejects)

    def _with_pictures(self, lines: Sequence[Line]) -> list[Line]:
        """A generated line gets the narration nearest its source that no other shows, and that answers no question."""
        taken = {line.sources[0] for line in lines if not line.generated}
        taken.update(*(self._clashes.answer(line.sources[0]) for line in lines if line.role == "question"))
        told, placed = self.allowed[self.survey.fitness.told[self.allowed]], []
        for line in sorted(lines, key=lambda line: ROLES.index(line.role)):
            if line.generated:
                nearest = told[np.argsort(np.abs(told - line.sources[0] - 0.25))].tolist()
                picture = next((one for one in nearest if one not in taken), line.sources[0])
                taken.add(picture)
            placed.append(line._replace(picture=picture) if line.generated else line)
        return placed

    @cached_property
    def _has_story(self) -> bool:
        """In a programme that is nearly all talk, a line or two may look like narration by chance."""
        if self.survey.told_shares[self.programme] > PARTLY_TOLD:
            return True
        return len({offer.line.sources for offer in self._all.features if offer.merit >= _SOUND}) >= COUNTS["feature"]

    @cached_property
    def _story(self) -> Story:
        return Story(self.survey, self.programme, self.allowed)

    @cached_property
    def _all(self) -> Offers:
        return Offers(self._story, self.margins, thorough=self.options != type(self.options)())

    @cached_property
    def _offered(self) -> dict[Role, list[Offer]]:
        return {}

    @cached_property
    def _clashes(self) -> Clashes:
        return Clashes(self._story)


def _is_whole(draft: Sequence[Offer]) -> bool:
    return {"intro", "feature", "closing"} <= {offer.line.role for offer in draft}


def _in_order(draft: Sequence[Offer]) -> list[Offer]:
    return sorted(draft, key=lambda offer: (ROLES.index(offer.line.role), offer.line.sources[0]))


def _reads_on(draft: Sequence[Offer]) -> bool:
    """A line that leaves out what it is about is heard as being about the same as the line before."""
    ordered = _in_order(draft)
    if ordered[0].tie in (Tie.IMPLIED, Tie.FOLLOWS):
        return False
    for before, one in pairwise(ordered):
        if one.tie is Tie.IMPLIED and before.tie not in (Tie.ABOUT, Tie.IMPLIED):
            return False
        if one.tie is Tie.FOLLOWS and (before.line.bare or before.line.sources[0] + 1 != one.line.sources[0]):
            return False
    return True
