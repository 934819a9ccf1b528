"""A clip as it is to be rendered: its frames in a media file, its sound, and the text over it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from pydantic import BaseModel

from teikei.exports import Record
from teikei.exports.clips import Clip, first_frame, spoken_frames
from teikei.timecodes import FrameRate
from teikei.video.footage import Footage

_LARGEST = (1920, 1080)


class Title(NamedTuple):
    style: Literal["subtitle", "label", "card"]
    text: str
    first: int  # frames of the shot
    end: int


class Shot(BaseModel):
    programme: str
    media: str | None  # an absolute path; None for the end card
    start: float  # seconds into the footage
    frames: int  # at the video's rate, as are the next
    words: tuple[int, int]  # the first and the end frame of what the shot is for
    sound: bool
    titles: list[Title]


class Canvas(BaseModel):
    """The video's size and rate."""

    width: int
    height: int
    frame_rate: str


def spot_shot(clip: Clip, media: str, subtitles: bool) -> Shot:
    """For a row of a spot's timeline."""
    row, rate = clip.record, clip.rate
    first, end = (rate.frame(row[edge]) - rate.frame(row["spot_start"]) for edge in ("subtitle_start", "subtitle_end"))
    if clip.is_end_tag:
        return _shot(clip, None, rate, [Title("card", row["text"], first, end)])
    return _shot(clip, media, rate, [Title("subtitle", row["text"], first, end)] if subtitles else [])


def reel_shot(clip: Clip, media: str, rate: FrameRate, sentences: Iterable[Record] | None) -> Shot:
    """With its programme's `sentences`, it is subtitled, and labelled with its name and source."""
    record, titles = clip.record, []
    if sentences is not None:
        for sentence in sentences:
            said = spoken_frames(sentence, clip.rate, record.get("offset") or 0.0)
            if (said.start + said.stop) // 2 in clip.spoken:
                titles.append(Title("subtitle", sentence["text"], *_within(clip, said, rate)))
        # Each gives way to the next.
        titles[:-1] = [one._replace(end=min(one.end, then.first)) for one, then in pairwise(titles)]
        source = "  ".join(filter(None, (record.get("title") or record["programme"], record.get("date"))))
        titles.append(
            Title("label", f"{record.get('name') or ''}\n{source}".strip(), *_within(clip, clip.frames, rate))
        )
    return _shot(clip, media, rate, titles)


def fitting_canvas(footage: Sequence[Footage], frame_rate: str, height: int | None = None) -> Canvas:
    """The shape of the largest footage, at `height`, or else at its own size up to full HD."""
    largest = max(footage, key=lambda one: one.width * one.height)
    width, height = fitted(largest, *((4 * height, height) if height else map(min, _LARGEST, _size(largest))))
    return Canvas(width=width, height=height, frame_rate=frame_rate)


def fitted(footage: Footage, width: int, height: int) -> tuple[int, int]:
    """The footage's largest size within these. H.264 needs even numbers."""
    scale = min(width / footage.width, height / footage.height)
    return max(round(footage.width * scale) // 2 * 2, 2), max(round(footage.height * scale) // 2 * 2, 2)


def _size(footage: Footage) -> tuple[int, int]:
    return footage.width, footage.height


def _shot(clip: Clip, media: str | None, rate: FrameRate, titles: list[Title]) -> Shot:
    first = clip.frames.start - first_frame(clip.rate, clip.record.get("offset") or 0.0)
    return Shot(
        programme=clip.record["programme"],
        media=media,
        start=first / clip.rate.a_second if media else 0.0,
        frames=max(_within(clip, clip.frames, rate)[1], 1),
        words=_within(clip, clip.spoken, rate),
        sound=not clip.silent,
        titles=[title for title in titles if title.first < title.end],
    )


def _within(clip: Clip, frames: range, rate: FrameRate) -> tuple[int, int]:
    """Some frames of the source, as the first and the end frame of the shot."""
    first, end = (min(max(edge - clip.frames.start, 0), len(clip.frames)) for edge in (frames.start, frames.stop))
    return rate.frame(first / clip.rate.a_second), rate.frame(end / clip.rate.a_second)
