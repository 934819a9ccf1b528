"""How the dictionary reads a name, so that きょうと can stand for 京都."""

import re
import unicodedata

from teikei.spelling import KANJI, analyses, plain

# The dictionary's first reading of a name is often wrong: 清水寺 is シミズテラ, and キヨミズテラ only third.
_ANALYSES = 5
_MOST_WORDS = 3
_LONGEST_NAME = 30
_HAS_KANJI = re.compile(f"[{KANJI}]")
_KATAKANA = re.compile("[ァ-ヺー]+")
_VOICELESS = "カキクケコサシスセソタチツテトハヒフヘホ"


def readings(name: str) -> frozenset[tuple[str, str]]:
    """Each likely reading, as `plain` katakana, with the name or the few of its words that are read so."""
    if len(name) > _LONGEST_NAME or not _HAS_KANJI.search(name):
        return frozenset()
    spans = set[tuple[str, str, str]]()
    for analysis in filter(None, analyses(name, _ANALYSES)):
        (written, read), count = zip(*analysis, strict=True), len(analysis)
        edges = [(first, end) for end in range(1, count + 1) for first in range(max(end - _MOST_WORDS, 0), end)]
        for first, end in [*edges, (0, count)]:
            spans.add(("".join(written[first:end]), "".join(read[first : end - 1]), read[end - 1]))
    found = set[tuple[str, str]]()
    for spelling, start, last in spans:
        if last and (len(spelling) > 1 or spelling == name) and _HAS_KANJI.search(spelling):
            found.add((start + last, spelling))
            if start and last[0] in _VOICELESS:  # the second word of a compound is often voiced
                found.add((start + unicodedata.normalize("NFC", f"{last[0]}\u3099{last[1:]}"), spelling))
    return frozenset((reading if _KATAKANA.fullmatch(reading) else plain(reading), own) for reading, own in found)
