"""Small video files, built here and read by the real ffmpeg."""

import subprocess
import sys

import imageio_ffmpeg
import pytest

from teikei.captions import Refusal, load, read_captions, read_file
from tests.captions.streams import CAPTION_PID, CAPTIONS, NORMAL, ONE_SEG, SMALL, Stream, at

MAIN = {CAPTION_PID: CAPTIONS}
FIRST, SECOND, THIRD = "灯台に着きました。", "島が見えます。", "船が出ます。"


def timed(stream, **padding):
    transcript = read_captions(stream.bytes(**padding), "旅.ts")
    return list(zip(transcript.starts, transcript.texts, strict=True))


def ffmpeg(*arguments):
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-v", "error", *map(str, arguments)], check=True)


def with_ruby():
    stream = Stream().announce(MAIN).caption(0)
    stream.caption(1, SMALL + at(11, "みさき") + NORMAL + at(6, "＜岬に立つ") + at(7, "海音寺です＞"))
    return stream.caption(4, at(7, "（浜田）立派だね。")).caption(6).bytes()


def test_only_the_captions_are_archived_and_they_read_the_same(tmp_path):
    path = tmp_path / "-旅: 1.ts"
    path.write_bytes(with_ruby())
    archived = load(path)
    transcript = read_captions(archived, path.name)
    assert archived.startswith(b"[Script Info]")
    assert transcript.texts == ["岬に立つ海音寺です", "立派だね。"]
    assert (transcript.starts, transcript.ends) == ([1, 4], [4, 6])
    assert read_captions(with_ruby(), path.name) == transcript


@pytest.mark.parametrize("extension", ["srt", "ass", "mkv"])
def test_what_ffmpeg_makes_of_a_recording_by_default(tmp_path, extension):
    (tmp_path / "a.ts").write_bytes(with_ruby())
    codec = ["-c:s", "copy"] if extension == "mkv" else []
    ffmpeg("-c:s", "libaribcaption", "-i", tmp_path / "a.ts", "-map", "0:s", *codec, tmp_path / f"a.{extension}")
    transcript = read_file(tmp_path / f"a.{extension}")
    assert (transcript.texts, transcript.warnings) == (["岬に立つ海音寺です", "立派だね。"], [])
    assert (transcript.starts, transcript.ends[0]) == ([1, 4], 4)
    assert transcript.ends[1] < 12


@pytest.mark.parametrize("padding", [{}, {"before": bytes(4)}, {"after": bytes(16)}], ids=["188", "192", "204"])
def test_packet_sizes_and_a_last_caption_that_nothing_clears(padding):
    stream = Stream().announce(MAIN).caption(0).caption(2, at(7, FIRST)).caption(6, at(7, SECOND))
    assert timed(stream, **padding) == [(2, FIRST), (6, SECOND)]


@pytest.mark.parametrize("announced", [MAIN, {}], ids=["at once", "late"])
def test_captions_that_start_late_count_from_the_start_of_the_sound(announced):
    stream = Stream().announce(announced, sound=True).sound(0, 1200)
    stream.announce(MAIN, sound=True).caption(1200, at(7, FIRST)).sound(1200, 1203)
    assert timed(stream) == [(1200, FIRST)]


def test_the_pid_changes_and_changes_back():
    stream = Stream().announce(MAIN).caption(0).caption(2, at(7, FIRST))
    stream.announce({0x140: CAPTIONS}).caption(6, at(7, SECOND), 0x140)
    stream.announce(MAIN).caption(9, at(7, THIRD))
    assert timed(stream) == [(2, FIRST), (6, SECOND), (9, THIRD)]


def test_a_stream_that_takes_over_is_read_and_those_beside_it_are_not():
    stream = Stream().announce({0x120: ONE_SEG}, MAIN, {0x140: CAPTIONS}, {0x150: CAPTIONS}).caption(0)
    stream.caption(2, at(7, FIRST)).caption(3, at(7, "野球です。"), 0x140).caption(3, at(1, "携帯です。"), 0x120)
    stream.caption(6, at(7, SECOND)).caption(9, at(7, THIRD), 0x150)
    assert timed(stream) == [(2, FIRST), (6, SECOND), (9, THIRD)]


@pytest.mark.parametrize(("clock", "jump"), [(2**33 / 90_000 - 5, 0), (5000, 900), (5000, -900)])
def test_a_clock_that_wraps_or_jumps(clock, jump):
    stream = Stream(clock).announce(MAIN, sound=True).sound(0, 2).caption(2, at(7, FIRST)).sound(2, 12)
    stream.clock += jump
    stream.sound(12, 15).caption(15, at(7, SECOND)).sound(15, 18)
    assert timed(stream) == [(2, FIRST), (pytest.approx(15, abs=0.1), SECOND)]


@pytest.mark.parametrize("service", [{}, MAIN], ids=["none", "empty"])
def test_a_recording_without_captions_is_refused(service):
    with pytest.raises(Refusal, match="no caption stream"):
        timed(Stream().announce(service, sound=True).sound(0, 2))


@pytest.mark.parametrize(
    ("extension", "codec"), [("mp4", "mov_text"), ("mp4", "ttml"), ("mkv", "copy"), ("mkv", "ass"), ("webm", "webvtt")]
)
def test_the_fullest_japanese_track_of_a_video(tmp_path, srt, extension, codec):
    tracks = [srt("We are at the lighthouse, and the island is in sight."), srt("みなと")]
    tracks.append(srt((2, 5, f"＜{FIRST}＞"), (6, 9, "（浜田）島が\n見えます。")))
    inputs, maps = [], []
    for number, track in enumerate(tracks):
        (tmp_path / f"{number}.srt").write_bytes(track)
        inputs += ["-i", tmp_path / f"{number}.srt"]
        maps += ["-map", number]
    ffmpeg(*inputs, *maps, "-c:s", codec, tmp_path / f"a.{extension}")
    transcript = read_file(tmp_path / f"a.{extension}")
    assert (transcript.texts, transcript.starts, transcript.ends) == ([FIRST, SECOND], [2, 6], [5, 9])
    assert (transcript.narration, transcript.speakers) == ([True, False], [None, "浜田"])


def test_a_video_without_a_track_is_refused(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", "0.1", tmp_path / "a.mp4")
    with pytest.raises(Refusal, match="no caption stream"):
        read_file(tmp_path / "a.mp4")


def test_without_the_extra_the_refusal_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(Refusal, match=r"teikei\[arib\]"):
        read_captions(with_ruby(), "旅.ts")
