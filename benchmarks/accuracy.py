"""Cross-validates the passage methods on real captions, with each series in one fold, and prints a table.

    uv run --with-requirements benchmarks/peers.txt python benchmarks/accuracy.py CAPTIONS [ROW...]

CAPTIONS is as for scripts/build_models.py. A ROW is the start of a row's name; by default every row is run.
"""

import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

sys.path.append(str(Path(__file__).parent.parent / "scripts"))

from build_models import load_training_data

from orchestration.archive.labels import read_labels
from orchestration.archive.programmes import Archive
from orchestration.cli.running import foreground_job
from orchestration.engine.context import Job
from orchestration.pipelines.evaluation import find_labelled
from orchestration.pipelines.training.cascade import train_passages
from schemas.jobs import Recipe
from teikei.outline import Outline
from teikei.passages.candidates import Candidates, candidate_marks
from teikei.passages.keys import Keys, spell_name
from teikei.passages.methods import FAMILIES
from teikei.passages.scoring import Found, Labels, intervals, scores, tally
from teikei.passages.targets import UNKNOWN, find_targets
from workers.store import Store
from workers.store.segments import load_programmes

TRAVEL_SERIES = [("kiyomori",), ("ryoma",), ("sanada", "bokuden"), ("yae", "segodon")]
GENRES = {"紀行": sum(TRAVEL_SERIES, ()), "variety": ("wafu",)}
Method = Callable[[Job, Labels, Labels], Found]


def fold_of(programme: str) -> int | None:
    """There is one variety series, so it is split by episode. Other programmes are always trained on."""
    if programme.startswith(GENRES["variety"]):
        return int(re.sub(r"\D", "", programme)) % len(TRAVEL_SERIES)
    return next((fold for fold, series in enumerate(TRAVEL_SERIES) if programme.startswith(series)), None)


def boosted(recipe: Recipe, job: Job, trained: Labels, held_out: Labels) -> Found:
    archive = Archive(job.store)
    return find_labelled(job, archive, [train_passages(job, archive, recipe, trained)], held_out)[0]


def logistic_regression(job: Job, trained: Labels, held_out: Labels) -> Found:
    """On the default method's keys. A passage is the key's sentence."""
    outline, keys = keys_of(job, trained)
    signs = find_targets(outline, keys, [label for own in trained.values() for label in own]).signs
    model = make_pipeline(CountVectorizer(analyzer=list, binary=True), LogisticRegression(max_iter=300))
    model.fit(ngrams(outline, keys.take(signs != UNKNOWN)), signs[signs != UNKNOWN])
    outline, keys = keys_of(job, held_out)
    found: Found = defaultdict(list)
    for key in np.flatnonzero(model.predict_proba(ngrams(outline, keys))[:, 1] >= 0.35):
        sentence = outline.programmes.sentences.slice(keys.sentences[key], 1).to_pylist()[0]
        found[sentence["programme"]].append(sentence | {"name": spell_name(outline, keys, key)})
    return found


def keys_of(job: Job, labels: Labels) -> tuple[Outline, Keys]:
    outline = Outline(load_programmes(job.store, Archive(job.store).rows(labels)))
    keys = Candidates(outline, candidate_marks("place", "default")).keys
    return outline, keys.take(keys.names != 0)


def ngrams(outline: Outline, keys: Keys) -> list[list[str]]:
    """Up to three morphemes on each side, the key's last morpheme and character, and the sentence's words."""
    edges, text = outline.parses.sentence_morphemes, outline.programmes.morphemes
    rows = []
    for first, end, sentence in zip(keys.firsts, keys.ends, keys.sentences, strict=True):
        before = [text(word, word + 1) for word in range(edges[sentence], first) if outline.is_word[word]]
        after = [text(word, word + 1) for word in range(end, edges[sentence + 1]) if outline.is_word[word]]
        row = [f"key {text(end - 1, end)}", f"char {text(end - 1, end)[-1]}", f"tag {outline.parses.pos[end - 1]}"]
        row += [f"{size} before {before[-size:]}" for size in (1, 2, 3)]
        row += [f"{size} after {after[:size]}" for size in (1, 2, 3)]
        rows.append(row + [f"left {word}" for word in before] + [f"right {word}" for word in after])
    return rows


def table_row(job: Job, name: str, kind: str, method: Method) -> str:
    labels, found = read_labels(Archive(job.store), kind), {}
    for fold in range(len(TRAVEL_SERIES)):
        trained = {one: own for one, own in labels.items() if fold_of(one) != fold}
        found |= method(job, trained, {one: own for one, own in labels.items() if fold_of(one) == fold})
    cells = [name]
    for genre, series in GENRES.items():
        tallies = [tally(own, found.get(one, [])) for one, own in labels.items() if one.startswith(series)]
        score, (low, high) = scores(tallies), intervals(tallies)["f1"]
        cells.append(f"{score['f1']:.3f} ({low:.2f}–{high:.2f})")
        if genre == "紀行":
            pairs = (("precision", "recall"), ("span_coverage", "span_precision"), ("exact_name",))
            cells += [" / ".join(f"{score[one]:.2f}" for one in pair) for pair in pairs]
    return f"| {' | '.join(cells)} |"


ROWS: list[tuple[str, str, Method]] = [
    ("Default", "place", partial(boosted, Recipe(kind="place"))),
    ("Person", "person", partial(boosted, Recipe(kind="person"))),
    ("Logistic regression", "place", logistic_regression),
    *((f"Less {one}", "place", partial(boosted, Recipe(kind="place", without=[one]))) for one in FAMILIES),
    ("Paper", "place", partial(boosted, Recipe(kind="place", method="paper"))),
]


def main(captions: Path, wanted: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder, foreground_job(Store(f"{folder}/store"), local=True) as job:
        load_training_data(job, captions, Path(folder, "captions"))
        print("| Method | 紀行 F1 (95%) | Precision / recall | Span coverage / precision | Exact names | Variety F1 |")
        for name, kind, method in ROWS:
            if name.startswith(wanted or ""):
                print(table_row(job, name, kind, method), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), tuple(sys.argv[2:]))
