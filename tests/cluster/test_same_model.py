"""A model and its passages do not depend on where they were made, or in how many shards."""

import shutil

from orchestration.services.demo import SAMPLE
from tests.cluster.conftest import Cluster, logged
from tests.conftest import wait_for

METHODS = ("default", "paper")
TRAIN = ("train", "place", "--from-scratch", "--rounds", 40, "--stages", 2)


def test_the_same_bytes_from_one_process_two_processes_and_two_workers(sample_store, tmp_path, cluster):
    def exports(teikei, **env):
        shutil.copytree(sample_store, teikei.store)
        for method in METHODS:
            teikei(*TRAIN, "--method", method, "--name", method, **env)
        return [teikei("models", "export", method).stdout for method in METHODS]

    for name in ("one", "two"):
        (tmp_path / name).mkdir()
    alone = exports(Cluster(tmp_path / "one"))
    assert len(set(alone)) == 2 and min(map(len, alone)) > 2000
    assert exports(Cluster(tmp_path / "two"), TEIKEI_WORKERS="2") == alone
    cluster.start_redis()
    workers = [cluster.start_worker(TEIKEI_CACHE=str(tmp_path / f"cache{number}")) for number in range(len(METHODS))]
    assert exports(cluster, TEIKEI_SHARDS="5") == alone
    # Each worker built its own shards, and no others.
    shards = [{file.name for file in (tmp_path / f"cache{n}/shards").iterdir()} for n in range(len(workers))]
    assert all(shards) and not shards[0] & shards[1]


def test_a_default_extraction_on_two_workers_equals_the_local_one(cluster, tmp_path_factory):
    """The only test in which workers run the encoder stage."""
    local = Cluster(tmp_path_factory.mktemp("local"))
    for runner in (local, cluster):
        for number in (1, 2):  # a segment, and so a task, for each
            runner("ingest", SAMPLE / f"travel/travel0{number}.srt")
    expected = local.records("extract")
    assert {one["programme"] for one in expected} == {"travel01", "travel02"}
    cluster.start_all(workers=2)
    with cluster.gate("^extract"):
        job_id = cluster.submit("extract")
        wait_for(lambda: len(list(cluster.folder.glob("held-*"))) == 2)
    cluster.finish(job_id)
    wait_for(lambda: all(logged(worker, "extract, shard") for worker in cluster.workers))
    assert cluster.records("export") == local.records("export")
    assert cluster.records("extract") == expected
