"""`teikei export`, with each format read back by a reader that is not ours."""

import csv
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import opentimelineio as otio
import pyarrow.parquet as pq
import pytest
import webvtt

from orchestration.archive import results
from orchestration.archive.catalogue import attach_catalogue
from orchestration.archive.programmes import Archive
from orchestration.cli.running import foreground_job
from orchestration.pipelines.ingest.parsing import ingest_paths
from orchestration.services.demo import SAMPLE
from orchestration.services.selection import LINE_ROWS, PASSAGE_ROWS, Selection
from teikei.errors import TeikeiError
from teikei.exports.clips import cut_clips
from teikei.exports.edl import edl
from teikei.exports.frames import with_timecodes
from teikei.exports.otio import otio as otio_text
from tests import planted as archive
from workers.store import Store

NTSC = 30000 / 1001
KAKEGAWA, KYOTO, TOKYO = archive.PROGRAMMES
SHOWN = [found for found in archive.FOUND if found[5] >= 0.5]
PBCORE = "{http://www.pbcore.org/PBCore/PBCoreNamespace.html}"


def attach(store, teikei, *rows):
    with (path := teikei.folder / "catalogue.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    attach_catalogue(store, path)


def read_timeline(text, format_, rate=NTSC):
    if format_ == "edl":
        return otio.adapters.read_from_string(text, "cmx_3600", rate=rate)
    return otio.adapters.read_from_string(text, "otio_json")


def frames(item):
    return item.source_range.start_time.value, item.source_range.end_time_exclusive().value


def test_json_lines_parquet_and_csv_hold_the_same_passages(store, teikei):
    rows = teikei.records("export")
    assert [(row["programme"], row["name"], row["start"], row["end"]) for row in rows] == [
        (programme, name, *archive.times(programme, first, last)) for programme, first, last, _, name, _ in SHOWN
    ]
    # 50.123 s is frame 1502 and 68.456 s frame 2052, which is two numbers on for the minute between them.
    assert (rows[3]["start_timecode"], rows[3]["end_timecode"]) == ("00:00:50;02", "00:01:08;14")

    teikei("export", "-o", "all.parquet")
    table = pq.read_table(teikei.folder / "all.parquet")
    assert table.to_pylist() == rows
    assert table.schema.metadata[b"teikei.export"] == b"1"

    teikei("export", "-o", "all.CSV")
    data = (teikei.folder / "all.CSV").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfprogramme,") and data.count(b"\r\n") == len(rows) + 1
    cells = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["name"] for row in cells] == [row["name"] for row in rows]
    assert [cells[3][name] for name in ("start", "end", "end_timecode")] == [
        "00:00:50.123",
        "00:01:08.456",
        "00:01:08;14",
    ]


def test_no_cell_is_a_formula(store, teikei):
    attach(store, teikei, ["programme", "title", "series", "offset"], [TOKYO, "＝HYPERLINK(1)", "@a", "-2"])
    row = list(csv.DictReader(io.StringIO(teikei("export", TOKYO, "--format", "csv").stdout)))[2]
    assert [row[name] for name in ("text", "title", "series", "offset")] == [
        "'=SUM(A1)と書かれた江戸城。",
        "'＝HYPERLINK(1)",
        "'@a",
        "-2.0",
    ]


def test_chapters_are_in_a_players_time(store, teikei):
    attach(store, teikei, ["programme", "offset"], [KAKEGAWA, "10:00:00;00"], [KYOTO, "-15"])
    assert "one programme" in teikei("export", "--format", "vtt", status=1).stderr
    teikei("export", "--format", "vtt", "-o", "chapters/")

    def chapters(programme):
        cues = webvtt.read(teikei.folder / "chapters" / f"{programme}.passages.vtt")
        return [(cue.start, cue.end, cue.text) for cue in cues]

    assert chapters(KAKEGAWA)[2:] == [
        ("00:00:40.123", "00:00:48.456", "掛川"),
        ("00:00:50.123", "00:01:08.456", "坂の上に小さな寺があります。京都の職人が…"),
        ("00:01:10.123", "00:01:18.456", "𠮷田良寛"),
    ]
    assert chapters(KYOTO)[:2] == [
        ("00:00:00.000", "00:00:03.456", "京都府京都市"),
        ("00:00:05.123", "00:00:23.456", "京都"),
    ]
    assert chapters(TOKYO)[0][0] == "01:00:10.123"


