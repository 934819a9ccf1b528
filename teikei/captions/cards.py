"""Sets name and location cards apart from the speech that they are shown beside.

Converters flatten overlapping cues: whenever the screen changes they write one cue of all its lines. The lines of a
card still appear and vanish together, at other times than the speech does.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from teikei.captions.cues import TOUCHING_SECONDS, Card, Cues
from teikei.captions.marks import ARROWS, DASHES

# Nouns alone: no label, no stop, no case particle, and no kana or mark at the end.
_NOUNS = (
    rf"(?:[^\W_ぁ-ん]|[〝「『])[^\nはがをにでもよね。｡、､！？!?‼⁉…♪♬:：]{{0,40}}+(?<![ぁ-んッ～〜{ARROWS}{DASHES}])"
)
_CARD = re.compile(rf"{_NOUNS}(?:\n{_NOUNS}){{0,5}}|〝[^〝〞]{{1,80}}〞")
_NEIGHBOURS = 4


@dataclass(slots=True)
class _Line:
    text: str
    start: float
    end: float
    cues: list[int] = field(default_factory=list)


def set_cards_apart(cues: Cues, overlaid: Iterable[int]) -> None:
    """Move the cards out of the `overlaid` cues: those that share the screen, or lines, with another."""
    blocks = _blocks(cues, sorted(overlaid))
    for place, block in enumerate(blocks):
        text = "\n".join(line.text for line in block)
        near = blocks[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]
        if _CARD.fullmatch(text) and any(_is_beside(block, other) for other in near):
            cues.cards.append(Card(block[0].start, block[0].end, text))
            for line in block:
                for index in line.cues:
                    kept = (other for other in cues.texts[index].split("\n") if other.strip() != line.text)
                    cues.texts[index] = "\n".join(kept)


def _blocks(cues: Cues, indices: list[int]) -> list[list[_Line]]:
    """The runs of lines that appear and vanish together."""
    latest: dict[str, _Line] = {}
    lines = []
    for index in indices:
        start, end = cues.starts[index], cues.ends[index]
        for text in map(str.strip, cues.texts[index].split("\n")):
            line = latest.get(text)
            if line is None or start - line.end > TOUCHING_SECONDS:
                line = latest[text] = _Line(text, start, end)
                lines.append(line)
            line.end = max(line.end, end)
            line.cues.append(index)
    return [list(block) for _, block in groupby(lines, lambda line: (line.cues[0], line.end))]


def _is_beside(card: list[_Line], other: list[_Line]) -> bool:
    mine, theirs = card[0], other[0]
    if min(mine.end, theirs.end) - max(mine.start, theirs.start) <= TOUCHING_SECONDS:
        return False
    if (mine.start, mine.end) == (theirs.start, theirs.end):
        return False
    # Roll-up captions overlap too, but come a line at a time and leave in the order they came.
    within = theirs.start < mine.start and mine.end < theirs.end
    return len(card) > 1 or len(other) > 1 or within or mine.text.startswith("〝")
