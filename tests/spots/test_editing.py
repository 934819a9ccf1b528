import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import opentimelineio as otio
import pytest
import webvtt

from orchestration.services.demo import SAMPLE
from orchestration.services.trailers import Changes, compose_spot, edit_spot, read_spot
from teikei.exports.recognising import is_own_output
from teikei.trailers.options import TrailerOptions
from tests.spots.conftest import SENTENCES, attach, start_of, write_captions
from tests.spots.footage import NTSC
from workers.store import Store


def spot(teikei, *options):
    return teikei.records("spot", "furin", *options)[0]


def texts(record):
    return [line["text"] for line in record["lines"]]


def timelines(teikei, programme, *options):
    edl, text = (teikei("export", programme, "--trailers", "--format", one, *options).stdout for one in ("edl", "otio"))
    return otio.adapters.read_from_string(edl, "cmx_3600", rate=NTSC), otio.adapters.read_from_string(text)


@pytest.mark.parametrize(("seconds", "frames"), [(15, 450), (30, 900), (60, 1798)])
def test_a_composed_spot_has_its_length_in_the_record_and_in_every_timeline(teikei, seconds, frames):
    (trailer,) = teikei.records("trailer", SAMPLE / "nature/nature07.srt", "--seconds", seconds, "--air-time", "今夜")
    assert trailer["seconds"] == seconds
    for timeline in timelines(teikei, "nature07", "--handles", 5):
        assert timeline.video_tracks()[0].duration().value == frames
        assert timeline.video_tracks()[0][-1].media_reference.generator_kind == "black"


def test_a_spot_of_no_set_length_is_as_long_as_its_record_says(editor):
    record = edit_spot(Store(str(editor.store)), "furin", Changes(seconds=None))
    assert (record["seconds"], record["fixed"]) == (18, False)
    assert [timeline.duration().value for timeline in timelines(editor, "furin")] == [540, 540]


def test_lines_are_swapped_rewritten_and_reordered(editor):
    record = spot(editor, "--swap", "2=ガラス", "--text", "１＝ 夏です。\n風鈴です。", "--order", "2、1, 4")
    assert texts(record) == ["職人は ガラスを息だけで膨らませます。", "夏です。 風鈴です。", "風鈴の秘密に迫ります。"]
    assert [row["voice_over"] for row in record["timeline"]] == [False, True, True]
    assert record["seconds"] == 15 and spot(editor) == record
    # Its own words give a line its sound back.
    assert not spot(editor, "--text", f"2={SENTENCES[0]}")["timeline"][1]["voice_over"]


def test_subtitles_and_the_script_are_on_the_spots_timeline(editor):
    attach(editor, title="美の小箱", offset="10:00:00;00")
    spot(editor, "--text", "4=<b>音 --> 色</b> & 涼", "--air-time", "4月6日(土) 夜7時")
    rows = editor.records("export", "furin", "--trailers")
    text = editor("export", "furin", "--trailers", "--format", "vtt").stdout
    cues = webvtt.from_string(text)
    assert [cue.text for cue in cues][:3] == [SENTENCES[0], SENTENCES[6], SENTENCES[3]]
    assert "&lt;b&gt;音 --&gt; 色&lt;/b&gt; &amp; 涼" in text and cues[4].text == "美の小箱\n4月6日(土) 夜7時"
    assert (cues[0].start, cues[4].start, cues[4].end) == ("00:00:00.000", "00:00:13.013", "00:00:15.015")
    for row in rows[:3]:
        heard = row["spot_start"] + row["start"] - row["clip_start"]
        assert heard - 0.65 < row["subtitle_start"] < heard + 0.04 and row["subtitle_end"] > heard + 2.5

    editor("export", "furin", "--trailers", "-o", "script.txt")
    script = (editor.folder / "script.txt").read_text("utf-8")
    in_point = editor("export", "furin", "--trailers", "--format", "edl").stdout.partition("\n002 ")[2].split()[3]
    assert f"footage from {in_point}\n   ON  {SENTENCES[6]}\n" in script
    assert script.endswith("5. 00:00:13;00 - 00:00:15;00  end tag, 2.0 s\n   NA  美の小箱 4月6日(土) 夜7時\n")
    assert is_own_output(script.encode()) and is_own_output(text.encode())
    assert "--trailers" in editor("export", "--format", "script", status=2).stderr


