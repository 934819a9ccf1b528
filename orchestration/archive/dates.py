"""Broadcast dates, as paths and spreadsheets write them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable

from teikei.errors import Invalid
from teikei.retyping import serial_date

_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-/._年](\d\d?)[-/._月](\d\d?)|(\d\d)(\d\d))(?!\d(?!\d{3}))")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d)(?!\d)")
_ERA_YEAR = re.compile(r"(昭和|平成|令和)(元|\d\d?)(?=年)")
_BEFORE_ERA = {"昭和": 1925, "平成": 1988, "令和": 2018}


def date_in(text: str) -> str | None:
    """The first date that starts with its year, as 2024-03-31."""
    text = _ERA_YEAR.sub(lambda era: str(_BEFORE_ERA[era[1]] + int(era[2].replace("元", "1"))), _narrow(text))
    match = _YEAR_FIRST.search(text)
    return _date(*filter(None, match.groups())) if match else None


class DateColumn:
    """Where the year comes last, the column's other dates may show whether the day or the month is first."""

    def __init__(self, cells: Iterable[str]) -> None:
        readings = [one for one in map(_either_way, cells) if any(one)]
        self._orders = [order for order in (0, 1) if all(one[order] for one in readings)]

    def read(self, cell: str) -> str:
        if date := date_in(cell) or serial_date(cell):
            return date
        if not any(readings := _either_way(cell)):
            raise Invalid(f"{cell!r} is no date; write it as 2024-03-31")
        dates = {readings[order] for order in self._orders}
        if len(dates) != 1:
            raise Invalid(f"nothing shows whether {cell!r} has its day or its month first; write it as 2024-03-31")
        return str(dates.pop())


def _either_way(cell: str) -> tuple[str | None, str | None]:
    match = _YEAR_LAST.match(_narrow(cell))
    return (_date(*match.group(3, 1, 2)), _date(*match.group(3, 2, 1))) if match else (None, None)


def _date(*parts: str) -> str | None:
    try:
        return datetime.date(*map(int, parts)).isoformat()
    except ValueError:
        return None


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
