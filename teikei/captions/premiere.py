"""The text that Premiere Pro exports: a line of two timecodes, perhaps a line for the speaker, and the words."""

import re

from teikei.captions.cues import Cues
from teikei.captions.endings import Ending, ending_of
from teikei.captions.rows import read_rows, timed_row

_TIME = r"([0-9]{1,2}(?:[:;][0-9]{2}){2}(?:[:;.,][0-9]{1,3})?)"
_TIMES = re.compile(rf"^[ \t]*+{_TIME} *+[-–～〜] *+{_TIME}[ \t]*+$", re.M)
# In place of a name, it writes these, or the track that a graphic is on.
_NOBODY = re.compile(r"unknown(?: speaker)?|不明(?:な話者|なスピーカー)?|V[0-9]+, [0-9]+", re.I)
_NUMBERED = re.compile(r"(?:話者|スピーカー|speaker)\s?\d+", re.I)
_NAME = re.compile(r"[^。、！？!?…「」]{1,24}")


def read_premiere(text: str, name: str) -> Cues | None:
    """None if the text is laid out in another way."""
    before, *parts = _TIMES.split(text)
    if not parts or len(before) > 1000:
        return None
    blocks = [[line for line in map(str.strip, block.split("\n")) if line] for block in parts[2::3]]
    speakers = _take_speakers(blocks, before.strip().rpartition("\n")[2], parts[2])
    rows, line = [], before.count("\n") + 1
    for start, end, raw, lines, speaker in zip(parts[::3], parts[1::3], parts[2::3], blocks, speakers, strict=True):
        rows.append(timed_row(line, start, end, "\n".join(lines), "" if _NOBODY.fullmatch(speaker) else speaker))
        line += raw.count("\n")
    return read_rows(rows, name, "premiere")


def _take_speakers(blocks: list[list[str]], above_first: str, first_block: str) -> list[str]:
    """Removes the speakers' lines from the blocks. Some versions put them above the times, and captions have none."""
    # Above the times, a name is parted from the words before it by a blank line.
    if above_first and (len(blocks) == 1 or "\n\n" in first_block.strip()):
        names = [above_first, *("".join(lines[-1:]) for lines in blocks[:-1])]
        if _are_names(names):
            for lines in blocks[:-1]:
                del lines[-1:]
            return names
    names = ["".join(lines[:1]) for lines in blocks]
    if 2 * sum(len(lines) > 1 for lines in blocks) > len(blocks) and _are_names(names):
        for lines in blocks:
            del lines[:1]
        return names
    return [""] * len(blocks)


def _are_names(lines: list[str]) -> bool:
    given = [line for line in lines if line and not (_NOBODY.fullmatch(line) or _NUMBERED.fullmatch(line))]
    if not all(map(_NAME.fullmatch, given)):
        return False
    return len(set(given)) < len(lines) * 0.6 or all(ending_of(line[-6:]) is Ending.NOUN for line in given)
