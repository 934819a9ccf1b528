import json
from xml.etree import ElementTree

import opentimelineio as otio
import webvtt

from orchestration.archive.programmes import Archive
from orchestration.services.demo import SAMPLE
from teikei import find_chapters
from tests.chapters.conftest import CRAFTS, magazine, write_srt
from workers.store import Store

OTHERS = (("畳", "い草", "高橋さん"), ("味噌", "麹", "田中さん"))


def last_divided(teikei):
    jobs = Store(str(teikei.store)).files.list("jobs")
    newest = max((written, name) for name, written in jobs if name.endswith("submission.json"))[1].split("/")[1]
    return teikei.records("jobs", "show", newest)[0]["result"]["divided"]


def exported(teikei, *arguments):
    return teikei.records("export", "--chapters", *arguments)


def test_only_new_and_changed_programmes_are_read(teikei, crafts):
    assert teikei.records("chapters", crafts.parent) == find_chapters(crafts)
    other = write_srt(crafts.with_name("others.srt"), magazine(OTHERS))
    assert teikei.records("chapters", crafts.parent) == find_chapters([crafts, other])
    assert last_divided(teikei) == 1
    write_srt(other, [(start + 7, text) for start, text in magazine(OTHERS)])
    assert teikei.records("chapters", other) == find_chapters(other)
    assert teikei.records("chapters") == find_chapters([crafts, other])
    assert last_divided(teikei) == 0


def test_an_upgrade_keeps_the_old_chapters_until_it_replaces_them(teikei, crafts, monkeypatch):
    other = write_srt(teikei.folder / "others.srt", magazine(OTHERS))
    before = [chapter for file in (crafts, other) for chapter in teikei.records("chapters", file)]
    monkeypatch.setattr("orchestration.archive.chapters.CHAPTERS_VERSION", 0)
    teikei("chapters", crafts)
    assert (last_divided(teikei), len(exported(teikei))) == (1, len(before))
    assert teikei.records("chapters") == before
    assert (last_divided(teikei), len(Store(str(teikei.store)).manifest().results)) == (1, 1)


def test_compaction_keeps_chapters_and_erases_those_of_a_removed_programme(teikei, crafts):
    write_srt(crafts.with_name("others.srt"), magazine(OTHERS))
    teikei("chapters", crafts.parent)
    teikei("programmes", "remove", "others")
    assert {row["programme"] for row in exported(teikei)} == {"crafts"}
    teikei("compact", "--old-results")
    assert teikei.records("chapters") == find_chapters(crafts)
    assert last_divided(teikei) == 0
    archive = Archive(Store(str(teikei.store)))
    (results,) = archive.manifest.results.values()
    (row,) = archive.store.get_table(results.file).to_pylist()
    assert set(archive.store.get_table(row["file"])["programme"].to_pylist()) == {"crafts"}


def test_a_passage_knows_its_chapter_once_there_is_one(teikei, crafts):
    extract = ("extract", "--fast", "--kind", "place")
    first, second = sorted(SAMPLE.glob("travel/*.srt"))[:2]
    assert {one["chapter_start"] for one in teikei.records(*extract, first)} == {None}
    chapters = teikei.records("chapters", second)
    for passages in (teikei.records(*extract), teikei.records("export")):
        assert {one["programme"] for one in passages if one["chapter_start"] is None} == {"travel01"}
        own = [one for one in passages if one["programme"] == "travel02"]
        assert own
        for one in own:
            middle = (one["first_sentence"] + one["last_sentence"]) // 2
            chapter = next(chapter for chapter in chapters if middle <= chapter["last_sentence"])
            assert [one["chapter"], one["chapter_start"], one["chapter_end"]] == [
                chapter[field] for field in ("title", "start", "end")
            ]


def test_chapters_are_exported_and_not_ingested_again(teikei, crafts):
    teikei("ingest", crafts.parent)
    assert "teikei chapters" in teikei("export", "--chapters", status=1).stderr
    headings = [chapter["title"] or chapter["sort"] for chapter in teikei.records("chapters")]
    for format_ in ("vtt", "pbcore", "otio", "edl", "csv", "jsonl", "xlsx"):
        teikei("export", "--chapters", "--format", format_, "--output", "captions/")
    teikei("chapters", "--output", "captions/all.csv")
    file = crafts.with_name("crafts.chapters.vtt")
    assert [cue.text for cue in webvtt.read(str(file))] == headings
    described = ElementTree.parse(file.with_suffix(".xml")).findall(".//{*}pbcoreDescription")
    assert [(one.text, one.get("descriptionType")) for one in described] == [(text, "Chapter") for text in headings]
    timeline = otio.adapters.read_from_file(str(file.with_suffix(".otio")))
    assert [clip.name for clip in timeline.video_tracks()[0]] == headings
    assert CRAFTS[1][0] in file.with_suffix(".edl").read_text("utf-8")
    assert json.loads(file.with_suffix(".jsonl").read_text("utf-8").splitlines()[0])["chapter"] == headings[0]
    teikei("ingest", crafts.parent)
    assert Archive(Store(str(teikei.store))).ids == ["crafts"]


def test_the_nightly_run_finds_chapters(teikei, crafts):
    teikei("nightly", TEIKEI_INBOX=str(crafts.parent), TEIKEI_NIGHTLY_FAST="1")
    assert len(exported(teikei)) == len(find_chapters(crafts))


def test_a_detached_job_on_celery(teikei, crafts):
    teikei.start_redis()
    teikei.start_worker()
    teikei.start("orchestrator")
    job = teikei("chapters", crafts, "--detach").stdout.strip()
    teikei("jobs", "watch", job)
    assert [row["chapter"] for row in exported(teikei)] == [chapter["title"] for chapter in find_chapters(crafts)]
