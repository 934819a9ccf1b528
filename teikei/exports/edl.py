"""CMX 3600 edit decision lists."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from teikei.errors import Invalid
from teikei.exports.clips import TIMELINE_HOUR, Clip
from teikei.exports.frames import timecodes
from teikei.exports.text import heading, is_chapter, one_line
from teikei.hashing import word_hash
from teikei.timecodes import FrameRate

MOST_EVENTS = 999
_REEL = re.compile(r"(?!(?:BL|BLK|BLACK|BARS|AX)$)\w{1,8}", re.ASCII | re.IGNORECASE)
_TITLE_LENGTH = 70
_COMMENT_LENGTH = 60  # at three bytes a character, a line stays under the 255 that strict readers take


def edl(clips: Sequence[Clip], title: str) -> str:
    """Cuts of picture and stereo sound, end to end. The list counts its frames as the first clip does."""
    if len(clips) > MOST_EVENTS:
        raise Invalid(
            f"An EDL holds at most {MOST_EVENTS} clips. Narrow or limit the choice, "
            "or export to a folder for a list of each programme."
        )
    first = clips[0]
    if other := next((clip for clip in clips if clip.rate.a_second != first.rate.a_second), None):
        raise Invalid(
            f"An EDL has one frame rate, but {first.record['programme']} is at {first.rate} and "
            f"{other.record['programme']} at {other.rate}. Export them apart, or as otio."
        )
    return "".join(f"{line}\r\n" for line in _lines(clips, title))


def _lines(clips: Sequence[Clip], title: str) -> Iterator[str]:
    timeline = counting = clips[0].rate
    position = timeline.frames_in(TIMELINE_HOUR)
    yield f"TITLE: {one_line(title)[:_TITLE_LENGTH]}"
    yield _frame_code_mode(timeline)
    for number, clip in enumerate(clips, 1):
        record = clip.record
        yield ""
        if clip.rate != counting:
            yield _frame_code_mode(counting := clip.rate)
        times = [
            *_in_and_out(clip.rate, clip.frames.start, len(clip.frames)),
            *_in_and_out(timeline, position, len(clip.frames)),
        ]
        position += len(clip.frames)
        tracks, media = "V" if clip.silent else "AA/V", record.get("media")
        reel = "BL" if clip.is_end_tag else _reel(record["programme"])  # black, to put the card on
        yield f"{number:03}  {reel:<8} {tracks:<5} C        {' '.join(times)}"
        if not clip.is_end_tag:  # editing systems find the footage by this name
            yield f"* FROM CLIP NAME: {one_line(PureWindowsPath(media).name if media else record['programme'])}"
        comment = heading(record) if is_chapter(record) else f"{heading(record)}: {one_line(record['text'])}"
        for start in range(0, len(comment), _COMMENT_LENGTH):
            yield f"* COMMENT: {comment[start : start + _COMMENT_LENGTH]}"


def _in_and_out(rate: FrameRate, first: int, frames: int) -> list[str]:
    """Timecodes start again after 24 hours, but an out counts on, since readers refuse one that is before its in."""
    first %= rate.frames_in(24)
    return list(timecodes(rate, [first, first + frames]).to_pylist())


def _frame_code_mode(rate: FrameRate) -> str:
    return f"FCM: {'DROP FRAME' if rate.drop_frame else 'NON-DROP FRAME'}"


def _reel(programme: str) -> str:
    """Eight ASCII characters at most, and the same in every list."""
    return programme if _REEL.fullmatch(programme) else f"{word_hash(programme) % 16**8:08X}"
