"""Times as people, editing systems and spreadsheets write them."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from teikei.errors import Invalid

DEFAULT_RATE = "29.97"
FRAME_RATES = ("23.976", "24", "25", "29.97", "29.97ndf", "30", "50", "59.94", "59.94ndf", "60")
_OTHER_SPELLINGS = {"23.98": "23.976", "24000/1001": "23.976", "30000/1001": "29.97", "60000/1001": "59.94"}

_USUAL = re.compile(r"([0-9]{1,2}):([0-5][0-9]):([0-5][0-9])[.,]([0-9]{3})")
_FRACTION = r"(?:[.,]\d{1,20})?"
_SECONDS = re.compile(rf"\d{{1,7}}{_FRACTION}")
_CLOCK = re.compile(rf"(?:(\d{{1,3}}):)?(\d{{1,4}}):(\d\d?{_FRACTION})")
_FRAMES = re.compile(r"(\d{1,3})[:;](\d\d)[:;](\d\d)([:;])(\d{1,3})")
_UNITS = re.compile(
    rf"(?:(\d{{1,3}})(?:時間?|h))?(?:(\d{{1,5}})(?:分|min|m))?(?:(\d{{1,7}}{_FRACTION})(?:秒(\d{{1,3}})?|sec|s))?"
)
# With a fraction after the other separator, 1,265.5 and 1.265,5 can mean only one thing.
_THOUSANDS = re.compile(r"^(\d{1,3})([.,])(\d{3}(?!\2)[.,]\d+)$")
_HALF_DAY = re.compile(r"^(?:午前|午後)|[ap]\.?m\.?$")
# A spreadsheet that shows a time as a date counts from its day zero.
_DAY_ZERO = re.compile(r"^(?:1899[-/]12[-/]3[01]|1900[-/]0?1[-/]00?)[ t]")


class BadTime(Invalid):
    """A time that can't be read. The caller adds the file and the line."""


