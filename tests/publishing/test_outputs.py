"""The commands for passages and models write what their output's name says, and over nothing that matters."""

import shutil

import pytest

from tests.publishing.conftest import TRAVEL

READING = [
    ("search", "町"),
    ("names",),
    ("extract",),
    ("evaluate", "place"),
    ("aliases", "list"),
    ("models", "list"),
    ("models", "export", "place"),
    ("report",),
    ("report", "--model", "place"),
]


@pytest.mark.parametrize("command", READING, ids=" ".join)
def test_a_missing_store_fails_and_leaves_the_output_alone(teikei, command):
    (output := teikei.folder / "kept").write_text("last week's")
    assert "There is no store" in teikei(*command, "-o", output, status=1).stderr
    assert output.read_text() == "last week's" and not teikei.store.exists()


@pytest.mark.parametrize("command", READING, ids=" ".join)
@pytest.mark.parametrize("name", ["x.edl", "x.parquet"])
def test_an_extension_that_cannot_be_honoured_is_refused_before_any_work(labelled, command, name):
    before = set(labelled.store.rglob("*"))
    assert "--output" in labelled(*command, "-o", name, status=2).stderr
    assert not (labelled.folder / name).exists() and set(labelled.store.rglob("*")) == before


def test_captions_are_never_overwritten(teikei):
    shutil.copy(TRAVEL[0], captions := teikei.folder / "one.txt")
    assert "also the input" in teikei("extract", captions, "-o", captions, status=1).stderr
    teikei("extract", "--fast", captions)
    for command in READING:
        assert "caption file" in teikei(*command, "-o", captions, status=1).stderr
    assert captions.read_bytes() == TRAVEL[0].read_bytes()
