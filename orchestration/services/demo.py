"""The sample archive, from captions to a trained model and its passages."""

from pathlib import Path
from typing import Any, NamedTuple

import teikei
from orchestration.archive.catalogue import attach_catalogue
from orchestration.archive.example_trailers import add_examples, read_example_files
from orchestration.archive.label_files import add_label_files
from orchestration.archive.labels import read_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import promote
from orchestration.archive.results import read_passages
from orchestration.engine.context import Job
from orchestration.pipelines.chapters import chapters_job
from orchestration.pipelines.evaluation import evaluate
from orchestration.pipelines.extraction import extract_passages
from orchestration.pipelines.ingest.parsing import ingest_paths
from orchestration.pipelines.standard_jobs import extract_job
from orchestration.pipelines.trailers.composing import trailer_job
from orchestration.pipelines.training.passages import train
from schemas.jobs import ChaptersSpec, ExtractSpec, Recipe, TrailerSpec
from teikei.trailers.records import Record

SAMPLE = Path(teikei.__file__).parent / "sample"
_HELD_OUT = ("travel04", "travel09", "travel13")
_TRAILED = "travel14"


class Demo(NamedTuple):
    passages: list[dict[str, Any]]  # of the programmes that were held out
    report: dict[str, Any]  # the scores on those
    trailers: list[Record]  # of one programme that the bundled trailer model was not trained on


def load_sample(job: Job) -> None:
    ingest_paths(job, [SAMPLE / "travel", SAMPLE / "nature"])
    add_label_files(job.store, sorted((SAMPLE / "labels").glob("*.csv")))
    add_examples(job.store, read_example_files(job.store, sorted((SAMPLE / "trailers").glob("*.jsonl"))))
    attach_catalogue(job.store, SAMPLE / "catalogue.csv")


def run_demo(job: Job) -> Demo:
    """Trains from nothing on all but _HELD_OUT, so that what is shown for those is a fair sample."""
    load_sample(job)
    labels = read_labels(Archive(job.store), "place")
    model = train(job, Recipe(kind="place"), "demo", {one: own for one, own in labels.items() if one not in _HELD_OUT})
    promote(job.store, model.name)
    extract_passages(job, [model])
    report = evaluate(job, model) or {}
    trailers = [one for one in trailer_job(job, TrailerSpec()).trailers if one["programme"] == _TRAILED]
    tables = read_passages(Archive(job.store), [model], _HELD_OUT)
    return Demo([row for table in tables for row in table.to_pylist()], report, trailers)


def complete_demo(job: Job) -> None:
    """What the console shows beside places and trailers: people and chapters."""
    extract_job(job, ExtractSpec())
    chapters_job(job, ChaptersSpec())
