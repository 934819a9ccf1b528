"""Labels: what a person or a model has said about a stretch of a programme."""

import re
import unicodedata
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from teikei.addresses import split_address
from teikei.arrays import Floats, Indices
from teikei.errors import Invalid
from teikei.spelling import fold
from teikei.timecodes import format_time, parse_time

if TYPE_CHECKING:
    from teikei.programmes import Programmes

_GAIJI = re.compile(r"\[外:[0-9A-F]*\]")
_FOUND = re.compile(r"(\S+)\s+([\d:.]+)-([\d:.]+)\s(.*?)(?<=\s)\| ?(.+)", re.DOTALL)
ROUNDING_SECONDS = 0.6
_KINDS = {"場所": "place", "人物": "person"}
_KIND = re.compile(r"\w[\w-]{0,39}")


class Verdict(StrEnum):
    YES = "yes"
    NO = "no"  # this key is not a passage here
    NEVER = "never"  # nor is this name anywhere
    COMPLETE = "complete"  # every passage of this kind in this range is listed


class Label(NamedTuple):
    """Times, not sentence numbers, so that labels outlive a change of reader or parser."""

    programme: str
    start: float
    end: float
    kind: str
    name: str
    verdict: str


def read_kind(text: str) -> str:
    kind = unicodedata.normalize("NFKC", text).strip().lower()
    if not _KIND.fullmatch(kind):
        raise Invalid(f"{text!r} is no kind; write one word, such as place, person or dish")
    return _KINDS.get(kind, kind)


def spell_found(label: Label) -> str:
    """A model's passage as one cell that a spreadsheet leaves alone, to tell what a reviewer has mended."""
    return f"{label.kind} {format_time(label.start)}-{format_time(label.end)} {label.name} | {label.programme}"


def read_found(cell: str) -> Label:
    """As the label that rejects it."""
    if not (match := _FOUND.fullmatch(unicodedata.normalize("NFC", cell[:10_000].lstrip()))):
        raise Invalid(f"its `found` cell, {cell[:60]!r}, has been changed; put it back, or empty it")
    kind, start, end, name, programme = match.groups()
    return Label(programme, parse_time(start), parse_time(end), read_kind(kind), name.strip(), Verdict.NO.value)


def bare_name(text: str) -> str:
    """What two spellings of a name share: its letters and digits, whatever their width and spacing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", _GAIJI.sub("", text))))


def name_key(name: str) -> tuple[str, str]:
    """The same for every spelling: the prefecture that the name starts with, if any, and the rest."""
    return split_address(fold(bare_name(name)))


def same_name(one: str, other: str) -> bool:
    """Whether one bare name holds the other, and is at most three times as long."""
    short, long = sorted((one, other), key=len)
    return short == long or (short in long and len(long) <= 3 * len(short))


def displaces(name: str, other: str) -> bool:
    """Whether a passage of this name stands for an overlapping one of the other, as 海音寺 does for 海音."""
    return same_name(bare_name(name), bare_name(other))


def overlap(start: float, end: float, other_start: float, other_end: float) -> bool:
    """Whether two ranges share more than a spreadsheet's rounding would make neighbours share."""
    shortest = min(end - start, other_end - other_start)
    return min(end, other_end) - max(start, other_start) >= min(ROUNDING_SECONDS, shortest / 2)


def same_passage(one: Label, other: Label) -> bool:
    """Whether two labels of one programme speak of the same thing, so that the later replaces the earlier."""
    if one.kind != other.kind:
        return False
    if Verdict.COMPLETE in (one.verdict, other.verdict):
        return one.verdict == other.verdict and (one.start, one.end) == (other.start, other.end)
    return overlap(one.start, one.end, other.start, other.end) and bare_name(one.name) == bare_name(other.name)


def covered(starts: Floats, ends: Floats, start: float, end: float) -> Indices:
    """The sentences that lie mostly in a range; for a range shorter than that, those that it touches."""
    middles = (starts + ends) / 2
    inside = (start <= middles) & (middles <= end)
    return np.flatnonzero(inside if inside.any() else (starts <= end) & (start < ends))


def sentences_between(programmes: "Programmes", programme: int, start: float, end: float) -> Indices:
    first, stop = programmes.offsets[programme : programme + 2]
    return int(first) + covered(programmes.starts[first:stop], programmes.ends[first:stop], start, end)
