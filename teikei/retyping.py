"""What Excel makes of text that looks like a number, a date or a time, when it opens a CSV file or is typed into."""

import datetime
import re
import unicodedata
from calendar import month_abbr
from contextlib import suppress
from decimal import Decimal

# Two cells have a meaning in common if a spreadsheet could show the one for the other.
Meaning = tuple[object, ...]

_NUMBER = re.compile(r"[+-]?(?:\d{1,3}(?:,\d{3})+|\d{1,30})(?:\.\d{0,30})?(?:e[+-]?\d{1,2})?|\.\d{1,30}")
_PARTS = re.compile(r"(\d{1,4})[-/年月](\d{1,4})(?:[-/月](\d{1,4}))?[月日]?")
_NAMED_MONTH = re.compile(r"(\d\d?)-([a-z]{3})|([a-z]{3})-(\d\d?)")
_TIME = re.compile(r"(\d\d?):(\d\d?)(?::(\d\d?)(?:\.0+)?)?")
_SHORT_DATE = re.compile(r"\d\d?月\d\d?日|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d|\d(?:\.\d+)?E\+\d\d")
_MONTHS = {name.lower(): number for number, name in enumerate(month_abbr) if name}
_SERIAL = re.compile(r"(\d{5})(?:\.\d+)?")
_DAY_ZERO = datetime.date(1899, 12, 30)
_DIGITS_SHOWN = 11  # a longer number is shown, and saved, as 2.02403E+11
_LONGEST = 40


def may_be_retyped(original: str, cell: str) -> bool:
    """Whether the cell may be what became of the text: 12.1 of 12.10, 1月2日 of 1-2, 45352 of 2024-03-01."""
    return original != cell and not held_as(original).isdisjoint(shown_for(cell))


def looks_retyped(cell: str) -> bool:
    """Whether it is spelt as Excel spells what it has converted, and as people seldom do: 1月2日, 2-Jan, 2.02E+11."""
    return _SHORT_DATE.fullmatch(cell) is not None and bool(shown_for(cell))


def may_lack_hour(cell: str) -> bool:
    """Excel shows and saves 01:03:31.599 as 03:31.6."""
    return re.fullmatch(r"\d\d:\d\d[.,]\d", cell) is not None


def held_as(text: str) -> set[Meaning]:
    """The values that a spreadsheet may take the text for. Empty for ordinary text."""
    text = unicodedata.normalize("NFKC", text).strip().lower() if len(text) <= _LONGEST else ""
    if text in ("true", "false"):
        return {("truth", text)}
    if _NUMBER.fullmatch(text):
        number = Decimal(text.replace(",", ""))
        rounded = [f"{number:.5e}", f"{number:.14e}"] if abs(number) >= 10**_DIGITS_SHOWN else []
        return {("number", Decimal(one)) for one in (str(number), *rounded)}
    if time := _TIME.fullmatch(text):
        return {("time", *(int(part or 0) for part in time.groups()))}
    return _dates(text)


def shown_for(cell: str) -> set[Meaning]:
    """The values for which a spreadsheet may have written the cell. Empty if it would not have spelt it so."""
    if not (cell.isascii() or cell.endswith(("月", "日"))):
        return set()
    if _NUMBER.fullmatch(cell.lower()):
        if cell[0] == "+" or re.match(r"0\d|\d*\.(\d*0)?$|.*e", cell):
            return set()
        meanings: set[Meaning] = {("number", Decimal(cell.replace(",", "")))}
        return meanings | (_with_short_forms(_dates(date)) if (date := serial_date(cell)) else set())
    if re.fullmatch(r"\d+[-/]\d+|true|false", cell):
        return set()
    return _with_short_forms(held_as(cell))


def serial_date(cell: str) -> str | None:
    """The date that a count of days stands for, from 1927 to 2064: 45382 is 2024-03-31."""
    match = _SERIAL.fullmatch(cell)
    days = int(match[1]) if match else 0
    return (_DAY_ZERO + datetime.timedelta(days)).isoformat() if 10_000 <= days < 60_000 else None


def _dates(text: str) -> set[Meaning]:
    if named := _NAMED_MONTH.fullmatch(text):
        month, number = _MONTHS.get(named[2] or named[3], 0), int(named[1] or named[4])
        return _day(month, number) | _month(number, month) if named[3] else _day(month, number)
    if not (match := _PARTS.fullmatch(text)):
        return set()
    first, second = int(match[1]), int(match[2])
    if match[3]:
        third = int(match[3])
        orders = [(third, first, second), (third, second, first)] if third > 99 else [(first, second, third)]
        return {meaning for order in orders for meaning in _date(*order)}
    if first > 99:
        return _month(first, second)
    return _day(first, second) or _day(second, first) or _month(second, first)


def _with_short_forms(meanings: set[Meaning]) -> set[Meaning]:
    """A spreadsheet gives 1-2 this year, and 2024-03 its first day."""
    dates = [meaning[1] for meaning in meanings if isinstance(meaning[1], datetime.date)]
    days: set[Meaning] = {("day", date.month, date.day) for date in dates}
    return meanings | days | {one for date in dates if date.day == 1 for one in _month(date.year, date.month)}


def _date(year: int, month: int, day: int) -> set[Meaning]:
    with suppress(ValueError):
        return {("date", datetime.date(year if year > 99 else 2000 + year - 100 * (year > 29), month, day))}
    return set()


def _day(month: int, day: int) -> set[Meaning]:
    return {("day", month, day)} if _date(2000, month, day) else set()


def _month(year: int, month: int) -> set[Meaning]:
    return {("month", year % 100, month)} if 1 <= month <= 12 else set()
