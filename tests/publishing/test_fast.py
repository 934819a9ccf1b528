"""What `--fast` stores and redoes. A stand-in for the encoder stage marks the passages that it finds."""

import pyarrow as pa
import pytest

from orchestration.pipelines import extraction
from teikei.passages import finding
from teikei.passages.model import PassageModel
from tests.publishing.conftest import TRAVEL, add_model, last_extracted


@pytest.fixture
def calls(teikei, monkeypatch):
    """For each run of the finder, how many programmes it was given and whether it was fast."""
    calls, find = [], finding.find_passages

    def marking(outline, model, reasons=False, fast=False):
        calls.append((len(outline.programmes.ids), fast))
        table = find(outline, model, reasons, True)
        return table.set_column(2, "name", pa.array(["fast" if fast else "full"] * len(table), pa.string()))

    monkeypatch.setattr(finding, "find_passages", marking)
    monkeypatch.setattr(PassageModel, "has_encoder_stage", True)
    return calls


def ways(passages):
    return sorted({(one["programme"], one["name"]) for one in passages})


def test_a_default_run_redoes_fast_results_and_a_fast_run_leaves_full_ones(teikei, calls):
    teikei("extract", TRAVEL[0])
    teikei("ingest", TRAVEL[1])
    mixed = [("travel01", "full"), ("travel02", "fast")]
    assert ways(teikei.records("extract", "--fast")) == ways(teikei.records("export")) == mixed
    assert last_extracted(teikei) == 1
    teikei("compact", "--old-results")
    assert ways(teikei.records("export")) == mixed
    full = [("travel01", "full"), ("travel02", "full")]
    assert ways(teikei.records("extract")) == ways(teikei.records("export")) == full
    assert last_extracted(teikei) == 1
    assert ways(teikei.records("extract", "--fast")) == full and last_extracted(teikei) == 0


def test_the_nightly_run_and_evaluation_can_be_fast(teikei, calls):
    teikei("ingest", TRAVEL[0])
    teikei("nightly", TEIKEI_NIGHTLY_FAST="1")
    assert ways(teikei.records("export")) == [("travel01", "fast")]
    teikei("nightly")
    assert ways(teikei.records("export")) == [("travel01", "full")]
    teikei("labels", "add", TRAVEL[0].parents[1] / "labels/travel01.csv")
    add_model(teikei, "new", trained_on=[])
    calls.clear()
    teikei("evaluate", "place", "--model", "new", "--fast")
    assert {fast for _, fast in calls} == {True}


def test_encoder_tasks_are_small_and_give_the_same_passages(teikei, calls, monkeypatch):
    monkeypatch.setattr(extraction, "PROGRAMMES_IN_ENCODER_TASK", 2)
    fast = teikei.records("extract", *TRAVEL[:5], "--kind", "place", "--fast")
    full = teikei.records("extract", "--kind", "place")
    assert calls == [(5, True), (2, False), (2, False), (1, False)]
    assert fast and [one | {"name": "full"} for one in fast] == full


def test_fast_is_the_same_as_full_for_a_model_with_no_encoder(teikei, monkeypatch):
    monkeypatch.setattr(PassageModel, "has_encoder_stage", False)
    teikei("extract", TRAVEL[0], "--fast")
    teikei("extract")
    assert last_extracted(teikei) == 0
