"""What `teikei render` writes is decoded again, and held against the EDL as another reader reads it."""

import shutil
import sys

import numpy as np
import opentimelineio as otio
import pytest

from orchestration.services.rendering import reel_spec, render_here, spot_spec
from teikei.errors import Unavailable
from teikei.video.fonts import Font
from teikei.video.lettering import overlays
from teikei.video.shots import Canvas, Title
from teikei.video.wrapping import wrapped
from tests.planted import PROGRAMMES
from tests.spots.conftest import attach, start_of
from tests.spots.footage import NTSC, ffmpeg, has_subtitle, loudness, numbers_in, pictures, timestamps, write_footage
from workers.store import Store

KAKEGAWA, KYOTO, _ = PROGRAMMES


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    return write_footage(tmp_path_factory.mktemp("footage") / "master.mp4", 80)


def edl_frames(teikei, *choice, rate=NTSC):
    """The source frames of each event that has a media file."""
    edl = otio.adapters.read_from_string(teikei("export", *choice, "--format", "edl").stdout, "cmx_3600", rate=rate)
    spans = [clip.source_range for clip in edl.video_tracks()[0] if clip.name.startswith("master.")]
    return [range(round(one.start_time.value), round(one.end_time_exclusive().value)) for one in spans]


def flat(clips, first=0):
    return [frame - first for clip in clips for frame in clip]


@pytest.mark.parametrize(
    ("offset", "first", "late", "container"),
    [("10:00:00;00", 1_078_920, 0, "mp4"), ("2.5", 0, 2.5, "ts"), ("-0.3", 0, -0.3, "mkv")],
)
def test_every_cut_is_right_to_the_frame(editor, footage, offset, first, late, container):
    ffmpeg("-i", footage, "-c", "copy", editor.folder / f"master.{container}")
    attach(editor, media=f"master.{container}", offset=offset)
    editor("spot", "furin", "--seconds", 20, "--air-time", "今夜8時")
    assert "4 clips, 20.0 seconds, 600 frames" in editor("render", "furin", "-o", "spot.mp4").stderr
    frames, clips = pictures(video := editor.folder / "spot.mp4"), edl_frames(editor, "furin", "--trailers")
    assert len(frames) == 600 and numbers_in(frames[:540]) == flat(clips, first)
    assert timestamps(video) == pytest.approx(np.arange(600) / NTSC, abs=1e-6)
    assert frames[540:, :20].max() < 50 and frames[540:].max(axis=(1, 2)).min() > 200  # the card, and its text

    rows, shown = editor.records("export", "furin", "--trailers")[:4], np.zeros(540, bool)
    for row in rows:
        shown[round(row["subtitle_start"] * NTSC) : round(row["subtitle_end"] * NTSC)] = True
    assert has_subtitle(frames[:540]).tolist() == shown.tolist() and not shown.all()

    sound = loudness(video)
    assert (
        len(sound) == pytest.approx(20_020, abs=25) and sound[round(rows[3]["spot_start"] * 1000) + 30 :].max() < 0.01
    )
    for row, clip, sentence in zip(rows[:3], clips, (1, 7, 4), strict=False):
        assert round((start_of(sentence) + late) * NTSC) + first in clip
        assert (
            max(sound[max(round(row[edge] * 1000) - 5, 0) :][:10].max() for edge in ("spot_start", "spot_end")) < 0.05
        )
        # The tone's gap at a whole second of the footage comes with that second's picture.
        second = int(start_of(sentence) + late) + 1
        gap = round(1000 * (row["spot_start"] + second - (clip.start - first) / NTSC))
        assert sound[gap + 15 : gap + 85].max() < 0.1 < 0.25 < min(sound[gap - 15], sound[gap + 115])


def test_users_text_and_file_names_stay_text(editor, footage):
    hostile = "-i a';[0:v]movie=x,%{pts}\\N{\\b1}:$(id)"
    shutil.copy(footage, editor.folder / f"{hostile}.mp4")
    attach(editor, media=str(editor.folder / f"{hostile}.mp4"))
    editor("spot", "furin", "--seconds", 13, "--order", "1,4", "--text", f"4={hostile}🦆", "--title", hostile)
    assert "the font lacks them: 🦆" in editor("render", "furin", f"--output={hostile} 2.mp4").stderr
    frames = pictures(editor.folder / f"{hostile} 2.mp4")
    assert len(frames) == 390 and has_subtitle(frames)[329]


def test_a_reel_is_the_searchs_edl_and_names_what_has_no_media(store, teikei, footage):
    choice = ("--search", "京都", "--limit", 4)
    assert "names no media file" in teikei("render", *choice, "-o", "reel.mp4", status=1).stderr
    attach(teikei, KYOTO, media=footage)
    assert KAKEGAWA in teikei("render", *choice, "-o", "reel.mp4", status=3).stderr
    frames = pictures(teikei.folder / "reel.mp4")
    assert numbers_in(frames) == flat(edl_frames(teikei, *choice))
    assert has_subtitle(frames)[31] and not has_subtitle(frames)[0] and frames[:, 8:12, 11:14].mean() < 90


