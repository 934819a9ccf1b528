"""Runs commands as a user would, and measures them from outside."""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from orchestration.engine.pools.nodes import live_nodes
from teikei.errors import Unavailable
from workers.broker import BULK, ROUNDS
from workers.settings import Settings

TEIKEI = [sys.executable, "-P", "-m", "orchestration"]
SOME_REFUSED = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    processor: float  # seconds, with those of its local workers

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.processor:.2f} s of processor), {self.megabytes:,.0f} MB"


@dataclass
class Bench:
    folder: Path
    captions: Path
    labelled: Path
    labels: list[Path]
    repeats: int

    def __post_init__(self) -> None:
        self.store = self.folder / "store"
        # An installed package has its bytecode, whatever this shell says.
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        self.env = {name: value for name, value in inherited.items() if not name.startswith("TEIKEI_")} | {
            "TEIKEI_STORE": str(self.store),
            "TEIKEI_CACHE": str(self.folder / "cache"),
            "TEIKEI_WORKERS": "1",
        }

    def files(self) -> list[Path]:
        return sorted(self.captions.rglob("*.srt"))

    def run(self, *arguments: object, program: list[str] = TEIKEI, **env: str) -> Cost:
        """Once, with start-up. Standard output is left in the file `output`."""
        with (self.folder / "output").open("wb") as output, (self.folder / "log").open("wb") as log:
            start = time.perf_counter()
            # A child's peak starts from its parent's, so it is started by a small process and not by this one.
            command = [sys.executable, "-S", "-c", _MEASURE, self.folder / "usage", *program, *map(str, arguments)]
            status = subprocess.call(command, cwd=self.folder, env=self.env | env, stdout=output, stderr=log)
            seconds = time.perf_counter() - start
        if status not in (0, SOME_REFUSED):
            raise SystemExit((self.folder / "log").read_text())
        return Cost(seconds, *map(float, (self.folder / "usage").read_text().split()))

    def median(self, *arguments: object, store: Path | None = None, **env: str) -> Cost:
        """Each run starts from a copy of `store`, or from no store, so that no run finds another's results."""
        costs = []
        for _ in range(self.repeats):
            self.reset(store)
            costs.append(self.run(*arguments, **env))
        return sorted(costs)[len(costs) // 2]

    def reset(self, store: Path | None = None) -> None:
        for folder in (self.store, self.folder / "cache"):
            shutil.rmtree(folder, ignore_errors=True)
        if store:
            shutil.copytree(store, self.store, copy_function=os.link)

    def keep(self, name: str) -> Path:
        """A copy of the store as it is now."""
        return Path(shutil.copytree(self.store, self.folder / name, copy_function=os.link))

    def warm_up(self) -> None:
        """Compiles the kernels, which a user waits for only once."""
        self.run("demo")

    def load_labelled(self) -> None:
        self.reset()
        self.run("ingest", self.labelled)
        self.run("labels", "add", *self.labels)

    def timed(self, work: Callable[[], object]) -> float:
        """In this process."""
        seconds = []
        for _ in range(self.repeats):
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
        return statistics.median(seconds)

    @contextmanager
    def cluster(self) -> Iterator["Cluster"]:
        """A Redis on loopback, and two workers of one process each."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        url, worker = f"redis://127.0.0.1:{port}/0", [*TEIKEI, "worker", "--concurrency", "1"]
        with ExitStack() as stack:
            processes = []
            for command in (["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], worker, worker):
                quiet, env = subprocess.DEVNULL, self.env | {"TEIKEI_BROKER_URL": url}
                processes.append(psutil.Popen(command, cwd=self.folder, env=env, stdout=quiet, stderr=quiet))
                stack.callback(stack.enter_context(processes[-1]).terminate)
            _wait_for_workers(url)
            yield Cluster(url, processes)


class Cluster(NamedTuple):
    url: str
    processes: list[psutil.Popen]

    def peaks(self) -> str:
        def peak(process: psutil.Process) -> float:
            return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

        server, *workers = self.processes
        largest = max(peak(one) for worker in workers for one in (worker, *worker.children(recursive=True)))
        return f"largest worker process {largest:,.0f} MB, Redis {peak(server):,.0f} MB"


_MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{usage.ru_maxrss / 1024} {usage.ru_utime + usage.ru_stime}")
sys.exit(os.waitstatus_to_exitcode(status))
"""


def _wait_for_workers(url: str) -> None:
    for _ in range(600):
        with suppress(Unavailable):
            nodes = live_nodes(Settings(broker_url=url))
            if len(nodes.processes(BULK)) == len(nodes.processes(ROUNDS)) == 2:
                return
        time.sleep(0.2)
    raise SystemExit("The workers did not start.")


def copy_captions(files: list[Path], root: Path, folder: Path, copies: int) -> None:
    """Each copy has another id and other bytes, so that nothing stored can stand in for reading it."""
    for copy in range(copies):
        for file in files:
            target = folder / f"copy{copy}" / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            last_cue = f"\n\n9999\n03:00:00,000 --> 03:00:01,000\n{copy}\n"
            data = file.read_bytes()
            target.write_bytes(data + last_cue.encode("utf-16-le" if data.startswith(b"\xff\xfe") else "ascii"))


def report(name: str, *figures: object) -> None:
    print(f"  {name:<52}{'; '.join(map(str, figures))}", flush=True)
