"""Rebuilds the bundled chapter model from data/chapters/, and scores it.

uv run python scripts/build_chapter_model.py CAPTIONS [--cross-validate]

With --cross-validate it only scores folds of the training programmes, which is the score to tune by.
"""

import csv
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from teikei.arrays import Floats, Indices, Mask, owners
from teikei.boosting.rules import probability
from teikei.captions import read_file
from teikei.chapters.finding import chapter_table
from teikei.chapters.framing import early_chapters, marked_sorts, opening_features
from teikei.chapters.model import MODEL_FILE, ChapterModel, Features, Weights
from teikei.chapters.records import ITEM, OPENING
from teikei.chapters.starts import NEARBY_SECONDS, pause_features, start_features, word_places
from teikei.chapters.timeline import Timeline
from teikei.chapters.titles import Phrases
from teikei.outline import Outline
from teikei.programmes import Programmes
from teikei.timecodes import parse_time

DATA = Path(__file__).parent.parent / "data" / "chapters"
THRESHOLD = 0.17
TOLERANCE_SECONDS = 30
FOLDS = 5
NEAR_MISS = 0.2  # what a sentence near a labelled start counts for as a negative
LEAST_STARTS = 3  # programmes in which a word stands at a start, for it to get a weight
LEAST_SCALE = 0.2  # or a rare feature would be blown up, and escape the penalty
# Penalties on the squares of weights. Features other than words are standardized first.
START_PENALTY, WORD_PENALTY, OPENING_PENALTY, TITLE_PENALTY = 3.0, 10.0, 1.0, 10.0

Row = dict[str, Any]


class Labelled(NamedTuple):
    timeline: Timeline
    chapters: list[Row]
    edges: Indices  # each chapter's first sentence, and the end

    @classmethod
    def of(cls, programmes: Programmes, labels: Sequence[Row]) -> "Labelled":
        chapters, edges = [], []
        for programme, (first, end) in zip(programmes.ids, pairwise(programmes.offsets), strict=True):
            own = [label for label in labels if label["programme"] == programme]
            chapters += own
            edges += [first, *(first + np.abs(programmes.starts[first:end] - one["start"]).argmin() for one in own[1:])]
        return cls(Timeline(Outline(programmes)), chapters, np.array([*edges, len(programmes.starts)]))


def read_set(captions: Path, name: str) -> tuple[Programmes, list[Row]]:
    sources, labels = (
        list(csv.DictReader((DATA / f"{name}.{part}.csv").read_text("utf-8").splitlines()))
        for part in ("programmes", "chapters")
    )
    programmes = Programmes.parse({row["programme"]: read_file(captions / row["source"]) for row in sources})
    return programmes, [row | {edge: parse_time(row[edge]) for edge in ("start", "end")} for row in labels]


def minimize(inputs: Floats, penalties: Floats, slopes: Callable[[Floats], tuple[Floats, Floats]]) -> Floats:
    """Newton's method. From the margins, `slopes` gives the loss's derivative and a bound on its curvature."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(60):
        gradient, curvature = slopes(inputs @ weights)
        hessian = (inputs.T * curvature) @ inputs + np.diag(penalties)
        step = np.linalg.solve(hessian, inputs.T @ gradient + penalties * weights)
        weights -= step
        if np.abs(step).max() < 1e-3:
            break
    return weights


def standardized(features: Features, rows: Indices) -> tuple[Floats, Callable[[Floats], Weights]]:
    """The inputs, and a function that gives the weights of the features as they were."""
    inputs = np.stack([values[rows] for values in features.values()], axis=1).astype(np.float64)
    means, scales = inputs.mean(axis=0), inputs.std(axis=0)
    means[scales == 0], scales[scales == 0] = 0, 1
    scales = np.maximum(scales, LEAST_SCALE)

    def named(weights: Floats) -> Weights:
        raw = dict(zip(features, (weights / scales).tolist(), strict=True))
        if "bias" in raw:
            raw["bias"] -= float(weights @ (means / scales))
        return {name: round(weight, 4) for name, weight in raw.items()}

    return (inputs - means) / scales, named


def logistic(inputs: Floats, penalties: Floats, wanted: Mask, counts: Floats | float = 1.0) -> Floats:
    def slopes(margins: Floats) -> tuple[Floats, Floats]:
        chances = probability(margins)
        return counts * (chances - wanted), counts * chances * (1 - chances)

    return minimize(inputs, np.append(1e-6, penalties[1:]), slopes)  # the bias comes first, and is free


def fit_starts(labelled: Labelled, used: Mask) -> dict[str, Any]:
    """The model's fields for starts."""
    timeline = labelled.timeline
    wanted = np.isin(timeline.rows, labelled.edges) & (timeline.rows != timeline.firsts)
    rows = np.flatnonzero(used & (timeline.rows != timeline.firsts) & (marked_sorts(timeline) == 0))
    counts = np.where(~wanted & (timeline.total(wanted, NEARBY_SECONDS, NEARBY_SECONDS) > 0), NEAR_MISS, 1.0)
    columns, words, surfaces = [], [], timeline.outline.parses.surfaces
    for place, (sentences, morphemes) in word_places(timeline).items():
        seen = defaultdict(set)
        for pair in np.flatnonzero((wanted & used)[sentences]):
            seen[surfaces[morphemes[pair]]].add(timeline.firsts[sentences[pair]])
        for surface in sorted(surface for surface, programmes in seen.items() if len(programmes) >= LEAST_STARTS):
            pairs = np.flatnonzero(surfaces[morphemes] == surface)
            columns.append(np.bincount(sentences[pairs], minlength=len(wanted))[rows])
            words.append((place, timeline.programmes.morphemes(morphemes[pairs[0]], morphemes[pairs[0]] + 1)))
    features = start_features(timeline)
    inputs, named = standardized(features, rows)
    without_pauses = named(logistic(inputs, np.full(len(features), START_PENALTY), wanted[rows], counts[rows]))
    inputs, named = standardized({**features, **pause_features(timeline)}, rows)
    penalties = np.repeat([START_PENALTY, WORD_PENALTY], [inputs.shape[1], len(words)])
    weights = logistic(np.column_stack([inputs, *columns]), penalties, wanted[rows], counts[rows])
    by_place: dict[str, Weights] = defaultdict(dict)
    for (place, word), weight in zip(words, weights[inputs.shape[1] :].tolist(), strict=True):
        by_place[place][word] = round(weight, 4)
    starts = named(weights[: inputs.shape[1]])
    return {"starts": starts, "start_words": by_place, "starts_without_pauses": without_pauses}


