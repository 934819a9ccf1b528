"""A store that commit 8f666b5 wrote, with its captions gone. `format_1/said` holds what that commit read from it."""

import json
import shutil
from pathlib import Path

import pytest

from tests.archive.conftest import snapshot

FIXTURE = Path(__file__).with_name("format_1")
PROGRAMMES = ["nature/nature07", "travel/travel01", "travel/travel02", "travel/travel03"]


def said(name):
    return [json.loads(line) for line in (FIXTURE / "said" / f"{name}.jsonl").read_text("utf-8").splitlines()]


def fields(records, names):
    return [{name: record[name] for name in names} for record in records]


def assert_same(records, earlier, but=()):
    """Records may have gained fields."""
    names = [name for name in earlier[0] if name not in but]
    assert fields(records, names) == fields(earlier, names)


@pytest.fixture
def user(user):
    shutil.copytree(FIXTURE / "store", "teikei-store")
    return user


def assert_users_work_is_there(user):
    assert_same(user.records("catalogue", "export"), said("catalogue-export"))
    assert_same(user.records("aliases", "list"), said("aliases-list"))
    labels, names = user.records("labels", "list"), ("programme", "kind", "name", "verdict")
    assert sorted(map(str, fields(labels, names))) == sorted(map(str, fields(said("labels-list"), names)))
    # Those of travel03 were made before its file was saved again, and travel04 was removed.
    assert {label["programme"] for label in labels if label["flagged"]} <= {"travel/travel03", "travel/travel04"}
    assert fields(user.records("labels", "list", "--kind", "trailer"), ["programme", "flagged"]) == [
        {"programme": "nature/nature07", "flagged": False}
    ]
    assert [one["name"] for one in user.records("models", "list") if one["in_use"] and one["kind"] == "place"] == [
        "house"
    ]
    edited = [line for line in said("export-trailers") if line["programme"] == "nature/nature07"]
    assert_same(user.records("export", "nature07", "--trailers"), edited)
    people = {one["name"]: one["reviewed"] for one in user.records("export", "nature07", "--kind", "person")}
    assert people["シュレーゲルアオガエル"] and "モリアオガエル" not in people


def test_it_opens_whole_and_reading_changes_nothing(user):
    before = snapshot()
    assert_users_work_is_there(user)
    assert_same(user.records("programmes", "list"), said("programmes-list"), but=["warnings"])
    assert_same(user.records("labels", "list"), said("labels-list"), but=["flagged", "found"])
    assert_same(user.records("export"), said("export"))
    assert_same(user.records("export", "--trailers"), said("export-trailers"))
    jobs = ("id", "kind", "state", "result", "submitted")
    assert fields(user.records("jobs", "list"), jobs) == fields(said("jobs-list"), jobs)
    assert user.records("search", "舞鶴公園")[0]["name"] == "高鍋城跡"
    assert snapshot() == before


def test_it_goes_on_working(user):
    assert {one["model"] for one in user.records("extract", "--fast", "--kind", "place")} == {"house"}
    user("extract", "--fast")
    user("trailer")
    user("train", "place", "--name", "later", "--method", "paper", "--rounds", 5, "--stages", 1)
    passages = user.records("export")
    assert sorted({one["programme"] for one in passages}) == PROGRAMMES
    user("compact", "--grace-minutes", 0, "--old-results")
    assert user.records("export") == passages
    assert_users_work_is_there(user)
    assert user.records("search", "舞鶴城", "--mentions")[0]["title"] == "城下町の朝"


def test_its_queued_job_outlasts_compaction_and_runs(user):
    (queued,) = (job["id"] for job in said("jobs-list") if job["state"] == "queued")
    user("compact", "--grace-minutes", 0)
    user("jobs", "resume", queued, "--foreground")
    assert list(user.files()) == [*PROGRAMMES[:1], "nature08", *PROGRAMMES[1:]]
