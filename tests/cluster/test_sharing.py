"""Jobs that share a store and its workers with each other, and with compaction."""

import shutil
import time
from collections import Counter

import pyarrow.parquet as pq
import pytest

from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.engine.leases import LeaseLost
from orchestration.engine.pools.local import LocalPool
from orchestration.engine.pools.placement import ShardPlacement
from orchestration.engine.records import LIVE, create_job, job_ids, job_term
from orchestration.engine.runner import under_lease
from orchestration.pipelines import compaction
from orchestration.pipelines.compaction import compact
from orchestration.services.demo import SAMPLE
from orchestration.services.jobs import cancel
from schemas.jobs import IngestSpec
from tests.cluster.conftest import EXTRACT, LABELS, LAPSE_SECONDS, TRAIN, outcome
from tests.conftest import wait_for
from workers.broker import bulk_queue
from workers.store import Store


@pytest.fixture
def finished(cluster, undisturbed):
    """`cluster`, with a copy of the undisturbed run's store."""
    shutil.copytree(undisturbed.store, cluster.store)
    return cluster


def test_two_jobs_at_once_beside_compaction(cluster, captions, undisturbed):
    cluster.start_all(processes=2)
    store = Store(str(cluster.store))
    for command in (("ingest", captions), TRAIN, EXTRACT):
        if command is TRAIN:
            cluster("labels", "add", *LABELS)
        with cluster.gate(".") as held:
            jobs = [cluster.submit(*command) for _ in range(2)]
            held()
            wait_for(lambda jobs=jobs: all(cluster.job(one)["state"] == "running" for one in jobs))
        while any(cluster.job(one)["state"] in LIVE for one in jobs):
            compact(store, 0)
            time.sleep(0.3)
        for job_id in jobs:
            cluster.finish(job_id)
    assert outcome(cluster) == undisturbed.outcome


def test_a_repeated_extraction_touches_only_what_changed(finished, captions):
    def extracted(*arguments):
        finished(*EXTRACT, *arguments)
        return finished.records("jobs", "list")[0]["result"]["extracted"]

    assert extracted(captions) == 0
    assert extracted(shutil.copy(captions / "travel01.srt", finished.folder / "new.srt")) == 1
    shutil.copy(captions / "travel02.srt", finished.folder / "new.srt")
    finished("ingest", "new.srt")
    assert extracted() == 1
    # The programme that new.srt held at first is kept too.
    assert extracted("--model", "bundled") == len(list(captions.iterdir())) + 2


def test_compaction_frees_a_removed_programme_and_changes_no_result(finished):
    def everything():
        commands = (("programmes", "list"), ("labels", "list"), ("trailer",), ("search", "町"))
        return outcome(finished), [finished.records(*command) for command in commands]

    def programmes_in_files():
        files = (file for top in ("bundles", "segments", "results") for file in finished.store.glob(f"{top}/*"))
        tables = (pq.read_table(file) for file in files)
        return {one for table in tables if "programme" in table.schema.names for one in table["programme"].to_pylist()}

    finished(*EXTRACT, SAMPLE / "nature")  # a segment that has nothing to lose
    finished("trailer")
    finished("programmes", "remove", "dealt00", "dealt31", "dealt59")
    before, reader = everything(), Archive(Store(str(finished.store)))
    kept = set(reader.ids)
    assert "Spared" in finished("compact").stderr
    assert all((finished.store / rows.segment).exists() for rows in reader.rows())
    assert "dealt31" in programmes_in_files()

    finished("compact", "--grace-minutes", 0)
    assert programmes_in_files() == kept
    assert len(list(finished.store.glob("manifests/*"))) == 1 and not list(finished.store.glob("scratch/*"))
    assert everything() == before


def test_old_results_go_only_when_asked(finished):
    finished(*EXTRACT, "--model", "bundled")
    store = Store(str(finished.store))
    for options, kept in (((), 2), (("--old-results",), 1)):
        finished("compact", *options)
        assert len(store.manifest().results) == kept
    assert list(store.manifest().results) == list(store.manifest().latest_results.values())


