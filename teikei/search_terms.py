"""Turns texts, and the phrases that are looked for in them, into the terms of a search index.

A long phrase is found by its pairs of letters, anywhere. A short one is found among the dictionary's words.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product

import numpy as np

from teikei.spelling import LINKS, LONG, MARKS, Phrase, fold, plain, same_letters, same_links, same_sounds, spaced

_STOP = "。"  # stands for whatever a phrase may not run across
_AS_WRITTEN = "#"  # before a word that was written in katakana
_SHORT_KATAKANA = re.compile(r"(?<![^ ])[ァ-ヺー]{1,2}(?![^ ])")
_MARK = re.compile(f"[{MARKS}]")
_MOST_LETTERS = 6  # of a short phrase, with its ー and ッ: each one doubles the ways to divide it
_OF_A_VOICE = re.compile("の?(?:心の)?声$")
_JOINT = re.compile("[・&、,/]")


class _ByLetter:
    """Applies a function to each letter of a long text, calling it once for each distinct letter. "" drops it."""

    def __init__(self, change: Callable[[str], str]) -> None:
        # Zero is for a letter not seen yet, and one for a dropped one.
        self._change, self._codes = change, np.zeros(0x110000, np.uint32)

    def __call__(self, text: str) -> str:
        codes = _codes(text)
        for code in set(codes[self._codes[codes] == 0].tolist()):
            self._codes[code] = ord(self._change(chr(code))[:1] or "\1")
        changed = self._codes[codes]
        return _text(changed[changed != 1])


_for_pairs = _ByLetter(lambda letter: letter if letter == "\n" else _STOP if letter in "。!?" else plain(letter))
_for_words = _ByLetter(
    lambda letter: letter if letter in " \n" else plain(letter) or ("" if _MARK.match(letter) else _STOP)
)
_same_letters = _ByLetter(same_letters)


def letter_pairs(texts: Sequence[str]) -> list[str]:
    """For each text, every letter with the next, and spaces between the pairs."""
    codes = _codes(_letters("".join(f"{_one_line(text)}{_STOP}\n" for text in texts)))
    pairs = np.full((len(codes), 3), ord(" "), np.uint32)
    pairs[:, 0], pairs[:-1, 1] = codes, np.where(codes[1:] == ord("\n"), ord(" "), codes[1:])
    pairs[codes == ord("\n"), 1] = ord(" ")
    return _text(pairs).split("\n")[: len(texts)]


def words(texts: Sequence[str]) -> list[str]:
    """For each text, its folded words with spaces between them."""
    divided = [spaced(_one_line(text).replace(" ", "、")) for text in texts]
    folded = _same_letters(same_sounds(_for_words("\n".join(divided)))).split("\n")
    return [
        own + "".join(f" {_AS_WRITTEN}{_key(word)}" for word in _SHORT_KATAKANA.findall(written))
        for own, written in zip(folded, divided, strict=False)
    ]


def is_short(phrase: Phrase) -> bool:
    """Whether it is looked for among `words`, which keep apart what has a bracket or a space between."""
    letters = len(phrase.key.replace("ー", "").replace("ッ", ""))
    is_divided = _STOP in _for_words(phrase.text.replace(" ", "、")).strip(_STOP)
    return letters < LONG and len(phrase.key) <= _MOST_LETTERS and not is_divided


def pair_runs(phrase: Phrase) -> list[list[str]]:
    """A text that holds the phrase has one of these runs in its `letter_pairs`. None if it has under two letters."""
    text = _one_line(phrase.text).strip("。!? ")
    # A linking kana at either end is folded only if the text has a kanji beside it.
    spellings = {_letters(before + text + after)[1:-1].strip(_STOP) for before, after in product("一あ", repeat=2)}
    return [[one + other for one, other in pairwise(letters)] for letters in sorted(spellings) if len(letters) > 1]


def word_runs(phrase: Phrase) -> list[list[str]]:
    """A text that holds a short phrase as whole words has one of these runs in its `words`."""
    if _SHORT_KATAKANA.fullmatch(phrase.text):  # タイ is not the たい of 食べたい
        return [[_AS_WRITTEN + phrase.key]]
    keys = {phrase.key.replace("ヶ", link) for link in LINKS}
    return [
        "".join(letter + gap for letter, gap in zip(key, (*gaps, ""), strict=True)).split()
        for key in sorted(keys)
        for gaps in product(("", " "), repeat=len(key) - 1)
    ]


@lru_cache(maxsize=2**14)
def speaker_keys(label: str) -> frozenset[str]:
    """The folded names that a speaker's label answers to. 羽柴秀吉 is 秀吉, but 秀吉の母 is not.

    With = before it, a key is the whole of one speaker's name.
    """
    label = _OF_A_VOICE.sub("", _one_line(label)) or label
    keys = set[str]()
    for name in {label, *_JOINT.split(label)}:
        keys |= {fold(name), f"={fold(name)}"}
        if "の" not in spaced(name).split():
            keys.update(fold(part) for parts in name_halves(name) for part in parts)
    return frozenset(keys - {"", "="})


def name_halves(name: str) -> Iterator[tuple[str, str]]:
    """The ways in which the dictionary's words divide a name in two."""
    own = spaced(_one_line(name)).split()
    return (("".join(own[:cut]), "".join(own[cut:])) for cut in range(1, len(own)))


_key = lru_cache(maxsize=2**12)(fold)


def _letters(text: str) -> str:
    return _same_letters(same_links(same_sounds(_for_pairs(text)))).replace("ー", "").replace("ッ", "")


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\n", " ").replace("\0", " ")


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _text(codes: np.ndarray) -> str:
    return codes.tobytes().decode("utf-32-le")
