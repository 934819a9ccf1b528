import csv
import gc
import json
import shutil
import subprocess
import sys

import pytest

import teikei as api
from orchestration.services.demo import SAMPLE
from teikei.programmes import Programmes

FILES = sorted((SAMPLE / "travel").glob("*.srt"))[:3]


def test_passages_are_those_of_the_command_line(teikei):
    found = api.find_passages(FILES)
    printed = teikei.records("extract", *FILES)
    assert len(found) > 10
    assert found == [{name: record[name] for name in found[0]} for record in printed]


def test_a_programme_s_passages_do_not_depend_on_its_batch():
    assert api.find_passages(FILES) == [passage for file in FILES for passage in api.find_passages(str(file))]


def test_sentences_are_those_of_the_command_line(teikei):
    assert api.read_sentences(FILES[0]) == teikei.records("sentences", FILES[0])


def test_one_text_is_one_sentence():
    assert api.parse_sentences("鐘が鳴る。") == [{"text": "鐘が鳴る。", "chunks": [[0, 2, 1], [2, 5, -1]]}]


def test_a_higher_score_only_removes_passages():
    many, few = (api.find_passages(FILES, "place", min_score=least) for least in (0.1, 0.8))
    assert few == [passage for passage in many if passage["score"] >= 0.8]
    assert 0 < len(few) < len(many)


def test_mistakes_are_named(tmp_path):
    with pytest.raises(api.TeikeiError, match=r"missing\.srt"):
        api.find_passages(tmp_path / "missing.srt")
    with pytest.raises(api.TeikeiError, match="would both be 'travel01'"):
        api.find_passages([FILES[0], shutil.copy(FILES[0], tmp_path)])
    with pytest.raises(api.TeikeiError, match="No model for 'dish'"):
        api.find_passages(FILES[0], "dish")
    with pytest.raises(api.TeikeiError, match="compose_trailer"):
        api.find_passages(FILES[0], "trailer")


def test_the_users_own_schemas_module_does_no_harm(tmp_path):
    (tmp_path / "schemas.py").write_text("raise SystemExit('the wrong module')")
    program = f"import teikei; print(len(teikei.find_passages({str(FILES[0])!r}, fast=True)))"
    assert int(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)) > 0


def test_a_batch_is_freed_without_the_garbage_collector():
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(one, Programmes) for one in gc.get_objects())
        api.find_passages(FILES, explain=True)
        api.compose_trailer(FILES[0])
        assert sum(isinstance(one, Programmes) for one in gc.get_objects()) == before
    finally:
        gc.enable()


TRAVEL = sorted((SAMPLE / "travel").glob("*.srt"))
LABELS = sorted(SAMPLE.glob("labels/travel*.csv"))


@pytest.mark.parametrize(
    ("settings", "options"),
    [({}, []), ({"from_scratch": True}, ["--from-scratch"]), ({"method": "paper"}, ["--method", "paper"])],
)
def test_training_gives_the_bytes_of_the_command_line(labelled, tmp_path, settings, options):
    api.save_model(api.train(TRAVEL, LABELS, "place", rounds=8, stages=2, **settings), tmp_path / "model.json")
    labelled("train", "place", "--rounds", 8, "--stages", 2, "--name", "mine", *options)
    assert (tmp_path / "model.json").read_text("utf-8") == labelled("models", "export", "mine").stdout


def test_cross_validation_gives_the_report_of_the_command_line(labelled):
    report = api.evaluate(TRAVEL, LABELS, "place", rounds=4, stages=1)
    assert [json.loads(json.dumps(report))] == labelled.records("evaluate", "place", "--rounds", 4, "--stages", 1)


def test_a_model_is_scored_only_on_the_files_that_are_new_to_it():
    records = [row for file in LABELS for row in csv.DictReader(file.read_text("utf-8").splitlines())]
    model = api.train(TRAVEL[:10], records, "place", from_scratch=True, rounds=30, stages=2)
    report = api.evaluate(TRAVEL, LABELS, model=model)
    assert (report["left_out"], report["programmes"]) == (10, 4) and report["f1"] > 0.3
    with pytest.raises(api.TeikeiError, match="new to this model"):
        api.evaluate({"travel01": TRAVEL[0]}, LABELS, model=model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "札幌"}, "label 1: '札幌' is not in the captions"),
        ({"start": 9000, "end": 9010}, "label 1: 'travel01' has no captions"),
        ({"verdict": "maybe"}, "label 1: 'maybe' is no verdict"),
        ({"programme": "other"}, "No place label is for one of these files"),
    ],
)
def test_a_faulty_label_is_named(change, message):
    label = {"programme": "travel01", "start": 45.3, "end": 58.07, "kind": "place", "name": "宮崎県高鍋町"}
    with pytest.raises(api.TeikeiError, match=message):
        api.train(TRAVEL, [label | change], "place")
