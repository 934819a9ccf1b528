"""Scores the passage methods on real series that nothing was trained on, and prints a table.

    uv run python benchmarks/accuracy.py CAPTIONS [FOLDER]

CAPTIONS is as for scripts/build_models.py. The held-out series are dealt into folds. Each fold is scored by a model
built as the bundled one is, but without that fold. Those models are kept in FOLDER, if it is given.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "scripts"))

from labelled import Labelled, labelled_programmes
from passage_models import corpus_of, first_stage, labels_of, whole_model

from teikei.passages.cascade import Training, train_cascade
from teikei.passages.corpus import MemoryCorpus
from teikei.passages.evaluation import find_labelled
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Found, intervals, scores, tally

FOLDS = 3
TRAVEL, MIXED = "紀行", "mixed"


def genre_of(programme: Labelled) -> str | None:
    """None for excerpts, which were picked by a model."""
    if programme.series == "真田丸":
        return TRAVEL if programme.programme.startswith("sanada") else None
    return None if programme.programme.startswith(("excerpt", "doubtful", "drama")) else MIXED


def folds_of(held_out: Sequence[Labelled]) -> Iterator[list[Labelled]]:
    series = sorted({one.series for one in held_out if genre_of(one)})
    for fold in range(FOLDS):
        yield [one for one in held_out if one.series in series[fold::FOLDS]]


def fold_models(
    corpus: MemoryCorpus, first: PassageModel, held_out: Sequence[Labelled]
) -> Iterator[tuple[PassageModel, list[Labelled]]]:
    for fold in folds_of(held_out):
        left_out = {one.series for one in fold}
        model = whole_model(corpus, first, (one for one in held_out if one.series not in left_out))
        yield model, [one for one in fold if genre_of(one)]


def table_row(name: str, kind: str, programmes: Sequence[Labelled], found: Found) -> str:
    cells = [name, kind]
    for genre in (TRAVEL, MIXED):
        labels = labels_of((one._replace(labels=one.unpicked) for one in programmes if genre_of(one) == genre), kind)
        tallies = [tally(own, found.get(programme, [])) for programme, own in labels.items()]
        score, (low, high) = scores(tallies), intervals(tallies)["f1"]
        cells.append(f"{score['f1']:.2f} ({low:.2f}–{high:.2f})")
        for pair in (("precision", "recall"), ("span_coverage", "span_precision")):
            cells.append(" / ".join(f"{score[one]:.2f}" for one in pair))
    return f"| {' | '.join(cells)} |"


def main(captions: Path, folder: Path | None = None) -> None:
    programmes = labelled_programmes(captions)
    corpus = corpus_of(programmes)
    trained, held_out = ([one for one in programmes if one.held_out == held] for held in (False, True))
    for kind in ("place", "person"):
        first = first_stage(corpus, trained, kind)
        labels = labels_of(filter(genre_of, held_out), kind)
        found: dict[str, Found] = defaultdict(dict)
        for number, (model, fold) in enumerate(fold_models(corpus, first, held_out)):
            for name, fast in (("--fast", True), ("Default", False)):
                found[name] |= find_labelled(corpus, [model], labels_of(fold, kind), fast=fast)[0]
            if folder:
                (folder / f"{kind}{number}.json").write_bytes(model.to_bytes())
        if kind == "place":
            real = labels_of((one for one in trained if one.group == "travel"), kind)
            found["Paper"] = find_labelled(corpus, [train_cascade(corpus, Training(kind, "paper"), real)], labels)[0]
        for name, own in found.items():
            print(table_row(name, kind, held_out, own), flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
