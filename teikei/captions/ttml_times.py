"""TTML's time expressions (TTML2, section 12.3.1 and appendix I)."""

import re
from math import inf
from xml.etree.ElementTree import Element

from teikei.timecodes import parse_time

_OFFSET = re.compile(r"([0-9]{1,18}(?:\.[0-9]{1,18})?)(h|ms|m|s|f|t)")
_CLOCK = re.compile(
    r"([0-9]{1,3}):([0-5][0-9]):([0-5][0-9]|60)(?:(\.[0-9]{1,18})|[:;]([0-9]{1,3})(?:\.([0-9]{1,6}))?)?"
)
_RATE = re.compile(r"[1-9][0-9]{0,11}")


class Clock:
    """Reads times by a document's frame rate, tick rate and time base."""

    def __init__(self, root: Element) -> None:
        self._smpte = root.get("timeBase") == "smpte"
        self._drop_mode = root.get("dropMode", "") if self._smpte else ""
        self._nominal_rate = _rate(root.get("frameRate", ""), 30)
        # Frame numbers are only ever dropped at NTSC's rates, whether or not the document says so.
        usual = "1000 1001" if self._drop_mode.startswith("drop") else ""
        numerator, _, denominator = root.get("frameRateMultiplier", usual).strip().partition(" ")
        self._frame_rate = self._nominal_rate * _rate(numerator, 1) / _rate(denominator, 1)
        self._sub_frames = _rate(root.get("subFrameRate", ""), 1)
        ticks = _rate(root.get("tickRate", ""), self._frame_rate * self._sub_frames if root.get("frameRate") else 1)
        self._units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / self._frame_rate, "t": 1 / ticks}

    def seconds(self, time: str) -> float:
        """Raises BadTime."""
        time = time.strip()[:60]
        if time == "indefinite":
            return inf
        if offset := _OFFSET.fullmatch(time):
            return float(offset[1]) * self._units[offset[2]]
        counts_frames = self._smpte or time.count(":") + time.count(";") > 2
        if not (counts_frames and (clock := _CLOCK.fullmatch(time))):
            return parse_time(time)
        hours, minutes, seconds, fraction, frames, sub_frames = (float(field or 0) for field in clock.groups())
        minutes += 60 * hours
        seconds += 60 * minutes + fraction
        if sub_frames < self._sub_frames:
            frames += sub_frames / self._sub_frames
        if not self._smpte:
            return seconds + frames / self._frame_rate
        # A timecode is a frame's label, even when it is written without frames.
        return (seconds * self._nominal_rate + frames - self._dropped(minutes)) / self._frame_rate

    def _dropped(self, minutes: float) -> float:
        if self._drop_mode == "dropNTSC":
            return self._nominal_rate // 15 * (minutes - minutes // 10)
        return 4 * (minutes // 2 - minutes // 20) if self._drop_mode == "dropPAL" else 0


def _rate(number: str, default: float) -> float:
    return int(number) if _RATE.fullmatch(number.strip()) else default