def fit_openings(labelled: Labelled, used: Mask) -> Weights:
    early = early_chapters(labelled.timeline, labelled.edges)
    early = early[used[labelled.edges[early]]]
    inputs, named = standardized(opening_features(labelled.timeline, labelled.edges), early)
    wanted = np.array([labelled.chapters[chapter]["sort"] == OPENING for chapter in early])
    return named(logistic(inputs, np.full(inputs.shape[1], OPENING_PENALTY), wanted))


def fit_titles(labelled: Labelled, used: Mask) -> Weights:
    """Raises the chance, by a softmax over a chapter's phrases, of those that are its subject."""
    phrases = Phrases(labelled.timeline, labelled.edges)
    subjects = [[word for word in chapter["subject"].split("|") if word] for chapter in labelled.chapters]
    wanted = np.array(
        [
            any(word in (text := phrases.text(phrase)) and len(text) <= 2 * len(word) for word in subjects[chapter])
            for phrase, chapter in enumerate(owners(phrases.offsets))
        ]
    )
    telling = (np.bincount(phrases.chapters, wanted, len(subjects)) > 0) & used[labelled.edges[:-1]]
    rows = np.flatnonzero(telling[phrases.chapters])
    inputs, named = standardized(phrases.features, rows)
    chapters, wanted = phrases.chapters[rows], wanted[rows]

    def slopes(margins: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(margins)
        chances, right = (part / np.bincount(chapters, part)[chapters] for part in (odds, odds * wanted))
        return chances - right, chances

    return named(minimize(inputs, np.full(inputs.shape[1], TITLE_PENALTY), slopes))


def fit(labelled: Labelled, used: Mask) -> ChapterModel:
    """On the programmes of the `used` sentences."""
    openings, titles = fit_openings(labelled, used), fit_titles(labelled, used)
    return ChapterModel(**fit_starts(labelled, used), threshold=THRESHOLD, openings=openings, titles=titles)


def score(labels: Sequence[Row], found: Sequence[Row]) -> str:
    hits = starts = wanted = titled = same_sort = 0
    for programme in {label["programme"] for label in labels}:
        own, got = ([row for row in rows if row["programme"] == programme] for rows in (labels, found))
        left = [row["start"] for row in got[1:]]
        starts, wanted = starts + len(left), wanted + len(own) - 1
        for label in own[1:]:
            nearest = min(left, key=lambda start: abs(start - label["start"]), default=np.inf)
            if abs(nearest - label["start"]) <= TOLERANCE_SECONDS:
                hits += 1
                left.remove(nearest)
        for label in own:
            most = max(got, key=lambda row: min(row["end"], label["end"]) - max(row["start"], label["start"]))
            title = unicodedata.normalize("NFKC", most["title"] or "")
            titled += label["sort"] == ITEM and any(word in title for word in label["subject"].split("|"))
            same_sort += label["sort"] != ITEM and most["sort"] == label["sort"]
    items = sum(label["sort"] == ITEM for label in labels)
    return (
        f"starts: {hits} right of {starts} found and {wanted} labelled, F1 {2 * hits / (starts + wanted):.2f}; "
        f"items titled: {titled} of {items}; other sorts right: {same_sort} of {len(labels) - items}"
    )


def cross_validate(labelled: Labelled) -> list[Row]:
    programmes, found = labelled.timeline.programmes, []
    for fold in range(FOLDS):
        model = fit(labelled, programmes.programme_of % FOLDS != fold)
        rows = chapter_table(labelled.timeline.outline, model).to_pylist()
        found += [row for row in rows if row["programme"] in programmes.ids[fold::FOLDS]]
    return found


def main(captions: Path, cross_validating: bool) -> None:
    labelled = Labelled.of(*read_set(captions, "train"))
    if cross_validating:
        found = cross_validate(labelled)
        print("folds of train", score(labelled.chapters, found))
        for series in sorted({re.sub(r"[\d-]", "", label["programme"]) for label in labelled.chapters}):
            print(series, score([one for one in labelled.chapters if one["programme"].startswith(series)], found))
        return
    model = fit(labelled, np.ones(len(labelled.timeline.rows), np.bool_))
    MODEL_FILE.write_text(model.model_dump_json(indent=1) + "\n", "utf-8")
    for name in ("test", "other-series"):
        programmes, labels = read_set(captions, name)
        print(name, score(labels, chapter_table(Outline(programmes), model).to_pylist()))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), "--cross-validate" in sys.argv)
