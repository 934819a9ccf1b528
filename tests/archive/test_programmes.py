import csv
from pathlib import Path

import pytest

from tests.archive.conftest import PASS, TEMPLE, write


@pytest.fixture
def user(user):
    write("in/旅/港.srt"), write("in/旅/峠.srt", PASS), write("in/旅路/寺.srt", TEMPLE), write("in/empty.srt", b"")
    user("ingest", "in", status=3)
    return user


def test_list_gives_programmes_in_order_and_then_refusals_in_every_format(user):
    rows = user.records("programmes", "list")
    assert [row["programme"] for row in rows] == ["旅/峠", "旅/港", "旅路/寺", None]
    assert rows[0].items() >= {"status": "stored", "format": "srt", "sentences": 2, "start": 10, "end": 19}.items()
    table = user("programmes", "list", "--format", "table").out
    assert "00:00:19" in table and "empty: it has no bytes" in table
    user("programmes", "list", "--output", "list.csv")
    sheet = csv.DictReader(Path("list.csv").read_text("utf-8-sig").splitlines())
    assert [row["status"] for row in sheet] == ["stored"] * 3 + ["refused"]


def test_an_empty_store_is_named(user, monkeypatch):
    monkeypatch.setenv("TEIKEI_STORE", "mistyped")
    assert "mistyped, so it holds no programmes" in user("programmes", "list", status=1).err


@pytest.mark.parametrize("name", ["旅/港", "港", "港.srt", "in/旅/港.srt"])
def test_show_takes_an_id_its_end_or_a_path(user, name):
    assert user.show(name).items() >= {"programme": "旅/港", "title": "港", "series": "旅", "labels": 0}.items()


def test_show_explains_a_refused_file_and_declines_the_rest(user):
    assert "it has no bytes" in user("programmes", "show", "in/empty.srt", "--format", "table").out
    assert "is a folder" in user("programmes", "show", "in", status=1).err
    assert "did you mean '旅路/寺'" in user("programmes", "show", "旅路/時", status=1).err


@pytest.mark.parametrize(
    ("name", "said", "left"),
    [
        ("港", "Removed 1 programme: 旅/港.", ["旅/峠", "旅路/寺", None]),
        ("in/旅/港.srt", "Removed 1 programme: 旅/港.", ["旅/峠", "旅路/寺", None]),
        ("in/旅", "Removed 2 programmes: 旅/峠, 旅/港.", ["旅路/寺", None]),
        ("in/empty.srt", "Forgot 1 refused or skipped file.", ["旅/峠", "旅/港", "旅路/寺"]),
    ],
)
def test_remove_takes_out_what_is_named_and_leaves_the_files(user, name, said, left):
    before = user.records("programmes", "list")
    assert said in user("programmes", "remove", name).err
    assert [row["programme"] for row in user.records("programmes", "list")] == left
    user("ingest", "in", status=3)
    assert user.records("programmes", "list") == before


@pytest.mark.parametrize("name", ["湖", "", " "])
def test_remove_does_nothing_if_one_name_is_wrong(user, name):
    user("programmes", "remove", "旅/港", name, status=1)
    assert len(user.files()) == 3


def test_an_id_is_not_taken_for_a_folder_of_that_name(user):
    user("ingest", write("in.srt", TEMPLE))
    user("programmes", "remove", "in")
    assert list(user.files()) == ["旅/峠", "旅/港", "旅路/寺"]
