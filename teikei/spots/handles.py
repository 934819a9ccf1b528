"""Shares out the frames that a spot has beyond its words."""

from collections.abc import Sequence

from teikei.exports import Record
from teikei.exports.clips import is_voice_over
from teikei.timecodes import FrameRate

_BREATH = 0.5  # seconds on each side, before any side gets more


def with_handles(
    lines: Sequence[Record], words: Sequence[range], frames: int, footage: range, rate: FrameRate
) -> list[range]:
    """Each line's clip: they hold the `words`, and have so many `frames` in all.

    Handles stay within the `footage` and off each other's frames, until no other frames are left.
    """
    words, breath = list(words), rate.frame(_BREATH)
    for number, line in enumerate(lines):
        if is_voice_over(line):
            words[number] = _moved_clear(words[number], [*words[:number], *words[number + 1 :]], footage, breath)
    # Each list has two sides for each line: before it, and after it.
    free = _free_frames(words, footage)
    # The picture after a line still belongs to it. That after a question may be the answer.
    preferred = [side == (line["role"] != "question") for line in lines for side in (0, 1)]
    limits = [
        [min(room, breath) for room in free],
        [room if wanted else 0 for room, wanted in zip(free, preferred, strict=True)],
        free,
        [room for one in words for room in (one.start - footage.start, footage.stop - one.stop)],
        [0, frames] * len(words),
    ]
    handles = [0] * len(free)
    for limit in limits:
        _share(frames - sum(map(len, words)) - sum(handles), handles, limit)
    return [range(one.start - handles[2 * at], one.stop + handles[2 * at + 1]) for at, one in enumerate(words)]


def _moved_clear(picture: range, others: Sequence[range], footage: range, breath: int) -> range:
    """A voice-over may outlast its sentence. Its picture then starts earlier, if that keeps it out of the next clip."""
    floor = max([footage.start, *(other.stop + breath for other in others if other.start < picture.start)])
    ceiling = min([footage.stop, *(other.start - breath for other in others if other.start >= picture.start)])
    first = min(picture.start, max(ceiling - len(picture), floor))
    return range(first, first + len(picture))


def _free_frames(words: Sequence[range], footage: range) -> list[int]:
    """Before and after each line. Neighbours in the footage halve the gap between them."""
    free, reached, earlier = [0] * (2 * len(words)), footage.start, None
    for number in sorted(range(len(words)), key=lambda number: words[number].start):
        gap = max(words[number].start - reached, 0)
        free[2 * number] = gap if earlier is None else gap // 2
        if earlier is not None:
            free[2 * earlier + 1] = gap - gap // 2
        if words[number].stop > reached:
            reached, earlier = words[number].stop, number
    if earlier is not None:
        free[2 * earlier + 1] = max(footage.stop - reached, 0)
    return free


def _share(spare: int, handles: list[int], limits: Sequence[int]) -> None:
    """Adds the spare frames evenly to the handles that are under their limits."""
    short = sorted((limit - handle, side) for side, (handle, limit) in enumerate(zip(handles, limits, strict=True)))
    short = [(room, side) for room, side in short if room > 0]
    for done, (room, side) in enumerate(short):
        given = min(room, max(spare, 0) // (len(short) - done))
        handles[side] += given
        spare -= given
