import unicodedata
from pathlib import Path

import pytest

from orchestration.archive.programmes import Archive
from teikei.errors import TeikeiError
from tests.archive.conftest import PASS, TEMPLE, write
from workers.store import Store


def test_an_id_is_the_path_below_the_root_in_nfc_without_caption_extensions(user):
    decomposed = unicodedata.normalize("NFD", "ぶらり/ガイド.srt")
    names = {
        "旅/2024/第1回": "旅/2024/第1回.srt",
        "a": "a.SRT",
        "b": "b.srt.txt",
        "c.ja": "c.ja.srt",
        "ぶらり/ガイド": decomposed,
    }
    for name in names.values():
        write(f"in/{name}")
    user("ingest", "in")
    assert user.files() == {programme: f"in/{name}" for programme, name in names.items()}
    assert user.show(decomposed)["programme"] == "ぶらり/ガイド"


def test_a_lone_files_id_is_its_stem_and_stays_so(user):
    user("ingest", write("in/旅/a.srt"))
    write("in/旅/b.srt", PASS)
    user("ingest", "in")
    assert user.files() == {"a": "in/旅/a.srt", "旅/b": "in/旅/b.srt"}


@pytest.mark.parametrize(
    "way", ["in/旅/b.srt", "in/旅", "./in/旅/../旅/", "folder-link", "folder-link/b.srt", "link.srt"]
)
def test_a_file_under_a_known_root_has_one_id_however_it_is_reached(user, way):
    write("in/a.srt")
    user("ingest", "in")
    write("in/旅/b.srt", PASS)
    Path("folder-link").symlink_to("in/旅"), Path("link.srt").symlink_to("in/旅/b.srt")
    user("ingest", way)
    assert user.files() == {"a": "in/a.srt", "旅/b": "in/旅/b.srt"}
    assert "Read 0 programmes, 2 unchanged" in user("ingest", way, "in", Path("in").absolute()).err


def test_links_in_a_folder_are_followed_once_and_name_only_what_has_no_other_name(user):
    write("in/旅/b.srt"), write("outside/x.srt", PASS), write("more/y.srt", TEMPLE), write("in/.annex/1f.srt")
    links = {"a.srt": "旅/b.srt", "latest": "旅", "loop": ".", "峠.srt": "../outside/x.srt", "寺": "../more"}
    for link, target in (links | {"港.srt": ".annex/1f.srt", "broken.srt": "gone.srt"}).items():
        Path("in", link).symlink_to(target)
    user("ingest", "in", status=3)
    assert user.files() == {
        "旅/b": "in/旅/b.srt",
        "峠": "outside/x.srt",
        "寺/y": "more/y.srt",
        "港": "in/.annex/1f.srt",
    }
    assert user.causes() == {"in/gone.srt": "cannot be opened"}


@pytest.mark.parametrize("together", [True, False])
def test_a_clash_is_refused_with_both_paths_and_a_prefix_mends_it(user, together):
    first, second = write("nhk/1.srt"), write("bs/1.srt", PASS)
    if not together:
        user("ingest", "nhk")
    said = user("ingest", "nhk", "bs", status=3).err
    assert str(first.resolve()) in said and str(second.resolve()) in said and "--prefix" in said
    assert user.files() == {"1": "nhk/1.srt"}
    user("ingest", "bs", "--prefix", "BS/")
    write("bs/2.srt", TEMPLE)
    user("ingest", "bs")
    assert user.files() == {"1": "nhk/1.srt", "BS/1": "bs/1.srt", "BS/2": "bs/2.srt"} and user.causes() == {}


def test_a_lone_file_takes_a_prefix_too(user):
    user("ingest", write("nhk/1.srt"))
    user("ingest", write("bs/1.srt", PASS), status=3)
    user("ingest", "bs/1.srt", "--prefix", "bs")
    assert user.files() == {"1": "nhk/1.srt", "bs/1": "bs/1.srt"}


def test_a_later_prefix_renames_nothing_and_says_so(user):
    write("in/a.srt")
    user("ingest", "in")
    assert "not given to 1 programme already stored" in user("ingest", "in", "--prefix", "p").err
    user("programmes", "remove", "in")
    assert "not given" not in user("ingest", "in", "--prefix", "p").err
    assert user.files() == {"p/a": "in/a.srt"}


def test_a_file_that_gives_no_programme_keeps_none_from_its_id(user):
    write("one/1.srt", ["Good morning."]), write("two/1.srt")
    write("one/README.txt", "字幕です。"), write("two/README.txt", "字幕です。")
    user("ingest", "one", "two")
    assert user.files() == {"1": "two/1.srt"}


def test_of_two_ingests_that_race_for_an_id_the_second_is_refused(user):
    write("one/1.srt"), write("two/1.srt", PASS)
    queued = user("ingest", "two", "--detach").out.strip()
    user("ingest", "one")
    user("jobs", "resume", queued, "--foreground", status=3)
    assert user.files() == {"1": "one/1.srt"} and user.causes() == {"two/1.srt": "id taken"}


@pytest.mark.parametrize("paths", [["in"], ["in/a.ass", "in/a.srt"]])
def test_of_two_formats_side_by_side_srt_has_the_plain_id(user, paths):
    write("in/a.ass"), write("in/a.srt")
    user("ingest", *paths)
    assert user.files() == {"a": "in/a.srt", "a.ass": "in/a.ass"}


def test_the_ways_to_name_a_programme(user):
    for name in ("旅/007.srt", "旅/港.srt", "旅/港.ass", "旅/1.srt", "街/1.srt", "2024-03-01.srt"):
        write(f"in/{name}")
    user("ingest", "in")
    resolve = Archive(Store("teikei-store")).resolve
    meant = {
        "旅\\港.srt": "旅/港",
        " 港 ": "旅/港",
        "港.ass": "旅/港.ass",
        "7": "旅/007",
        "００７": "旅/007",
        "2024/3/1": "2024-03-01",
    }
    assert {text: resolve(text) for text in meant} == meant
    for text, message in {"1": "could be '旅/1' or '街/1'", "街/港": "no programme", "旅/008": "mean '旅/007'"}.items():
        with pytest.raises(TeikeiError, match=message):
            resolve(text)
