"""Facts: readable statements about an example, such as 直後の語 = には.

A fact is an attribute and a value, both text, and its id is a hash of the two. So a stored model says in words what
it looks for. An attribute is worked out for all the examples at once.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from teikei.arrays import Floats, Hashes, Indices, Mask, spread
from teikei.hashing import word_hash
from teikei.lexicon import CLASSES
from teikei.outline import Outline
from teikei.parsing import Form, Pos, spell_lemmas

NOTHING = "∅"
YES = "はい"
_POS_NAMES = [pos.japanese for pos in Pos]
_FORM_NAMES = [form.japanese for form in Form]
# These also hold where there is no other mention at all, which their stored names don't say.
_GAPS = {"前回の言及からの文数": "前の{}文未満に同じ名前がない", "次の言及までの文数": "後の{}文未満に同じ名前がない"}


class Fact(NamedTuple):
    attribute: str
    value: str

    def __str__(self) -> str:
        if self.attribute in _GAPS:
            return _GAPS[self.attribute].format(self.value.removesuffix("以上"))
        return self.attribute if self.value == YES else f"{self.attribute}: {self.value}"


def fact_ids(attribute: str, values: Hashes) -> Hashes:
    return values * np.uint64(word_hash(attribute) | 1)


class Column(NamedTuple):
    """One attribute's facts. An example may have none, or several."""

    family: str
    attribute: str
    examples: Indices
    values: Hashes
    spell: Callable[[int], str]  # the value of the entry at a position
    evidence: tuple[Indices, Indices] | None  # the morphemes that each entry was read from


class FactSheet:
    """Collects columns. `family` names the group that the next ones belong to; -1 is no morpheme or bunsetsu."""

    def __init__(self, outline: Outline, count: int) -> None:
        self.outline, self.count = outline, count
        self.family = ""
        self.columns: list[Column] = []
        self._everyone: Indices = np.arange(count)

    def add(
        self,
        attribute: str,
        values: Hashes,
        spell: Callable[[int], str],
        evidence: tuple[Indices, Indices] | None = None,
        examples: Indices | None = None,
    ) -> None:
        examples = self._everyone if examples is None else examples
        self.columns.append(Column(self.family, attribute, examples, values, spell, evidence))

    def leave_out(self, families: Collection[str]) -> None:
        self.columns = [column for column in self.columns if column.family not in families]

    def choice(
        self,
        attribute: str,
        codes: Indices,
        labels: Sequence[str],
        morphemes: Indices | None = None,
        examples: Indices | None = None,
    ) -> None:
        """The label at each code. A negative code gives no fact."""
        given = np.flatnonzero(codes >= 0)
        chosen = codes[given]
        self.add(
            attribute,
            _hashes(tuple(labels))[chosen],
            lambda entry: labels[chosen[entry]],
            None if morphemes is None else (morphemes[given], morphemes[given] + 1),
            given if examples is None else examples[given],
        )

    def flag(self, attribute: str, holds: Mask) -> None:
        self.choice(attribute, holds.astype(np.int8) - 1, [YES])

    def at_least(self, attribute: str, numbers: Indices | Floats, steps: Sequence[float]) -> None:
        """A fact for each step that the number reaches, so that a stump can be a threshold."""
        examples, reached = np.nonzero(numbers[:, None] >= np.array(steps))
        self.choice(attribute, reached, [f"{step:g}以上" for step in steps], examples=examples)

    def word(self, attribute: str, morphemes: Indices, examples: Indices | None = None) -> None:
        """The dictionary form."""
        parses = self.outline.parses

        def spell(entry: int) -> str:
            return spell_lemmas(parses, morphemes[entry], morphemes[entry] + 1)[0] if morphemes[entry] >= 0 else NOTHING

        values = np.where(morphemes >= 0, parses.lemmas[morphemes], _hashes((NOTHING,))[0])
        self.add(attribute, values, spell, (morphemes, morphemes + 1), examples)

    def word_class(self, attribute: str, morphemes: Indices, examples: Indices | None = None) -> None:
        classes = np.where(morphemes >= 0, self.outline.classes[morphemes].astype(np.int64), 0)
        self.choice(attribute, np.where(classes > 0, classes, -1), CLASSES, morphemes, examples)

    def tag(self, attribute: str, morphemes: Indices) -> None:
        """The conjugation form, or the part of speech of a word that has none."""
        pos, form = (tags[morphemes].astype(np.int64) for tags in (self.outline.parses.pos, self.outline.parses.form))
        codes = np.where(form > 0, len(Pos) + form, pos)
        self.choice(attribute, np.where(morphemes >= 0, codes, -1), _POS_NAMES + _FORM_NAMES, morphemes)

    def phrase(self, attribute: str, firsts: Indices, ends: Indices) -> None:
        """A range of morphemes as written, without spaces and punctuation."""
        # No `spell` may refer to the sheet: that cycle would keep a whole batch in memory until the next collection.
        values, spell_words = self.outline.hash_words(firsts, ends), self.outline.spell_words
        values[values == _hashes(("",))[0]] = _hashes((NOTHING,))[0]
        self.add(
            attribute,
            values,
            lambda entry: spell_words(firsts[entry], ends[entry]) or NOTHING,
            (firsts, ends),
        )

    def chars(self, attribute: str, starts: Indices, ends: Indices) -> None:
        text = self.outline.programmes.chars
        self.add(attribute, self.outline.hash_chars(starts, ends), lambda entry: text(starts[entry], ends[entry]))

    def function(self, attribute: str, bunsetsu: Indices) -> None:
        """The function-word string."""
        parses = self.outline.parses
        ends = parses.bunsetsu_morphemes[bunsetsu + 1]
        self.phrase(attribute, np.where(bunsetsu >= 0, parses.head_words[bunsetsu] + 1, ends), ends)

    def bag(self, attribute: str, firsts: Indices, ends: Indices, words: bool = True) -> None:
        """The word classes in a range of morphemes, and its words."""
        examples, morphemes = spread(firsts, ends)
        self.word_class(f"{attribute}の語類", morphemes, examples)
        if words:
            kept = self.outline.is_word[morphemes]
            self.word(f"{attribute}の語", morphemes[kept], examples[kept])

    def entries(self) -> tuple[Indices, Hashes]:
        """Every fact of every example, as (example, id)."""
        return (
            np.concatenate([self._everyone[:0], *(column.examples for column in self.columns)]),
            np.concatenate([np.zeros(0, np.uint64), *(fact_ids(c.attribute, c.values) for c in self.columns)]),
        )

    def spellings(self) -> dict[int, Fact]:
        """The words for every id."""
        texts: dict[int, str] = {}
        facts: dict[int, Fact] = {}
        for column in self.columns:
            values, entries = np.unique(column.values, return_index=True)
            ids = fact_ids(column.attribute, values)
            for identity, value, entry in zip(ids.tolist(), values.tolist(), entries.tolist(), strict=True):
                if value not in texts:
                    texts[value] = column.spell(entry)
                facts[identity] = Fact(column.attribute, texts[value])
        return facts


@cache
def _hashes(texts: tuple[str, ...]) -> Hashes:
    return np.array([word_hash(text) for text in texts], np.uint64)
