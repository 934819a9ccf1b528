"""Real parts for the tests: the command line, a Redis on loopback, and worker processes."""

import fcntl
import io
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from pathlib import Path
from unittest import mock

import psutil
import pytest
import redis

from orchestration.cli.app import run
from orchestration.services.demo import SAMPLE
from workers.version import code_version

# A shell that runs the tests in the background has them ignore Ctrl-C, and the commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart(session):
    """Compiles the kernels before pytest-xdist starts its workers, which would each compile them all."""
    if not session.config.pluginmanager.has_plugin("dsession"):
        return
    with tempfile.TemporaryDirectory() as folder, suppress(Exception):  # a fault is for the tests to report
        teikei = Teikei(folder)
        teikei("extract", "--fast", "--explain", *sorted(SAMPLE.glob("travel/travel0[1-5].srt")))
        teikei("labels", "add", *sorted(SAMPLE.glob("labels/travel0[1-5].csv")))
        for method in ("default", "paper"):
            teikei("train", "place", "--method", method, "--stages", 2, "--rounds", 2)
            teikei("trailer", "--method", method, "--programme", "travel01")
        teikei("chapters")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def is_ready(worker):
    """Whether both of its nodes take tasks."""
    assert worker.poll() is None, worker.log.read_text()
    return worker.log.read_text().count(" ready.") >= 2


class Teikei:
    """Runs the command line in a folder of its own, and ends every process that it starts."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.store = self.folder / "teikei-store"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("TEIKEI_")} | {
            "TEIKEI_WORKERS": "1",
            "TEIKEI_CACHE": str(self.folder / "cache"),
            "TEIKEI_CODE_VERSION": code_version(),
        }
        self.processes = []

    def command(self, *arguments):
        return [str(Path(sys.executable).with_name("teikei")), *map(str, arguments)]

    def __call__(self, *arguments, status=0, stdin=None, process=False, **env):
        """Runs a command to its end: in this process, unless `process` is set."""
        env = self.env | env
        how = self._in_new_process if process else self._in_this_process
        done = how(arguments, stdin, env)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def _in_new_process(self, arguments, stdin, env):
        options = {"input": stdin, "capture_output": True, "encoding": "utf-8", "timeout": 600}
        return subprocess.run(self.command(*arguments), cwd=self.folder, env=env, **options)

    def _in_this_process(self, arguments, stdin, env):
        def stream(text=""):
            return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", "backslashreplace", write_through=True)

        out, err = stream(), stream()
        with (
            chdir(self.folder),
            mock.patch.dict(os.environ, env, clear=True),
            mock.patch.multiple(sys, stdin=stream(stdin or ""), stdout=out, stderr=err),
            pytest.raises(SystemExit) as ended,
        ):
            run([str(argument) for argument in arguments])
        # Read as from a pipe in text mode, which translates line ends.
        texts = [io.TextIOWrapper(io.BytesIO(one.buffer.getvalue()), "utf-8").read() for one in (out, err)]
        return subprocess.CompletedProcess(arguments, ended.value.code or 0, *texts)

    def records(self, *arguments, **options):
        return [json.loads(line) for line in self(*arguments, "--format", "jsonl", **options).stdout.splitlines()]

    def start(self, *arguments, **env):
        """In the background. Its output goes to the file `process.log`."""
        return self.spawn(self.command(*arguments), **env)

    def spawn(self, command, **env):
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("wb") as file:
            process = psutil.Popen(command, cwd=self.folder, env=self.env | env, stdout=file, stderr=file)
        process.log = log
        self.processes.append(process)
        return process

    def start_redis(self):
        """Sets TEIKEI_BROKER_URL. Called again, it starts an empty Redis at the same address."""
        assert shutil.which("redis-server"), "these tests need redis-server; scripts/test installs it"
        url = self.env.setdefault("TEIKEI_BROKER_URL", f"redis://127.0.0.1:{free_port()}/0")
        self.redis = redis.Redis.from_url(url)
        port = self.redis.get_connection_kwargs()["port"]
        process = self.spawn(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""])

        def answers():
            with suppress(redis.ConnectionError):
                return self.redis.ping()

        wait_for(answers)
        return process

    def start_worker(self, processes=1, **env):
        worker = self.start("worker", "--concurrency", processes, **env)
        wait_for(lambda: is_ready(worker))
        return worker

    def kill(self, process):
        with suppress(psutil.NoSuchProcess):
            for one in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    one.kill()
        process.wait()

    def close(self):
        for process in reversed(self.processes):
            self.kill(process)


@pytest.fixture
def teikei(tmp_path):
    runner = Teikei(tmp_path)
    yield runner
    runner.close()


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """Gives a function that returns a folder, which `fill(folder)` fills once for all of pytest-xdist's workers."""
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent

    def filled(name, fill):
        folder, done = root / name, root / f"{name}.done"
        with (root / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)  # another worker failed to fill it
                folder.mkdir()
                fill(folder)
                done.touch()
        return folder

    return filled


@pytest.fixture(scope="session")
def sample_store(shared_folder):
    def fill(folder):
        runner = Teikei(folder)
        runner("ingest", SAMPLE / "travel")
        runner("labels", "add", *sorted(SAMPLE.glob("labels/travel*.csv")))

    return shared_folder("sample", fill) / "teikei-store"


@pytest.fixture
def labelled(teikei, sample_store):
    """`teikei`, with the sample's travel programmes and their labels in its store."""
    shutil.copytree(sample_store, teikei.store)
    return teikei
