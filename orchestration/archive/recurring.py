"""Finds the passages whose text a series repeats: its opening, its recaps and its promotions.

The search index compares the passages that are there, and a request chooses among those it wants.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

# With fewer letters than this beside the name, two programmes say the same by chance: ここは東京です。
_LEAST_LETTERS = 10
_MOSTLY = 0.75  # a name card over other words is no repeat
_PIECE = 4  # letters
_MOST_RIVALS = 4  # that share the letters beside the name, so that time stays linear
_NOT_LETTERS = re.compile(r"[\W_]+")


class Recurrence(NamedTuple):
    wording: int  # shared by the passages that repeat one another: the least of their ids
    turn: int  # of its programme among theirs; the lowest is given


def wording_of(text: str, name: str) -> str | None:
    """Its letters, if it says enough beside the name to count as a repeat. Episodes differ in stops and spaces."""
    letters = _NOT_LETTERS.sub("", text)
    return letters if len(letters.replace(_NOT_LETTERS.sub("", name), "")) >= _LEAST_LETTERS else None


def recurrence(passages: Sequence[Mapping[str, Any]], shown: Sequence[bool]) -> list[Recurrence | None]:
    """For passages of one series, kind and name. None for one that no other programme repeats.

    Those that are `shown` by default come first, then the fullest, then the earliest.
    """
    name = passages[0]["name"]
    texts = [wording_of(passage["text"], name) or "" for passage in passages]
    fullest = _fullest(texts, shown, _NOT_LETTERS.sub("", name))
    alike = defaultdict(list)
    for row, text in enumerate(texts):
        alike[fullest[text]].append(row)

    def precedence(row: int) -> tuple[bool, bool, str, str]:
        return not shown[row], fullest[texts[row]] != texts[row], passages[row].get("date", "~"), owners[row]

    owners = [passage["programme"] for passage in passages]
    found: list[Recurrence | None] = [None] * len(passages)
    for rows in alike.values():
        turns: dict[str, int] = {}
        for row in sorted(rows, key=precedence):
            turns.setdefault(owners[row], len(turns))
        wording = min(passages[row]["id"] for row in rows)
        for row in rows if len(turns) > 1 else ():
            found[row] = Recurrence(wording, turns[owners[row]])
    return found


def _fullest(texts: Sequence[str], sure: Sequence[bool], name: str) -> dict[str, str]:
    """For each text, the one that holds most of it, or else itself."""
    shown = {text for text, reaches in zip(texts, sure, strict=True) if reaches}
    fullest = {text: text for text in texts}
    beside: dict[tuple[str, str], list[str]] = defaultdict(list)
    for text in sorted(fullest, key=lambda text: (text not in shown, -len(text), text)):
        before, _, after = text.partition(name) if name and name in text else ("", "", text)
        rivals = [beside[side] for side in ((before[-_PIECE:], ""), ("", after[:_PIECE])) if any(side)]
        if longer := next((other for own in rivals for other in own if _holds_most(other, text)), None):
            fullest[text] = longer
        else:
            for own in rivals:
                own[_MOST_RIVALS - 1 :] = [text]
    return fullest


def _holds_most(other: str, text: str) -> bool:
    starts = range(len(text) - _PIECE + 1)
    missing = (start for start in starts if text[start : start + _PIECE] not in other)
    return text in other or next(islice(missing, int((1 - _MOSTLY) * len(starts)), None), None) is None
