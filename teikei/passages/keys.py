"""Keys: the names that a passage could present.

The dictionary tags few whole names: it splits 清水寺 and 旧島津氏玉里邸庭園, and lacks オンフルール. So a key is
a whole run of nouns, or a quotation, and its marks record the signs that it is a name.
"""

from collections.abc import Collection
from enum import IntFlag, auto
from typing import NamedTuple, Self

import numpy as np

from teikei.arrays import Hashes, Indices, Mask, count_in, spread
from teikei.hashing import word_hash
from teikei.lexicon import IS_PLACE_NOUN, among, class_of
from teikei.outline import ENDINGS, IS_NOMINAL, Outline, Script
from teikei.parsing import IS_PARTICLE, IS_PERSON_NAME, IS_PLACE_NAME, IS_PREDICATE, Pos
from teikei.patterns.lookup import Lookup

MAX_NAME_CHARS = 32


class Mark(IntFlag):
    NOUN = auto()  # every run of nouns has it
    PLACE_NAME = auto()  # it holds a word that the dictionary tags so
    PERSON_NAME = auto()
    PROPER = auto()  # it holds another proper noun, or a word that the dictionary lacks
    PLACE_ENDING = auto()  # a longer word that ends in 寺, 城, 跡 or the like
    KATAKANA = auto()
    COMPOUND = auto()
    QUOTED = auto()
    HONORIFIC = auto()  # さん or the like follows
    LISTED = auto()  # it is in the user's list of names
    GENITIVE = auto()  # 音戸の瀬戸
    UNNAMED = auto()  # the … that stands for a name shown on screen
    TITLED = auto()  # a word for a rank or a relative precedes or ends it: 妻 時子, 八重姫
    PIECES = auto()  # single kanji in a row, which is what the dictionary makes of a name that it lacks


class Keys(NamedTuple):
    """In text order of their ends."""

    firsts: Indices  # morphemes
    ends: Indices
    sentences: Indices
    marks: Indices
    names: Hashes  # without spaces and punctuation; 0 if unnamed
    endings: Indices  # the word class of the name's ending

    def take(self, chosen: Indices | Mask) -> Self:
        return type(self)._make(field[chosen] for field in self)

    def marked(self, marks: Mark) -> Mask:
        return np.asarray(self.marks & marks.value != 0)


_FORMAL_NOUNS = np.array(
    [
        word_hash(word)
        for word in "こと もの ため とき ところ あと ほう わけ はず つもり まま うち もと たち つ 自ら".split()
    ],
    np.uint64,
)
_NEVER_IN_NAME = np.isin(np.arange(len(Pos)), [Pos.PRONOUN, Pos.CONJUNCTION, Pos.VERB, Pos.LIGHT_VERB, Pos.SPACE])
_AFTER_NAME = among("名の後", "敬称")
_BEFORE_PERSON = among("親族", "身分")
_MAY_BE_SURNAME = among("なし", "地形", "方位")
_AREA = among("行政区画")
_DESCRIBES_PLACE = among("町", "場所")
_NAMES_NO_PLACE = among("場所")


def find_keys(outline: Outline, listed: Collection[str] = ()) -> Keys:
    firsts, ends = _noun_runs(outline)
    firsts, ends = _joined(outline, *_trimmed(outline, firsts, ends))
    runs = _keys(outline, firsts, ends, Mark.NOUN)
    # Of the keys that end at one morpheme, the first here is kept.
    groups = [_listed(outline, listed), _quotations(outline), _genitives(outline, runs), runs, _unnamed(outline)]
    keys = Keys(*map(np.concatenate, zip(*groups, strict=True)))
    chars = outline.parses.morpheme_chars
    keys = keys.take(chars[keys.ends] - chars[keys.firsts] <= MAX_NAME_CHARS)
    return keys.take(np.unique(keys.ends, return_index=True)[1])


def spell_name(outline: Outline, keys: Keys, key: int) -> str:
    return outline.programmes.morphemes(keys.firsts[key], keys.ends[key]) if keys.names[key] else ""


def _noun_runs(outline: Outline) -> tuple[Indices, Indices]:
    parses, scripts = outline.parses, outline.scripts
    # The pieces of an unknown name get any part of speech, so all that is not kana counts as well.
    inside = (IS_NOMINAL[parses.pos] | (scripts > Script.HIRAGANA)) & ~_NEVER_IN_NAME[parses.pos] & (scripts > 0)
    kana = np.flatnonzero(inside & (scripts == Script.HIRAGANA))
    inside[kana[np.isin(parses.lemmas[kana], _FORMAL_NOUNS)]] = False
    foreign = (scripts == Script.KATAKANA) | (scripts == Script.LATIN)
    inside[1:-1] |= outline.starts_with("・=＝&'-")[1:-1] & foreign[:-2] & foreign[2:]
    inside[_kana_of_towns(outline)] = True
    goes_on = np.zeros(len(inside) + 1, np.bool_)
    goes_on[1:-1] = inside[1:] & inside[:-1]
    goes_on[parses.sentence_morphemes] = False
    return np.flatnonzero(inside & ~goes_on[:-1]), np.flatnonzero(inside & ~goes_on[1:]) + 1


