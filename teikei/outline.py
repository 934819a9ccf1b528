"""What patterns need to know of each morpheme, bunsetsu and sentence, worked out once for a batch."""

from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from teikei.arrays import Floats, Hashes, Indices, Mask, count_in, owners
from teikei.hashing import mix, span_hash, word_hash
from teikei.kernel import kernel
from teikei.lexicon import class_of
from teikei.parsing import IS_FUNCTION, IS_NOUN, IS_NOUN_SUFFIX, IS_PUNCTUATION, Parses, Pos
from teikei.programmes import Programmes


class Script(IntEnum):
    OTHER = 0
    HIRAGANA = 1
    KATAKANA = 2
    KANJI = 3
    LATIN = 4
    DIGIT = 5


def _script_table() -> Indices:
    table = np.zeros(0x10000, np.int8)
    for script, ranges in (
        (Script.HIRAGANA, "ぁゖ"),
        (Script.KATAKANA, "ァヺーー"),
        (
            Script.KANJI,
            "㐀鿿\uf900\ufaff々〇〓〓ヵヶ\uffff\uffff",
        ),  # the last entry stands for the rarer kanji above it
        (Script.LATIN, "AZazÀöøɏ"),
        (Script.DIGIT, "09"),
    ):
        for low, high in zip(ranges[::2], ranges[1::2], strict=True):
            table[ord(low) : ord(high) + 1] = script
    return table


_SCRIPTS = _script_table()
IS_NOMINAL = IS_NOUN | IS_NOUN_SUFFIX | (np.arange(len(Pos)) == Pos.PREFIX)  # what a run of nouns is made of
ENDINGS = ["その他", "体言止め", "丁寧体", "終助詞", "助詞", "疑問", "感嘆", "言いさし"]
_POLITE = np.array([word_hash(word) for word in ("です", "ます")], np.uint64)
_PERSONAL = np.array(
    [word_hash(word) for word in "私 僕 俺 わし あなた お前 君 あんた って じゃ ちゃう てる ん けど".split()], np.uint64
)


