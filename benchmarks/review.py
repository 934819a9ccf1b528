"""Measures what one round of review gains on series that the model has not seen.

    uv run python benchmarks/review.py CAPTIONS

CAPTIONS is as for scripts/build_models.py. The model is built as the bundled one is, but without the held-out factual
series. It learns a sheet of verdicts on every other episode of those, and is scored on the rest; then the halves swap.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parent.parent / "scripts"))

from accuracy import MIXED, genre_of
from labelled import Labelled, labelled_programmes
from passage_models import corpus_of, first_stage, labels_of, whole_model

from teikei.labels import Label, Verdict, read_found
from teikei.passages.cascade import Training, train_cascade
from teikei.passages.corpus import MemoryCorpus
from teikei.passages.evaluation import find_labelled
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Labels, Tally, judged, scores, tally


def reviewed(model: PassageModel, programmes: Sequence[Labelled]) -> Labels:
    """The sheet that `teikei review` writes, with the verdicts that the complete labels imply."""
    with tempfile.TemporaryDirectory() as folder:

        def teikei(*arguments: str) -> bytes:
            command = [sys.executable, "-m", "orchestration", *arguments]
            return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout

        Path(folder, "model.json").write_bytes(model.to_bytes())
        files = [shutil.copy(one.path, Path(folder, f"{one.programme}.srt")) for one in programmes]
        teikei("ingest", *map(str, files))
        teikei("models", "import", "model.json", "--name", "base")
        teikei("models", "promote", "base", "--force")
        teikei("extract", "--kind", model.kind, "--format", "jsonl")
        sheet = teikei("review", "--kind", model.kind, "--format", "jsonl")
    labels, verdicts = labels_of(programmes, model.kind), defaultdict[str, list[Label]](list)
    for row in sheet.splitlines():
        found = read_found(json.loads(row)["found"])
        for _, right in judged(labels.get(found.programme, []), [found._asdict()])[1]:
            verdicts[found.programme].append(found._replace(verdict=Verdict.YES.value) if right else found)
    return verdicts


def gain_interval(before: list[Tally], after: list[Tally]) -> list[float]:
    """95%, by a paired bootstrap over programmes."""
    draws = np.random.default_rng(0).integers(len(before), size=(2000, len(before)))
    gains = [scores([after[one] for one in draw])["f1"] - scores([before[one] for one in draw])["f1"] for draw in draws]
    return np.percentile(gains, [2.5, 97.5]).round(2).tolist()


def measure(corpus: MemoryCorpus, first: PassageModel, held_out: Sequence[Labelled]) -> None:
    new = sorted((one for one in held_out if genre_of(one) == MIXED), key=lambda one: one.path)
    series = {one.series for one in new}
    base = whole_model(corpus, first, (one for one in held_out if one.series not in series))
    before, after = list[Tally](), list[Tally]()
    for taught_on, scored_on in ((new[::2], new[1::2]), (new[1::2], new[::2])):
        taught = train_cascade(corpus, Training(first.kind), reviewed(base, taught_on), base)
        labels = labels_of(scored_on, first.kind)
        for tallies, found in zip((before, after), find_labelled(corpus, [base, taught], labels), strict=True):
            tallies += [tally(own, found[programme]) for programme, own in labels.items()]
    print(f"{first.kind}: {sum(one.labels for one in before)} passages in {len(before)} programmes")
    for name, tallies in (("before", before), ("after", after)):
        print(f"  {name}", {score: scores(tallies)[score] for score in ("precision", "recall", "f1")})
    print("  gain in F1, 95%:", gain_interval(before, after), flush=True)


def main(captions: Path) -> None:
    programmes = labelled_programmes(captions)
    corpus = corpus_of(programmes)
    trained, held_out = ([one for one in programmes if one.held_out == held] for held in (False, True))
    for kind in ("place", "person"):
        measure(corpus, first_stage(corpus, trained, kind), held_out)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
