"""Training and evaluation through the command line, on the sample."""

import json
from itertools import product

import pytest


def test_the_demo_shows_passages_and_a_trailer_and_leaves_nothing(teikei):
    done = teikei("demo")
    assert "travel04" in done.stdout and "closing" in done.stdout
    assert not teikei.store.exists()


@pytest.mark.parametrize(("method", "least", "stages"), [("default", 0.7, [1, 2, 3]), ("paper", 0.3, [1, 2])])
def test_cross_validation_reports_each_stage(labelled, method, least, stages):
    (report,) = labelled.records("evaluate", "place", "--cross-validate", "--method", method, "--rounds", 60)
    assert [stage["stage"] for stage in report["stages"]] == stages
    low, high = report["intervals"]["f1"]
    assert least < report["f1"] and low < report["f1"] < high
    right, labels = report["keys_in_passages"]["recall"]
    assert report["recall"] == round(right / labels, 4)


def test_a_model_is_scored_only_on_programmes_that_it_has_not_seen(labelled):
    labelled("train", "place", "--from-scratch", "--rounds", 20, "--name", "all")
    done = labelled("evaluate", "place", "--model", "all", "--format", "jsonl")
    assert "cross-validated instead" in done.stderr and json.loads(done.stdout)["folds"] == 5


def test_the_papers_cascade_draws_as_many_negatives_as_positives(labelled):
    labelled("train", "place", "--method", "paper", "--stages", 3, "--rounds", 10, "--name", "paper")
    model = json.loads(labelled("models", "export", "paper").stdout)
    assert model["data"]["stage 1 negatives"] == model["data"]["stage 1 positives"]
    assert len(model["stages"]) == 3
    for stage in model["stages"]:
        patterns = [json.dumps(nodes) for nodes, _, _ in stage["subtrees"]]
        assert not stage["facts"] and 0 < len(patterns) == len(set(patterns)) <= 10
        assert all("KEY" in pattern for pattern in patterns)
    assert "KEY|" in labelled("models", "show", "paper").stdout


def test_a_users_own_kind_needs_only_labels(teikei):
    dishes = ["おでん", "雑煮", "天丼", "湯豆腐", "茶漬け", "赤飯", "団子", "うどん"]
    (teikei.folder / "food").mkdir()
    rows = ["programme,start,end,kind,name,verdict"]
    for number, (dish, other) in enumerate(product(dishes, ["野菜", "燃料", "道具"])):
        lines = [f"朝から{other}を運びます。", f"この店の名物が{dish}です。", f"{number}日に{other}が届きました。"]
        cues = [f"{i + 1}\n00:00:{i}0,000 --> 00:00:{i}5,000\n{line}\n\n" for i, line in enumerate(lines)]
        (teikei.folder / "food" / f"p{number}.srt").write_text("".join(cues), "utf-8")
        rows += [f"p{number},0,30,dish,,complete", f"p{number},10,15,dish,{dish},yes"]
    (teikei.folder / "labels.csv").write_text("\n".join(rows), "utf-8")
    (teikei.folder / "new.txt").write_text("朝から荷物を運びます。\nこの店の名物が餃子です。\n", "utf-8")
    teikei("ingest", "food")
    teikei("labels", "add", "labels.csv")
    teikei("train", "dish", "--promote")
    assert [one["name"] for one in teikei.records("extract", "new.txt", "--kind", "dish")] == ["餃子"]


def test_training_without_labels_says_what_to_do(teikei):
    assert "teikei labels add" in teikei("train", "place", status=1).stderr