class Outline:
    def __init__(self, programmes: Programmes) -> None:
        self.programmes = programmes
        self.parses = parses = programmes.parses
        self.sentence_of = owners(parses.sentence_morphemes)  # for each morpheme, as are the next five
        self.bunsetsu_of = owners(parses.bunsetsu_morphemes)
        self.first_chars = parses.chars[parses.morpheme_chars[:-1]]
        self.last_chars = parses.chars[parses.morpheme_chars[1:] - 1]
        self.scripts = _SCRIPTS[np.minimum(self.last_chars, 0xFFFF)]
        self.classes = class_of(parses.lemmas)
        # The dictionary takes marks that it lacks, such as 〞, for nouns.
        self.is_word: Mask = ~IS_PUNCTUATION[parses.pos] & (
            (self.scripts != Script.OTHER) | ((parses.pos != Pos.SIGN.value) & (parses.pos != Pos.UNKNOWN_NOUN.value))
        )
        self.roots = parses.sentence_bunsetsu[1:] - 1  # for each sentence

    def starts_with(self, chars: str) -> Mask:
        """For each morpheme, whether its first character is one of these."""
        table = np.zeros(0x10000, np.bool_)
        table[[ord(char) for char in chars]] = True
        return table[np.minimum(self.first_chars, 0xFFFF)]

    @cached_property
    def _words(self) -> tuple[Indices, Indices]:
        words = np.flatnonzero(self.is_word)
        return np.append(words, -1), np.concatenate([[0], np.cumsum(self.is_word, dtype=np.int32)])

    def word_at(self, sentences: Indices, boundaries: Indices, step: int) -> Indices:
        """The word so many steps after (or before) a morpheme boundary in a sentence; -1 past its ends."""
        words, before = self._words
        rank = before[boundaries] + (step - 1 if step > 0 else step)
        limits = self.parses.sentence_morphemes
        inside = (sentences >= 0) & (rank >= before[limits[sentences]]) & (rank < before[limits[sentences + 1]])
        return words[np.where(inside, rank, -1)]

    def first_word(self, sentences: Indices, step: int = 1) -> Indices:
        return self.word_at(sentences, self.parses.sentence_morphemes[sentences], step)

    def last_word(self, sentences: Indices, step: int = 1) -> Indices:
        return self.word_at(sentences, self.parses.sentence_morphemes[sentences + 1], -step)

    def per_sentence(self, mask: Mask) -> Indices:
        """How many morphemes of each sentence are marked."""
        return count_in(mask, self.parses.sentence_morphemes[:-1], self.parses.sentence_morphemes[1:])

    def hash_chars(self, starts: Indices, ends: Indices) -> Hashes:
        return _hash_spans(self.parses.chars, starts.astype(np.int64), ends.astype(np.int64))

    def hash_words(self, firsts: Indices, ends: Indices) -> Hashes:
        """The hash of `spell_words` for each range of morphemes."""
        return _hash_words(self.parses, self.is_word, firsts.astype(np.int64), ends.astype(np.int64))

    def spell_words(self, first: int, end: int) -> str:
        """A range of morphemes without its spaces and punctuation."""
        return "".join(self.programmes.morphemes(word, word + 1) for word in range(first, end) if self.is_word[word])

    @cached_property
    def endings(self) -> Indices:
        """How each sentence ends, as a position in ENDINGS."""
        pos, sentences = self.parses.pos, np.arange(len(self.roots))
        last, ends = self.last_word(sentences), self.parses.sentence_morphemes[1:]
        tail = self.parses.head_words[self.roots]
        tests = [
            count_in(self.starts_with("?？"), last + 1, ends) > 0,
            count_in(self.starts_with("!！"), last + 1, ends) > 0,
            count_in(self.starts_with("…‥"), last + 1, ends) > 0,
            (IS_NOUN | IS_NOUN_SUFFIX)[pos[last]],
            pos[last] == Pos.FINAL_PARTICLE.value,
            IS_FUNCTION[pos[last]] & (pos[last] != Pos.AUXILIARY.value),
            count_in(np.isin(self.parses.lemmas, _POLITE), tail, ends) > 0,
        ]
        order = ("疑問", "感嘆", "言いさし", "体言止め", "終助詞", "助詞", "丁寧体")
        return np.select([test & (last >= 0) for test in tests], [ENDINGS.index(name) for name in order], 0)

    @cached_property
    def chatty(self) -> Mask:
        """Whether each sentence has the marks of talk, which narration lacks whether or not it is bracketed."""
        pos = self.parses.pos
        talk = (pos == Pos.FINAL_PARTICLE.value) | (pos == Pos.INTERJECTION.value) | (pos == Pos.FILLER.value)
        return self.per_sentence(talk | np.isin(self.parses.surfaces, _PERSONAL) | self.starts_with("?？!！")) > 0

    @cached_property
    def lengths(self) -> Indices:
        """Each sentence's characters."""
        return np.diff(self.parses.morpheme_chars[self.parses.sentence_morphemes])

    @cached_property
    def pauses(self) -> Floats:
        """The silence before each sentence, and after the last; NaN where it is not known."""
        pauses = np.full(len(self.roots) + 1, np.nan)
        pauses[1:-1] = self.programmes.starts[1:] - self.programmes.ends[:-1]
        pauses[self.programmes.offsets] = np.nan
        return pauses

    def around(self, values: Indices | Mask, sentences: Indices, back: int, on: int) -> Floats:
        """The mean of a value over the sentences around each of these, within its programme."""
        offsets, programme = self.programmes.offsets, self.programmes.programme_of[sentences]
        first, end = (
            np.maximum(sentences - back, offsets[programme]),
            np.minimum(sentences + on + 1, offsets[programme + 1]),
        )
        totals = np.concatenate([[0], np.cumsum(values)])
        return np.asarray((totals[end] - totals[first]) / (end - first))


@kernel
def _hash_spans(chars: NDArray[np.uint32], starts: Indices, ends: Indices) -> Hashes:
    hashes = np.empty(len(starts), np.uint64)
    for index in range(len(starts)):
        hashes[index] = span_hash(chars, starts[index], ends[index])
    return hashes


@kernel
def _hash_words(parses: Parses, is_word: Mask, firsts: Indices, ends: Indices) -> Hashes:
    hashes = np.empty(len(firsts), np.uint64)
    for index in range(len(firsts)):
        state = span_hash(parses.chars, 0, 0)
        for morpheme in range(firsts[index], ends[index]):
            if is_word[morpheme]:
                for char in range(parses.morpheme_chars[morpheme], parses.morpheme_chars[morpheme + 1]):
                    state = mix(state, parses.chars[char])
        hashes[index] = state
    return hashes
