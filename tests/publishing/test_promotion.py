"""Every promotion is compared with the model in use."""

import re

import pytest

from teikei.models import bundled_model
from tests.operations.conftest import Quiz
from tests.publishing.conftest import TRAVEL, add_model

BOTH_SCORES = r"F1 on \d+ .*: {} [01]\.\d{{3}}, {} [01]\.\d{{3}}\."


def in_use(teikei):
    return next(one["name"] for one in teikei.records("models", "list") if one["kind"] == "place" and one["in_use"])


@pytest.fixture
def quiz(teikei):
    series = Quiz(teikei.folder)
    teikei("ingest", series.inbox)
    return series


def test_a_model_of_one_programme_does_not_empty_the_archive(extracted):
    teikei = extracted
    before = teikei.records("export")
    teikei("labels", "add", TRAVEL[0].parents[1] / "labels/travel01.csv")
    # With one stage it reads no network, and so knows nothing but that programme.
    refusal = teikei("train", "place", "--stages", 1, "--from-scratch", "--promote", "--name", "thin", status=1).stderr
    assert re.search(BOTH_SCORES.format("thin", "bundled-place"), refusal) and "not held out" in refusal
    assert "not promoted" in teikei("models", "promote", "thin", status=1).stderr
    teikei("extract", "--fast", "--kind", "place")
    assert teikei.records("export") == before
    teikei("models", "promote", "thin", "--force")
    assert in_use(teikei) == "thin"


def test_with_no_labels_a_model_must_keep_most_passages(extracted):
    add_model(extracted, "mute", threshold=1.1)
    add_model(extracted, "alike", threshold=bundled_model("place").threshold + 0.01)
    assert "finds 0 of the" in extracted("models", "promote", "mute", status=1).stderr
    extracted("models", "promote", "alike")
    assert in_use(extracted) == "alike"


def test_held_out_labels_decide_and_are_shown_beside_the_model_in_use(teikei, quiz):
    teikei("labels", "add", quiz.labels(quiz.training))
    teikei("train", "place", "--stages", 2, "--name", "better", "--rounds", 30)
    teikei("labels", "add", quiz.labels(quiz.held_out))
    (report,) = teikei.records("evaluate", "place", "--model", "better")
    own, other = report["in_use"]["scores"]
    assert (own["f1"], other["f1"]) == (report["f1"], teikei.records("models", "compare", "better")[0]["in_use_f1"])
    assert own["f1"] > other["f1"] and report["in_use"]["programmes"] == len(quiz.held_out)
    assert "bundled-place (in use)" in teikei("evaluate", "place", "--model", "better", "--format", "table").stdout
    assert in_use(teikei) == "bundled-place"

    assert "30 held-out passages" in teikei("models", "promote", "better").stderr
    refusal = teikei("models", "promote", "bundled-place", status=1).stderr
    assert "is worse" in refusal and re.search(BOTH_SCORES.format("bundled-place", "better"), refusal)
    assert in_use(teikei) == "better"


def test_a_model_that_has_seen_every_label_is_trained_again_without_some(teikei, quiz):
    teikei("labels", "add", quiz.labels([*quiz.training, *quiz.held_out]))
    said = teikei("train", "place", "--stages", 2, "--name", "all", "--rounds", 30, "--promote").stderr
    assert "30 held-out passages, after training the same way" in said and in_use(teikei) == "all"
    (model,) = teikei.records("models", "show", "all")
    assert model["data"]["programmes"] == 15 and model["scores"]


def test_no_score_is_called_held_out_if_the_base_model_saw_its_programmes(labelled):
    labelled("train", "place", "--stages", 2, "--name", "taught", "--rounds", 5)
    assert "Held out" not in labelled("models", "show", "taught", "--format", "table").stdout
    assert labelled.records("models", "show", "taught")[0]["scores"] == {}