def test_silent_interlaced_footage_at_25_and_a_handle_past_its_end(editor):
    master = write_footage(
        editor.folder / "m.mxf", 13, "25", ("-an", "-c:v", "mpeg2video", "-flags", "+ildct", "-g", 12)
    )
    attach(editor, media=master, frame_rate="25")
    store, records = Store(str(editor.store)), [{"programme": "furin", "start": 10.4, "end": 12.8}]
    render_here(store, reel_spec(store, records, editor.folder / "reel.mp4", height=180))
    assert numbers_in(pictures(editor.folder / "reel.mp4")) == [*range(235, 325), *[324] * 20]
    assert "ends at 00:00:13" in editor("render", "furin", "-o", "spot.mp4", status=1).stderr


def test_workers_render_the_same_pictures(editor, footage):
    attach(editor, media=footage)
    job = editor("render", "furin", "-o", "spot.mp4", "--detach").stdout.strip()
    clips = edl_frames(editor, "furin", "--trailers")
    editor("spot", "furin", "--seconds", 30)
    editor.start_redis()
    worker = editor.start_worker()
    editor("jobs", "resume", job, "--foreground")
    assert numbers_in(pictures(editor.folder / "spot.mp4")) == flat(clips)
    assert worker.log.read_text().count("Rendering, shard") >= 4 and not list(editor.store.glob(f"scratch/{job}/*"))


def test_what_is_missing_is_said_and_nothing_is_overwritten(editor, footage):
    def error(output="spot.mp4", **env):
        return editor("render", "furin", "-o", output, status=1, **env).stderr

    (editor.folder / "spot.mp4").write_text("earlier")
    assert "furin: the catalogue names no media file" in error()
    (editor.folder / "list.mp4").write_text(f"ffconcat version 1.0\nfile {footage}\n")
    ffmpeg("-i", footage, "-vn", "-c", "copy", editor.folder / "sound.m4a")
    ffmpeg("-i", footage, "-c", "copy", "-movflags", "+faststart", torn := editor.folder / "torn.mp4")
    torn.write_bytes(torn.read_bytes()[: torn.stat().st_size // 2])
    for media, message in (
        ("gone.mxf", "there is no file gone.mxf"),
        ("s3://bucket/a.mp4", "needs a file"),
        ("list.mp4", "Check that the file plays"),
        ("sound.m4a", "no picture"),
        ("torn.mp4", "plays"),
    ):
        attach(editor, media=media)
        assert message in error()
    attach(editor, media=footage)
    assert "would be overwritten" in error(footage)
    assert "no font with Japanese letters" in error(TEIKEI_FONT="catalogue.csv")
    assert (editor.folder / "spot.mp4").read_text() == "earlier"
    editor("render", "furin", "-o", "spot.mov", status=2)
    editor("render", "-o", "spot.mp4", status=2)


def test_without_ffmpeg_or_a_japanese_font(editor, footage, monkeypatch):
    attach(editor, media=footage)
    store = Store(str(editor.store))
    spec = spot_spec(store, "furin", editor.folder / "spot.mp4")
    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="video extra"):
        patch.setitem(sys.modules, "imageio_ffmpeg", None)
        patch.setenv("PATH", "")
        render_here(store, spec)
    from PIL import ImageFont

    (latin := editor.folder / "latin.ttf").write_bytes(ImageFont.load_default(12).font_bytes)
    monkeypatch.setenv("TEIKEI_FONT", str(latin))
    with pytest.raises(Unavailable, match="fonts-noto-cjk"):
        render_here(store, spec)


@pytest.mark.parametrize(
    "lines",
    [
        ["下町の工房では 職人がガラスを", "息だけで膨らませ 風鈴に仕上げます。"],
        ["夏の軒先に涼しさを運ぶ", "「江戸風鈴」の魅力に迫ります。"],
        ["産んだのは森にすむ", "モリアオガエルというカエルです。"],
    ],
)
def test_lines_break_between_phrases(lines):
    assert wrapped("".join(lines), 20, len) == lines


@pytest.mark.parametrize("size", [(640, 360), (360, 640)])
@pytest.mark.parametrize(("style", "text"), [("subtitle", "森" * 300), ("card", "森" * 80 + "\n" + "夜" * 80)])
def test_the_longest_text_stays_in_the_safe_area(size, style, text):
    drawn = list(overlays(Title(style, text, 10, 400), Canvas(width=size[0], height=size[1], frame_rate="25"), Font()))
    assert [one.first for one in drawn] == [10, *(one.end for one in drawn[:-1])] and drawn[-1].end == 400
    for one in drawn:
        rows, columns = np.nonzero(np.asarray(one.image.convert("L")) > 128)
        for edges, length in ((columns + one.left, size[0]), (rows + one.top, size[1])):
            assert 0.05 * length < edges.min() and edges.max() < 0.95 * length