def test_an_editors_words_outlast_every_run_and_follow_corrected_captions(teikei):
    captions = write_captions(teikei.folder / "furin.srt")
    teikei("trailer", captions, "--method", "paper")
    edited = spot(teikei, "--swap", "1=金魚", "--swap", "2=魔よけ", "--text", "1=涼しい音。", "--order", "1,2")
    teikei("trailer")
    assert "Kept as an editor changed them" in teikei("trailer", captions).stderr
    assert "--discard-edits" in teikei("trailer", captions, "--seconds", 15, status=1).stderr
    teikei("compact", "--grace-minutes", 0, "--old-results")
    assert spot(teikei) == edited

    teikei("trailer", write_captions(captions, ["こんばんは。", *(one.replace("3分", "2分") for one in SENTENCES)]))
    followed = spot(teikei)
    assert texts(followed) == texts(edited)
    assert [line["start"] for line in followed["lines"]] == pytest.approx([start_of(8), start_of(3)])
    assert not spot(teikei, "--reset")["edited"]


def test_no_change_is_lost_when_editors_work_at_once(editor):
    store = Store(str(editor.store))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: edit_spot(store, "furin", Changes(texts={number: f"{number}行目"})), range(1, 5)))
    compose_spot(store, "furin", TrailerOptions(seconds=30))
    assert texts(read_spot(store, "furin")) == ["1行目", "2行目", "3行目", "4行目"]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (("--text", "1=" + "長" * 60), 1, "take 17.9 s, and the spot has 15"),
        (("--seconds", 11, "--title", "題"), 1, "and the end tag take 12.4 s"),
        (("--text", "5=森"), 1, "no line 5"),
        (("--order", "1,1"), 1, "twice"),
        (("--swap", "1=ない言葉"), 1, "no sentence has"),
        (("--text", "1= "), 2, "empty"),
        (("--text", "森"), 2, "2=…"),
        (("--order", "a"), 2, "--order"),
        (("--seconds", "nan"), 2, "--seconds"),
        (("--air-time", "夜" * 81), 2, "--air-time"),
        (("--reset", "--seconds", 30), 2, "not both"),
    ],
)
def test_a_mistake_changes_nothing(editor, options, status, message):
    before = spot(editor)
    assert message in editor("spot", "furin", *options, status=status).stderr
    assert spot(editor) == before


def test_an_edit_in_a_store_of_format_1_gets_a_length_and_can_be_changed(teikei):
    shutil.copytree(Path(__file__).parents[1] / "archive/format_1/store", teikei.store)
    (old,) = teikei.records("spot", "nature07")
    assert (old["seconds"], len(old["lines"])) == (27, 4)
    (new,) = teikei.records("spot", "nature07", "--seconds", 30, "--text", "2=寺の池です。")
    assert texts(new)[::2] == texts(old)[::2]
    assert [timeline.duration().value for timeline in timelines(teikei, "nature07")] == [900, 900]


def test_a_trailer_with_no_line_says_why_wherever_it_is_asked_for(teikei):
    (trailer,) = teikei.records("trailer", write_captions(teikei.folder / "furin.srt"), "--seconds", 1)
    assert trailer["seconds"] == 0 and trailer["reason"] in teikei("spot", "furin").stderr
    assert trailer["reason"] in teikei("export", "furin", "--trailers", "-o", "spot.edl", status=1).stderr
    assert trailer["reason"] in teikei("render", "furin", "-o", "spot.mp4", status=1).stderr
