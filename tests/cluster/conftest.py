"""A cluster of real processes, an archive of several shards, and what an undisturbed run makes of it."""

import json
import os
import random
import shutil
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import psutil
import pytest

from orchestration.engine.records import LIVE
from orchestration.services.demo import SAMPLE
from orchestration.services.job_status import describe_job
from teikei.captions import read_captions
from teikei.timecodes import format_time
from tests.cluster.rig import short_spans
from tests.conftest import Teikei, is_ready, wait_for
from workers.store import Store

LABELS = sorted(SAMPLE.glob("labels/travel*.csv"))
TRAIN = ("train", "place", "--name", "own", "--promote", "--force", "--from-scratch", "--rounds", 30, "--stages", 2)
EXTRACT = ("extract", "--kind", "place", "--fast")
# A task in the middle of each job.
MIDDLES = {"ingest": "^ingest, shard [2-9]", "train": "^stage 2, round 5,", "extract": "^extract, shard [2-9]"}
BACK_AT_WORK_SECONDS = 30
# Shorter than the default, to spare the waiting. Set the variable to time the failures with another.
LAPSE_SECONDS = float(os.environ.get("TEIKEI_LAPSE_SECONDS", 3))


class Cluster(Teikei):
    """Its workers and orchestrators run under `rig.py`."""

    def __init__(self, folder):
        super().__init__(folder)
        self.env["TEIKEI_LAPSE_SECONDS"] = str(LAPSE_SECONDS)

    def __call__(self, *arguments, **options):
        with mock.patch("teikei.passages.cascade.span_learning", short_spans):
            return super().__call__(*arguments, **options)

    def rigged(self, *arguments):
        return [sys.executable, "-P", Path(__file__).with_name("rig.py"), *map(str, arguments)]

    def start(self, *arguments, **env):
        return self.spawn(self.rigged(*arguments), **env)

    def open_store(self):
        return Store(str(self.store))

    def start_all(self, workers=1, processes=1):
        self.server = self.start_redis()
        self.start_services(workers, processes)

    def start_services(self, workers=1, processes=1):
        self.orchestrator = self.start("orchestrator")
        self.workers = [self.start("worker", "--concurrency", processes) for _ in range(workers)]
        wait_for(lambda: all(map(is_ready, self.workers)) and logged(self.orchestrator, "Running the jobs"))

    def switch(self, name, text):
        (self.folder / "switch").write_text(text)
        (self.folder / "switch").replace(self.folder / name)

    def submit(self, *arguments):
        return self(*arguments, "--detach").stdout.strip()

    def job(self, job_id):
        return describe_job(self.open_store(), job_id).model_dump()

    def ended(self, job_id):
        wait_for(lambda: self.job(job_id)["state"] not in LIVE, 300)
        return self.job(job_id)

    def finish(self, job_id):
        job = self.ended(job_id)
        assert (job["state"], job["error"], job["failures"]) == ("done", None, [])
        return job

    def finished_tasks(self):
        log = self.folder / "finished.log"
        return log.read_text().splitlines() if log.exists() else []

    @contextmanager
    def gate(self, labels):
        """Gives a function that waits for a task to be held, and returns its process."""
        for mark in self.folder.glob("held-*"):
            mark.unlink()
        self.switch("gate", labels)
        yield lambda: psutil.Process(int(wait_for(lambda: list(self.folder.glob("held-*")), 300)[0].name[5:]))
        self.switch("gate", "")

    def run_flow(self, captions, disturb=None, timed=True):
        """Ingests, trains and extracts, detached. `disturb(job, process)` is called in the middle of each job.

        Returns the jobs, each with the seconds from `disturbed_at` until it had got further.
        """
        jobs = {}
        for command in (("ingest", captions), TRAIN, EXTRACT):
            if command is TRAIN:
                self("labels", "add", *LABELS)
            with self.gate(MIDDLES[command[0]] if disturb else "") as held:
                job_id = self.submit(*command)
                if disturb:
                    process = held()
                    label = (self.folder / f"held-{process.pid}").read_text()
                    self.disturbed_at = time.monotonic()
                    disturb(job_id, process)
            pause = self._pause(job_id, label) if disturb and timed else 0
            jobs[command[0]] = self.finish(job_id) | {"pause": pause}
        return jobs

    def _pause(self, job_id, label):
        """Until the task that was held has been run, and the job's record has moved on after that."""
        wait_for(lambda: label in self.finished_tasks())
        then = self.job(job_id)

        def moved():
            job = self.job(job_id)
            return job["state"] not in LIVE or (job["phase"], job["done"]) != (then["phase"], then["done"])

        wait_for(moved)
        return time.monotonic() - self.disturbed_at


def logged(process, text):
    return text in process.log.read_text()


def outcome(teikei):
    """The model and the stored results, as bytes. Nothing may be left to extract."""
    before = teikei.open_store().manifest().results
    passages = teikei(*EXTRACT, "--format", "jsonl", "--min-score", 0, "--all-versions", TEIKEI_BROKER_URL="").stdout
    assert teikei.open_store().manifest().results == before
    return teikei("models", "export", "own").stdout, passages


@pytest.fixture
def cluster(tmp_path):
    runner = Cluster(tmp_path)
    yield runner
    runner.close()


@pytest.fixture(scope="session")
def captions(shared_folder):
    """The sample's travel programmes, and enough others, dealt from their sentences, for five shards."""
    return shared_folder("archive", _write_captions) / "captions"


def _write_captions(parent):
    folder = shutil.copytree(SAMPLE / "travel", parent / "captions")
    texts = [text for file in sorted(folder.iterdir()) for text in read_captions(file.read_bytes(), file.name).texts]
    for number in range(60):
        times = [format_time(5.0 * cue).replace(".", ",") for cue in range(101)]
        cues = (
            f"{cue + 1}\n{times[cue]} --> {times[cue + 1]}\n{text}\n\n"
            for cue, text in enumerate(random.Random(number).sample(texts, 100))
        )
        # Shards are cut by bytes, and blank lines take no time to parse.
        (folder / f"dealt{number:02}.srt").write_text("".join(cues) + "\n" * 30_000)


@pytest.fixture(scope="session")
def undisturbed(shared_folder, captions):
    """In the foreground, in one process, with no Redis."""

    def run(folder):
        teikei = Cluster(folder)
        for command in (("ingest", captions), ("labels", "add", *LABELS), TRAIN, EXTRACT):
            teikei(*command)
        (folder / "outcome.json").write_text(json.dumps(outcome(teikei)))

    folder = shared_folder("undisturbed", run)
    model, passages = json.loads((folder / "outcome.json").read_text())
    assert len(json.loads(model)["stages"]) == 2 and passages.count("\n") > 100
    return SimpleNamespace(outcome=(model, passages), store=folder / "teikei-store")
