"""A programme is known by its text, whatever happens to its file."""

import os
import shutil
from pathlib import Path

import pytest

from orchestration.engine.context import Job
from orchestration.engine.pools.local import LocalPool
from orchestration.pipelines.ingest import parsing
from orchestration.services.demo import SAMPLE
from orchestration.services.ingest import ingest
from schemas.jobs import IngestSpec
from teikei.captions import read_file
from tests.archive.conftest import srt, write
from workers.store import Store
from workers.tasks import ingest as ingest_task

ONE, TWO, THREE = (read_file(SAMPLE / "travel" / f"travel0{number}.srt").texts[:60] for number in (1, 2, 3))
CORRECTED = [line.replace("ます。", "ました。") for line in ONE]
AT = 10 + 5 * next(place for place, line in enumerate(ONE) if "宮崎県高鍋町" in line)
RERUN = ONE[:20] + TWO[20:32] + ONE[32:]


def starts(user):
    return {row["programme"]: row["start"] for row in user.records("programmes", "list")}


def passages(user, programme):
    return [(one["name"], one["start"]) for one in user.records("export", programme)]


def queue(user, *paths):
    return user("ingest", *paths, "--detach").out.strip()


@pytest.fixture
def user(user):
    """`ep1` has a title and a label."""
    write("in/ep1.srt", ONE)
    user("ingest", "in")
    user("catalogue", "attach", write("catalogue.csv", "programme,title,date\nep1,城下町,2024-03-31\n"))
    user("labels", "add", write("labels.csv", f"programme,start,end,kind,name\nep1,{AT},{AT + 9},place,宮崎県高鍋町\n"))
    return user


def assert_described(user, programme="ep1"):
    assert user.show(programme).items() >= {"programme": "ep1", "title": "城下町", "labels": 1}.items()


@pytest.mark.parametrize("other", [TWO, RERUN], ids=["another programme", "a rerun with another item"])
def test_a_new_programme_under_an_old_name_is_kept_beside_the_old_one(user, other):
    user("extract", "--fast")
    before = passages(user, "ep1")
    write("in/ep1.srt", other), write("in/ep1.mp4", b"")
    said = "in/ep1.srt now holds another programme, ep1~2. The earlier one, ep1, is kept."
    assert said in user("ingest", "in", "--dry-run").err and said in user("ingest", "in").err
    write("in/ep1.srt", THREE)
    user("extract", "--fast", "in")
    user("compact", "--grace-minutes", 0)
    assert user.files() == {"ep1": None, "ep1~2": None, "ep1~3": "in/ep1.srt"}
    assert before and passages(user, "ep1") == before
    assert_described(user)
    assert user.show("ep1.srt").items() >= {"programme": "ep1~3", "date": None, "labels": 0}.items()
    assert user.show("ep1~2")["media"] is None
    assert user("ingest", "in").err.startswith("Read 0 programmes, 1 unchanged.")


@pytest.mark.parametrize(
    ("path", "lines"),
    [
        ("in/ep1.srt", CORRECTED),
        ("in/ep1_fixed.srt", CORRECTED),
        ("in/done/a.vtt", ONE[:10] + ONE[12:]),
        ("other/ep1.srt", ONE),
    ],
)
def test_a_renamed_or_corrected_file_is_the_same_programme_with_its_newest_captions(user, path, lines):
    Path("in/ep1.srt").unlink(), write(path, srt(lines, start=40))
    user("ingest", Path(path).parts[0])
    assert user.files() == {"ep1": path} and starts(user) == {"ep1": 40}
    assert_described(user, Path(path).name)


def test_exports_have_the_times_of_a_renamed_and_shifted_file(user):
    user("labels", "remove", "ep1")
    user("extract", "--fast")
    before = passages(user, "ep1")
    Path("in/ep1.srt").unlink(), write("in/ep1_fixed.srt", srt(ONE, start=40))
    user("extract", "--fast", "in")
    assert before and [(one["name"], one["start"] - 30) for one in user.records("export")] == before


@pytest.mark.parametrize("lines", [ONE + TWO[:20], ONE[:20] + ONE[32:]], ids=["completed", "cut"])
def test_a_file_that_is_extended_or_cut_in_place_keeps_its_programme(user, lines):
    user("ingest", write("in/ep1.srt", lines))
    assert user.files() == {"ep1": "in/ep1.srt"} and user.show("ep1")["end"] == 9 + 5 * len(lines)


def test_the_ingest_that_drops_a_labels_text_says_so(user):
    lines = [line for place, line in enumerate(ONE) if not AT <= 10 + 5 * place < AT + 10]
    assert "The text of 1 label is gone from ep1." in user("ingest", write("in/ep1.srt", lines)).err


