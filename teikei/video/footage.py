"""What a media file holds."""

import re
from pathlib import Path

from pydantic import BaseModel

from teikei.errors import Invalid, NotFound
from teikei.timecodes import parse_time
from teikei.video.ffmpeg import footage_input, run_ffmpeg

_CONTAINER = re.compile(r"^Input #0, (\w+)", re.M)
_LENGTH = re.compile(r"^  Duration: ([\d:.]+|N/A)(?:, start: (-?[\d.]+))?", re.M)
_RATE = re.compile(r"^ +Stream #0:.*: Video: .*?, ([\d.]+) fps", re.M)
_SOUND = re.compile(r"^ +Stream #0:.*: Audio: ", re.M)
_FIRST_PICTURE = re.compile(r"showinfo.* n: *0 pts: *(-?\d+) .* sar:(\d+)/(\d+) s:(\d+)x(\d+)")
_CODEC_DELAY = 0.2  # seconds; sound that starts no earlier than this before the picture is only its encoder's padding


class Footage(BaseModel):
    path: str
    width: int  # as shown, in square pixels
    height: int
    rate: float | None
    seconds: float | None
    start: float  # the file's first timestamp
    zero: float  # the timestamp from which its frames are counted
    has_sound: bool
    indexed: bool  # whether a seek finds the key frame before it


def probe(path: str) -> Footage:
    """From ffmpeg's log, since the `video` extra has no ffprobe."""
    if not Path(path).is_file():
        raise NotFound(f"{path}: this media file is not there. The orchestrator and every worker need it at this path.")
    first_picture = [
        "-map",
        "0:V:0?",
        "-map",
        "0:a:0?",
        "-vf",
        "settb=AVTB,showinfo",
        "-frames",
        "1",
        "-f",
        "null",
        "-",
    ]
    log = run_ffmpeg(["-copyts", *footage_input(path), *first_picture], path, log_level="info")
    listing = log.partition("\nStream mapping:")[0]
    picture, length, container = _FIRST_PICTURE.search(log), _LENGTH.search(listing), _CONTAINER.search(listing)
    if not (picture and length and container):
        raise Invalid(f"{path}: it has no picture. Give the programme a video as its `media` in the catalogue.")
    microseconds, wide, tall, width, height = map(int, picture.groups())
    start, first, rate = float(length[2] or 0), microseconds / 1e6, _RATE.search(listing)
    return Footage(
        path=path,
        width=round(width * wide / tall) if wide and tall else width,
        height=height,
        rate=float(rate[1]) if rate else None,
        seconds=None if length[1] == "N/A" else parse_time(length[1]),
        start=start,
        # A recording that begins in mid-stream has sound long before its first whole picture, and captions count it.
        zero=first if first - start < _CODEC_DELAY else start,
        has_sound=bool(_SOUND.search(listing)),
        indexed=container[1] not in ("mpegts", "mpeg"),
    )