def test_programmes_that_are_moved_during_an_extraction_get_their_results(finished):
    finished.start_all()
    finished("programmes", "remove", "dealt31")
    with finished.gate("^extract") as held:
        job_id = finished.submit("extract", "--kind", "person", "--fast")
        held()
        assert "is running" in finished("compact", "--old-results", status=1).stderr
        assert "Rewrote 2 files" in finished("compact", "--grace-minutes", 0).stderr
    finished.finish(job_id)
    assert finished.finish(finished.submit("extract", "--kind", "person", "--fast"))["result"]["extracted"] == 0


def test_old_jobs_are_forgotten_but_not_queued_ones(finished, captions, monkeypatch):
    queued = finished.submit("ingest", shutil.copy(captions / "travel01.srt", finished.folder / "new.srt"))
    monkeypatch.setattr(compaction, "_JOBS_KEPT_SECONDS", 0)
    assert compact(store := Store(str(finished.store)), 0).forgotten > 0
    assert job_ids(store) == [queued] == [folder.name for folder in (finished.store / "jobs").iterdir()]
    assert finished.records("jobs", "resume", queued, "--foreground")[0]["result"]["read"] == 1


def test_a_driver_that_is_paused_within_a_commit_is_fenced_off(tmp_path):
    store = Store(str(tmp_path))
    job = Job(store, LocalPool(1))
    create_job(store, job.id, IngestSpec())

    def change(manifest):
        cancel(store, job.id)
        manifest.promoted["place"] = "too late"

    with pytest.raises(LeaseLost, match="was cancelled"), under_lease(job, job_term(store, job.id)):
        job.store.commit(change)
    assert store.manifest().promoted == {}


def test_a_commit_is_not_lost_in_a_number_that_compaction_freed(tmp_path):
    store, calls = Store(str(tmp_path)), []
    store.commit(lambda manifest: manifest.roots.update(first=""))

    def change(manifest):
        if not calls:
            calls.extend(store.commit(lambda other, name=name: other.roots.update({name: ""})) for name in "ab")
            compact(store, 0)
        manifest.roots["slow"] = ""

    store.commit(change)
    assert set(store.manifest().roots) == {"first", "a", "b", "slow"}


def test_rounds_go_ahead_of_a_long_ingest(finished):
    (folder := finished.folder / "many").mkdir()
    for number in range(100):
        text = f"1\n00:00:01,000 --> 00:00:02,000\nこれは{number}番目の番組です。\n"
        (folder / f"many{number}.srt").write_text(text + "\n" * 2**20)
    finished.switch("slow", "^ingest")
    finished.start_all()
    with finished.gate("^stage 1, round 1,") as held:
        finished.submit(*TRAIN)
        held()
        ingest = finished.submit("ingest", folder)
        wait_for(lambda: finished.job(ingest)["phase"] == "Reading and parsing")
    wait_for(lambda: "stage 1, round 20, shard 0" in finished.finished_tasks(), 300)
    tasks = [label.partition(", shard")[0] for label in finished.finished_tasks()]
    among_rounds = tasks[tasks.index("stage 1, round 1") : tasks.index("stage 1, round 20")]
    # In turns, there would be a shard of the ingest for every round.
    assert among_rounds.count("ingest") < 8
    # Nor is the ingest all in Redis, waiting.
    assert finished.redis.llen(bulk_queue()) < 8 and finished.job(ingest)["state"] == "running"


def test_a_long_task_is_not_sent_again_and_holds_up_no_round(finished):
    finished.start_all()
    with finished.gate("^stage 1, round 1,|^extract, shard 0") as held:
        finished.submit(*TRAIN)
        held()
        extraction = finished.submit("extract", "--kind", "person", "--fast")
        wait_for(lambda: any("extract" in mark.read_text() for mark in finished.folder.glob("held-*")))
        finished.switch("gate", "^extract, shard 0")
        wait_for(lambda: "stage 1, round 20, shard 0" in finished.finished_tasks())
        time.sleep(2 * LAPSE_SECONDS)
    finished.finish(extraction)
    assert set(Counter(finished.finished_tasks()).values()) == {1}


def test_shards_stay_with_their_workers():
    placement = ShardPlacement()

    def placed(**slots):
        placement.set_nodes(Counter(slots))
        return "".join(placement.node_of(shard) for shard in range(6))

    assert placed(b=1, c=1) == "bcbcbc"
    assert placed(a=1, b=1, c=1) == "bcbcaa"
    assert placed(a=1, c=1) == "acccaa"
