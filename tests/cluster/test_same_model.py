"""A model does not depend on where it was trained, or in how many shards."""

import shutil

from tests.cluster.conftest import Cluster

METHODS = ("default", "paper")


def test_the_same_bytes_from_one_process_two_processes_and_two_workers(sample_store, tmp_path, cluster):
    def exports(teikei, **env):
        shutil.copytree(sample_store, teikei.store)
        for method in METHODS:
            teikei("train", "place", "--method", method, "--name", method, "--from-scratch", "--rounds", 40, **env)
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
