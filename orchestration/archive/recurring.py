"""Finds the passages whose text a series repeats: its opening, its recaps and its promotions.

Nothing is stored: the search index compares the passages that are there, and a request chooses among those it wants.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from teikei.arrays import Indices, Mask

# For each passage. `wording` is shared by those of one series, kind, name and letters. `fuller` is a wording that holds
# most of this one. Either is -1 for none. `aired` is its programme's place in order of date, then id.
RECURRENCE = ("wording", "fuller", "aired")

# With fewer letters than this beside the name, two programmes say the same by chance: ここは東京です。
_LEAST_LETTERS = 10
_MOSTLY = 0.75  # a name card over other words is no repeat
_PIECE = 4  # letters
_MOST_RIVALS = 4  # that share the letters beside the name, so that time stays linear
_ROWS_AT_ONCE = 50_000
_NOT_LETTERS = re.compile(r"[\W_]+")


def wording_of(text: str, name: str) -> str | None:
    """Its letters, if it says enough beside the name to count as a repeat. Episodes differ in stops and spaces."""
    letters = _NOT_LETTERS.sub("", text)
    return letters if len(letters.replace(_NOT_LETTERS.sub("", name), "")) >= _LEAST_LETTERS else None


def recurrence(passages: Mapping[str, pa.Array], programmes: pa.Table, names: pa.Array) -> dict[str, pa.Array]:
    """The columns of RECURRENCE. A passage's `programme` and `name` are row numbers in the other two."""
    owners = passages["programme"].to_numpy()
    series = programmes["series"].combine_chunks().dictionary_encode("encode").indices.to_numpy()[owners]
    kinds = passages["kind"].dictionary_encode().indices.to_numpy()
    sure = np.asarray(pc.greater_equal(passages["score"], pc.fill_null(passages["threshold"], 0.0)))
    wordings, fuller = np.full((2, len(owners)), -1, np.int32)
    for batch in _in_several_programmes([series, kinds, passages["name"].to_numpy()], owners):
        rows = np.concatenate(batch)
        texts = iter(passages["text"].take(rows).to_pylist())
        spelt = names.take(passages["name"].take([own[0] for own in batch])).to_pylist()
        for own, name in zip(batch, spelt, strict=True):
            letters = [wording_of(next(texts), name) for _ in own]
            wordings[own], fuller[own] = _compare(own.tolist(), letters, sure[own].tolist(), _NOT_LETTERS.sub("", name))
    order = pc.sort_indices(programmes, [("date", "ascending"), ("programme", "ascending")]).to_numpy()
    aired = np.argsort(order).astype(np.int32)[owners]
    return dict(zip(RECURRENCE, map(pa.array, (wordings, fuller, aired)), strict=True))


def told_by(passages: pa.Table, wanted: Mask) -> Indices:
    """For each wanted passage, the wanted wording that another programme has earlier or more fully; else -1."""
    rows = np.flatnonzero(wanted & (passages["wording"].to_numpy() >= 0))
    wordings, fuller, aired = (passages[name].to_numpy()[rows] for name in RECURRENCE)
    never = np.iinfo(np.int32).max
    first_aired = np.full(len(wanted) + 1, never, np.int32)  # by wording; the last is for -1
    np.minimum.at(first_aired, wordings, aired)
    elsewhere = (first_aired[fuller] != never) & (first_aired[fuller] != aired)
    tellers = np.full(len(wanted), -1, np.int32)
    tellers[rows] = np.select([elsewhere, aired > first_aired[wordings]], [fuller, wordings], -1)
    return tellers


def _in_several_programmes(keys: Sequence[Indices], programmes: Indices) -> Iterator[list[Indices]]:
    """In batches, each set of rows that have the same keys and are not all of one programme."""
    order = np.lexsort([programmes, *keys])
    changes = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    edges = np.concatenate([[0], np.flatnonzero(changes) + 1, [len(order)]]) if len(order) else np.zeros(1, np.int64)
    several = programmes[order[edges[:-1]]] != programmes[order[edges[1:] - 1]]
    firsts, ends = edges[:-1][several], edges[1:][several]
    cuts = np.flatnonzero(np.diff(np.cumsum(ends - firsts) // _ROWS_AT_ONCE, prepend=-1))
    for low, high in pairwise([*cuts.tolist(), len(firsts)]):
        yield [order[first:end] for first, end in zip(firsts[low:high].tolist(), ends[low:high].tolist(), strict=True)]


def _compare(rows: list[int], texts: list[str | None], sure: list[bool], name: str) -> tuple[list[int], list[int]]:
    """The `wording` and `fuller` of one name's passages. A wording is known by one of its rows."""
    wordings = {text: row for text, row in zip(texts, rows, strict=True) if text}
    shown = {text for text, reaches in zip(texts, sure, strict=True) if reaches}
    fuller: dict[str, int] = {}
    beside: dict[tuple[str, str], list[str]] = defaultdict(list)
    for text in sorted(wordings, key=lambda text: (text not in shown, -len(text), text)):
        before, _, after = text.partition(name) if name and name in text else ("", "", text)
        rivals = [beside[side] for side in ((before[-_PIECE:], ""), ("", after[:_PIECE])) if any(side)]
        if longer := next((other for own in rivals for other in own if _holds_most(other, text)), None):
            fuller[text] = wordings[longer]
        else:
            for own in rivals:
                own[_MOST_RIVALS - 1 :] = [text]
    return [wordings.get(text or "", -1) for text in texts], [fuller.get(text or "", -1) for text in texts]


def _holds_most(other: str, text: str) -> bool:
    starts = range(len(text) - _PIECE + 1)
    missing = (start for start in starts if text[start : start + _PIECE] not in other)
    return text in other or next(islice(missing, int((1 - _MOSTLY) * len(starts)), None), None) is None
