"""Passages and trailer lines as ranges of frames to cut."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import ceil
from operator import itemgetter
from typing import NamedTuple

from teikei.exports import END_TAG, HANDLES, MIN_LENGTH, Record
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
        return is_voice_over(self.record)

    @property
    def is_end_tag(self) -> bool:
        return self.record.get("role") == END_TAG


def is_voice_over(record: Record) -> bool:
    """Whether it is a line that nobody says in the footage, so that only its picture is cut."""
    return any(record.get(mark) for mark in ("voice_over", "generated", "shortened", "rewritten"))


def first_frame(rate: FrameRate, offset: float) -> int:
    """The frame with which the footage starts."""
    return rate.frame(offset - player_offset(offset))


def spoken_frames(record: Record, rate: FrameRate, offset: float) -> range:
    first = max(rate.frame(record["start"] + offset), first_frame(rate, offset))
    return range(first, rate.frame(record["end"] + offset))


def cut_clips(records: Iterable[Record], handles: float = HANDLES, min_length: float = MIN_LENGTH) -> list[Clip]:
    """`handles` seconds more on each side, then grown on both sides to `min_length`. Untimed records give no clip.

    The rows of a spot's timeline have their handles already.
    """
    clips = []
    for record in records:
        rate, offset = frame_rate(record.get("frame_rate")), record.get("offset") or 0.0
        if record.get("role") != END_TAG and (record["start"] is None or record["end"] + offset <= 0):
            continue
        if "spot_start" in record:
            clips.append(_in_spot(record, rate, offset))
            continue
        earliest, handle, spoken = first_frame(rate, offset), rate.frame(handles), spoken_frames(record, rate, offset)
        reading = record["seconds"] if is_voice_over(record) else 0
        shortest = max(ceil(max(min_length, reading) * rate.a_second), 1)
        first, end = max(spoken.start - handle, earliest), spoken.stop + handle
        first = max(first - max(shortest - (end - first), 0) // 2, earliest)
        clips.append(Clip(record, rate, range(first, max(end, first + shortest)), spoken))
    return clips


def _in_spot(row: Record, rate: FrameRate, offset: float) -> Clip:
    length = rate.frame(row["spot_end"]) - rate.frame(row["spot_start"])
    if row["role"] == END_TAG:
        return Clip(row, rate, range(length), range(length))
    first = rate.frame(row["clip_start"] + offset)
    frames = range(first, first + length)
    return Clip(row, rate, frames, frames if is_voice_over(row) else spoken_frames(row, rate, offset))


def joined(clips: Sequence[Clip]) -> list[Clip]:
    """No footage twice: clips that overlap become one, with the place and the record of the first of them."""
    runs: dict[str, list[tuple[int, Clip]]] = defaultdict(list)  # by programme, in order of time
    for place, clip in sorted(enumerate(clips), key=lambda one: one[1].frames.start):
        own = runs[clip.record["programme"]]
        if own and clip.frames.start < own[-1][1].frames.stop:
            other_place, other = own.pop()
            place, record = min((place, clip.record), (other_place, other.record), key=itemgetter(0))
            clip = Clip(record, clip.rate, _over(clip.frames, other.frames), _over(clip.spoken, other.spoken))
        own.append((place, clip))
    return [clip for _, clip in sorted((one for own in runs.values() for one in own), key=itemgetter(0))]


def _over(one: range, other: range) -> range:
    return range(min(one.start, other.start), max(one.stop, other.stop))
