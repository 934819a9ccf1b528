"""Reads a label row's times, and carries them over to the current captions if the row was written for earlier ones."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orchestration.archive.stored_labels import StoredLabel
from teikei.errors import Invalid
from teikei.labels import ROUNDING_SECONDS, Label, Verdict, bare_name
from teikei.quotes import Quote, Span, TimedText
from teikei.retyping import may_lack_hour
from teikei.timecodes import FrameRate, format_time

Cells = Mapping[str, str]
_DECIMALS = re.compile(r"[.,](\d*)$")
_SAME_TIME = 0.051  # seconds; what Excel's rounding to tenths moves a time by
_SHOWN_TIME = re.compile(r"\[[\d:.]+\]")


class Located(NamedTuple):
    span: Span | None  # None if the row's text is gone
    quote: Quote | None = None  # of that text
    known: StoredLabel | None = None  # the stored label that once had, or has, the row's times


class RowTimes:
    """For the rows of one programme."""

    def __init__(self, programme: str, text: TimedText, rate: FrameRate, stored: Sequence[StoredLabel]) -> None:
        self.programme, self.text, self._rate, self._stored = programme, text, rate, stored

    def read(self, cell: str, earlier: float | None = None) -> float:
        """`earlier` is what the cell held before a spreadsheet had it."""
        if not self.text.timed:
            raise Invalid(f"{self.programme!r} has no times, and a label needs them")
        seconds = self._rate.seconds(cell)
        if may_lack_hour(cell):
            if earlier is not None:
                seconds = round(seconds + 3600 * max(round((earlier - seconds) / 3600), 0), 3)
            elif seconds + 3600 <= self.text.ends.max() + 1:
                raise Invalid(
                    f"{cell!r} may have lost its hour, as Excel drops it; save the file as .xlsx, or format the time "
                    "columns as [h]:mm:ss.000"
                )
        decimals = _DECIMALS.search(cell)
        rounding = 10.0 ** -len(decimals[1]) if decimals else 1.0
        return earlier if earlier is not None and abs(seconds - earlier) <= rounding / 2 + 1e-6 else seconds

    def locate(self, label: Label, cells: Cells, from_model: bool) -> Located:
        """By the row's own text, or by a stored label that had these times. Otherwise the times are taken as current.

        In a row that is not `from_model`, a `text` cell may be anything, and counts only if it lasts as the row does.
        """
        stated, quote, known = (label.start, label.end), _quote(label, cells), self._known(label)
        span = quote and self.text.find(quote, label.name, label.start)
        cut = self.text.is_cut_at(*stated, _SAME_TIME)
        if span and cut and _nested(span, stated):
            return Located(stated)
        if known and (spans := known.spans.get(self.programme)):
            return Located(stated if any(_same(one, stated) for one in spans) else spans[0], known=known)
        if span and (from_model or _shifted(span, stated)):
            return Located(span)
        was_quoted = known.quote if known else None
        gone = was_quoted or (quote if from_model else None)
        if gone and not (label.name and cut and self.text.holds(label.name, *stated)):
            return Located(None, gone, known)
        return Located(stated)

    def checked(self, label: Label) -> Label:
        """With the letters that saving as Shift_JIS took from its name, as it turns 𠮷田 into ??田."""
        span = f"{format_time(label.start)} to {format_time(label.end)}"
        if not (said := self.text.said(label.start, label.end)):
            raise Invalid(f"{self.programme!r} has no captions from {span}; check the times")
        if "?" in label.name and (lost := [one for one in set(said) if not one.encode("cp932", "ignore")]):
            pattern = f"[{re.escape(''.join(lost))}]+".join(map(re.escape, re.split(r"\?+", label.name)))
            label = label._replace(name=match[0] if (match := re.search(pattern, said)) else label.name)
        if bare_name(label.name) not in bare_name(said):
            raise Invalid(f"{label.name!r} is not in the captions from {span}; copy the name as it stands there")
        return label

    def _known(self, label: Label) -> StoredLabel | None:
        """One that lies there now comes before one that lay there."""
        stated, known = (label.start, label.end), []
        for one in self._stored:
            alike = one.label.kind == label.kind and bare_name(one.label.name) == bare_name(label.name)
            if alike and (one.label.verdict == Verdict.COMPLETE) == (label.verdict == Verdict.COMPLETE):
                if any(_same(span, stated) for span in one.spans.get(self.programme, ())):
                    return one
                for programme, _, start, end in one.every_place():
                    if programme == self.programme and start is not None and end and _same((start, end), stated):
                        known.append(one)
        return max(known, key=lambda one: one.added, default=None)


def _quote(label: Label, cells: Cells) -> Quote | None:
    if not bare_name(cells["text"]) or label.verdict == Verdict.COMPLETE:
        return None
    before, after = (bare_name(_SHOWN_TIME.sub("", cells[side])) for side in ("before", "after"))
    return Quote(cells["text"], before, after)


def _same(one: Span, other: Span) -> bool:
    return abs(one[0] - other[0]) <= _SAME_TIME and abs(one[1] - other[1]) <= _SAME_TIME


def _nested(one: Span, other: Span) -> bool:
    inner, outer = sorted((one, other), key=lambda span: span[1] - span[0])
    return outer[0] - _SAME_TIME <= inner[0] and inner[1] <= outer[1] + _SAME_TIME


def _shifted(one: Span, other: Span) -> bool:
    shift = one[0] - other[0]
    return abs(shift) > ROUNDING_SECONDS and abs(one[1] - other[1] - shift) <= 2 * _SAME_TIME
