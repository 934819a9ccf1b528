"""Puts cues in order, drops text that merely stays on the screen, and flags implausible times."""

import re
from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from math import inf
from operator import gt

from teikei.captions.cards import set_cards_apart
from teikei.captions.cues import TOUCHING_SECONDS, Cues
from teikei.captions.line_order import mend_line_order
from teikei.captions.marks import ARROWS, DASHES
from teikei.captions.words import without_token_spaces
from teikei.timecodes import format_time

LATEST_PLAUSIBLE_START = 3 * 3600
LONGEST_PLAUSIBLE_GAP = 3600
_MOST_LINES_ON_SCREEN = 12
_MOST_CUES_ON_SCREEN = 12
_GOES_ON = ARROWS + DASHES
_MARK_AT_LINE_END = re.compile(f"[{_GOES_ON}]{{1,5}}$", re.M)


def arrange(cues: Cues) -> None:
    cues.texts = without_token_spaces(list(map(str.strip, cues.texts)))
    cues.close_open_ends()
    if not cues.timed or not cues.texts:
        return
    mend_line_order(cues)
    backwards = sum(map(gt, cues.starts, cues.ends))
    if backwards:
        cues.ends = list(map(max, cues.starts, cues.ends))
        cues.warnings.append(f"cues that end before they start: {backwards}")
    if cues.starts != sorted(cues.starts):
        cues.keep(sorted(range(len(cues.starts)), key=cues.starts.__getitem__))
    _flag_times(cues)
    echoes = _find_echoes(cues)
    overlapping = list(compress(count(), map(gt, cues.ends, cues.starts[1:])))
    set_cards_apart(cues, {*echoes, *chain(*echoes.values()), *overlapping, *(index + 1 for index in overlapping)})
    _drop_repeats(cues, _find_echoes(cues) if cues.cards else echoes)


def _flag_times(cues: Cues) -> None:
    first = cues.starts[0]
    if first > LATEST_PLAUSIBLE_START:
        cues.warnings.append(f"implausible times: the first cue is at {format_time(first)}; set a time offset")
    elif cues.starts[-1] - first > LONGEST_PLAUSIBLE_GAP:
        gap, before = max((after - start, start) for start, after in zip(cues.starts, cues.starts[1:], strict=False))
        if gap > LONGEST_PLAUSIBLE_GAP:
            cues.warnings.append(f"implausible times: a jump of {format_time(gap)} after {format_time(before)}")


def _shown(text: str) -> str:
    """The text without its continuation mark, which a line that stays on may gain or lose."""
    return text.rstrip(_GOES_ON)


def _drop_repeats(cues: Cues, echoes: dict[int, list[int]]) -> None:
    texts, ends = cues.texts, cues.ends
    shown = {index: _shown(texts[index]) for index in chain(echoes, *echoes.values())}
    growing = {index for index in echoes if index - 1 in echoes[index] and _grows(shown[index - 1], shown[index])}
    # Now and then a speaker starts again; in live captions, nearly every cue is the last one and a few more words.
    if len(growing) < max(2, len(texts) / 4):
        growing = set()
    first_showing: dict[int, int] = {}
    for index in sorted(echoes):
        if index in growing:
            texts[index - 1] += "" if texts[index - 1].endswith(tuple(_GOES_ON)) else ARROWS[0]
            texts[index] = texts[index].removeprefix(shown[index - 1])
            continue
        lines = before = _lines(shown[index])
        if len(lines) > _MOST_LINES_ON_SCREEN:
            continue
        mark = texts[index][len(shown[index]) :]
        for earlier in reversed(echoes[index]):
            lines = _new_lines(_lines(shown[earlier]), lines)
            if not lines:
                first = first_showing[index] = first_showing.get(earlier, earlier)
                ends[first] = max(ends[first], ends[index])
                if mark and not texts[first].endswith(mark):
                    texts[first] += mark
                break
        if lines != before:
            texts[index] = "\n".join(lines) + mark if lines else ""


def _find_echoes(cues: Cues) -> dict[int, list[int]]:
    """For each cue, those still on the screen that may share lines with it, the latest first."""
    shown = list(map(str.rstrip, cues.texts, repeat(_GOES_ON)))  # as _shown, without a call for each cue
    starts, ends = cues.starts + [inf] * _MOST_CUES_ON_SCREEN, cues.ends
    echoes: dict[int, list[int]] = {}
    on_screen: Sequence[int] = range(len(shown))
    for distance in range(1, _MOST_CUES_ON_SCREEN):
        if not on_screen:
            break
        on_screen = [i for i in on_screen if starts[i + distance] - ends[i] <= TOUCHING_SECONDS]
        for earlier in on_screen:
            old, new = shown[earlier], shown[earlier + distance]
            if (old in new or new.partition("\n")[0] in old) and old and new:
                echoes.setdefault(earlier + distance, []).append(earlier)
    return echoes


def _grows(old: str, new: str) -> bool:
    return new.startswith(old) and _lines(new)[: old.count("\n") + 1] != _lines(old)


def _lines(text: str) -> list[str]:
    return _MARK_AT_LINE_END.sub("", text).split("\n")


def _new_lines(old: list[str], lines: list[str]) -> list[str]:
    """One shared line proves nothing: a whole cue must stay on, or the old lines must have rolled up."""
    for place in range(len(lines) - len(old) + 1):
        if lines[place : place + len(old)] == old:
            return lines[:place] + lines[place + len(old) :]
    if lines == old[: len(lines)]:
        return []
    for kept in range(min(len(old), len(lines)), 0, -1):
        if old[-kept:] == lines[:kept]:
            return lines[kept:]
    return lines