def test_chapters_never_cross(store, teikei):
    found = [(2, 4, "掛川城"), (2, 2, "町"), (3, 3, "天守")]
    archive.plant(store, [(KAKEGAWA, first, last, "spot", name, 0.9) for first, last, name in found])
    cues = webvtt.from_string(teikei("export", KAKEGAWA, "--kind", "spot", "--format", "vtt").stdout)
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [
        ("00:00:20.123", "00:00:30.123", "町 / 掛川城"),
        ("00:00:30.123", "00:00:38.456", "天守"),
    ]


def test_pbcore_has_the_schemas_order_and_timed_coverage(store, teikei):
    title = '</pbcoreTitle>&"\x0b!'
    attach(store, teikei, ["programme", "title", "media", "offset"], [KAKEGAWA, title, "a&b.mxf", "00:00:40;00"])
    collection = ElementTree.fromstring(teikei("export", "--format", "pbcore").stdout)
    assert [collection.tag, *(document.tag for document in collection)] == [
        f"{PBCORE}pbcoreCollection",
        *[f"{PBCORE}pbcoreDescriptionDocument"] * 3,
    ]
    document = collection[0]
    assert [element.tag.removeprefix(f"{PBCORE}pbcore") for element in document] == [
        *["AssetDate", "Identifier", "Title", "Title", "Subject"],
        *["Description"] * 5,
        *["Coverage"] * 3,
        "Instantiation",
    ]
    assert [element.text for element in document[:5]] == [
        "2021-04-03",
        KAKEGAWA,
        "旅",
        title.replace("\x0b", " "),
        "𠮷田良寛",
    ]
    assert document[1].get("source") and document[-1][0].get("source")  # the schema requires both
    coverage, type_ = document.findall(f"{PBCORE}pbcoreCoverage")[1]
    # Frames 603 and 853, and 1,200 more.
    assert (coverage.text, type_.text) == ("掛川城", "Spatial")
    assert (coverage.get("startTime"), coverage.get("endTime")) == ("00:01:00;05", "00:01:08;15")


@pytest.mark.parametrize("format_", ["edl", "otio"])
def test_a_reel_is_the_search_results_to_the_frame(store, teikei, format_):
    attach(store, teikei, ["programme", "media"], [KYOTO, "/footage/京都 #2.mxf"])
    text = teikei("export", "--search", "京都", "--format", format_).stdout
    timeline = read_timeline(text, format_)
    assert timeline.name == "京都"
    hits = teikei.records("search", "京都")
    *overlapping, last = [(round(hit["start"] * NTSC) - 30, round(hit["end"] * NTSC) + 30) for hit in hits]
    assert [hit["programme"] for hit in hits] == [KYOTO, KYOTO, KYOTO, KAKEGAWA]
    expected = [(min(overlapping)[0], max(overlapping)[1]), last]  # no footage twice
    assert expected[-1] == (1472, 2082)  # across 00:01:00;02
    assert len(timeline.video_tracks()) == 1 and timeline.audio_tracks()
    for track in timeline.tracks:
        assert list(map(frames, track)) == expected
        assert track.duration().value == sum(end - first for first, end in expected)
    first = timeline.tracks[0][0]
    if format_ == "edl":
        assert "FCM: DROP FRAME" in text and " 00:00:49;02 00:01:09;14 01:00:" in text
        assert first.name == "京都 #2.mxf"
    else:
        assert otio.url_utils.filepath_from_url(first.media_reference.target_url) == "/footage/京都 #2.mxf"
        assert first.markers[0].marked_range.start_time.value == expected[0][0] + 30
        assert timeline.global_start_time.to_timecode() == "01:00:00;00"


