"""Rebuilds the model that tells factual programmes from fiction, and scores it on series that it has not seen.

    uv run python scripts/build_genre_model.py CAPTIONS

CAPTIONS is a checkout of the collection that data/labels/README.md names.
"""

import csv
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from orchestration.services.demo import SAMPLE
from teikei.arrays import Floats, Mask
from teikei.captions import Refusal, Transcript, is_japanese, read_file
from teikei.genres import MODEL_FILE, GenreModel, word_rates
from teikei.hashing import word_hash
from teikei.programmes import Programmes
from teikei.timecodes import parse_time

DATA = Path(__file__).parent.parent / "data"
EPISODES = {"factual": 12, "fiction": 1}  # of each series; fiction has a hundred times as many series
WORDS = 1500
PENALTY = 1e-4
FOLDS = 12
_WORD = re.compile(r"[^\W\d]+")  # punctuation shows who wrote the captions, not what the programme is


class Example(NamedTuple):
    family: str  # a series, with its other seasons
    factual: bool
    source: str  # whole programmes, travel narration or model-written
    programme: Programmes
    words: set[str]


def read_examples(captions: Path) -> Iterator[Example]:
    sources = {row["programme"]: row["source"] for row in _rows(*DATA.glob("labels/*.programmes.csv"))}
    labelled = {captions / source for source in sources.values()}
    for row in _rows(DATA / "genres" / "series.csv"):
        paths = sorted(path for path in (captions / row["series"]).rglob("*.srt"))
        paths = [path for path in paths if row["episodes"] == "any" or path in labelled]
        family = re.sub(r"^The |(?<=Ter)r", "", row["series"])[:4]
        for path in paths[len(paths) > 1 and row["genre"] == "fiction" :][: EPISODES[row["genre"]]]:
            try:
                transcript = read_file(path)
            except Refusal:
                continue
            if is_japanese(transcript):
                yield _example(family, row["genre"] == "factual", "whole programmes", transcript)
    # The collection has no whole documentary in a broadcaster's own style. These two stand in for it.
    for series, parts in _travel_narration(captions, sources).items():
        for first in range(0, len(parts) - 7, 8):
            texts = [text for part in parts[first : first + 8] for text in part]
            yield _example(series[:4], True, "travel narration", _of_texts(texts))
    for path in sorted([*DATA.glob("written/*.srt"), *SAMPLE.glob("*/*.srt")]):
        yield _example("written", True, "model-written", read_file(path))


def _travel_narration(captions: Path, sources: dict[str, str]) -> dict[str, list[list[str]]]:
    """By series, the sentences of each 紀行."""
    parts = defaultdict(list)
    for row in _rows(DATA / "labels" / "train.labels.csv", DATA / "labels" / "dev.labels.csv"):
        if row["verdict"] == "complete" and row["kind"] == "place":
            source = sources[row["programme"]]
            transcript, start, end = read_file(captions / source), parse_time(row["start"]), parse_time(row["end"])
            timed = zip(transcript.texts, transcript.starts or (), strict=True)
            parts[source.split("/")[0]].append([text for text, time in timed if start <= time < end])
    return parts


def common_words(examples: list[Example]) -> list[str]:
    """Those that the most families use, counting each genre alike, so that no series' own subject is among them."""
    used: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for example in examples:
        used[example.family, example.factual] |= example.words
    families, shares = Counter(factual for _, factual in used), defaultdict[str, float](float)
    for (_, factual), words in used.items():
        for word in words:
            shares[word] += 1 / families[factual]
    return sorted(sorted(shares, key=lambda word: (-shares[word], word))[:WORDS], key=word_hash)


def fit(rates: Floats, factual: Mask, families: list[str]) -> tuple[Floats, float]:
    """Newton's method. Each genre weighs the same, and each family within it."""
    keys = list(zip(families, factual.tolist(), strict=True))
    sizes = Counter(keys)
    counts = Counter(genre for _, genre in sizes)
    shares = np.array([0.5 / counts[key[1]] / sizes[key] for key in keys])
    inputs = np.column_stack([rates, np.ones(len(rates))])
    penalty, weights = np.append(np.full(rates.shape[1], PENALTY), 0), np.zeros(inputs.shape[1])
    for _ in range(7):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (shares * chances * (1 - chances))) @ inputs + np.diag(penalty)
        weights -= np.linalg.solve(curvature, inputs.T @ (shares * (chances - factual)) + penalty * weights)
    return weights[:-1], float(weights[-1])


def train(examples: list[Example], tested: list[Example]) -> tuple[GenreModel, Floats]:
    """The model, and its margins for `tested`."""
    words = common_words(examples)
    hashes = np.array([word_hash(word) for word in words], np.uint64)
    rates = np.concatenate([word_rates(one.programme, hashes) for one in [*examples, *tested]])
    factual, families = np.array([one.factual for one in examples]), [one.family for one in examples]
    weights, bias = fit(rates[: len(examples)], factual, families)
    model = GenreModel(bias=round(bias, 3), weights=dict(zip(words, weights.round(3).tolist(), strict=True)))
    return model, rates[len(examples) :] @ weights + bias


def print_scores(examples: list[Example]) -> None:
    factual = {one.family for one in examples if one.factual}
    families = sorted({one.family for one in examples}, key=lambda family: (family not in factual, family))
    right, total = Counter[str](), Counter[str]()
    for fold in range(FOLDS):
        held_out = set(families[fold::FOLDS])
        tested = [one for one in examples if one.family in held_out]
        margins = train([one for one in examples if one.family not in held_out], tested)[1]
        for one, margin in zip(tested, margins, strict=True):
            group = f"{'factual' if one.factual else 'fiction'}, {one.source}"
            total[group] += 1
            right[group] += (margin > 0) == one.factual
            if (margin > 0) != one.factual:
                print(f"wrong: {one.family} {margin:.1f}")
    for group in sorted(total):
        print(f"{group}: {right[group]} of {total[group]} right")


def _of_texts(texts: list[str]) -> Transcript:
    return Transcript(texts, None, None, [None] * len(texts), [False] * len(texts), [], "text")


def _example(family: str, factual: bool, source: str, transcript: Transcript) -> Example:
    programme = Programmes.parse({"": transcript})
    firsts = np.unique(programme.parses.surfaces, return_index=True)[1].tolist()
    words = set(filter(_WORD.fullmatch, (programme.morphemes(first, first + 1) for first in firsts)))
    return Example(family, factual, source, programme, words)


def _rows(*files: Path) -> list[dict[str, str]]:
    return [row for file in sorted(files) for row in csv.DictReader(file.read_text("utf-8").splitlines())]


def main(captions: Path) -> None:
    examples = list(read_examples(captions))
    MODEL_FILE.write_text(train(examples, [])[0].model_dump_json(), "utf-8")
    print_scores(examples)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
