import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from orchestration.archive.programmes import Archive
from schemas.manifest import STORE_FORMAT
from schemas.tables import INDEX
from tests.archive.conftest import HARBOUR, PASS, TEMPLE, snapshot, write
from workers.store import Store
from workers.store.index import append_index, read_index
from workers.store.segments import read_rows


@pytest.fixture
def store(tmp_path):
    return Store(str(tmp_path / "teikei-store"))


def add_root(name):
    return lambda manifest: manifest.roots.update({name: ""})


def newest_manifest():
    return min(Path("teikei-store/manifests").iterdir())


def test_a_change_that_fails_half_way_leaves_no_trace(store):
    before = store.commit(add_root("kept"))

    def change(manifest):
        manifest.labels = store.put("labels", b"half", "parquet")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.commit(change)
    assert store.manifest() == before


def test_a_write_that_fails_shows_no_part_of_its_file(store, monkeypatch):
    store.commit(add_root("kept"))
    before = snapshot(store.address)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    for attempt in (lambda: store.commit(add_root("lost")), lambda: store.put("segments", b"lost", "parquet")):
        with pytest.raises(OSError, match="No space"):
            attempt()
    assert snapshot(store.address) == before


def test_a_change_is_made_again_on_top_of_a_writer_who_got_in_first(store):
    seen = []

    def change(manifest):
        seen.append(list(manifest.roots))
        Store(store.address).commit(add_root("first"))  # the second time it changes nothing, so adds no manifest
        manifest.roots["second"] = ""

    store.commit(change)
    assert seen == [[], ["first"]]
    assert (store.manifest().number, list(store.manifest().roots)) == (2, ["first", "second"])


def test_no_commit_of_several_processes_is_lost(store):
    program = (
        "import sys; from workers.store import Store; store = Store(sys.argv[1]); print(flush=True); input()\n"
        "for _ in range(25): store.commit(lambda manifest: setattr(manifest, 'fences', manifest.fences + 1))"
    )
    command = [sys.executable, "-c", program, store.address]
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:  # all start together
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=300)
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert store.manifest().fences == store.manifest().number == 75


@pytest.mark.parametrize("seed", range(3))
def test_the_index_holds_each_files_last_row_in_a_few_files(store, seed):
    rng, expected = np.random.default_rng(seed), {}
    for step in range(30):
        rows = {f"{source}.srt": f"s{step}" if rng.random() < 0.7 else None for source in rng.choice(60, 4)}
        table = pa.Table.from_pylist([{"source": one, "segment": segment} for one, segment in rows.items()], INDEX)
        manifest = store.commit(lambda manifest, table=table: append_index(store, manifest, table))
        expected = {source: segment for source, segment in (expected | rows).items() if segment}
        found = read_index(store, manifest, ["source", "segment"]).to_pydict().values()
        assert sorted(zip(*found, strict=True)) == sorted(expected.items()) and len(manifest.index) <= 6


def test_files_are_named_by_content_carry_a_version_and_never_change(user):
    write("in/a.srt"), write("in/b.srt", PASS)
    user("ingest", "in")
    before = snapshot()
    write("in/a.srt", TEMPLE)
    user("ingest", "in")
    user("programmes", "remove", "b")
    user("catalogue", "attach", write("catalogue.csv", "programme,title\na,寺\n"))
    after = {name: data for name, data in snapshot().items() if not name.startswith("jobs/")}
    assert all(after[name] == data for name, data in before.items() if not name.startswith("jobs/"))
    assert {name.split("/")[0] for name in after} == {"manifests", "index", "bundles", "segments", "catalogue"}
    for name, data in after.items():
        if name.startswith("manifests/"):
            assert json.loads(data)["format"] == STORE_FORMAT
        else:
            assert Path(name).stem == hashlib.sha256(data).hexdigest()[:32]
            assert pq.read_schema(pa.BufferReader(data)).metadata[b"teikei.format"] == str(STORE_FORMAT).encode()


def test_a_copy_of_the_store_needs_neither_the_original_nor_the_captions(user, monkeypatch):
    user("ingest", write("in/a.srt"))
    shutil.move("teikei-store", "elsewhere"), shutil.rmtree("in")
    monkeypatch.setenv("TEIKEI_STORE", "elsewhere")
    user("extract")
    assert read_rows(store := Store("elsewhere"), Archive(store).rows())["text"].to_pylist() == HARBOUR


COMMANDS = [("programmes", "list"), ("ingest", "new.srt"), ("extract",), ("catalogue", "export"), ("compact",)]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_later_format_is_refused_and_left_alone(user, command):
    user("ingest", write("a.srt")), write("new.srt", PASS)
    newest_manifest().write_text(json.dumps({"format": STORE_FORMAT + 1, "index": "of another shape"}))
    before = snapshot()
    assert (
        f"format {STORE_FORMAT + 1}, and this Teikei reads up to {STORE_FORMAT}. Upgrade"
        in user(*command, status=1).err
    )
    assert snapshot() == before


@pytest.mark.parametrize("text", ["", '{"format": 1, "ind', "{}", "[]", '{"format": 1, "index": 3}'])
def test_a_damaged_manifest_is_named(user, text):
    user("ingest", write("a.srt"))
    newest_manifest().write_text(text)
    assert f"{newest_manifest().name} is damaged. Restore it" in user("programmes", "list", status=1).err


def test_a_cut_off_or_missing_table_is_named(user):
    user("ingest", write("a.srt"))
    (index,) = Path("teikei-store/index").iterdir()
    index.write_bytes(index.read_bytes()[:100])
    assert f"{index.name} is damaged" in user("programmes", "list", status=1).err
    index.unlink()
    assert f"{index.name} is missing" in user("programmes", "list", status=1).err
