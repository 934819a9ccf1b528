"""SRT, WebVTT and SBV: a line of times, then lines of text.

One split of the whole text reads all three. The libraries for them cost as much as all the rest of reading,
and delete <narration> as a tag.
"""

import re

from teikei.captions.b24 import B24_VOICE, read_statement
from teikei.captions.clocks import read_clock, read_clocks, read_end
from teikei.captions.cues import Cues
from teikei.captions.markup import drop_small_ruby, strip_markup
from teikei.timecodes import format_time

_TIME = r"([0-9]{1,4}+:[0-9:,.]{2,18}+)"
_GAP = r"[ \t\f]*+"
ARROW_TIMES = re.compile(rf"\n(?=[0-9 \t\f])(?:{_GAP}[0-9]++{_GAP}\n)?+{_GAP}{_TIME}{_GAP}--?>{_GAP}{_TIME}(?!\S).*+")
# The layout of nearly every real file, split in a third of the time.
_TIDY_TIMES = re.compile(r"\n\n[0-9]++\n([0-9].{11}) --> ([0-9].{11})(?=\n)")
SBV_TIMES = re.compile(r"\n([0-9]{1,3}:[0-9]{2}:[0-9]{2}\.[0-9]{3}),([0-9]{1,3}:[0-9]{2}:[0-9]{2}\.[0-9]{3}) *$", re.M)

# What is left of a cue whose times can't be read: its number after a blank line, or the times themselves.
_BROKEN_CUE = re.compile(r"\n(?:[ \t]*+\n[0-9]++[ \t]*+$|(?=-?[0-9]++:[0-9]++:[0-9]++[,.]))", re.M)
_BROKEN_TIMES = re.compile(rf"{_BROKEN_CUE.pattern}|\n(?=.{{0,40}}-->)", re.M)
_CUT_TIMES = re.compile(r"\n\n[0-9][0-9:,. >\n-]{0,45}\Z")


def read_subrip(text: str, format: str) -> Cues:
    # Joined files leave a byte order mark in the middle, and a recorder that stops leaves NULs at the end.
    text = "\n\n" + text.replace("\0", "").replace("\ufeff", "")
    parts = _TIDY_TIMES.split(text)
    if format != "srt" or "->" in "".join(parts[::3]):
        parts = (SBV_TIMES if format == "sbv" else ARROW_TIMES).split(text)
    cues = Cues(format, parts[3::3])
    broken = ["at the top"] if "-->" in parts[0] else []
    broken += _set_times(cues, parts[1::3], parts[2::3])
    if not cues.texts:
        return cues
    cut = _CUT_TIMES.search(cues.texts[-1])
    if cut or not cues.texts[-1]:
        cues.texts[-1] = cues.texts[-1][: cut.start()] if cut else ""
        cues.warnings.append(f"cut off after {format_time(cues.starts[-1])}")
    body = "\0".join(cues.texts)
    if format == "vtt" or "-->" in body or _BROKEN_CUE.search(body):
        broken += _trim_blocks(cues)
        body = "\0".join(cues.texts)
    cues.warn_broken(broken)
    if format == "vtt" and B24_VOICE in body:
        cues.texts = list(map(read_statement, cues.texts))
        cues.keep([index for index, text in enumerate(cues.texts) if text])
    elif (plain := strip_markup(drop_small_ruby(body, cues.starts))) != body:
        cues.texts = plain.split("\0")
    return cues


def _trim_blocks(cues: Cues) -> list[str]:
    """Cut from each cue the blocks that follow it without times; say where the broken ones were."""
    broken = []
    for index, text in enumerate(cues.texts):
        if match := _BROKEN_TIMES.search(text):
            broken.append(f"after {format_time(cues.starts[index])}")
            text = text[: match.start()]
        # In WebVTT a blank line ends the cue: notes, styles and the next cue's name follow.
        cues.texts[index] = text.partition("\n\n")[0] if cues.format == "vtt" else text
    return broken


def _set_times(cues: Cues, starts: list[str], ends: list[str]) -> list[str]:
    """Give the texts their times, and say which times could not be read."""
    if seconds := read_clocks(starts + ends):
        cues.starts, cues.ends = seconds[: len(starts)], seconds[len(starts) :]
        return []
    texts, cues.texts, broken = cues.texts, [], []
    for spelling, start, end, text in zip(starts, map(read_clock, starts), map(read_end, ends), texts, strict=True):
        if start is None or end is None:
            broken.append(f"at {spelling}")
        else:
            cues.add(start, end, text)
    return broken