def test_a_re_timing_is_noticed_though_size_and_modification_time_stay(user):
    before = Path("in/ep1.srt").stat()
    write("in/ep1.srt", srt(ONE, start=40))
    os.utime("in/ep1.srt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Path("in/ep1.srt").stat().st_size == before.st_size
    user("ingest", "in")
    assert starts(user) == {"ep1": 40}


@pytest.mark.parametrize("way", ["moved", "linked back", "removed first"])
def test_a_moved_folder_keeps_every_id(user, way):
    write("in/旅/copy.srt", ONE), write("in/旅/b.srt", TWO)
    user("ingest", "in")
    Path("srv").mkdir(), shutil.move("in", "srv/captions")
    if way == "linked back":
        Path("in").symlink_to("srv/captions")
    if way == "removed first":
        user("programmes", "remove", "ep1")
    assert f"{2 if way == 'removed first' else 3} renamed or moved" in user("ingest", "srv").err
    assert user.files() == {one: f"srv/captions/{one}.srt" for one in ("ep1", "旅/b", "旅/copy")}
    assert_described(user)


def test_files_that_change_names_among_themselves_keep_their_programmes(user):
    write("in/ep2.srt", TWO)
    user("ingest", "in")
    write("in/ep1.srt", TWO), write("in/ep2.srt", CORRECTED)
    assert "another programme" not in user("ingest", "in").err
    assert user.files() == {"ep1": "in/ep2.srt", "ep2": "in/ep1.srt"}


@pytest.mark.parametrize("order", [("in", "done"), ("done", "in")])
def test_a_file_that_leaves_the_inbox_is_followed_whichever_folder_is_ingested_first(user, order):
    write("done/ep1.srt", ONE), write("in/ep1.srt", TWO)
    for folder in order:
        user("ingest", folder)
    assert user.files() == {"ep1": "done/ep1.srt", "ep1~2": "in/ep1.srt"}


def test_a_corrected_copy_is_a_version_until_the_original_is_deleted(user):
    os.utime(write("in/ep1_fixed.srt", srt(CORRECTED, start=40)), (2**32, 2**32))
    user("ingest", "in")
    assert user.show("ep1")["versions"] == ["ep1_fixed"]
    Path("in/ep1.srt").unlink()
    user("ingest", "in")
    assert user.files() == {"ep1": "in/ep1_fixed.srt"} and starts(user) == {"ep1": 40}
    assert_described(user)


def test_a_rerun_does_not_take_the_place_of_a_programme_whose_file_is_gone(user):
    user("ingest", write("in/2024-04-01.srt", THREE))
    shutil.rmtree("in")
    write("in/rerun.srt", RERUN), write("in/2024-05-01.srt", srt(THREE, start=20))
    user("ingest", "in")
    user("ingest", "in")
    assert list(user.files()) == ["2024-04-01", "2024-05-01", "ep1", "rerun"]


def test_a_half_copied_file_costs_its_programme_nothing(user):
    user("ingest", write("in/ep1.srt", ONE[:20]))
    user("ingest", write("in/ep1.srt", CORRECTED))
    assert user.files()["ep1"] == "in/ep1.srt"


def test_a_removed_programmes_labels_wait_for_it_and_go_to_no_other(user):
    user("programmes", "remove", "ep1")
    user("ingest", write("in/ep1.srt", TWO))
    user("compact", "--grace-minutes", 0)
    assert user.show("ep1.srt").items() >= {"programme": "ep1~2", "date": None, "labels": 0}.items()
    user("ingest", write("in/back.srt", srt(ONE, start=40)))
    assert_described(user, "back.srt")


@pytest.mark.parametrize("step", [1, -1], ids=["in order", "reversed"])
def test_queued_jobs_lose_nothing_in_any_order(user, step):
    contents = [("ep1", srt(ONE, start=20)), ("ep1", srt(ONE, start=30)), ("b", TWO), ("b", THREE), ("b", THREE)]
    for job in [queue(user, write(f"in/{name}.srt", content)) for name, content in contents][::step]:
        user("jobs", "resume", job, "--foreground")
    assert list(user.files()) == ["b", "b~2", "ep1"] and starts(user)["ep1"] == 30
    assert user("ingest", "in").err.startswith("Read 0 programmes, 2 unchanged.")


@pytest.fixture
def new_parser(monkeypatch):
    def install():
        for module in (parsing, ingest_task):
            monkeypatch.setattr(module, "DERIVATION", "a later one")

    return install


def test_a_new_parser_reads_moved_and_displaced_programmes_from_the_store(user, new_parser):
    write("in/b.srt", TWO), write("in/c.srt", THREE)
    user("ingest", "in")
    Path("in/b.srt").rename("in/ep1.srt")
    user("ingest", "in")
    user("programmes", "remove", "c")
    user("compact", "--grace-minutes", 0)
    new_parser()
    assert {one["programme"] for one in user.records("extract", "--fast")} == {"b", "ep1"}
    assert user.files() == {"b": "in/ep1.srt", "ep1": None}
    store = Store("teikei-store")
    assert parsing.read_index(store, store.manifest())["derivation"].to_pylist() == ["a later one"] * 2


def test_a_re_parse_undoes_neither_a_removal_nor_a_newer_ingest(user, new_parser, monkeypatch):
    user("ingest", write("in/b.srt", TWO))
    new_parser()
    parse = parsing._parse

    def overtaken(*arguments):
        monkeypatch.setattr(parsing, "_parse", parse)
        user("programmes", "remove", "b")
        user("ingest", write("in/ep1.srt", srt(ONE, start=40)))
        parse(*arguments)

    monkeypatch.setattr(parsing, "_parse", overtaken)
    user("extract", "--fast")
    assert starts(user) == {"ep1": 40}


def test_uploads_follow_the_same_rules(user):
    def upload(name, lines):
        job = Job(Store("teikei-store"), LocalPool(1))
        return ingest(job, IngestSpec(), {name: srt(lines).encode()})

    assert upload("C:\\字幕\\a.srt", TWO).programmes == ["a"]
    assert upload("b.srt", THREE).programmes == upload("../b_fixed.srt", THREE[1:]).programmes == ["b"]
    assert upload("b_fixed.srt", RERUN).displaced == [("upload:b_fixed.srt", "b_fixed", "b")]
    assert [cause for _, cause, _ in upload("empty.srt", []).refused] == ["empty"]
