import os
from pathlib import Path

import pytest

from orchestration.pipelines.ingest import identity
from orchestration.pipelines.ingest import parsing as ingest
from tests.archive.conftest import HARBOUR, PASS, TEMPLE, snapshot, srt, write
from tests.captions.test_recordings import ffmpeg
from workers.tasks import ingest as ingest_task

SKIPPED = {
    "in/a.mp4": "video or sound",
    "in/cover.jpg": "not captions",
    "in/._a.srt": "hidden",
    "in/.git": "hidden",
    "in/a.en.srt": "not Japanese",
    "in/a.zh.srt": "not Japanese",
    "in/a.info.json": "not captions",
}
REFUSED = {"in/empty.srt": "empty", "in/mid-character.srt": "unreadable text", "in/music.srt": "no speech"}


@pytest.fixture
def untidy(user):
    for name in ("a.mp4", "cover.jpg", "._a.srt"):
        write(f"in/{name}", b"\0\0\0\x18ftyp")
    write("in/a.srt"), write("in/.git/b.srt"), write("in/a.info.json", '{"duration": 30}')
    write("in/a.en.srt", ["A harbour town lies in the bay."]), write("in/a.zh.srt", ["海湾深处有一座港口小镇。"])
    write("in/empty.srt", b""), write("in/music.srt", ["♬～"])
    write("in/mid-character.srt", srt(TEMPLE * 20).encode()[:-4])
    write("in/cut.srt", srt(PASS) + "3\n00:00:2")


def tables():
    return {name for name in snapshot() if not name.startswith("jobs/")}


def test_an_untidy_folder_gives_its_programmes_and_a_cause_for_every_other_file(user, untidy):
    said = user("ingest", "in", status=3)
    assert said.out == "" and "Read 2 programmes, 1 with warnings." in said.err
    assert "Skipped 7 files" in said.err and "Refused 3 files" in said.err
    assert list(user.files()) == ["a", "cut"]
    assert user.causes() == REFUSED and user.causes("--skipped") == SKIPPED
    assert user.show("cut")["sentences"] == 2 and "cut off" in user.show("cut")["warnings"][0]
    problems = user.records("programmes", "list", "--problems")
    assert {os.path.relpath(row["source"]) for row in problems} == {"in/cut.srt", *REFUSED}


def test_skipped_files_are_no_failure_unless_they_were_asked_for(user, untidy):
    for name in REFUSED:
        Path(name).unlink()
    user("ingest", "in")
    assert "not Japanese" in user("ingest", "in/a.en.srt", status=3).err


def test_the_summary_stays_short_and_the_store_lists_everything(user):
    for number in range(300):
        write(f"in/{number}.srt", b""), write(f"in/{number}.mp4", b"")
    said = user("ingest", "in", status=3).err
    assert len(said.splitlines()) < 16 and "300 empty" in said and "programmes list --problems" in said
    assert len(user.causes("--problems")) == len(user.causes("--skipped")) == 300


def test_a_refusal_lasts_until_its_file_is_mended_or_gone(user):
    write("in/a.srt", b""), write("in/b.srt", b""), write("inn/c.srt", b"")
    user("ingest", "in", "inn", status=3)
    user("ingest", "in", status=3)
    write("in/a.srt"), Path("in/b.srt").unlink()
    user("ingest", "in")
    assert list(user.files()) == ["a"] and user.causes() == {"inn/c.srt": "empty"}


def test_a_programme_outlives_its_file_going_bad_or_missing(user):
    write("in/a.srt"), write("in/b.srt", PASS)
    user("ingest", "in")
    write("in/a.srt", b""), Path("in/b.srt").unlink()
    user("ingest", "in", status=3)
    assert [(row["status"], row["sentences"], row["cause"]) for row in user.records("programmes", "list")] == [
        ("stored", 2, "empty"),
        ("stored", 2, None),
    ]
    write("in/a.srt")
    user("ingest", "in")
    assert user.causes() == {}


