"""Rebuilds the bundled word frequencies and trailer models. build_models.py runs this too.

uv run python scripts/build_trailer_models.py CAPTIONS [--keep-frequencies]
"""

import re
import sys
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from orchestration.archive.example_trailers import add_examples, read_example_files
from orchestration.archive.programmes import Archive
from orchestration.cli.running import foreground_job
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import ingest_paths
from orchestration.pipelines.training.passages import train
from orchestration.pipelines.training.trailers import count_words
from orchestration.services.demo import load_sample
from schemas.jobs import Recipe
from teikei.hashing import word_hash
from teikei.models import BUNDLED
from teikei.tables import read_table
from teikei.timecodes import parse_time
from teikei.trailers.frequencies import FREQUENCIES_FILE
from teikei.trailers.model import PAPER_MODEL_FILE
from workers.store import Store

DATA = Path(__file__).parent.parent / "data" / "trailers"
COUNTED = 3000  # programmes


@contextmanager
def job_over(files: Mapping[str, bytes]) -> Iterator[Job]:
    """In a new store that holds the files under these ids."""
    with tempfile.TemporaryDirectory() as folder, foreground_job(Store(f"{folder}/store"), local=True) as job:
        (copies := Path(folder, "captions")).mkdir()
        for programme, data in files.items():
            (copies / f"{programme}.srt").write_bytes(data)
        ingest_paths(job, [copies])
        yield job


def build_frequencies(captions: Path) -> None:
    held_out = (DATA / "held-out.txt").read_text("utf-8").split()
    files = {
        unicodedata.normalize("NFC", file.relative_to(captions).as_posix()): file for file in captions.rglob("*.srt")
    }
    drawn = sorted((name for name in files if not any(part in name for part in held_out)), key=word_hash)[:COUNTED]
    with job_over({str(number): files[name].read_bytes() for number, name in enumerate(drawn)}) as job:
        frequencies = count_words(job, archive := Archive(job.store), archive.ids)
    FREQUENCIES_FILE.write_text(frequencies.model_dump_json() + "\n", "utf-8")
    print("frequencies", frequencies.programmes, "programmes", len(frequencies.words), "words")


def tagged_part(captions: Path, cells: Mapping[str, str]) -> bytes:
    """The whole file, or its cues from `start` to `end`: the travel narration that closes a drama."""
    data = (captions / cells["source"]).read_bytes()
    if not cells["start"]:
        return data
    cues = ((re.search(r"(\S+) -->", cue), cue) for cue in re.split(r"(?:\r?\n){2,}", data.decode("utf-8-sig")))
    start, end = float(cells["start"]) - 0.5, float(cells["end"])
    return "\n\n".join(cue for time, cue in cues if time and start <= parse_time(time[1]) <= end).encode()


def build_trailer_models(captions: Path) -> None:
    listing = DATA / "tags.programmes.csv"
    rows = read_table(
        listing.read_bytes(), str(listing), dict.fromkeys(("programme", "source", "start", "end"), ())
    ).rows
    with job_over({row.cells["programme"]: tagged_part(captions, row.cells) for row in rows}) as job:
        load_sample(job)
        add_examples(job.store, read_example_files(job.store, [DATA / "tags.jsonl"]))
        for method, file in (("default", BUNDLED / "trailer.json"), ("paper", PAPER_MODEL_FILE)):
            model = train(job, Recipe(kind="trailer", method=method)).load(job.store)
            file.write_bytes(model.to_bytes())
            print("trailer", method, model.data)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if "--keep-frequencies" not in sys.argv:
        build_frequencies(Path(sys.argv[1]))
    build_trailer_models(Path(sys.argv[1]))
