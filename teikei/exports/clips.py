"""Passages and trailer lines as ranges of frames to cut."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from teikei.exports import HANDLES, MIN_LENGTH, Record
from teikei.exports.media import player_offset
from teikei.timecodes import FrameRate, frame_rate

TIMELINE_HOUR = 1  # an edit starts at 01:00:00:00


class Clip(NamedTuple):
    record: Record
    rate: FrameRate
    frames: range  # of the source
    spoken: range  # the same without the handles

    @property
    def silent(self) -> bool:
        """Nobody says a generated line in the footage, so only its picture is cut."""
        return bool(self.record.get("generated"))


def cut_clips(records: Iterable[Record], handles: float = HANDLES, min_length: float = MIN_LENGTH) -> list[Clip]:
    """`handles` seconds more on each side, then grown on both sides to `min_length`. Untimed records give no clip."""
    clips = []
    for record in records:
        rate, offset = frame_rate(record.get("frame_rate")), record.get("offset") or 0.0
        if record["start"] is None or record["end"] + offset <= 0:
            continue
        earliest, handle = rate.frame(offset - player_offset(offset)), rate.frame(handles)
        spoken = range(max(rate.frame(record["start"] + offset), earliest), rate.frame(record["end"] + offset))
        reading = record["seconds"] if record.get("generated") else 0
        shortest = max(ceil(max(min_length, reading) * rate.a_second), 1)
        first, end = max(spoken.start - handle, earliest), spoken.stop + handle
        first = max(first - max(shortest - (end - first), 0) // 2, earliest)
        clips.append(Clip(record, rate, range(first, max(end, first + shortest)), spoken))
    return clips
