"""Moves the ends of a key to those of its name, where a network sees that the dictionary has cut it wrongly."""

from itertools import pairwise

import numpy as np

from teikei.arrays import Mask
from teikei.lexicon import IS_PLACE_NOUN
from teikei.networks.outputs import ANY_NAME, KINDS, Output
from teikei.networks.reading import Reading
from teikei.outline import Outline
from teikei.parsing import Pos
from teikei.passages.keys import MAX_NAME_CHARS, Keys, Mark

_SURE = 1.0  # the log-odds from which the network overrules the dictionary


def whole_names(outline: Outline, keys: Keys, reading: Reading, kind: str) -> Keys:
    """氷屋 becomes 氷屋ぴぃす, and 大都市ホーチミン becomes ホーチミン. `reading` is of these keys."""
    firsts, ends = keys.firsts.copy(), keys.ends.copy()
    for key in np.flatnonzero(~keys.marked(Mark.LISTED | Mark.QUOTED | Mark.UNNAMED)).tolist():
        name = _Name(outline, reading, key, [KINDS[kind].name] if kind in KINDS else ANY_NAME)
        firsts[key], ends[key] = name.grown(*name.trimmed(int(firsts[key]), int(ends[key])))
    return keys._replace(firsts=firsts, ends=ends)


class _Name:
    def __init__(self, outline: Outline, reading: Reading, key: int, sorts: list[Output]) -> None:
        self._outline, self._pieces, self._sorts = outline, reading.pieces, sorts
        self._first_piece, self._outputs = reading.window(key)

    def trimmed(self, first: int, end: int) -> tuple[int, int]:
        """Without the parts at its ends that are no name, if any part is one."""
        breaks = [first, *(morpheme for morpheme in range(first + 1, end) if self._joined(morpheme) < -_SURE), end]
        parts = [(self._name_odds(*part), *part) for part in pairwise(breaks)]
        least = min(0.0, max(parts)[0] - 2 * _SURE)
        kept = [part for part in parts if part[0] >= least]
        return (kept[0][1], kept[-1][2]) if kept else (first, end)

    def grown(self, first: int, end: int) -> tuple[int, int]:
        outline, left, right = self._outline, first, end
        if not self._name_odds(first, end) > 0:  # `JOINED` means nothing outside names
            return first, end
        limits, sentence = outline.parses.sentence_morphemes, outline.sentence_of[first]
        # Once the dictionary is overruled, the name goes on until the network is sure that it has ended.
        while left > limits[sentence] and self._joined(left) > (0 if left == first else -_SURE):
            left -= 1
        while right < limits[sentence + 1] and self._joined(right) > (0 if right == end else -_SURE):
            right += 1
        words = left + np.flatnonzero(outline.is_word[left:right])
        left, right = int(words.min(initial=first)), int(words.max(initial=end - 1)) + 1
        chars = outline.parses.morpheme_chars
        return (left, right) if chars[right] - chars[left] <= MAX_NAME_CHARS else (first, end)

    def _joined(self, morpheme: int) -> float:
        """The log-odds that a name runs on into this morpheme; NaN where it was not read."""
        piece = self._pieces.morpheme_pieces[morpheme]
        if piece < self._pieces.morpheme_ends[morpheme - 1]:  # one piece spans both
            return np.inf
        row = piece - self._first_piece
        return float(self._outputs[row, Output.JOINED]) if 0 <= row < len(self._outputs) else np.nan

    def _name_odds(self, first: int, end: int) -> float:
        start, stop = self._pieces.morpheme_pieces[first], self._pieces.morpheme_ends[end - 1]
        rows = self._outputs[start - self._first_piece : stop - self._first_piece, self._sorts]
        return float(rows.mean(axis=0, dtype=np.float64).max()) if len(rows) else 0.0


def is_common_noun(outline: Outline, keys: Keys) -> Mask:
    """Whether each key only says what a place is, as 資料館 and お寺 do."""
    lasts, pos = keys.ends - 1, outline.parses.pos
    polite = (pos[keys.firsts] == Pos.PREFIX) & np.isin(outline.first_chars[keys.firsts], [ord("お"), ord("ご")])
    named = keys.marked(Mark.PLACE_NAME | Mark.PERSON_NAME | Mark.PROPER | Mark.QUOTED | Mark.LISTED | Mark.UNNAMED)
    return np.asarray((keys.firsts + polite == lasts) & IS_PLACE_NOUN[outline.classes[lasts]] & ~named)
