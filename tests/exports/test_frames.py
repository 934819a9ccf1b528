"""Timecodes, against OpenTimelineIO's, and the frames of clips."""

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opentimelineio import opentime

from teikei.exports.clips import cut_clips
from teikei.exports.frames import timecodes, with_timecodes
from teikei.timecodes import FRAME_RATES, frame_rate


@pytest.mark.parametrize("name", FRAME_RATES)
def test_every_frame_around_each_minute_has_the_timecode_of_an_independent_library(name):
    rate = frame_rate(name)
    minutes = [*range(22), 59, 60, 61, 599, 600, 601, 1438]
    frames = [max(rate.frame(60 * minute) + step, 0) for minute in minutes for step in range(-70, 70)]
    expected = [
        opentime.to_timecode(opentime.RationalTime(frame, rate.a_second), rate.a_second, name in ("29.97", "59.94"))
        for frame in frames
    ]
    assert timecodes(rate, frames).to_pylist() == expected
    assert [rate.frame(rate.seconds(one.replace(";", ":"))) for one in expected] == frames


@pytest.mark.parametrize(
    ("seconds", "offset", "rate", "timecode"),
    [
        (60.027, None, None, "00:00:59;29"),
        (60.060, None, None, "00:01:00;02"),
        (599.999, None, None, "00:10:00;00"),
        (60.060, 0.0, "29.97ndf", "00:01:00:00"),
        (60.060, 0.0, "59.94", "00:01:00;04"),
        (60.060, 0.0, "23.976", "00:01:00:00"),
        (60.040, 36000.0, "25", "10:01:00:01"),
        (1.0, -2.0, "25", "00:00:00:00"),
        (None, 5.0, "25", None),
    ],
)
def test_each_row_is_counted_by_its_own_rate_and_offset(seconds, offset, rate, timecode):
    rows = [(1.0, 2.0, 0.0, "50"), (seconds, seconds, offset, rate)]
    table = with_timecodes(pa.table(list(zip(*rows, strict=True)), ["start", "end", "offset", "frame_rate"]))
    assert table["start_timecode"].to_pylist() == ["00:00:01:00", timecode]
    assert table["end_timecode"].to_pylist() == ["00:00:02:00", timecode]


@pytest.mark.parametrize(
    ("record", "frames"),
    [
        ({"start": 10, "end": 20}, range(225, 525)),
        ({"start": 10, "end": 10.2}, range(215, 290)),  # grown on both sides
        ({"start": 0.2, "end": 0.4}, range(75)),  # nothing lies before the footage
        ({"start": 0.2, "end": 9, "offset": 36000}, range(900_000, 900_250)),
        ({"start": 0.2, "end": 9, "offset": 2}, range(30, 300)),
        ({"start": 10, "end": 12, "generated": True, "seconds": 8}, range(175, 375)),  # long enough to read the line
    ],
)
def test_handles_and_minimum_length(record, frames):
    assert [clip.frames for clip in cut_clips([record | {"frame_rate": "25"}])] == [frames]


@settings(derandomize=True, deadline=None)
@given(*[st.floats(0, 100)] * 4, st.sampled_from(FRAME_RATES))
def test_a_clip_holds_its_words_and_is_long_enough(start, length, handles, least, rate):
    (clip,) = cut_clips([{"start": start, "end": start + length + 0.001, "frame_rate": rate}], handles, least)
    assert 0 <= clip.frames.start <= clip.spoken.start <= clip.spoken.stop <= clip.frames.stop
    assert len(clip.frames) >= max(least * clip.rate.a_second, 1)