class FrameRate(NamedTuple):
    """At a drop-frame rate, SMPTE 12M skips the first frame numbers of each minute, except every tenth."""

    name: str  # as the catalogue spells it
    a_second: float
    drop_frame: bool

    def __str__(self) -> str:
        return f"{self.name.removesuffix('ndf')} fps {'drop-frame' if self.drop_frame else 'non-drop-frame'}"

    @property
    def nominal(self) -> int:
        return round(self.a_second)

    def frame(self, seconds: float) -> int:
        """The nearest, since caption times are frames that were rounded to the millisecond."""
        return round(seconds * self.a_second)

    def frames_before(self, minutes: int, seconds: int = 0, frame: int = 0) -> int:
        """The frame that has this timecode."""
        return (60 * minutes + seconds) * self.nominal + frame - self._skipped * (minutes - minutes // 10)

    def frames_in(self, hours: int) -> int:
        """Hours of timecode, which are not quite hours of the clock."""
        return self.frames_before(60 * hours)

    def numbered(self, frames: Any) -> tuple[Any, Any]:
        """The whole seconds and the frame number of a frame's timecode; also for an array of frames."""
        tens, rest = divmod(frames, self.frames_before(10))
        minutes = (rest - self._skipped) * (rest > self._skipped) // self.frames_before(1)
        number = tens * 600 * self.nominal + rest + self._skipped * minutes
        return number // self.nominal, number % self.nominal

    def seconds(self, text: str) -> float:
        """As `parse_time`. A timecode is counted at this rate, whichever mark stands before its frames."""
        timecode = _FRAMES.fullmatch("".join(unicodedata.normalize("NFKC", text).split()).lstrip("'"))
        return _counted(timecode, text, self) if timecode else parse_time(text)

    @property
    def _skipped(self) -> int:
        return self.nominal // 15 if self.drop_frame else 0


@cache
def frame_rate(name: str | None = None) -> FrameRate:
    """29.97 and 59.94 are drop-frame, unless `ndf` follows."""
    name = name or DEFAULT_RATE
    return FrameRate(name, _exact(float(name.removesuffix("ndf"))), name in ("29.97", "59.94"))


def read_rate(text: str) -> str:
    """One of FRAME_RATES, or nothing."""
    spelling = re.sub(r"\s|fps|(?<!n)df|(?<=\d)[pi]", "", unicodedata.normalize("NFKC", text).lower()).replace(",", ".")
    spelling = re.sub(r"\.0+$|(?<=\.97)0", "", spelling)
    spelling = _OTHER_SPELLINGS.get(spelling, spelling)
    if spelling and spelling not in FRAME_RATES:
        raise Invalid(f"{text!r} is no frame rate; write one of {', '.join(FRAME_RATES)}")
    return spelling


def parse_time(text: str, frame_rate: float | None = None) -> float:
    """Seconds, to the millisecond. Two fields are minutes and seconds; four need `frame_rate`."""
    if usual := _USUAL.fullmatch(text):
        return (int(usual[1]) * 3_600_000 + int(usual[2]) * 60_000 + int(usual[3] + usual[4])) / 1000
    spelling = "".join(_DAY_ZERO.sub("", unicodedata.normalize("NFKC", text).strip().lower()).split()).lstrip("'")
    if frames := _FRAMES.fullmatch(spelling):
        return _from_frames(frames, text, frame_rate)
    if grouped := _THOUSANDS.match(spelling):
        spelling = grouped[1] + grouped[3]
    if _SECONDS.fullmatch(spelling):
        return round(_number(spelling), 3)
    half_day = _HALF_DAY.search(spelling)
    spelling = _HALF_DAY.sub("", spelling)
    if half_day and spelling.count(":") == 1:
        spelling += ":00"
    if clock := _CLOCK.fullmatch(spelling):
        hours, minutes, seconds = map(_number, clock.groups())
        if seconds >= 60 or (clock[1] and minutes >= 60):
            raise BadTime(f"{text!r} has minutes or seconds above 59")
    elif spelling and (units := _UNITS.fullmatch(spelling)):
        hours, minutes, seconds = map(_number, units.groups()[:3])
        seconds += float(f"0.{units[4] or 0}")
    else:
        raise BadTime(f"{text[:40]!r} is not a time; write it as 00:43:31.599")
    if half_day:
        hours = hours % 12 + (12 if half_day[0].startswith(("p", "午後")) else 0)
    return round(hours * 3600 + minutes * 60 + seconds, 3)


def format_time(seconds: float) -> str:
    """As 00:43:31.599."""
    whole, milliseconds = divmod(round(abs(seconds) * 1000), 1000)
    sign = "-" if seconds < 0 and (whole or milliseconds) else ""
    return f"{sign}{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


def has_frames(text: str) -> bool:
    """Whether the time is a timecode that ends in a frame number."""
    return _FRAMES.fullmatch(unicodedata.normalize("NFKC", text).strip()) is not None


def _number(digits: str | None) -> float:
    return float(digits.replace(",", ".")) if digits else 0.0


def _from_frames(match: re.Match[str], text: str, a_second: float | None) -> float:
    """The mark before the frames says whether numbers are dropped."""
    drop_frame = match[4] == ";"
    if not (written := a_second or (29.97 if drop_frame else None)):
        raise BadTime(f"{text!r} counts frames, but the frame rate is not known; give it, or write 00:43:31.599")
    return _counted(match, text, FrameRate(f"{written:g}", _exact(written, drop_frame), drop_frame))


def _counted(match: re.Match[str], text: str, rate: FrameRate) -> float:
    hours, minutes, seconds, frame = (int(match[group]) for group in (1, 2, 3, 5))
    if minutes >= 60 or seconds >= 60 or frame >= rate.nominal:
        raise BadTime(f"{text!r} is not a timecode at {rate.a_second:.5g} frames a second")
    return round(rate.frames_before(60 * hours + minutes, seconds, frame) / rate.a_second, 3)


def _exact(written: float, drop_frame: bool = False) -> float:
    """23.976, 29.97 and 59.94 are short for a thousandth less than a whole rate."""
    return round(written) * 1000 / 1001 if drop_frame or 0 < round(written) - written < 0.1 else written
