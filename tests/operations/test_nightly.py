"""The nightly run, fired by beat and by hand."""

import json
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from orchestration.archive.label_files import add_label_files
from orchestration.archive.labels import read_labels, remove_labels
from orchestration.archive.models import named_model, save_model
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import promote
from orchestration.engine.context import Job
from orchestration.engine.pools.local import LocalPool
from orchestration.engine.records import LIVE
from orchestration.pipelines.evaluation import find_labelled
from orchestration.pipelines.ingest.parsing import ingest_paths
from orchestration.pipelines.nightly import nightly_job
from orchestration.pipelines.training import retraining
from orchestration.pipelines.training.passages import train
from orchestration.services.demo import SAMPLE
from orchestration.services.job_status import list_jobs
from schemas.jobs import NightlySpec, Recipe
from teikei.errors import TeikeiError
from teikei.labels import Label
from teikei.models import bundled_model
from teikei.passages.promotion import compared_f1, is_held_out
from tests.cluster.conftest import Cluster
from tests.conftest import wait_for
from workers.store import Store


def finished_jobs(teikei, count):
    def finished():
        jobs = [job.model_dump() for job in list_jobs(Store(str(teikei.store))) if job.id.startswith("nightly-")]
        return len(jobs) >= count and not any(job["state"] in (*LIVE, "interrupted") for job in jobs) and jobs

    return wait_for(finished, 400)


def in_use(teikei):
    return next(one["name"] for one in teikei.records("models", "list") if one["kind"] == "place" and one["in_use"])


@pytest.fixture
def job(teikei, quiz, monkeypatch):
    monkeypatch.setenv("TEIKEI_CACHE", teikei.env["TEIKEI_CACHE"])
    job = Job(Store(str(teikei.store)), LocalPool(1))
    ingest_paths(job, [quiz.inbox])
    yield job
    job.pool.close()


def test_beat_promotes_a_better_model_and_keeps_it_against_bad_labels(cluster, quiz, tmp_path_factory):
    undisturbed = Cluster(tmp_path_factory.mktemp("by-hand"))
    good = quiz.labels([*quiz.held_out, *quiz.training])
    for runner in (cluster, undisturbed):
        runner.env["TEIKEI_NIGHTLY_FAST"] = "1"
        runner("ingest", quiz.inbox)
        runner("labels", "add", good)
    quiz.write("arrived")
    assert "place: promoted" in undisturbed("nightly", TEIKEI_INBOX=str(quiz.inbox)).stdout
    cluster.env["TEIKEI_INBOX"] = str(quiz.inbox)
    cluster.start_redis()
    cluster.start_worker()
    orchestrator = cluster.start("orchestrator")

    # These two zones are a day apart, and show the same time.
    zones = sorted(
        ((ZoneInfo(f"Etc/GMT+{west}"), ZoneInfo(f"Etc/GMT-{24 - west}")) for west in (10, 12)),
        key=lambda pair: abs(datetime.now(pair[0]).hour - 12),
    )[0]
    due = datetime.now(zones[0]) + timedelta(seconds=5)
    cluster.env["TEIKEI_NIGHTLY_AT"] = f"{due:%T}"
    twins = [cluster.start("beat", TEIKEI_TIME_ZONE=zones[0].key) for _ in range(2)]
    (first,) = finished_jobs(cluster, 1)
    assert (first["id"], first["state"]) == (f"nightly-{due.date()}", "done")
    assert datetime.fromisoformat(first["submitted"]) >= due.replace(microsecond=0)
    (verdict,) = first["result"]["retraining"]
    assert verdict["promoted"] and verdict["f1"] > verdict["previous_f1"] + 0.2
    assert (verdict["previous"], verdict["model"], verdict["passages"]) == ("bundled-place", in_use(cluster), 30)
    assert first["result"]["extracted"] == 16
    passages = cluster.records("extract", "--fast", "--kind", "place")
    assert passages == undisturbed.records("extract", "--fast", "--kind", "place")
    assert cluster("models", "export", "place").stdout == undisturbed("models", "export", "place").stdout
    found = {passage["name"] for passage in passages if passage["programme"] == "arrived"}
    assert found == {name for _, _, name in quiz.answers["arrived"]}
    events = [json.loads(line) for line in orchestrator.log.read_text().splitlines()]
    assert any(event["job"] == first["id"] and "place: promoted" in event["message"] for event in events)
    assert all(twin.poll() is None for twin in twins)

    cluster("labels", "remove", *quiz.training)
    cluster("labels", "add", quiz.labels(wrong=quiz.training))
    cluster.start("beat", TEIKEI_TIME_ZONE=zones[1].key)  # the next date, and started late
    second, _ = finished_jobs(cluster, 2)
    assert (second["id"], second["state"]) == (f"nightly-{due.date() + timedelta(1)}", "done")
    (refusal,) = second["result"]["retraining"]
    assert (refusal["promoted"], refusal["reason"]) == (False, "the new model is worse")
    assert in_use(cluster) == verdict["model"] and second["result"]["extracted"] == 0
    assert cluster.records("extract", "--fast", "--kind", "place") == passages


