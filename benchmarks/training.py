"""Whole trainings, on the labels given and on ten times as many."""

import csv
import json

from benchmarks.harness import Bench, copy_captions, report
from benchmarks.pipeline import compare_pools

_COPIES = 10
_DEFAULT = ["train", "place", "--from-scratch", "--without", "small", "--without", "encoder"]
_PAPER = ["train", "place", "--method", "paper"]


def run(bench: Bench) -> None:
    bench.warm_up()
    bench.load_labelled()
    labelled = bench.keep("labelled")
    for name, arguments in (("default", _DEFAULT), ("paper", _PAPER)):
        report(f"{name}, two processes", bench.median(*arguments, store=labelled, TEIKEI_WORKERS="2"), _examples(bench))
    _load_copies(bench)
    copies, bench.repeats = bench.keep("copies"), 1
    for name, arguments in (("default", _DEFAULT), ("paper", _PAPER)):
        compare_pools(bench, f"{name}, labels x {_COPIES}", list(arguments), copies)
        report("", _examples(bench))


def _load_copies(bench: Bench) -> None:
    folder, labels = bench.folder / "captions", bench.folder / "labels.csv"
    copy_captions(sorted(bench.labelled.rglob("*.srt")), bench.labelled, folder, _COPIES)
    rows = [row for file in bench.labels for row in csv.DictReader(file.read_text("utf-8").splitlines())]
    with labels.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"programme": f"copy{n}/{row['programme']}"} for n in range(_COPIES) for row in rows)
    bench.reset()
    bench.run("ingest", folder, TEIKEI_WORKERS="2")
    bench.run("labels", "add", labels)


def _examples(bench: Bench) -> str:
    """Of the model that was trained last."""
    bench.run("models", "export", (bench.folder / "output").read_text().strip())
    data = json.loads((bench.folder / "output").read_bytes())["data"]
    return f"{data['stage 1 positives'] + data['stage 1 negatives']:,} examples in stage 1"
