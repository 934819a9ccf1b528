"""What an operator does with jobs, and is told when a part is missing."""

import json
import os
import shutil
import signal
import subprocess
from collections import Counter

import psutil
import pytest

from orchestration.engine.records import job_ids
from orchestration.services.demo import SAMPLE
from tests.cluster.conftest import EXTRACT, LABELS, TRAIN, logged, outcome
from tests.conftest import free_port, wait_for
from workers.store import Store


def only_job(teikei):
    (job_id,) = wait_for(lambda: job_ids(Store(str(teikei.store))))
    return job_id


def test_a_detached_job_needs_neither_its_files_nor_a_broker(cluster):
    folder = shutil.copytree(SAMPLE / "nature", cluster.folder / "captions")
    (folder / "broken.srt").write_text("")
    submitted = cluster("extract", "captions", "--fast", "--detach")
    job_id = submitted.stdout.strip()
    assert "No orchestrator is running" in submitted.stderr
    shutil.rmtree(folder)
    assert [(job["id"], job["state"]) for job in cluster.records("jobs", "list")] == [(job_id, "queued")]
    others = [cluster.submit("trailer", SAMPLE / "travel/travel01.srt")]

    cluster.start("orchestrator")
    *_, job = cluster.records("jobs", "watch", job_id, status=3)
    assert job == json.loads(cluster("jobs", "show", job_id, "--format", "json").stdout)
    assert (job["state"], job["result"]["read"], job["result"]["refused"]) == ("done", 12, 1)
    assert "done" in cluster("jobs", "show", job_id, "--format", "table").stdout
    assert cluster.finish(*others)["kind"] == "trailer"
    cluster("labels", "add", *SAMPLE.glob("labels/nature*.csv"))
    report = cluster.finish(cluster.submit("evaluate", "place", "--rounds", 2, "--stages", 1))["result"]["report"]
    assert report["programmes"] == 12
    wait_for(lambda: not list((cluster.store / "queue").iterdir()))


def test_an_older_copy_in_the_queue_does_not_undo_a_newer_ingest(cluster):
    file = shutil.copy(SAMPLE / "travel/travel01.srt", cluster.folder / "one.srt")
    job_id = cluster.submit("ingest", file)
    file.write_bytes(file.read_bytes().replace(b"00:00:", b"01:00:", 2))
    cluster("ingest", file)
    newer = cluster.records("programmes", "list")
    assert cluster.records("jobs", "resume", job_id, "--foreground")[0]["result"]["read"] == 0
    assert cluster.records("programmes", "list") == newer


