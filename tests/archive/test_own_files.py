"""Teikei's files and the user's may share a folder."""

import os
import shutil
from pathlib import Path

import pytest

from orchestration.services.demo import SAMPLE
from tests.archive.conftest import HARBOUR, snapshot, write
from workers.store import Store

WRITERS = [
    (
        "extract",
        "--fast",
    ),
    ("export",),
    ("export", "--trailers"),
    ("trailer",),
    ("search", "城"),
    ("search", "城", "--mentions"),
    ("labels", "list"),
    ("catalogue", "export"),
    ("programmes", "list"),
]


def test_exports_beside_the_captions_are_not_ingested(user):
    user("extract", "--fast", write("in/travel01.srt", (SAMPLE / "travel/travel01.srt").read_bytes()))
    user("trailer")
    for number, command in enumerate(WRITERS):
        for extension in ("csv", "vtt", "xml", "xlsx") if command[0] == "export" else ("csv", "json"):
            user(*command, "--output", f"in/{number}.{extension}")
    user("review", "--output", "in/review.csv")
    write("in/saved-again.txt", Path("in/1.csv").read_text("utf-8-sig").replace(",", "\t").encode("utf-16"))
    user("ingest", "in")
    assert list(user.files()) == ["travel01"]
    assert "written by Teikei" in user("ingest", "in/1.vtt", status=3).err


def test_the_tables_that_format_1_exported_are_not_ingested(user):
    shutil.copytree(Path(__file__).with_name("format_1") / "exports", "in", ignore=shutil.ignore_patterns("*.vtt"))
    user("ingest", "in")
    assert user.files() == {}


def test_a_users_own_table_with_a_programme_column_is_ingested(user):
    user("ingest", write("a.csv", f"programme,start,end,name,text\na,1,4,語り,{HARBOUR[0]}\n"))
    assert list(user.files()) == ["a"]


def test_compact_leaves_the_users_files_in_a_shared_folder(user, monkeypatch):
    monkeypatch.setenv("TEIKEI_STORE", ".")
    names = ["drafts/script.docx", "scratch/notes.txt", "labels/a.csv", "jobs/1/notes.json", f"models/{'0' * 32}.json"]
    user("ingest", write("in/a.srt"))
    for name in names:
        os.utime(write(name, "mine"), (1, 1))
    user("programmes", "remove", "a")
    user("compact", "--grace-minutes", 0)
    assert not list(Path("segments").iterdir())
    assert [Path(name).read_text() for name in names] == ["mine"] * len(names)


@pytest.mark.parametrize("moment", ["before the deletion", "after it"])
def test_a_file_that_is_put_again_while_compact_deletes_it_is_there(tmp_path, monkeypatch, moment):
    store, writer, names = Store(str(tmp_path)), Store(str(tmp_path)), []
    name, delete = store.put("results", b"same", "json"), store.files.delete
    os.utime(tmp_path / name, (1, 1))

    def racing(doomed):
        if (doomed == name) == (moment == "before the deletion"):
            names.append(writer.put("results", b"same", "json"))
        delete(doomed)

    monkeypatch.setattr(store.files, "delete", racing)
    assert store.delete_if_older(name, 2)
    assert [store.get(one).to_pybytes() for one in names] == [b"same"]


def test_removed_text_leaves_the_cache(user):
    user("extract", "--fast", shutil.copytree(SAMPLE / "travel", "in", ignore=shutil.ignore_patterns("*[!12].srt")))
    assert user.records("search", "高鍋城跡", "--mentions")
    assert any(snapshot(".cache/search").values())
    user("programmes", "remove", "travel01")
    assert not any(snapshot(".cache/search").values())  # its text is compressed, so nothing at all may be left
