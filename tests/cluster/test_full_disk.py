"""The store can't be written in the middle of each job; then it can again, and the job is resumed."""

import errno
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cluster.conftest import Cluster, outcome
from tests.conftest import wait_for


class SmallDisk(Cluster):
    """Its store is a file system of 32 MB, in a mount namespace that ends with the test."""

    def __init__(self, folder):
        super().__init__(folder)
        self.store.mkdir()
        mount = "mount -t tmpfs -o size=32m tmpfs teikei-store && touch mounted && exec sleep 3600"
        keeper = self.spawn(["unshare", "--map-root-user", "--mount", "sh", "-c", mount]).pid
        wait_for((self.folder / "mounted").exists)
        self._enter = ["nsenter", f"--target={keeper}", "--user", "--mount", "--preserve-credentials", "--wd"]
        self._seen_from_here = Path(f"/proc/{keeper}/root{self.store}")

    def command(self, *arguments):
        return [*self._enter, *super().command(*arguments)]

    def __call__(self, *arguments, **options):
        return super().__call__(*arguments, process=True, **options)

    def rigged(self, *arguments):
        return [*self._enter, *super().rigged(*arguments)]

    def open_store(self):
        store = super().open_store()
        store.files._folder = self._seen_from_here
        return store

    def fill(self):
        with (self._seen_from_here / "filler").open("wb", buffering=0) as file, pytest.raises(OSError) as raised:
            while True:
                file.write(bytes(2**16))
        assert raised.value.errno == errno.ENOSPC

    def free(self):
        (self._seen_from_here / "filler").unlink()


def test_a_full_disk_then_resume(tmp_path, request, captions, undisturbed):
    probe = ["unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("this machine allows no private mount; the test of a file size limit stands in")
    cluster = SmallDisk(tmp_path)
    request.addfinalizer(cluster.close)
    cluster.start_all()

    def fill_then_free(job_id, _):
        cluster.fill()
        cluster.switch("gate", "")
        assert "No space left on device" in cluster.ended(job_id)["error"]
        cluster.records("programmes", "list")
        cluster.free()
        cluster("jobs", "resume", job_id)

    cluster.run_flow(captions, fill_then_free, timed=False)
    assert outcome(cluster) == undisturbed.outcome


def test_a_file_size_limit_then_resume(cluster, captions, undisturbed):
    cluster.start_all()

    def limit_then_lift(job_id, held):
        before = held.rlimit(resource.RLIMIT_FSIZE)
        children = [child for node in cluster.workers[0].children() for child in node.children()]
        for child in children:
            child.rlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
        cluster.switch("gate", "")
        assert "File too large" in cluster.ended(job_id)["error"]
        for child in children:
            child.rlimit(resource.RLIMIT_FSIZE, before)
        cluster("jobs", "resume", job_id)

    cluster.run_flow(captions, limit_then_lift, timed=False)
    assert outcome(cluster) == undisturbed.outcome
