"""Rebuilds the bundled models.

    uv run python scripts/build_models.py CAPTIONS

CAPTIONS is a checkout of the collection that data/labels/README.md names.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from build_trailer_models import build_frequencies, build_trailer_models

from orchestration.archive.label_files import add_label_files
from orchestration.cli.running import foreground_job
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import ingest_paths
from orchestration.pipelines.training.passages import train
from orchestration.services.demo import load_sample
from schemas.jobs import Recipe
from teikei.models import BUNDLED
from teikei.tables import read_table
from workers.store import Store

DATA = Path(__file__).parent.parent / "data"


def load_training_data(job: Job, captions: Path, folder: Path) -> None:
    """Copies the labelled programmes into `folder`, under the ids that their labels use."""
    folder.mkdir(exist_ok=True)
    for listing in sorted(DATA.glob("labels/*.programmes.csv")):
        for row in read_table(listing.read_bytes(), str(listing), {"programme": (), "source": ()}).rows:
            shutil.copy2(captions / row.cells["source"], folder / f"{row.cells['programme']}.srt")
    ingest_paths(job, [folder, DATA / "written"])
    load_sample(job)
    add_label_files(job.store, sorted([*DATA.glob("labels/*.labels.csv"), *DATA.glob("written/labels/*.csv")]))


def main(captions: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, foreground_job(Store(f"{folder}/store"), local=True) as job:
        load_training_data(job, captions, Path(folder, "captions"))
        for kind in ("place", "person"):
            model = train(job, Recipe(kind=kind)).load(job.store)
            (BUNDLED / f"{kind}.json").write_bytes(model.to_bytes())
            print(kind, model.data, model.scores)
    build_frequencies(captions)
    build_trailer_models(captions)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
