"""Mends files whose converter wrote the lines of each cue from the bottom up."""

import re

from teikei.captions.cues import VOICE_END, VOICE_START, Cues
from teikei.captions.endings import Ending, ending_of
from teikei.captions.marks import ARROWS, DASHES

_CLOSING_SIGNS = frozenset(f"。｡！？!?＞>〉》{ARROWS}{DASHES}")
_KANA = re.compile("[ぁ-ヺｦ-ﾝ]")
_VOICE = re.compile(f"(?:{VOICE_START}[^{VOICE_END}]*+{VOICE_END})?")
_FEWEST_VOTES = 4
_MAJORITY = 4
# A file in the right order shows it within a few cues, and is not read further.
_CLEAR_LEAD = 12


def mend_line_order(cues: Cues) -> None:
    """One cue proves nothing, since a sentence may end on its top line; the whole file decides."""
    if _is_bottom_up(cues.texts):
        count = sum("\n" in text for text in cues.texts)
        cues.texts = list(map(_reverse_lines, cues.texts))
        cues.warnings.append(f"lines in reverse order: put right in {count} cues, since sentences end on the top line")


def _is_bottom_up(texts: list[str]) -> bool:
    top = bottom = 0
    for text in texts:
        if "\n" not in text:
            continue
        first, last = text.partition("\n")[0].rstrip(), text.rpartition("\n")[2]
        if _closes(last):
            bottom += not _closes(first)
            if bottom > top + _CLEAR_LEAD:
                return False
        # A last line with no kana may be a translation, and one in brackets a sound.
        elif _closes(first) and _KANA.search(last) and ending_of(last[-6:]) is not Ending.TRAILING:
            top += 1
    return top >= max(_FEWEST_VOTES, _MAJORITY * bottom) and top >= sum("\n" in text for text in texts) / 5


def _closes(line: str) -> bool:
    """Whether the line ends a sentence, or has a mark that belongs at the end of a cue."""
    return line[-1:] in _CLOSING_SIGNS or ending_of(line[-6:]) is Ending.FINAL


def _reverse_lines(text: str) -> str:
    lines = _VOICE.sub("", text, count=1)
    return text.removesuffix(lines) + "\n".join(line.strip() for line in reversed(lines.split("\n")))
