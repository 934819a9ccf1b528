"""Reads all the times of a caption file at once."""

import re
from functools import lru_cache
from math import inf

from teikei.timecodes import BadTime, parse_time

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
# Some writers put a colon before the fraction.
_SHAPE = re.compile(rb"(?:0{1,3}:00?:00?[,.:]|00?:00?[,.])0{1,3}")
_COLON_FRACTION = re.compile(r"^([0-9]+:[0-9]+:[0-9]+):(?=[0-9]+$)")
# What ffmpeg writes for a caption with no end: 2**32 milliseconds after its start.
_NO_END = re.compile(r"\s*1[12][0-9]{2}:[0-9]{2}:[0-9]{2}[.,][0-9]{1,3}\s*")


def read_clocks(times: list[str]) -> list[float] | None:
    """Seconds, if all the times are spelled alike, but for leading zeros; then they are one matrix product."""
    if not times:
        return None
    if seconds := _read_alike(times):
        return seconds
    # WebVTT leaves out the hours until there are some.
    zeros = max(times, key=len)[:20].encode().translate(_DIGITS_TO_ZERO).decode()
    return _read_alike([zeros[: -len(time)] + time for time in times])


def _read_alike(times: list[str]) -> list[float] | None:
    digits = " ".join([*times, ""]).encode()
    shapes = digits.translate(_DIGITS_TO_ZERO)
    shape = shapes[: shapes.find(b" ")]
    if not _SHAPE.fullmatch(shape) or shapes != (shape + b" ") * len(times):
        return None
    import numpy as np

    table = np.frombuffer(digits, np.uint8).reshape(len(times), -1) - ord("0")
    seconds: list[float] = (table @ np.array(_place_values(shape.decode())) / 1000).tolist()
    return seconds


def read_clock(time: str) -> float | None:
    """Seconds, for a time spelled in any way; None if it can't be read."""
    try:
        return parse_time(_COLON_FRACTION.sub(r"\1.", time[:40].strip())) if ":" in time else None
    except BadTime:
        return None


def read_end(time: str) -> float | None:
    return inf if _NO_END.fullmatch(time) else read_clock(time)


@lru_cache
def _place_values(shape: str) -> list[int]:
    """The milliseconds that a 1 is worth at each place, and nothing for the space that follows."""
    ones = (f"{shape[:place]}1{shape[place + 1 :]}" if digit == "0" else "" for place, digit in enumerate(f"{shape} "))
    return [round(1000 * (read_clock(one) or 0)) for one in ones]
