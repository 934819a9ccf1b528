"""What Flower shows of jobs and their tasks, and what it counts."""

import json
import re

from prometheus_client.parser import text_string_to_metric_families

from tests.conftest import free_port, wait_for
from tests.operations.conftest import flower_tasks, get

ROUNDS, SHARDS = 12, 2


def counted(port, event, task):
    families = text_string_to_metric_families(get(port, "/metrics").text)
    samples = (sample for family in families for sample in family.samples if sample.name == "flower_events_total")
    return sum(one.value for one in samples if (one.labels["type"], one.labels["task"]) == (event, task))


def test_flower_counts_every_round_of_every_shard_and_a_failed_job(cluster, quiz):
    port = free_port()
    cluster("ingest", quiz.inbox)
    cluster("labels", "add", quiz.labels(quiz.training))
    cluster.env["TEIKEI_SHARDS"] = str(SHARDS)
    cluster.start_all(workers=2)
    cluster.start("flower", "--port", port)
    wait_for(lambda: "flower_worker_online{" in getattr(get(port, "/metrics"), "text", ""))

    def row(job_id):
        return next((task for task in flower_tasks(port, "name:teikei.job") if task["kwargs"] == f"job {job_id}"), {})

    with cluster.gate("^stage 1, round 9,"):
        job_id = cluster.submit("train", "place", "--from-scratch", "--stages", 1, "--rounds", ROUNDS)
        wait_for(lambda: row(job_id).get("args") == f"stage 1: boosting, round 9 of {ROUNDS}")
        assert (row(job_id)["name"], row(job_id)["state"]) == ("teikei.job.train", "RUNNING")
    cluster.finish(job_id)
    wait_for(lambda: row(job_id)["state"] == "SUCCESS")

    # Besides its rounds, a shard has one task that builds it.
    searches = [label for label in cluster.finished_tasks() if re.search(r"round \d|matching patterns", label)]
    assert {f"stage 1, round {n + 1}, shard {s}" for n in range(ROUNDS) for s in range(SHARDS)} <= set(searches)
    wait_for(lambda: counted(port, "task-succeeded", "teikei.best_stumps") == len(searches), 30)
    assert sorted(task["args"] for task in flower_tasks(port, "name:teikei.best_stumps")) == sorted(searches)
    assert counted(port, "task-succeeded", "teikei.job.train") == 1
    assert 'type="task-failed"' not in get(port, "/metrics").text

    # This fails in its driver, and not in any task.
    cluster("labels", "add", quiz.labels(quiz.held_out, kind="answer", complete=False))
    failed = cluster.ended(cluster.submit("train", "answer"))
    wait_for(lambda: row(failed["id"]).get("state") == "FAILURE", 30)
    assert row(failed["id"])["exception"] == failed["error"]
    assert counted(port, "task-failed", "teikei.job.train") == 1
    assert sum(worker.get("task-failed", 0) for worker in json.loads(get(port, "/workers?json=1").text)["data"]) == 1