def test_a_clip_across_midnight_keeps_its_length(store, teikei):
    attach(store, teikei, ["programme", "frame_rate", "offset"], [KYOTO, "25", "23:59:05:00"])
    text = teikei("export", "--search", "大坂城", "--format", "edl").stdout
    assert " 23:59:54:03 24:00:04:11 " in text
    assert read_timeline(text, "edl", 25).tracks[0].duration().value == 258


@pytest.mark.parametrize(
    ("name", "rate", "hour"), [("25", 25, 90_000), ("", NTSC, 107_892), ("29.97ndf", NTSC, 108_000)]
)
def test_a_start_timecode_is_counted_at_the_programmes_own_rate(store, teikei, name, rate, hour):
    attach(store, teikei, ["programme", "frame_rate"], [KYOTO, name])
    attach(store, teikei, ["programme", "offset"], [KYOTO, "10:00:00:02"])
    text = teikei("export", KYOTO, "--format", "edl", "--handles", 0, "--limit", 1).stdout
    assert list(map(frames, read_timeline(text, "edl", rate).tracks[0])) == [
        (10 * hour + 2 + round(10.123 * rate), 10 * hour + 2 + round(18.456 * rate))
    ]


def test_mixed_rates_are_refused_for_an_edl_and_kept_in_a_timeline(store, teikei):
    attach(store, teikei, ["programme", "frame_rate"], [KYOTO, "25"])
    (kept := teikei.folder / "reel.edl").write_text("earlier")
    assert "one frame rate" in teikei("export", "-o", kept, status=1).stderr
    assert kept.read_text() == "earlier"
    track = read_timeline(teikei("export", "--format", "otio", "--min-length", 60).stdout, "otio").tracks[0]
    assert {(clip.duration().rate, clip.duration().value) for clip in track} == {(NTSC, 1799), (25, 1500)}


def test_a_trailer_is_exported_line_for_line(teikei):
    teikei("ingest", SAMPLE / "nature" / "nature01.srt")
    assert "teikei trailer" in teikei("export", "--trailers", status=1).stderr
    (trailer,) = teikei.records("trailer", "--reject", "今回は")
    lines = trailer["lines"]
    assert lines and [row["text"] for row in teikei.records("export", "--trailers")] == [line["text"] for line in lines]
    for format_ in ("edl", "otio"):
        teikei("export", "--trailers", "--format", format_, "--handles", 0, "--min-length", 0, "-o", "cuts/")
        track = read_timeline((teikei.folder / f"cuts/nature01.trailer.{format_}").read_text(), format_).tracks[0]
        for clip, line in zip(track, lines, strict=True):
            assert line["generated"] or frames(clip) == (round(line["start"] * NTSC), round(line["end"] * NTSC))
    document = ElementTree.fromstring(teikei("export", "--trailers", "--format", "pbcore").stdout)[0]
    assert [one.text for one in document.findall(f"{PBCORE}pbcoreDescription")] == [line["text"] for line in lines]


@pytest.mark.parametrize(("format_", "write"), [("edl", edl), ("otio", otio_text)])
def test_a_generated_line_has_no_sound_and_no_text_makes_an_event(format_, write):
    line = {"programme": "BL", "role": "closing", "seconds": 1, "start": 9, "end": 20}
    text = "a\r\n004  AX V C 00:00:00;00 00:00:01;00 02:00:00;00 02:00:01;00\u2028" * 5
    clips = cut_clips([line | {"text": text, "generated": generated} for generated in (False, True, False)])
    timeline = read_timeline(write(clips, text), format_)
    assert [type(item).__name__ for item in timeline.audio_tracks()[0]] == ["Clip", "Gap", "Clip"]
    assert list(map(frames, timeline.video_tracks()[0])) == [(240, 629)] * 3
    # In an EDL, the reel BL would be black.
    assert not any(isinstance(clip.media_reference, otio.schema.GeneratorReference) for clip in timeline.find_clips())
    with pytest.raises(TeikeiError, match="at most"):
        write(clips * 3334, "")


