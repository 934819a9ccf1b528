"""WebVTT chapters."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise
from math import inf
from typing import NamedTuple

from teikei.exports import Record
from teikei.exports.media import player_offset
from teikei.exports.recognising import VTT_NOTE
from teikei.exports.text import heading, one_line
from teikei.timecodes import format_time


class Chapter(NamedTuple):
    start: float
    end: float
    records: list[Record]


def find_chapters(records: Iterable[Record]) -> list[Chapter]:
    """Of one programme, in a player's time. Untimed records give none.

    Chapters may not cross, so those that start together are one, and each ends when the next starts at the latest.
    """
    starting: dict[float, list[Record]] = defaultdict(list)
    ends: dict[float, float] = defaultdict(float)
    for record in records:
        offset = player_offset(record.get("offset"))
        if record["start"] is not None and record["end"] + offset > 0:
            start = round(max(record["start"] + offset, 0.0), 3)
            starting[start].append(record)
            ends[start] = max(ends[start], record["end"] + offset, start + 0.001)
    return [
        Chapter(start, min(ends[start], following), starting[start])
        for start, following in pairwise([*sorted(starting), inf])
    ]


def webvtt(chapters: Iterable[Chapter]) -> str:
    return webvtt_file((start, end, [" / ".join(dict.fromkeys(map(heading, own)))]) for start, end, own in chapters)


def webvtt_file(cues: Iterable[tuple[float, float, Sequence[str]]]) -> str:
    """Each cue has its start, its end and its lines. The note keeps the file from being ingested as captions."""
    blocks = (
        f"\n{number}\n{format_time(start)} --> {format_time(end)}\n"
        + "".join(f"{escape(one_line(line), quote=False)}\n" for line in lines)
        for number, (start, end, lines) in enumerate(cues, 1)
    )
    return f"WEBVTT\n\n{VTT_NOTE}\n" + "".join(blocks)
