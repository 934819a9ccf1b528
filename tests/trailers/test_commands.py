import csv
import json
import shutil

import pytest

from orchestration.archive.programmes import Archive
from orchestration.archive.trailers import read_trailers
from orchestration.services.demo import SAMPLE
from teikei.trailers.composing import compose_trailer
from tests.conftest import Teikei
from tests.trailers.conftest import PROGRAMME, texts, write_programme
from workers.store import Store

EXAMPLES = sorted(SAMPLE.glob("trailers/*.jsonl"))
NATURE = SAMPLE / "nature"


def stored(teikei, *programmes, **options):
    return list(read_trailers(Archive(Store(str(teikei.store))), programmes or None, **options))


@pytest.fixture(scope="module")
def example_store(tmp_path_factory):
    runner = Teikei(tmp_path_factory.mktemp("examples"))
    runner("ingest", NATURE)
    assert "Added 66" in runner("labels", "add", *EXAMPLES).stderr
    runner("catalogue", "attach", SAMPLE / "catalogue.csv")
    return runner.store


def test_one_file_gives_what_python_gives(teikei, captions):
    assert teikei.records("trailer", captions) == [compose_trailer(captions) | {"model": "bundled-trailer"}]
    table = teikei("trailer", captions, "--seconds", 20, "--alternatives", 1, "--format", "table").stdout
    assert all(words in table for words in ("00:00:06", "(generated)", "or intro", "2 left out: no time left"))
    (paper,) = teikei.records("trailer", captions, "--method", "paper")
    assert paper["model"] == "bundled-trailer-paper" and len(paper["lines"]) == 6


def test_an_edit_outlasts_a_run_of_the_archive_but_not_new_captions(teikei, captions):
    teikei("ingest", captions, NATURE / "nature01.srt")
    assert not stored(teikei) and len(stored(teikei, compose_missing=True)) == 2
    (edited,) = teikei.records("trailer", "--programme", "furin", "--pin", "feature=0:24", "--reject", "南部鉄器")
    plain, other = teikei.records("trailer")
    assert edited != plain and stored(teikei) == [edited, other]
    assert teikei.records("trailer", captions) == stored(teikei, "furin") == [plain]

    teikei("trailer", captions, "--seconds", 10)
    teikei("ingest", write_programme(captions, PROGRAMME[1:]))
    assert stored(teikei) == [other]


def test_a_new_blurb_renews_the_stored_trailer(teikei):
    (before,) = teikei.records("trailer", NATURE / "nature09.srt")
    (teikei.folder / "blurbs.csv").write_text("programme,blurb\nnature09,雨の降らない砂漠を訪ねる。\n", "utf-8")
    teikei("catalogue", "attach", "blurbs.csv")
    (after,) = teikei.records("trailer")
    assert after["subject"] != before["subject"] and stored(teikei) == [after]


def test_mistakes(teikei, captions):
    assert "holds no programmes" in teikei("trailer", status=1).stderr
    for option, value in (("--seconds", "0"), ("--seconds", "nan"), ("--pin", "opening=3"), ("--cut-off", "200%")):
        teikei("trailer", captions, option, value, status=2)
    assert "no sentence has" in teikei("trailer", captions, "--reject", "ない言葉", status=1).stderr
    assert "one programme" in teikei("trailer", NATURE, "--pin", "intro=3", status=1).stderr
    assert "not trailer" in teikei("trailer", "--model", "place", status=1).stderr
    assert "labels add" in teikei("train", "trailer", status=1).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not JSON"),
        ('{"trailer": [{"role": "opening", "text": "森"}]}', "trailer.0.role"),
        ('{"programme": "nowhere", "trailer": [{"role": "intro", "text": "森"}]}', "no programme 'nowhere'"),
        ('{"programme": "nature01", "acceptable": {"intro": [[9000, 9001]]}}', "no captions from 02:30:00"),
    ],
)
def test_a_faulty_example_adds_nothing(teikei, example_store, line, message):
    shutil.copytree(example_store, teikei.store)
    (teikei.folder / "own.jsonl").write_text('{"trailer": [{"role": "intro", "text": "海です"}]}\n' + line, "utf-8")
    error = teikei("labels", "add", "own.jsonl", status=1).stderr
    assert "own.jsonl, line 2" in error and message in error
    assert len(teikei.records("labels", "list", "--kind", "trailer")) == 66


def test_examples_are_added_once_and_can_be_removed(teikei, example_store):
    shutil.copytree(example_store, teikei.store)
    teikei("labels", "add", *EXAMPLES)
    assert "Removed 55" in teikei("labels", "remove", "nature01", "written", "--kind", "trailer").stderr
    teikei("programmes", "remove", "nature02")
    listed = teikei.records("labels", "list", "--kind", "trailer")
    assert len(listed) == 11 and [one["programme"] for one in listed if one["flagged"]] == ["nature02"]


def test_celery_trains_the_same_models_as_one_process(teikei, example_store, tmp_path_factory, captions):
    def exports(runner, **env):
        shutil.copytree(example_store, runner.store)
        for method in ("default", "paper"):
            runner("train", "trailer", "--method", method, "--name", method, "--from-scratch", "--rounds", 25, **env)
        return [runner("models", "export", method).stdout for method in ("default", "paper")]

    alone = exports(Teikei(tmp_path_factory.mktemp("alone")))
    assert all(len(role["facts"]) > 5 for model in alone for role in json.loads(model)["roles"].values())
    teikei.start_redis()
    teikei.start_worker(2)
    assert exports(teikei, TEIKEI_SHARDS="3") == alone
    assert "question: " in teikei("models", "show", "paper", "--format", "table").stdout
    (trailer,) = teikei.records("trailer", captions, "--model", "default")
    assert trailer["model"] == "default" and texts(trailer, "intro")[0].startswith("今回は")


def test_evaluation_and_its_rating_sheet(teikei, example_store):
    shutil.copytree(example_store, teikei.store)
    assert "has not seen" in teikei("evaluate", "trailer", "--model", "bundled", status=1).stderr
    teikei("labels", "remove", *(f"nature{number:02}" for number in range(3, 13)))
    (report,) = teikei.records("evaluate", "trailer", "--rounds", 8, "--rating-sheet", "sheet.csv")
    assert (report["folds"], report["programmes"]) == (2, {"written": 2, "tagged": 2})
    rows = {(row["method"], row["closing"]): row for row in report["methods"]}
    assert {method for method, _ in rows} == {"words", "paper", "default", "without blurbs", "kawai"}
    assert rows["default", "generated"]["roles"]["mean"]["f"] > 0 < rows["default", "generated"]["accepted"]["share"]

    sheet = (teikei.folder / "sheet.csv").read_text("utf-8-sig")
    key = list(csv.DictReader((teikei.folder / "sheet.key.csv").read_text("utf-8-sig").splitlines()))
    assert len({(row["programme"], row["method"]) for row in key}) == len(key) == 6
    assert not any(word in sheet for row in key for word in (row["method"], row["programme"]))
