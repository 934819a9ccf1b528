"""A store on S3."""

import random
from datetime import datetime
from itertools import count
from types import SimpleNamespace

import pytest
from botocore.exceptions import ConnectionClosedError

from orchestration.pipelines.compaction import compact
from orchestration.services.demo import SAMPLE
from teikei.errors import TeikeiError
from tests.cluster.conftest import Cluster
from tests.conftest import free_port, wait_for
from workers.store import Store


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    return Store(str(tmp_path) if request.param == "folder" else request.getfixturevalue("s3")["TEIKEI_STORE"])


def test_a_folder_and_a_bucket_behave_alike(store):
    files = store.files
    assert files.first("a") is None
    assert files.create("a/2", b"first") and not files.create("a/2", b"second")
    assert files.read("a/2").to_pybytes() == b"first"
    for name in ("a/2", "a/1", "a/3/番組 +%", "ab/0"):
        files.replace(name, name.encode())
    assert files.read("a/2").to_pybytes() == b"a/2"
    assert files.first("a") == "a/1"
    assert sorted(name for name, _ in files.list("a")) == ["a/1", "a/2", "a/3/番組 +%"]
    files.delete("a/1")
    files.delete("a/1")
    with pytest.raises(FileNotFoundError):
        files.read("a/1")


def test_a_commit_that_loses_the_race_is_applied_again(store):
    rival = Store(store.address)

    def change(manifest):
        manifest.roots["ours"] = ""
        rival.commit(lambda theirs: theirs.roots.update(theirs=""))

    store.commit(change)
    assert (store.manifest().number, set(store.manifest().roots)) == (2, {"ours", "theirs"})


def test_a_write_whose_answer_is_lost_is_still_ours(s3):
    files, sent = Store(s3["TEIKEI_STORE"]).files, []
    files.create("probed", b"")

    def lose_the_first_answer(request, **_):
        sent.append(request)
        if len(sent) == 1:
            assert files._client._endpoint.http_session.send(request).status_code == 200
            raise ConnectionClosedError(endpoint_url=request.url)

    files._client.meta.events.register("before-send.s3.PutObject", lose_the_first_answer)
    assert files.create("lease", b"") and len(sent) == 2


def test_an_empty_page_of_a_listing_is_not_its_end(s3):
    store, applied = Store(s3["TEIKEI_STORE"]), []
    store.commit(lambda manifest: manifest.roots.update(first=""))

    def empty_first_page(params, **_):
        if "continuation-token" not in params["query_string"]:
            return SimpleNamespace(status_code=200), {"IsTruncated": True, "NextContinuationToken": "start"}
        params["url"] = params["url"].replace("&continuation-token=start", "")

    store.files._client.meta.events.register("before-call.s3.ListObjectsV2", empty_first_page)
    store.commit(lambda manifest: applied.append(manifest.roots.update(second="")))
    assert len(applied) == 1 and store.manifest().number == 2


@pytest.mark.parametrize("commits", [3, 25])
def test_a_server_that_lists_in_no_order(s3, commits):
    store, calls = Store(s3["TEIKEI_STORE"]), count()
    for number in range(commits):
        store.commit(lambda manifest, number=number: manifest.roots.update(last=str(number)))
    listing = [{"Key": f"teikei/{name}", "LastModified": datetime.now()} for name, _ in store.files.list("manifests")]
    random.Random(0).shuffle(listing)

    def unordered(params, **_):
        assert next(calls) < 20, "it loops"
        start = int(params["query_string"].get("continuation-token", 0))
        end = start + params["query_string"]["max-keys"]
        page = {"Contents": listing[start:end], "IsTruncated": end < len(listing), "NextContinuationToken": str(end)}
        return SimpleNamespace(status_code=200), page

    store.files._client.meta.events.register("before-call.s3.ListObjectsV2", unordered)
    assert store.commit(lambda manifest: manifest.roots.clear()).number == commits + 1


def test_a_server_without_conditional_writes_is_refused(s3):
    files = Store(s3["TEIKEI_STORE"]).files
    files._client.meta.events.register(
        "before-sign.s3", lambda request, **_: request.headers.__delitem__("If-None-Match")
    )
    with pytest.raises(TeikeiError, match="ignores If-None-Match"):
        files.create("lease", b"")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("TEIKEI_STORE", "s3://missing/teikei", "Create the bucket"),
        ("TEIKEI_STORE", "s3://", "s3://bucket/folder"),
        ("TEIKEI_STORE", "s3://key:hidden@bucket", "AWS_"),
        ("TEIKEI_STORE", "s3://two words", "no bucket's name"),
        ("TEIKEI_S3_ENDPOINT", "http://127.0.0.1:{}", "does not answer"),
        ("TEIKEI_S3_ENDPOINT", "two words", "no address"),
        ("AWS_SECRET_ACCESS_KEY", "", "no credentials"),
    ],
)
def test_wrong_settings_are_explained(s3, monkeypatch, name, value, message):
    monkeypatch.setenv(name, value.format(free_port()))
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    with pytest.raises(TeikeiError, match=message) as raised:
        Store(value if name == "TEIKEI_STORE" else s3["TEIKEI_STORE"]).manifest()
    assert "hidden" not in str(raised.value)


def whole_flow(teikei):
    for programmes in ("travel", "nature"):
        teikei("ingest", SAMPLE / programmes)
    teikei("labels", "add", *sorted(SAMPLE.glob("labels/travel*.csv")))
    teikei("train", "place", "--stages", 2, "--from-scratch", "--rounds", 12, "--name", "ours", "--promote", "--force")
    return teikei("models", "export", "ours").stdout, teikei("extract", "--fast", "--format", "jsonl").stdout


def test_workers_that_share_no_folder_give_the_bytes_of_a_folder_store(cluster, s3, tmp_path_factory):
    model, passages = whole_flow(Cluster(tmp_path_factory.mktemp("folder")))
    assert '"model": "ours"' in passages

    cluster.env |= s3
    cluster.start_redis()
    machines = [Cluster(tmp_path_factory.mktemp("machine")) for _ in range(2)]
    try:
        for machine in machines:
            machine.env |= s3 | {"TEIKEI_BROKER_URL": cluster.env["TEIKEI_BROKER_URL"]}
            machine.start_worker()
        assert whole_flow(cluster) == (model, passages)
    finally:
        for machine in machines:
            machine.close()
    shards = [{file.name for file in machine.folder.glob("cache/shards/*")} for machine in machines]
    assert all(shards) and shards[0] != shards[1]
    assert not any(runner.store.exists() for runner in (cluster, *machines))


def test_compaction_on_s3(teikei, s3):
    teikei.env |= s3
    teikei("ingest", SAMPLE / "nature")
    teikei("programmes", "remove", "nature02")
    before, store = teikei.records("extract", "--fast"), Store(s3["TEIKEI_STORE"])
    assert store.files.written("manifests/9") is None
    # S3 dates files by the second, so the very newest are spared at first.
    wait_for(lambda: not compact(store, 0).spared)
    assert [len(list(store.files.list(folder))) for folder in ("manifests", "bundles", "segments")] == [1, 1, 1]
    assert teikei.records("extract", "--fast") == before