def test_cancel_and_resume_from_the_last_round(cluster, captions, undisturbed):
    cluster.start_all()
    cluster.finish(cluster.submit("ingest", captions))
    cluster("labels", "add", *LABELS)
    with cluster.gate("^stage 2, round 9,") as held:
        job_id = cluster.submit(*TRAIN)
        held()
        wait_for(lambda: cluster.job(job_id)["done"] == 8 and cluster.job(job_id)["unit"] == "rounds")
        (job,) = cluster.records("jobs", "show", job_id)
        assert (job["state"], job["phase"], job["total"]) == ("running", "stage 2: boosting", 30)
        assert job["seconds_left"] == pytest.approx(22 / job["rate"], abs=0.1)
        assert "is running already" in cluster("jobs", "resume", job_id).stderr
        cluster("jobs", "cancel", job_id)
        wait_for(lambda: not cluster.orchestrator.children())
    assert "was cancelled" in cluster("jobs", "watch", job_id, status=1).stderr
    assert "own" not in Store(str(cluster.store)).manifest().models

    cluster("compact", "--grace-minutes", 0)
    shutil.rmtree(cluster.folder / "cache")
    cluster("jobs", "resume", job_id)
    cluster.finish(job_id)
    assert {label for label, runs in Counter(cluster.finished_tasks()).items() if runs > 1} <= {
        "stage 2: matching patterns, shard 0",
        "stage 2, round 9, shard 0",
    }
    cluster.finish(cluster.submit(*EXTRACT))
    assert outcome(cluster) == undisturbed.outcome
    assert "done already" in cluster("jobs", "cancel", job_id, status=1).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_leaves_a_usable_store_and_no_process(cluster, captions, undisturbed, stop):
    command = psutil.Popen(
        cluster.command(*EXTRACT, captions),
        cwd=cluster.folder,
        env=cluster.env | {"TEIKEI_WORKERS": "2"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    cluster.processes.append(command)
    children = wait_for(lambda: len(found := command.children()) == 2 and found)
    wait_for(lambda: list(cluster.store.glob("segments/*")))
    os.killpg(command.pid, stop)
    said = command.communicate()[1]
    job_id = only_job(cluster)
    assert "Traceback" not in said and (stop == signal.SIGKILL or f"teikei jobs resume {job_id}" in said)
    wait_for(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children), 20)
    assert cluster.ended(job_id)["state"] == "interrupted"
    cluster.records("programmes", "list")
    for rest in (("jobs", "resume", job_id), ("labels", "add", *LABELS), TRAIN, EXTRACT):
        cluster(*rest)
    assert outcome(cluster) == undisturbed.outcome


def test_a_driver_that_keeps_dying_fails_its_job_alone(cluster):
    cluster.start_redis()  # with no worker, so that the driver waits
    orchestrator = cluster.start("orchestrator")
    job_id = cluster.submit("ingest", SAMPLE / "nature")
    for attempt in range(2, 7):
        wait_for(lambda attempt=attempt: cluster.job(job_id)["attempt"] == attempt)
        psutil.Process(int(cluster.job(job_id)["holder"].partition("@")[0])).kill()
    assert "died 5 times" in cluster.ended(job_id)["error"]

    cluster("jobs", "resume", job_id)
    wait_for(lambda: "No worker is running" in (cluster.job(job_id)["waiting"] or ""))
    orchestrator.terminate()
    assert orchestrator.wait() == 0 and cluster.job(job_id)["state"] == "queued"
    cluster.start("orchestrator")
    cluster.start_worker()
    assert cluster.finish(job_id)["result"]["read"] == 12


def test_a_missing_broker_or_worker_is_named_at_once(cluster):
    ingest, address = ("ingest", SAMPLE / "nature"), f"127.0.0.1:{free_port()}"
    for options in ((), ("--detach",)):
        said = cluster(*ingest, *options, status=1, TEIKEI_BROKER_URL=f"redis://:secret@{address}/0").stderr
        assert f"{address}/0: Redis does not answer" in said and "secret" not in said
    cluster.start_redis()
    assert "No worker is running" in cluster(*ingest, status=1).stderr
    assert not cluster.store.exists()

    other = cluster.start_worker(TEIKEI_CODE_VERSION="older")
    assert "runs Teikei version older" in cluster(*ingest, status=1).stderr
    submitted = cluster(*ingest, "--detach")
    assert "runs Teikei version older" in submitted.stderr
    cluster.start("orchestrator")
    cluster.start_worker()
    cluster.finish(submitted.stdout.strip())
    assert not logged(other, "shard")


def test_mistakes_are_refused_before_anything_is_queued(teikei):
    for command, status, cause in [
        (("ingest", "nowhere", "--detach"), 1, "no such file"),
        (("extract", "--model", "nothing", "--detach"), 1, "no model 'nothing'"),
        (("extract", "--detach", "--output", "out.csv"), 2, "leaves its results in the store"),
        (("jobs", "show", "../manifests"), 1, "has no job"),
        (("jobs", "cancel", "20200101-000000-abcdef"), 1, "has no job"),
    ]:
        assert cause in teikei(*command, status=status).stderr
    assert not teikei.store.exists()


def test_a_damaged_or_newer_job_does_not_hold_up_the_others(cluster):
    damaged, newer, sound = (cluster.submit("ingest", SAMPLE / f"travel/travel0{n}.srt") for n in (1, 2, 3))
    min((cluster.store / "jobs" / damaged / "leases").iterdir()).write_text("{")
    file = cluster.store / "jobs" / newer / "submission.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 99}))
    orchestrator = cluster.start("orchestrator")
    cluster.finish(sound)
    wait_for(lambda: logged(orchestrator, "is damaged") and logged(orchestrator, "Upgrade Teikei"))
    states = {job["id"]: job["state"] for job in cluster.records("jobs", "list")}
    assert states == {damaged: "unreadable", newer: "unreadable", sound: "done"}
