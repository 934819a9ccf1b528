from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teikei.exports.clips import cut_clips
from teikei.spots.timeline import as_spot, lay_out, least_seconds, spot_frames
from teikei.spots.words import EndTag
from teikei.timecodes import FRAME_RATES, frame_rate


def line(start, seconds, role="feature", **marks):
    return {"role": role, "text": "森", "start": start, "end": start + seconds, "seconds": seconds, **marks}


def clips_of(lines, seconds, rate="25", offset=0.0, end_tag=None, until=1000):
    entry = {"programme": "p", "title": "題", "frame_rate": rate, "offset": offset}
    return cut_clips(entry | row for row in lay_out(as_spot({"lines": lines}, seconds, end_tag, until), entry))


@pytest.mark.parametrize(
    ("rate", "frames"),
    [
        ("29.97", [450, 900, 1798]),
        ("29.97ndf", [450, 900, 1800]),
        ("59.94", [900, 1800, 3596]),
        ("25", [375, 750, 1500]),
    ],
)
def test_a_spot_is_counted_in_timecode(rate, frames):
    assert [spot_frames(seconds, frame_rate(rate)) for seconds in (15, 30, 60)] == frames


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.floats(0, 90), st.floats(0.01, 9), st.booleans()), min_size=1, max_size=9),
    st.floats(0, 40),
    st.sampled_from(FRAME_RATES),
    st.sampled_from([0.0, 2.345, 35999.964]),
    st.sampled_from([None, EndTag()]),
)
def test_the_length_is_exact_and_no_word_is_cut(spans, spare, name, offset, end_tag):
    lines = [line(round(start, 3), round(seconds, 3), generated=made) for start, seconds, made in spans]
    seconds, rate = least_seconds(lines, end_tag) + spare, frame_rate(name)
    clips = clips_of(lines, seconds, name, offset, end_tag, until=99)
    assert sum(len(clip.frames) for clip in clips) == spot_frames(seconds, rate)
    assert all(one.record["spot_end"] == then.record["spot_start"] for one, then in pairwise(clips))
    for clip, own in zip(clips, lines, strict=False):
        assert clip.frames.start >= (rate.frame(offset) if offset > 3600 else 0)
        if own["generated"]:
            assert len(clip.frames) >= own["seconds"] * rate.a_second
        else:
            assert clip.frames.start <= rate.frame(own["start"] + offset)
            assert clip.frames.stop >= rate.frame(own["end"] + offset)


def test_handles_keep_off_other_clips_the_answer_and_the_cut_off():
    lines = [line(0, 2, "intro"), line(2.4, 2), line(50, 2, "question"), line(98, 2)]
    intro, feature, question, last = (clip.frames for clip in clips_of(lines, 30, until=100))
    assert (intro.start, intro.stop, last.stop) == (0, feature.start, 2500)
    assert question.stop <= 52.5 * 25 and question.start < 45 * 25


def test_a_long_voice_over_starts_earlier_than_its_sentence_to_stay_out_of_the_next_clip():
    rewritten, spoken = clips_of([line(10, 2) | {"seconds": 6, "rewritten": True}, line(12.4, 2)], 10)
    assert rewritten.frames.stop <= spoken.frames.start and rewritten.silent
