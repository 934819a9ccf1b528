"""Whatever dies in the middle of an ingest, a round or an extraction, the model and the results are the same."""

import signal
from collections import Counter

import psutil

from tests.cluster.conftest import BACK_AT_WORK_SECONDS, EXTRACT, logged, outcome
from tests.conftest import wait_for


def check(cluster, jobs, undisturbed):
    assert outcome(cluster) == undisturbed.outcome
    print({kind: round(job["pause"], 1) for kind, job in jobs.items()})
    assert max(job["pause"] for job in jobs.values()) < BACK_AT_WORK_SECONDS


def test_a_pool_child_is_killed(cluster, captions, undisturbed):
    cluster.start_all(processes=2)
    check(cluster, cluster.run_flow(captions, lambda _, child: child.kill()), undisturbed)


def test_a_whole_worker_is_killed(cluster, captions, undisturbed):
    cluster.start_all(workers=4)

    def kill_worker(_, child):
        cluster.kill(next(worker for worker in cluster.workers if worker.pid == child.parent().ppid()))

    check(cluster, cluster.run_flow(captions, kill_worker), undisturbed)


def test_the_orchestrator_is_killed_and_a_stand_by_takes_over(cluster, captions, undisturbed):
    cluster.start_all()
    orchestrators = [cluster.orchestrator, *(cluster.start("orchestrator") for _ in range(3))]
    wait_for(lambda: all(logged(one, "Standing by") for one in orchestrators[1:]))

    def kill_orchestrator(job_id, _):
        (leader,) = (one for one in orchestrators if one.poll() is None and logged(one, "Running the jobs"))
        (driver,) = leader.children()
        leader.kill()
        leader.wait()
        wait_for(lambda: not driver.is_running() or driver.status() == psutil.STATUS_ZOMBIE)

    jobs = cluster.run_flow(captions, kill_orchestrator)
    check(cluster, jobs, undisturbed)
    # The first stage was over, and is not done again.
    repeats = Counter(label for label in cluster.finished_tasks() if label.startswith("stage 1: collecting"))
    assert set(repeats.values()) == {1} and jobs["train"]["attempt"] == 2


def test_an_orchestrator_that_was_only_paused_gives_way(cluster, captions):
    cluster.start_all()
    stand_by = cluster.start("orchestrator")
    with cluster.gate("^ingest, shard 2") as held:
        job_id = cluster.submit("ingest", captions)
        held()
        paused = [cluster.orchestrator, *cluster.orchestrator.children()]
        for process in paused:
            process.send_signal(signal.SIGSTOP)
    done = cluster.finish(job_id)
    wait_for(lambda: logged(stand_by, "Done"))
    cluster("programmes", "remove", "dealt00")
    programmes = cluster.records("programmes", "list")
    for process in paused:
        process.send_signal(signal.SIGCONT)
    wait_for(lambda: logged(cluster.orchestrator, "Standing by"))
    assert cluster.job(job_id) == done and not cluster.orchestrator.children()
    assert cluster.records("programmes", "list") == programmes


def test_redis_is_restarted_empty(cluster, captions, undisturbed):
    cluster.start_all()

    def restart(job_id, _):
        cluster.kill(cluster.server)
        wait_for(lambda: "Redis does not answer" in (cluster.job(job_id)["waiting"] or ""))
        cluster.server = cluster.start_redis()

    check(cluster, cluster.run_flow(captions, restart), undisturbed)


def test_every_task_is_delivered_twice(cluster, captions, undisturbed):
    cluster.switch("twice", "on")
    cluster.start_all(processes=2)
    cluster.run_flow(captions)
    assert outcome(cluster) == undisturbed.outcome
    assert max(Counter(cluster.finished_tasks()).values()) == 2


def test_a_passing_io_error_is_retried_and_leaves_nothing_in_redis(cluster, captions, undisturbed):
    cluster.switch("flaky", "^(ingest|extract), shard 2|^stage 2, round 5, shard 0")
    cluster.start_all()
    jobs = cluster.run_flow(captions)
    assert outcome(cluster) == undisturbed.outcome
    assert len(list(cluster.folder.glob("failed-*"))) == len(jobs)
    assert set(Counter(cluster.finished_tasks()).values()) == {1}
    wait_for(lambda: all(key.startswith(b"_kombu.") for key in cluster.redis.scan_iter()), 30)


def test_a_worker_whose_processes_are_spawned(cluster, captions, undisturbed):
    cluster.switch("spawn", "on")
    cluster.start_all()
    cluster.run_flow(captions)
    assert outcome(cluster) == undisturbed.outcome
    (worker,) = cluster.workers
    pools = [child for node in worker.children() for child in node.children()]
    assert sum("spawn_main" in " ".join(child.cmdline()) for child in pools) == 2
    assert logged(worker, '"message": "ingest, shard 0: done"')


def test_a_worker_is_added(cluster, captions, undisturbed):
    cluster.env["TEIKEI_SHARDS"] = "3"
    cluster.start_all()
    added = []
    cluster.run_flow(captions, lambda *_: added.append(cluster.start_worker()))
    assert outcome(cluster) == undisturbed.outcome
    assert logged(added[0], "ingest, shard") and logged(added[1], "span before")


def test_a_programme_that_kills_workers_is_set_aside(cluster, captions, undisturbed):
    cluster.start_all(processes=2)
    cluster.switch("poison", "dealt07")
    job = cluster.ended(cluster.submit("ingest", captions))
    assert (job["state"], job["failures"]) == ("done", [f"{captions / 'dealt07.srt'}: its process died"])
    assert job["result"]["programmes"] == len(list(captions.iterdir())) - 1
    assert "dealt07" in cluster("jobs", "watch", job["id"], status=3).stderr
    assert [file["cause"] for file in cluster.records("programmes", "list") if file["cause"]] == ["set aside"]

    cluster.switch("poison", "travel03")
    job = cluster.ended(cluster.submit(*EXTRACT))
    assert (job["state"], job["failures"]) == ("done", ["travel03: its process died"])

    # Once the fault is mended, the next runs take both up.
    cluster.switch("poison", "")
    cluster.run_flow(captions)
    assert outcome(cluster) == undisturbed.outcome
