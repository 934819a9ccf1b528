"""What speech recognisers write: a time for each word, and spaces that Japanese does not have."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from teikei.captions.cues import Cues, voiced
from teikei.captions.endings import POLITE, Ending, ending_of

_JAPANESE = "[、。ぁ-ー一-鿿々！？]"
_PAIR = re.compile(f"{_JAPANESE}( ?)(?={_JAPANESE})")
_SPACE_BESIDE_JAPANESE = re.compile(f" (?:(?<={_JAPANESE} )|(?={_JAPANESE}))")
_SPACE_BETWEEN_CHARACTERS = re.compile(r"(?<=(?<![!-~])[!-~]) (?=[!-~](?![!-~]))")
_SAMPLE_CUES = 12
_FEWEST_SPACES = 4

_STOP = re.compile(r"(?:[。！？!?]|(?<![0-9])\.)[」』]?\s*\Z")
_POLITE_END = re.compile(rf"{POLITE}[かねよ]?\Z")
_DEPENDENT = re.compile(r"[ぁ-んー、。！？!?.,」』]")
_LONG_PAUSE, _SHORT_PAUSE = 1.0, 0.3
_LONG_CUE_CHARS = 80


class Word(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str = ""


def add_words(cues: Cues, words: Iterable[Word]) -> None:
    """Adds a cue for each stretch of speech, so that a sentence starts when its first word does."""
    stretch: Word | None = None
    for word in words:
        if stretch is None or _ends_before(stretch, word):
            if stretch:
                cues.add(stretch.start, stretch.end, voiced(stretch.speaker, stretch.text))
            stretch = word
        else:
            edge = stretch.text[-1:] + word.text[:1]
            space = " " if edge.isascii() and edge.isalpha() else ""
            stretch = stretch._replace(end=max(stretch.end, word.end), text=stretch.text + space + word.text)
    if stretch:
        cues.add(stretch.start, stretch.end, voiced(stretch.speaker, stretch.text))


def until_next(words: list[Word]) -> list[Word]:
    """For words whose ends are only estimated."""
    cut = [word._replace(end=max(word.start, min(word.end, after.start))) for word, after in pairwise(words)]
    return cut + words[-1:]


def _ends_before(stretch: Word, word: Word) -> bool:
    tail, pause = stretch.text[-8:], word.start - stretch.end
    if len(stretch.text) > 3 * _LONG_CUE_CHARS:
        return True
    if not word.text.strip("、。！？!?.,」』 "):
        return False
    if word.speaker != stretch.speaker or pause >= _LONG_PAUSE or _STOP.search(tail):
        return True
    if pause >= _SHORT_PAUSE and ending_of(tail[-6:]) is Ending.FINAL:
        return True
    return not _DEPENDENT.match(word.text) and (len(stretch.text) > _LONG_CUE_CHARS or bool(_POLITE_END.search(tail)))


def without_token_spaces(texts: list[str]) -> list[str]:
    """Captions put a space where a comma would be. With one after most characters, they part a recogniser's tokens."""
    gaps = _PAIR.findall("\n".join(text[:100] for text in texts[:: len(texts) // _SAMPLE_CUES + 1]))
    spaces = gaps.count(" ")
    if spaces < _FEWEST_SPACES or 2 * spaces <= len(gaps):
        return texts
    if spaces == len(gaps):
        texts = [_SPACE_BETWEEN_CHARACTERS.sub("", text) for text in texts]
    return [_SPACE_BESIDE_JAPANESE.sub("", text) for text in texts]