def _kana_of_towns(outline: Outline) -> Indices:
    """The dictionary reads the あま of 愛知県あま市 as two fillers."""
    prefectures, towns = (np.flatnonzero(outline.starts_with(chars)) for chars in ("県府道郡", "市町村"))
    following = np.searchsorted(towns, prefectures)
    firsts, ends = prefectures[following < len(towns)] + 1, towns[following[following < len(towns)]]
    plain = (outline.scripts == Script.HIRAGANA) & ~IS_PARTICLE[outline.parses.pos] & ~IS_PREDICATE[outline.parses.pos]
    named = IS_PLACE_NAME[outline.parses.pos[firsts - 2]] & (count_in(plain, firsts, ends) == ends - firsts)
    return spread(firsts[named], ends[named])[1]


def _trimmed(outline: Outline, firsts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Without what clings to a name: 浜田さんたち, 函館周辺, 現在函館, 港町函館, 藩主松平容保."""
    pos, classes = outline.parses.pos, outline.classes
    for _ in range(3):
        ends = ends - (_AFTER_NAME[classes[ends - 1]] & (ends - firsts > 1))
    firsts = firsts + (among("現在", "往時", "その後")[classes[firsts]] & (ends - firsts > 1))
    wordy = np.diff(outline.parses.morpheme_chars)[firsts] > 1
    described = _DESCRIBES_PLACE[classes[firsts]] & wordy & (ends - firsts > 1)
    firsts = firsts + (described & IS_PLACE_NAME[pos[np.minimum(firsts + 1, len(pos) - 1)]])
    after_role = np.flatnonzero(_BEFORE_PERSON[classes[:-1]] & IS_PERSON_NAME[pos[1:]]) + 1
    run = np.searchsorted(ends, after_role, "right")
    after_role, run = after_role[run < len(ends)], run[run < len(ends)]
    cuts = (firsts[run] < after_role) & IS_PERSON_NAME[pos[ends[run] - 1]]
    firsts[run[cuts]] = after_role[cuts]
    return firsts, ends


def _joined(outline: Outline, firsts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Captions put a space inside some names: 勝 海舟, 長野市 松代."""
    if not len(firsts):
        return firsts, ends
    pos, chars = outline.parses.pos, outline.parses.morpheme_chars
    left, last, right = firsts[:-1], ends[:-1] - 1, firsts[1:]
    spaced = (
        (right == last + 2) & (pos[last + 1] == Pos.SPACE) & (outline.sentence_of[last] == outline.sentence_of[right])
    )
    one_char = (chars[last + 1] - chars[left] == 1) & (pos[left] != Pos.ADVERBIAL_NOUN)
    short = (chars[right + 1] - chars[right] == 1) & (outline.scripts[right] == Script.KANJI)
    given = (pos[right] == Pos.GIVEN_NAME) | short & (pos[left] == Pos.SURNAME) & (outline.classes[right] == 0)
    surname = (left == last) & _MAY_BE_SURNAME[outline.classes[left]] & ((pos[left] == Pos.SURNAME) | one_char)
    person = spaced & surname & given & (ends[1:] - right == 1) & (pos[right] != Pos.ADVERBIAL_NOUN)
    person[1:] &= ~person[:-1]  # 山川 浩 健次郎 is two brothers
    area = IS_PLACE_NAME[pos[left]] & _AREA[outline.classes[last]] & (left < last)
    area |= (left == last) & (outline.parses.surfaces[left] == word_hash("東京"))
    place = area & IS_PLACE_NAME[pos[right]] & ((ends[1:] - right == 1) | _AREA[outline.classes[ends[1:] - 1]])
    join = spaced & (person | place)
    return firsts[np.append(True, ~join)], ends[np.append(~join, True)]


def _genitives(outline: Outline, runs: Keys) -> Keys:
    link = runs.ends[:-1]
    owned = (runs.firsts[1:] == link + 1) & (outline.parses.surfaces[link] == word_hash("の"))
    bare = (runs.ends - runs.firsts == 1) & IS_PLACE_NOUN[outline.classes[runs.firsts]]
    bare &= ~among("行政区画", "藩", "町", "場所")[runs.endings]
    named = runs.marked(Mark.PLACE_NAME | Mark.PERSON_NAME | Mark.PROPER)
    chars = outline.parses.morpheme_chars
    named |= (chars[runs.ends] - chars[runs.firsts] == 1) & (runs.endings == 0)  # 袖の湊
    chosen = np.flatnonzero(owned & named[:-1] & bare[1:] & (runs.sentences[1:] == runs.sentences[:-1]))
    return _keys(outline, runs.firsts[chosen], runs.ends[chosen + 1], Mark.GENITIVE)


def _quotations(outline: Outline) -> Keys:
    opening = outline.starts_with("「『〝“")
    brackets = np.flatnonzero(opening | outline.starts_with("」』〞〟”"))
    left, right = brackets[:-1], brackets[1:]
    pairs = (
        opening[left] & ~opening[right] & (right - left > 1) & (outline.sentence_of[left] == outline.sentence_of[right])
    )
    firsts, ends = left[pairs] + 1, right[pairs]
    chars = outline.parses.morpheme_chars
    # A longer one that does not end in a noun is speech.
    name = outline.is_word[ends - 1] & (IS_NOMINAL[outline.parses.pos[ends - 1]] | (chars[ends] - chars[firsts] <= 6))
    return _keys(outline, firsts[name], ends[name], Mark.QUOTED)


def _unnamed(outline: Outline) -> Keys:
    sentences = np.flatnonzero(
        (outline.endings == ENDINGS.index("言いさし")) & ~outline.chatty & (outline.lengths >= 6)
    )
    firsts = outline.last_word(sentences) + 1
    nothing = np.zeros(len(firsts), np.int64)
    return Keys(firsts, firsts + 1, sentences, nothing + Mark.UNNAMED, nothing.astype(np.uint64), nothing)


def _listed(outline: Outline, names: Collection[str]) -> Keys:
    """The longest listed name that starts and ends at morphemes, however the dictionary reads it."""
    words = np.flatnonzero(outline.is_word) if names else np.zeros(0, np.int64)
    spellings = {"".join(char for char in name if char.isalnum() or char == "〓") for name in names}
    whole = Lookup(np.array([word_hash(name) for name in spellings], np.uint64))
    start_of = Lookup(
        np.array([word_hash(name[:end]) for name in spellings for end in range(1, len(name) + 1)], np.uint64)
    )
    longest = np.full(len(words), -1)
    open_, length = np.arange(len(words)), 0
    while len(open_ := open_[open_ + length < len(words)]):
        firsts, lasts = words[open_], words[open_ + length]
        hashes = np.where(
            outline.sentence_of[firsts] == outline.sentence_of[lasts], outline.hash_words(firsts, lasts + 1), 0
        )
        longest[open_[whole(hashes) >= 0]] = length
        open_, length = open_[start_of(hashes) >= 0], length + 1
    found = np.flatnonzero(longest >= 0)
    return _keys(outline, words[found], words[found + longest[found]] + 1, Mark.LISTED)


def _keys(outline: Outline, firsts: Indices, ends: Indices, origin: Mark) -> Keys:
    parses, sentences = outline.parses, outline.sentence_of[firsts]
    start, end = parses.morpheme_chars[firsts], parses.morpheme_chars[ends]
    endings = outline.classes[ends - 1]
    deed = parses.pos[ends - 1] == Pos.VERBAL_NOUN  # 開城 is no castle
    for length in (2, 1):
        by_chars = class_of(outline.hash_chars(np.maximum(start, end - length), end))
        endings = np.where((endings == 0) & IS_PLACE_NOUN[by_chars] & ~deed, by_chars, endings)
    common_noun = (ends - firsts == 1) & (outline.classes[firsts] != 0)
    proper = (parses.pos == Pos.PROPER_NOUN) | (parses.pos == Pos.UNKNOWN_NOUN)
    preceding, following = outline.word_at(sentences, firsts, -1), outline.word_at(sentences, ends, 1)
    signs = {
        Mark.PLACE_NAME: count_in(IS_PLACE_NAME[parses.pos], firsts, ends) > 0,
        Mark.PERSON_NAME: count_in(IS_PERSON_NAME[parses.pos], firsts, ends) > 0,
        Mark.PROPER: count_in(proper, firsts, ends) > 0,
        Mark.PLACE_ENDING: IS_PLACE_NOUN[endings] & ~_NAMES_NO_PLACE[endings] & ~common_noun & (end - start > 1),
        Mark.KATAKANA: (outline.scripts[ends - 1] == Script.KATAKANA) & (end - start > 2),
        Mark.COMPOUND: (ends - firsts > 1) & (parses.pos[firsts] != Pos.NUMERAL),
        Mark.HONORIFIC: (following >= 0) & among("敬称")[outline.classes[following]],
        Mark.TITLED: (preceding >= 0) & _BEFORE_PERSON[outline.classes[preceding]]
        | _BEFORE_PERSON[endings] & ~common_noun,
        Mark.PIECES: (end - start == ends - firsts) & (ends - firsts > 1) & (outline.scripts[firsts] == Script.KANJI),
    }
    marks = np.full(len(firsts), (origin | Mark.NOUN).value)
    for mark, present in signs.items():
        marks |= present * mark.value
    return Keys(firsts, ends, sentences, marks, outline.hash_words(firsts, ends), endings)
