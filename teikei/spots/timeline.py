"""Where each line of a trailer lies in its spot, and which frames it shows."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from teikei.exports import END_TAG, HANDLES, MIN_LENGTH, Record
from teikei.exports.clips import cut_clips, first_frame, is_voice_over, spoken_frames
from teikei.exports.text import one_line
from teikei.spots import END_TAG_SECONDS, PAUSE
from teikei.spots.handles import with_handles
from teikei.spots.words import EndTag
from teikei.timecodes import FrameRate, frame_rate

_SNAP = 0.6  # seconds; a subtitle that comes or goes so near a cut does so at the cut


def as_spot(trailer: Record, seconds: float | None, end_tag: EndTag | None, until: float | None) -> dict[str, Any]:
    """The trailer with its length: `seconds`, or else the whole seconds that its lines take with their handles.

    No handle reaches past the caption time `until`, where that can be helped.
    """
    lines = trailer["lines"]
    natural = sum(max(line["seconds"] + 2 * HANDLES, MIN_LENGTH) for line in lines) + END_TAG_SECONDS * bool(end_tag)
    return {
        **trailer,
        "seconds": float((seconds or ceil(natural)) if lines else 0),
        "fixed": seconds is not None,
        "until": until,
        "end_tag": end_tag.model_dump() if end_tag else None,
    }


def least_seconds(lines: Sequence[Record], end_tag: EndTag | None) -> float:
    """The shortest spot that holds them."""
    return float(round(sum(line["seconds"] + PAUSE for line in lines) + END_TAG_SECONDS * bool(end_tag), 3))


def spot_frames(seconds: float, rate: FrameRate) -> int:
    """Counted in timecode, as broadcasters do: at 29.97, 15, 30 and 60 seconds are 450, 900 and 1,798 frames."""
    minutes, rest = divmod(seconds, 60)
    return rate.frames_before(int(minutes)) + round(rest * rate.nominal)


def lay_out(
    trailer: Record, entry: Record, handles: float = HANDLES, min_length: float = MIN_LENGTH
) -> list[dict[str, Any]]:
    """A row for each line, then one for the end tag. `entry` is the programme's, from the catalogue.

    Other handles than the usual change only a spot whose length was not asked for.
    """
    lines, rate, offset = trailer["lines"], frame_rate(entry["frame_rate"]), entry["offset"] or 0.0
    if not lines:
        return []
    tag_frames = spot_frames(END_TAG_SECONDS, rate) if trailer["end_tag"] else 0
    frames = spot_frames(trailer["seconds"], rate) - tag_frames
    in_footage = [line["start"] is not None and line["end"] + offset > 0 for line in lines]
    words = [_words(line, rate, offset, shown) for line, shown in zip(lines, in_footage, strict=True)]
    if not all(in_footage):
        spare = frames - sum(map(len, words))
        clips = [range(one.start, one.stop + (spare + number) // len(words)) for number, one in enumerate(words)]
    elif trailer["fixed"] or (handles, min_length) == (HANDLES, MIN_LENGTH):
        last = rate.frame((trailer["until"] or max(line["end"] for line in lines) + HANDLES) + offset)
        clips = with_handles(lines, words, frames, range(first_frame(rate, offset), last), rate)
    else:
        clips = [clip.frames for clip in cut_clips([{**entry, **line} for line in lines], handles, min_length)]

    rows, position = [], 0
    for line, clip, said, shown in zip(lines, clips, words, in_footage, strict=True):
        subtitle = range(len(clip)) if is_voice_over(line) else _subtitle(clip, said, rate)
        clip_start = round(clip.start / rate.a_second - offset, 3) if shown else None
        rows.append({**line, "voice_over": is_voice_over(line), "clip_start": clip_start})
        rows[-1] |= _times(position, len(clip), subtitle, rate)
        position += len(clip)
    if trailer["end_tag"]:
        rows.append(_end_tag(trailer["end_tag"], entry) | _times(position, tag_frames, range(tag_frames), rate))
    return rows


def _words(line: Record, rate: FrameRate, offset: float, in_footage: bool) -> range:
    """The frames that a line can't do without."""
    reading = max(ceil(line["seconds"] * rate.a_second), 1)
    if not in_footage:
        return range(reading)
    spoken = spoken_frames(line, rate, offset)
    return range(spoken.start, spoken.start + (reading if is_voice_over(line) else max(len(spoken), 1)))


def _subtitle(clip: range, words: range, rate: FrameRate) -> range:
    """In frames of the clip. It stays a little after the words."""
    snap = rate.frame(_SNAP)
    first, end = words.start - clip.start, words.stop - clip.start + snap
    return range(first if first > snap else 0, end if end < len(clip) - snap else len(clip))


def _times(position: int, frames: int, subtitle: range, rate: FrameRate) -> dict[str, float]:
    edges = {"spot_start": 0, "spot_end": frames, "subtitle_start": subtitle.start, "subtitle_end": subtitle.stop}
    return {name: round((position + frame) / rate.a_second, 3) for name, frame in edges.items()}


def _end_tag(tag: Record, entry: Record) -> dict[str, Any]:
    """Its text is the title, and on a second line any air time."""
    title = one_line(tag["title"] or entry["title"] or entry["programme"])
    return {
        "role": END_TAG,
        "text": f"{title}\n{tag['air_time']}".strip(),
        "seconds": END_TAG_SECONDS,
        "generated": False,
        "voice_over": True,
    } | dict.fromkeys(("start", "end", "sentence", "clip_start"))
