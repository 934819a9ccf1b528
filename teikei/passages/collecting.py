"""Labelled programmes turned into the examples for one part of a model."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from teikei.arrays import Floats, Hashes, Indices
from teikei.boosting.examples import Examples, Labelling, Vocabulary, make_examples
from teikei.hashing import mix_each, word_hash
from teikei.labels import Label
from teikei.outline import Outline
from teikei.passages.candidates import Candidates
from teikei.passages.keys import Mark
from teikei.passages.model import PassageModel
from teikei.passages.span_facts import span_facts
from teikei.passages.spans import Side, steps_out
from teikei.passages.targets import NEGATIVE, POSITIVE, UNKNOWN, Targets, find_targets
from teikei.passages.trees import spell_nodes
from teikei.patterns.facts import FactSheet
from teikei.patterns.windows import NO_WINDOWS, Windows


class Lesson(NamedTuple):
    """Which examples are wanted."""

    part: Literal["stage", "before", "after"]  # the model's next stage, or one of its spans
    unnamed: bool = False  # whether the labels list nameless passages; if not, they say nothing against them
    extents: tuple[tuple[int, int], ...] = ()  # the paper's negative windows reach back and on as one of these
    without: tuple[str, ...] = ()  # families of facts to leave out


def collect(
    outline: Outline, labels: Sequence[Label], model: PassageModel, base: PassageModel | None, lesson: Lesson, fold: int
) -> tuple[Examples, Vocabulary]:
    """Only the keys that the model's stages so far accept: later stages learn from the hard negatives.

    `base` is the model that is being boosted on from.
    """
    candidates = Candidates(outline, model)
    keys = candidates.keys
    targets = find_targets(outline, keys, labels)
    if not lesson.unnamed:
        targets.signs[keys.marked(Mark.UNNAMED) & (targets.signs == NEGATIVE)] = UNKNOWN
    ids = _ids(candidates)
    if lesson.part != "stage":
        margins = candidates.run_default(model.stages[: model.fast_stages]).margins
        chosen, signs, sheet = _steps(candidates, targets, margins, lesson.part)
        windows, priors = NO_WINDOWS, np.zeros(len(chosen))
    elif model.method == "paper":
        chosen, windows = _paper_windows(candidates, targets, ids, model, lesson.extents)
        signs, sheet, priors = targets.signs[chosen], FactSheet(outline, len(chosen)), np.zeros(len(chosen))
    else:
        margins, _, alive, _ = candidates.run_default(model.stages)
        known = alive[targets.signs[alive] != UNKNOWN]
        chosen, sheet, windows, priors, *_ = candidates.stage(len(model.stages), known, margins)
        signs = targets.signs[chosen]
    if base and (earlier := base.part(lesson.part, len(model.stages))):
        priors += earlier.margins(sheet, windows)
    sheet.leave_out(lesson.without)
    words = spell_nodes(outline, windows.take(signs == POSITIVE)) if len(windows.key_nodes) else {}
    labelling = Labelling(ids[chosen], signs, np.full(len(chosen), fold, np.int8), priors)
    return make_examples(labelling, sheet, windows), Vocabulary(sheet.spellings(), words)


def _ids(candidates: Candidates) -> Hashes:
    programmes, keys = candidates.outline.programmes, candidates.keys
    programme = programmes.programme_of[keys.sentences]
    position = keys.ends - programmes.parses.sentence_morphemes[programmes.offsets[programme]]
    return mix_each(np.array([word_hash(name) for name in programmes.ids], np.uint64)[programme], position)


def _paper_windows(
    candidates: Candidates, targets: Targets, ids: Hashes, model: PassageModel, extents: Sequence[tuple[int, int]]
) -> tuple[Indices, Windows]:
    """Negative windows are as long as positive ones, or boosting would learn length."""
    own, positive = candidates.keys.sentences, targets.signs == POSITIVE
    drawn = np.array(extents or [(0, 0)])[(ids % np.uint64(len(extents) or 1)).astype(np.int64)]
    windows = candidates.windows.limited(
        np.where(positive, own - targets.firsts, drawn[:, 0]), np.where(positive, targets.lasts - own, drawn[:, 1])
    )
    negatives = np.flatnonzero(targets.signs == NEGATIVE)
    accepted = negatives[candidates.run_paper(model.stages, windows.take(negatives))[1]]
    chosen = np.union1d(np.flatnonzero(positive), accepted)
    return chosen, windows.take(chosen)


def _steps(candidates: Candidates, targets: Targets, margins: Floats, side: Side) -> tuple[Indices, Indices, FactSheet]:
    """Each sentence of a passage on one side of a mention of its name, and the first one outside."""
    outline, keys, positives = candidates.outline, candidates.keys, np.flatnonzero(targets.presented)
    edges = (targets.firsts if side == "before" else targets.lasts)[positives]
    which, sentences = steps_out(outline, keys, positives, side, np.abs(edges - keys.sentences[positives]) + 1)
    chosen = positives[which]
    inside = (targets.firsts[chosen] <= sentences) & (sentences <= targets.lasts[chosen])
    signs = np.where(inside, POSITIVE, NEGATIVE).astype(np.int8)
    return chosen, signs, span_facts(outline, keys, margins, chosen, sentences)
