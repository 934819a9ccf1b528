"""Measures what one round of review gains on a genre that the model has not seen.

    uv run python benchmarks/review.py CAPTIONS

CAPTIONS is as for scripts/build_models.py. The base models are trained as the bundled ones are, but without the
variety series. They learn the verdicts in data/review/, and are scored on the episodes that have none.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parent.parent / "scripts"))

from build_models import DATA, load_training_data

from orchestration.archive.label_files import add_label_files
from orchestration.archive.labels import read_labels, remove_labels
from orchestration.archive.programmes import Archive
from orchestration.cli.running import foreground_job
from orchestration.pipelines.evaluation import find_labelled
from orchestration.pipelines.training.passages import train
from schemas.jobs import Recipe
from teikei.passages.scoring import Tally, scores, tally
from workers.store import Store

GENRE = "wafu"
REVIEWED = [f"{GENRE}{episode:02}" for episode in (2, 4, 5, 8, 13, 14, 15, 16, 21, 23)]


def gain_interval(before: list[Tally], after: list[Tally]) -> list[float]:
    """95%, by a paired bootstrap over programmes."""
    draws = np.random.default_rng(0).integers(len(before), size=(2000, len(before)))
    gains = [scores([after[one] for one in draw])["f1"] - scores([before[one] for one in draw])["f1"] for draw in draws]
    return np.percentile(gains, [2.5, 97.5]).round(2).tolist()


def main(captions: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, foreground_job(Store(f"{folder}/store"), local=True) as job:
        load_training_data(job, captions, Path(folder, "captions"))
        remove_labels(job.store, REVIEWED, None)
        add_label_files(job.store, sorted(DATA.glob("review/variety-*.csv")))
        archive = Archive(job.store)
        for kind in ("person", "place"):
            labels = read_labels(archive, kind)
            others = {one: own for one, own in labels.items() if not one.startswith(GENRE)}
            verdicts = {one: own for one, own in labels.items() if one in REVIEWED}
            unseen = {one: own for one, own in labels.items() if one not in others and one not in verdicts}
            base = train(job, Recipe(kind=kind), labels=others)
            taught = train(job, Recipe(kind=kind, base=base.name), labels=verdicts)
            found = find_labelled(job, archive, [base.load(job.store), taught.load(job.store)], unseen)
            before, after = ([tally(own, some[one]) for one, own in unseen.items()] for some in found)
            print(f"{kind}: {sum(one.labels for one in before)} passages in {len(unseen)} programmes")
            for name, tallies in (("before", before), ("after", after)):
                print(f"  {name}", {score: scores(tallies)[score] for score in ("precision", "recall", "f1")})
            print("  gain in F1, 95%:", gain_interval(before, after), flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