def test_an_untimed_programme_gets_no_invented_times(store, teikei):
    (teikei.folder / "script.txt").write_text(
        "静岡県の西部にある城下町 掛川市。\n町の中心にそびえる掛川城。\n白い天守が空に映えます。\n", "utf-8"
    )
    teikei("extract", "--fast", "script.txt", "--kind", "place")
    options = ("--min-score", 0, "--kind", "place")
    rows = teikei.records("export", "script", *options)
    assert rows and {(row["start"], row["end"], row["start_timecode"]) for row in rows} == {(None, None, None)}
    pbcore = teikei("export", "script", *options, "--format", "pbcore").stdout
    assert "掛川" in pbcore and "startTime" not in pbcore
    assert "no times" in teikei("export", "script", *options, "-o", "script.edl", status=1).stderr
    assert not (teikei.folder / "script.edl").exists()
    mixed = teikei("export", "script", KYOTO, *options, "--format", "otio")
    assert len(read_timeline(mixed.stdout, "otio").tracks[0]) == 5
    assert f"have no times: {len(rows)} passage" in mixed.stderr


def test_filters(store, teikei):
    def names(*options):
        return [row["name"] for row in teikei.records("export", *options)]

    assert names("--series", "旅", "--since", "2022", "--min-score", 0.9) == ["京都府京都市", "大坂城"]
    assert names("--kind", "person") == ["𠮷田良寛"]
    teikei("export", "--search", "札幌", "-o", "none.parquet")
    teikei("export", "-o", "all.parquet")
    none = pq.read_table(teikei.folder / "none.parquet")
    assert not len(none) and none.schema == pq.read_schema(teikei.folder / "all.parquet")
    assert ".parquet" in teikei("export", "-o", "all.docx", status=2).stderr
    assert "no programme" in teikei("export", "unknown", status=1).stderr


def test_programmes_not_yet_extracted_are_counted(store, teikei):
    (teikei.folder / "new.txt").write_text("新しい番組です。\n", "utf-8")
    archive.ingest(store, teikei.folder / "new.txt")
    assert "Not yet extracted, and so with no passages: 1 programme." in teikei("export").stderr


def test_a_large_archive_is_read_some_programmes_at_a_time(store, monkeypatch):
    monkeypatch.setattr(results, "_PROGRAMMES_AT_ONCE", 2)
    tables = Selection(Archive(store)).passages()
    assert [set(table["programme"].to_pylist()) for table in tables] == [{KAKEGAWA, KYOTO}, {TOKYO}]


def test_a_prefix_does_not_lead_out_of_the_folder(teikei):
    archive.write_captions(teikei.folder / "captions" / "one.srt", KAKEGAWA)
    with foreground_job(Store(str(teikei.store)), local=True) as job:
        ingest_paths(job, [teikei.folder / "captions"], "a/../../")
    teikei("extract", "--fast")
    teikei("export", "--min-score", 0, "-o", "out/")
    (written,) = teikei.folder.rglob("*.passages.jsonl")
    assert written.is_relative_to(teikei.folder / "out") and json.loads(written.read_text().splitlines()[0])["name"]


def test_the_manual_names_every_column():
    manual = (Path(__file__).parents[2] / "docs" / "exports.md").read_text("utf-8")
    rows = [
        line.split("|")[1] for line in manual.split("## Columns")[1].split("\n## ")[0].split("\n") if line[:3] == "| `"
    ]
    columns = {
        name for schema in (PASSAGE_ROWS, LINE_ROWS) for name in with_timecodes(schema.empty_table()).column_names
    }
    assert set(re.findall(r"\w+", " ".join(rows))) == columns
