"""Rows of a start, an end and text, into cues. What one time leaves open, its whole column decides."""

import re
from itertools import pairwise, product
from statistics import median

from teikei.captions.cues import Cues, reading_time, voiced
from teikei.captions.markup import strip_markup
from teikei.captions.refusal import Refusal
from teikei.tables import Row
from teikei.timecodes import BadTime, has_frames, parse_time

_DAY_FRACTION = re.compile(r"[01][.,][0-9]{4,}")
_THOUSANDS = re.compile(r"[1-9][0-9]?([.,])[0-9]{3}(?:[.,][0-9]+)?")
_HUNDREDS = re.compile(r"[1-9][0-9]{2}(?:[.,][0-9]+)?")


def timed_row(line: int, start: str, end: str, text: str, speaker: str = "") -> Row:
    return Row(line, {"start": start, "end": end, "text": text, "speaker": speaker}, [])


def read_rows(rows: list[Row], name: str, format: str = "table") -> Cues:
    cues = Cues(format)
    _drop_thousands_marks(rows)
    frame_rate = _assume_frame_rate(rows, cues)
    broken = []
    ends: list[float | None] = []
    for row in rows:
        start, end = row.cells["start"], row.cells["end"]
        text = voiced(row.cells["speaker"], strip_markup(row.cells["text"]))
        if not start and not end and cues.texts and len(cues.texts[-1]) < 200:
            cues.texts[-1] += f"\n{text}"  # A caption's second line, given a row of its own.
            continue
        try:
            seconds = parse_time(start, frame_rate)
            ends.append(parse_time(end, frame_rate) if end else None)
            cues.add(seconds, seconds, text)
        except BadTime as error:
            broken.append(f"on line {row.line}: {error}")
    if broken and len(broken) > len(cues.texts):
        raise Refusal(name, "unreadable times", f"in {len(broken)} rows, the first {broken[0]}")
    cues.warn_broken(broken)
    _settle_times(cues, ends, _unit(rows, cues, name))
    return cues


def _drop_thousands_marks(rows: list[Row]) -> None:
    """Alone, 1,268 is a second and a bit. After 998, or beside 1,265.5, it is twenty-one minutes."""
    times = [time for row in rows for time in (row.cells["start"], row.cells["end"]) if time]
    for mark in ",.":
        marked = [time for time in times if mark in time]
        if not marked or not all((match := _THOUSANDS.fullmatch(time)) and match[1] == mark for time in marked):
            continue
        before = times[: times.index(marked[0])]
        if any("," in time and "." in time for time in marked) or any(map(_HUNDREDS.fullmatch, before)):
            for row, column in product(rows, ("start", "end")):
                row.cells[column] = row.cells[column].replace(mark, "")
            return


def _assume_frame_rate(rows: list[Row], cues: Cues) -> float | None:
    """Counting 30 frames to the second keeps a timecode's own seconds, whatever the true rate."""
    timecodes = [time for row in rows for time in (row.cells["start"], row.cells["end"]) if has_frames(time)]
    if not timecodes:
        return None
    rate = 60 if any(time[-2:].isdecimal() and int(time[-2:]) >= 30 for time in timecodes) else 30
    if not any(";" in time for time in timecodes):
        cues.warnings.append(f"timecodes read at {rate} frames a second")
    return rate


def _unit(rows: list[Row], cues: Cues, name: str) -> float:
    """Seconds to one unit of the times. Whisper's TSV counts milliseconds, and doesn't say so."""
    steps = [after - before for before, after in pairwise(cues.starts) if after > before]
    if steps and median(steps) >= 500 and all(row.cells["start"].isdecimal() for row in rows):
        cues.warnings.append("times read as milliseconds")
        return 0.001
    if (
        len(rows) > 1
        and max(cues.starts, default=0) < 2
        and all(_DAY_FRACTION.fullmatch(row.cells["start"]) for row in rows[1:])
    ):
        raise Refusal(name, "unreadable times", "they look like fractions of a day; format the column as h:mm:ss.000")
    return 1


def _settle_times(cues: Cues, ends: list[float | None], unit: float) -> None:
    """Carry clock times past midnight, and end each row that has no end when the next starts or it has been read."""
    starts, days = [start * unit for start in cues.starts], 0
    for index, start in enumerate(starts):
        days += index > 0 and starts[index - 1] - start > 20 * 3600
        cues.starts[index] = round(start + days * 86400, 3)
    following = dict(pairwise(sorted(set(cues.starts))))
    for index, (start, end) in enumerate(zip(cues.starts, ends, strict=True)):
        if end is None:
            read_by = start + reading_time(cues.texts[index])
            cues.ends[index] = round(min(read_by, following.get(start, read_by)), 3)
        else:
            length = end * unit - starts[index]
            cues.ends[index] = round(start + length + (86400 if length < -20 * 3600 else 0), 3)
