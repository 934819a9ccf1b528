"""The keys of a batch that a model may choose from, and what its stages make of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from teikei.arrays import Floats, Indices
from teikei.boosting.ensemble import Ensemble
from teikei.networks.outputs import KINDS
from teikei.networks.reading import Reading, reader_of
from teikei.outline import Outline
from teikei.passages.key_facts import key_facts
from teikei.passages.keys import Keys, Mark, find_keys
from teikei.passages.model import PassageModel
from teikei.passages.network_facts import add_network_facts
from teikei.passages.place_type_facts import add_place_type_facts
from teikei.passages.rival_facts import add_rival_facts
from teikei.passages.trees import widest_windows
from teikei.patterns.facts import FactSheet
from teikei.patterns.windows import MAX_BACK, MAX_ON, NO_WINDOWS, Windows
from teikei.sentence_sorts import IS_CONTENT

# A user's own kind has few labels, and its earlier stages have made what they can of these families.
_MISLEADING_WHEN_FEW = ("words", "syntax", "context", "mention", "voice", "rivals")
_SUGGESTED = -3.0  # the small network's log-odds from which any noun is a candidate
_NAME_LIKE = Mark.PLACE_NAME | Mark.PROPER | Mark.PLACE_ENDING | Mark.KATAKANA | Mark.GENITIVE | Mark.LISTED
_PERSON_LIKE = Mark.PERSON_NAME | Mark.HONORIFIC | Mark.PROPER | Mark.KATAKANA | Mark.LISTED
_ANY_NAME = _NAME_LIKE | _PERSON_LIKE | Mark.PIECES
# Models that read one batch share its keys.
_KEYS: WeakKeyDictionary[Outline, dict[tuple[str, ...], Keys]] = WeakKeyDictionary()


def candidate_marks(kind: str, method: str) -> int:
    """A dish or an animal may be any noun."""
    if kind == "person":
        return (_PERSON_LIKE if method == "paper" else _ANY_NAME | Mark.TITLED).value
    if kind == "place":
        return (_NAME_LIKE if method == "paper" else _ANY_NAME | Mark.QUOTED | Mark.UNNAMED).value
    return Mark.NOUN.value


class Stage(NamedTuple):
    """What one stage sees."""

    chosen: Indices  # positions in the candidates' keys
    sheet: FactSheet
    windows: Windows
    priors: Floats  # the margins that its stumps add to
    network_votes: Floats | None = None  # the part of those that comes from its network
    reading: Reading | None = None


class Run(NamedTuple):
    margins: Floats  # of every key, after the last stage that saw it
    fast_margins: Floats  # likewise, before the encoder stage
    alive: Indices
    stages: list[Stage]


class Candidates:
    def __init__(self, outline: Outline, model: PassageModel) -> None:
        self.outline, self._model = outline, model
        found = _KEYS.setdefault(outline, {})
        if (listed := tuple(model.names)) not in found:
            found[listed] = find_keys(outline, listed)
        self._everything = keys = found[listed]
        wanted = keys.marked(Mark(model.marks))
        if model.networks and model.kind in KINDS:  # a shop's name may have no sign that the dictionary knows
            reading = reader_of(outline).read("small", keys.firsts)
            wanted |= reading.of_morphemes(keys.firsts, keys.ends, KINDS[model.kind].presented) >= _SUGGESTED
        if model.networks:  # earlier models, and the paper's, find what they always did
            wanted &= IS_CONTENT[outline.programmes.sorts[keys.sentences]]
        self.keys: Keys = keys.take(wanted)

    @cached_property
    def windows(self) -> Windows:
        return widest_windows(self.outline, self.keys, self._everything)

    def stage(self, number: int, chosen: Indices, margins: Floats) -> Stage:
        """Stages count from 0. `margins` are those of every key after the stages before."""
        use, keys = self._model.network_of(number), self.keys.take(chosen)
        lean = use is not None and use.network == "small"  # it sees many keys, and the next stage has the rest
        sheet = FactSheet(self.outline, len(chosen)) if lean else key_facts(self.outline, keys, self._everything)
        if number:
            add_rival_facts(sheet, self.keys, chosen, margins)
        windows = self.windows.take(chosen).limited(0, 1) if number and not lean else NO_WINDOWS
        if not use:
            return Stage(chosen, sheet, windows, margins[chosen])
        reading = reader_of(self.outline).read(use.network, keys.firsts)
        outputs = reading.of_morphemes(keys.firsts, keys.ends)
        add_network_facts(sheet, use.network, outputs)
        if not lean and self._model.kind not in KINDS:
            sheet.leave_out(_MISLEADING_WHEN_FEW)
            add_place_type_facts(sheet, keys)
        votes = use.weight * outputs[:, KINDS[self._model.kind].presented] if use.weight else np.zeros(len(chosen))
        return Stage(chosen, sheet, windows, use.carry * margins[chosen] + votes, votes, reading)

    def run_default(self, stages: Sequence[Ensemble]) -> Run:
        """The keys that survive are those that the next stage would see."""
        count = len(self.keys.firsts)
        margins, alive, seen = np.zeros(count), np.arange(count), list[Stage]()
        fast_margins = margins
        for number, ensemble in enumerate(stages):
            seen.append(stage := self.stage(number, alive, margins))
            margins = margins.copy()
            margins[alive] = stage.priors + ensemble.margins(stage.sheet, stage.windows)
            alive = alive[margins[alive] >= self._model.cut_before(number + 1)]
            if number < self._model.fast_stages:
                fast_margins = margins
        return Run(margins, fast_margins, alive, seen)

    def window_margins(self, ensemble: Ensemble, windows: Windows) -> Floats:
        return ensemble.margins(FactSheet(self.outline, len(windows.key_nodes)), windows)

    def grown_windows(self, first_stage: Ensemble) -> Windows:
        """Section 3.4: a sentence is added only while the first stage's margin rises."""
        widest, windows = self.windows, self.windows.limited(0, 0)
        margins = self.window_margins(first_stage, windows)
        for side, most in (("on", MAX_ON), ("back", MAX_BACK)):
            growing = np.arange(len(margins))
            for reach in range(1, most + 1):
                growing = growing[getattr(widest, side)[growing] >= reach]
                longer = windows.take(growing)
                getattr(longer, side)[:] = reach
                tried = self.window_margins(first_stage, longer)
                rose = tried > margins[growing]
                growing = growing[rose]
                margins[growing], getattr(windows, side)[growing] = tried[rose], reach
        return windows

    def run_paper(self, stages: Sequence[Ensemble], windows: Windows) -> tuple[Floats, Indices]:
        """Each window's smallest margin, and the windows that every stage accepts."""
        margins, alive = np.full(len(windows.key_nodes), np.inf), np.arange(len(windows.key_nodes))
        for ensemble in stages:
            margins[alive] = np.minimum(margins[alive], self.window_margins(ensemble, windows.take(alive)))
            alive = alive[margins[alive] > 0]
        return margins, alive
