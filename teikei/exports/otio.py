"""OpenTimelineIO timelines. The format is plain JSON, so writing it needs no library."""

import json
from collections.abc import Sequence
from typing import Any

from teikei.errors import Invalid
from teikei.exports.clips import TIMELINE_HOUR, Clip
from teikei.exports.media import media_url
from teikei.exports.text import heading
from teikei.timecodes import FrameRate

MOST_CLIPS = 10_000
_METADATA = ("programme", "kind", "name", "role", "sort", "start", "end", "text", "score", "model", "generated")


def otio(clips: Sequence[Clip], title: str) -> str:
    """A picture track and a sound track. Each clip keeps its own rate, and a marker shows where its words are."""
    if len(clips) > MOST_CLIPS:
        raise Invalid(
            f"A timeline holds at most {MOST_CLIPS:,} clips. Narrow or limit the choice, "
            "or export to a folder for a timeline of each programme."
        )
    rate = clips[0].rate
    tracks = [
        _object("Track.1", name, kind=kind, children=[_item(clip, kind == "Video") for clip in clips])
        for name, kind in (("V1", "Video"), ("A1", "Audio"))
    ]
    timeline = _object(
        "Timeline.1",
        title,
        global_start_time=_time(rate.frames_in(TIMELINE_HOUR), rate),
        tracks=_object("Stack.1", "tracks", children=tracks),
    )
    return json.dumps(timeline, ensure_ascii=False) + "\n"


def _item(clip: Clip, picture: bool) -> dict[str, Any]:
    record, name = clip.record, heading(clip.record)
    fields: dict[str, Any] = {"source_range": _range(clip.frames, clip.rate)}
    if picture:
        spoken = _range(clip.spoken, clip.rate)
        fields["markers"] = [
            _object("Marker.2", name, color="GREEN", marked_range=spoken, comment=record.get("text", ""))
        ]
        fields["metadata"] = {"teikei": {field: record[field] for field in _METADATA if field in record}}
    elif clip.silent:
        return _object("Gap.1", name, source_range=_range(range(len(clip.frames)), clip.rate))
    if clip.is_end_tag:
        reference = _object("GeneratorReference.1", name, generator_kind="black", parameters={})
    elif record.get("media"):
        reference = _object("ExternalReference.1", record["programme"], target_url=media_url(record["media"]))
    else:
        reference = _object("MissingReference.1", record["programme"])
    references = {"media_references": {"DEFAULT_MEDIA": reference}, "active_media_reference_key": "DEFAULT_MEDIA"}
    return _object("Clip.2", name, **fields, **references)


def _object(schema: str, name: str, **fields: Any) -> dict[str, Any]:
    return {"OTIO_SCHEMA": schema, "name": name, "metadata": {}, **fields}


def _range(frames: range, rate: FrameRate) -> dict[str, Any]:
    return {"OTIO_SCHEMA": "TimeRange.1", "start_time": _time(frames.start, rate), "duration": _time(len(frames), rate)}


def _time(frames: int, rate: FrameRate) -> dict[str, Any]:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": rate.a_second, "value": float(frames)}
