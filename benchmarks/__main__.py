"""Times Teikei beside its peers in one run, and prints ratios. It needs redis-server and idle cores.

uv run --with-requirements benchmarks/peers.txt python -m benchmarks [CAPTIONS] [--part PART]...
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import boosting, interfaces, pipeline, scale, training
from benchmarks.harness import Bench
from orchestration.services.demo import SAMPLE

PARTS = {
    "pipeline": pipeline.against_peers,
    "workers": pipeline.on_two_cores,
    "rounds": boosting.against_peers,
    "fan-out": boosting.fan_out,
    "training": training.run,
    "interfaces": interfaces.run,
    "celery": scale.on_celery,
    "scale": scale.run,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("captions", nargs="?", type=Path, default=SAMPLE / "travel", help="a folder of SRT files")
parser.add_argument("--labelled", type=Path, default=SAMPLE / "travel", help="the folder that is trained on")
parser.add_argument("--labels", type=Path, nargs="+", default=sorted(SAMPLE.glob("labels/travel*.csv")))
parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
parser.add_argument("--repeats", type=int, default=3, help="a time is the median of so many runs")
arguments = parser.parse_args()

for part in arguments.part or PARTS:
    print(f"\n{part}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        labels = [path.resolve() for path in arguments.labels]
        bench = Bench(
            Path(folder), arguments.captions.resolve(), arguments.labelled.resolve(), labels, arguments.repeats
        )
        PARTS[part](bench)