def test_a_roll_back_holds_until_the_labels_change(job, quiz):
    add_label_files(job.store, [quiz.labels([*quiz.held_out, *quiz.training[1:]])])
    nightly_job(job, NightlySpec())
    better = job.store.manifest()
    assert retraining.retrain(job, "place").promoted  # as a resumed job would
    promote(job.store, "bundled-place")

    later = Job(job.store, job.pool)
    nightly_job(later, NightlySpec())
    assert later.result["retraining"] == [{"kind": "place", "promoted": False, "reason": "the labels have not changed"}]
    manifest = job.store.manifest()
    assert manifest.models == better.models
    assert manifest.results[manifest.latest_results["place"]].model == "bundled-place"
    add_label_files(job.store, [quiz.labels(quiz.training[:1])])
    assert retraining.retrain(later, "place").promoted


def test_a_promotion_by_hand_during_the_run_stands(job, quiz):
    add_label_files(job.store, [quiz.labels([*quiz.held_out, *quiz.training])])
    save_model(job.store, bundled_model("place"), "mine")
    job.watchers.append(lambda progress: progress.phase == "Scoring" and promote(job.store, "mine"))
    assert not retraining.retrain(job, "place").promoted
    assert job.store.manifest().promoted == {"place": "mine"}


@pytest.mark.parametrize(
    ("held_out", "training", "complete", "reason"),
    [(3, 10, True, "too few labels held out"), (5, 3, True, "too few labels to train"), (5, 10, False, "no `no` row")],
)
def test_nothing_is_promoted_on_too_few_labels(job, quiz, held_out, training, complete, reason):
    add_label_files(job.store, [quiz.labels([*quiz.held_out[:held_out], *quiz.training[:training]], complete=complete)])
    assert reason in retraining.retrain(job, "place").reason
    assert not job.store.manifest().models


def test_no_version_of_a_held_out_programme_is_trained_or_scored_on_twice(job, quiz):
    original, repeat = quiz.held_out[0], "repeat"
    assert not is_held_out(repeat)
    (quiz.inbox / f"{repeat}.srt").write_bytes((quiz.inbox / f"{original}.srt").read_bytes())
    quiz.answers[repeat] = quiz.answers[original]
    ingest_paths(job, [quiz.inbox])
    add_label_files(job.store, [quiz.labels([repeat, *quiz.held_out, *quiz.training], kind="answer")])
    first = retraining.retrain(job, "answer")
    assert (first.promoted, first.previous, first.passages) == (True, None, 30)
    assert named_model(job.store.manifest(), "answer").load(job.store).data["programmes"] == len(quiz.training)

    # A model that has seen the held-out programmes would win unfairly.
    promote(job.store, train(job, Recipe(kind="answer", rounds=2, stages=2)).name)
    remove_labels(job.store, quiz.training[:1], None)
    assert "passages: 0 of 20" in retraining.retrain(job, "answer").reason


def test_the_hold_out_never_changes():
    assert [number for number in range(20) if is_held_out(f"quiz{number:02}")] == [6, 9, 13, 17, 19]


def test_a_model_that_accepts_everything_does_not_win_on_verdicts():
    def passages(count):
        return {"p": [{"name": f"町{n}", "start": 10.0 * n, "end": 10.0 * n + 5} for n in range(count)]}

    labels = {"p": [Label("p", 10.0 * n, 10.0 * n + 5, "place", f"町{n}", "yes") for n in range(4)]}
    before = passages(3)
    assert [compared_f1(labels, passages(count), before) for count in (3, 4, 16)] == [0.8571, 1, 0.4]


def test_labels_that_no_model_can_follow_promote_nothing(job, quiz):
    add_label_files(job.store, [quiz.labels(quiz.training, wrong=quiz.held_out, kind="answer")])
    assert "check the labels" in retraining.retrain(job, "answer").reason
    assert not job.store.manifest().promoted


def test_a_missing_inbox_fails_the_run_after_the_rest_is_done(job, quiz):
    with pytest.raises(TeikeiError, match=r"The inbox: .*no such file or folder"):
        nightly_job(job, NightlySpec(inbox=quiz.folder / "unmounted"))
    assert job.result["extracted"] == 15


def test_published_passages_and_trailers_are_kept_up(teikei, quiz):
    teikei("extract", "--fast", quiz.inbox, "--kind", "place")
    teikei("trailer")
    before = Store(str(teikei.store)).manifest()
    quiz.write("arrived")
    teikei("nightly", TEIKEI_NIGHTLY_FAST="1")
    after = Store(str(teikei.store)).manifest()
    for kind in ("place", "trailer"):
        key = before.latest_results[kind]
        assert after.latest_results[kind] == key and after.results[key].file != before.results[key].file


@pytest.mark.parametrize("verdict", ["yes", "no"])
def test_labels_of_one_sign_leave_what_the_bundled_model_knows(job, verdict):
    programmes = sorted(ingest_paths(job, sorted(SAMPLE.glob("travel/*"))[:8]).programmes)
    add_label_files(job.store, [SAMPLE / f"labels/{programme}.csv" for programme in programmes[:3]])
    labels = {
        programme: [label._replace(verdict=verdict) for label in own if label.name]
        for programme, own in read_labels(Archive(job.store), "place").items()
    }
    model = train(job, Recipe(kind="place", base="bundled"), labels=labels).load(job.store)
    travel = dict.fromkeys(programmes[3:], ())
    before, after = (
        {(programme, passage["name"]) for programme, passages in found.items() for passage in passages}
        for found in find_labelled(job, Archive(job.store), [bundled_model("place"), model], travel)
    )
    assert len(before ^ after) < 0.5 * len(before)