def test_only_new_and_changed_files_are_read(user, monkeypatch):
    write("in/a.srt"), write("in/b.srt", PASS), write("in/c.srt", TEMPLE), write("in/c.mp4", b"")
    user("ingest", "in")
    before, opened, load = tables(), [], identity.load
    monkeypatch.setattr(identity, "load", lambda path: opened.append(path.name) or load(path))
    assert "Read 0 programmes, 3 unchanged." in user("ingest", "in").err
    assert opened == [] and tables() == before
    os.utime("in/a.srt", (1, 1)), write("in/b.srt", PASS + HARBOUR), write("in/d.srt", TEMPLE[:1])
    assert "Read 2 programmes, 2 unchanged." in user("ingest", "in").err
    user("ingest", "in")
    assert set(opened) == {"a.srt", "b.srt", "d.srt"}
    assert [row["sentences"] for row in user.records("programmes", "list")] == [2, 4, 2, 1]


def test_a_new_parser_reads_the_stores_own_copies(user, monkeypatch):
    user("ingest", path := write("a.srt"))
    path.unlink()
    for module in (ingest, ingest_task):
        monkeypatch.setattr(module, "DERIVATION", "a later one")
    user("extract")
    store = ingest.Store("teikei-store")
    index = ingest.read_index(store, store.manifest(), ["programme", "derivation", "sentences"])
    assert index.to_pylist() == [{"programme": "a", "derivation": "a later one", "sentences": 2}]


def test_a_dry_run_says_what_the_ingest_then_does_and_writes_nothing(user, untidy):
    def rehearsed():
        before = snapshot()
        said = user("ingest", "in", "--dry-run", status=3).err
        assert snapshot() == before
        return said.replace("Would read", "Read")

    user("ingest", "in", "--dry-run", status=3)
    assert not Path("teikei-store").exists()
    for change in (
        lambda: None,
        lambda: write("in/b.srt", PASS),
        lambda: write("in/a.srt", ""),
        lambda: write("in/a.srt"),
    ):
        change()
        assert rehearsed() == user("ingest", "in", status=3).err.partition("`teikei programmes list")[0]


def test_a_store_inside_the_folder_is_not_ingested(user):
    write("a.srt")
    user("ingest", ".")
    assert user("ingest", ".").err == "Read 0 programmes, 1 unchanged.\n"


def test_a_folder_with_no_captions_says_so(user):
    write("in/a.mp4", b"")
    assert "No Japanese captions were found" in user("ingest", "in").err


def test_a_name_that_is_not_utf_8_is_refused_and_can_be_removed(user):
    name = os.fsdecode(b"in/" + "港.srt".encode("cp932"))
    write(name), write("in/a.srt")
    assert "bad file name" in user("ingest", "in", status=3).err
    user("programmes", "remove", name)
    assert list(user.files()) == ["a"] and user.causes() == {}


def test_implausible_times_are_kept_and_flagged(user):
    write("in/late.srt", srt(HARBOUR, start=95488)), write("in/usual.srt", PASS)
    assert "1 with warnings" in user("ingest", "in").err
    (late,) = user.records("programmes", "list", "--problems")
    assert late["start"] == 95488 and "26:31:28" in late["warnings"][0]


def test_the_exit_statuses_of_the_installed_command(teikei):
    good, empty = write(teikei.folder / "good.srt"), write(teikei.folder / "empty.srt", b"")
    assert "Missing argument" in teikei("ingest", status=2).stderr
    assert "nowhere: there is no such file or folder" in teikei("ingest", good, "nowhere", status=1).stderr
    assert f"{empty}: empty" in teikei("ingest", good, empty, status=3).stderr
    assert [row["status"] for row in teikei.records("programmes", "list", status=0)] == ["stored", "refused"]


def test_a_video_with_no_caption_file_is_read_for_its_track(user, monkeypatch):
    write("in/b.ja.srt", PASS), write("in/broken.mp4", b"")
    for name in ("a", "b"):
        ffmpeg("-i", write("track.srt"), f"in/{name}.mkv")
    ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", "0.1", "in/silent.mp4")
    user("ingest", "in")
    assert user.files() == {"a": "in/a.mkv", "b.ja": "in/b.ja.srt"} and user.show("a")["media"].endswith("a.mkv")
    skipped = {"in/b.mkv": "video or sound", "in/broken.mp4": "empty", "in/silent.mp4": "no caption stream"}
    assert user.causes("--skipped") == skipped
    monkeypatch.setattr(identity, "load", lambda path: pytest.fail(f"{path} was opened again"))
    user("ingest", "in")
