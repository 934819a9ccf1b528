"""Only a promotion changes which model's passages users are given."""

from teikei.models import bundled_model
from tests.publishing.conftest import TRAVEL, add_model, last_extracted


def given(teikei):
    return teikei.records("export"), teikei.records("search", "町", "--limit", 0), teikei.records("names")


def models_by_programme(teikei):
    return {one["programme"]: one["model"] for one in teikei.records("export")}


def test_a_trial_changes_nothing_until_its_model_is_promoted(extracted):
    teikei = extracted
    before = given(teikei)
    add_model(teikei, "trial", threshold=0.06)
    done = teikei("extract", "--fast", "--model", "trial")
    assert "trial is not in use" in done.stderr and len(done.stdout.splitlines()) > len(before[0]) > 0
    assert given(teikei) == before

    tried = teikei.records("extract", "--fast", "--model", "trial")
    teikei("models", "promote", "trial", "--force")
    assert [(one["model"], one["text"]) for one in teikei.records("export")] == [
        ("trial", one["text"]) for one in tried
    ]
    teikei("extract", "--fast", "--kind", "place")
    assert last_extracted(teikei) == 0
    assert "bundled-place is now" in teikei("models", "rollback", "place").stderr
    assert given(teikei) == before
    assert "No earlier place model" in teikei("models", "rollback", "place", status=1).stderr


def test_a_trial_fills_no_gap_even_by_a_model_that_was_once_in_use(extracted):
    teikei = extracted
    add_model(teikei, "own", threshold=bundled_model("place").threshold + 0.01)
    teikei("models", "promote", "own", "--force")
    teikei("extract", "--fast", TRAVEL[0], "--kind", "place")
    assert teikei.records("extract", "--fast", TRAVEL[3], "--model", "bundled-place")
    expected = {"travel01": "own", "travel02": "bundled-place", "travel03": "bundled-place"}
    assert models_by_programme(teikei) == expected
    teikei("compact", "--old-results", "--grace-minutes", 0)
    assert models_by_programme(teikei) == expected


def test_one_explanation_costs_neither_passages_nor_a_night(extracted):
    teikei = extracted
    teikei("extract", "--fast")
    teikei("chapters")  # or the night would add them to the passages
    before = given(teikei)
    assert all(one["reasons"] for one in teikei.records("extract", "--fast", TRAVEL[0], "--explain"))
    teikei("extract", "--fast", TRAVEL[3], "--explain")
    teikei("nightly", TEIKEI_NIGHTLY_FAST="1")
    assert last_extracted(teikei) == 0
    after = given(teikei)
    assert after[0][: len(before[0])] == before[0] and after[0][-1]["programme"] == "travel04"
    teikei("compact", "--old-results", "--grace-minutes", 0)
    assert given(teikei) == after


def test_a_trailer_model_can_be_tried_too(teikei):
    teikei("trailer", TRAVEL[0])
    before = teikei.records("export", "--trailers")
    (teikei.folder / "trial.json").write_bytes(bundled_model("trailer").model_copy(update={"data": {}}).to_bytes())
    teikei("models", "import", "trial.json", "--name", "trial")
    for paths in ([], [TRAVEL[0]]):
        assert [one["model"] for one in teikei.records("trailer", *paths, "--model", "trial")] == ["trial"]
        assert teikei.records("export", "--trailers") == before
