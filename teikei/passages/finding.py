"""From parsed programmes to passages."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from teikei.arrays import Floats, Indices
from teikei.boosting.rules import probability
from teikei.labels import bare_name, same_name
from teikei.outline import Outline
from teikei.passages.candidates import Candidates, Stage
from teikei.passages.keys import Keys, spell_name
from teikei.passages.model import LOWEST_SCORE, PassageModel
from teikei.passages.reasons import explain
from teikei.passages.records import PASSAGES, REASONS, closed
from teikei.passages.spans import find_edges
from teikei.passages.whole_names import is_common_noun, whole_names
from teikei.patterns.facts import FactSheet


class _Found(NamedTuple):
    chosen: Indices  # positions in the candidates' keys
    keys: Keys  # with their whole names
    scores: Floats
    firsts: Indices  # sentences
    lasts: Indices
    stages: list[Stage]


def find_passages(outline: Outline, model: PassageModel, reasons: bool = False, fast: bool = False) -> pa.Table:
    """Every passage that scores LOWEST_SCORE or more, in order of programme and time.

    `fast` leaves out the encoder stage of a model that has one.
    """
    model = model.cut_short(model.fast_stages) if fast else model
    candidates = Candidates(outline, model)
    found = _by_paper(candidates, model) if model.method == "paper" else _by_default(candidates, model)
    names = [spell_name(outline, found.keys, key) for key in range(len(found.chosen))]
    kept = _one_for_each_presentation(found, names, outline.programmes.programme_of[found.firsts])
    firsts, lasts = found.firsts[kept], found.lasts[kept]
    programmes, keys = outline.programmes, found.keys.take(kept)
    programme, chars = programmes.programme_of[firsts], outline.parses.morpheme_chars
    edges = chars[outline.parses.sentence_morphemes]
    texts, key_starts = [], []
    for first, last, own, start in zip(
        *(a.tolist() for a in (firsts, lasts, keys.sentences, chars[keys.firsts])), strict=True
    ):
        sentences = [closed(programmes.chars(edges[one], edges[one + 1])) for one in range(first, last + 1)]
        texts.append("".join(sentences).rstrip())
        key_starts.append(sum(map(len, sentences[: own - first])) + start - edges[own])
    # A card may leave the screen before the speech beside it ends.
    ends = [programmes.ends[first : last + 1].max() for first, last in zip(firsts, lasts, strict=True)]
    table = pa.table(
        {
            "programme": [programmes.ids[number] for number in programme.tolist()],
            "kind": [model.kind] * len(kept),
            "name": [names[position] for position in kept],
            "start": programmes.sentences["start"].take(firsts),
            "end": pa.array(ends, pa.float64(), from_pandas=True),
            "text": texts,
            "score": found.scores[kept],
            "first_sentence": firsts - programmes.offsets[programme] + 1,
            "last_sentence": lasts - programmes.offsets[programme] + 1,
            "key_start": key_starts,
        },
        schema=PASSAGES,
    )
    if reasons:
        own = candidates.keys.take(found.chosen[kept])
        why = explain(model, found.stages, found.chosen[kept], (own.firsts != keys.firsts) | (own.ends != keys.ends))
        return table.append_column(REASONS, pa.array(why, REASONS.type))
    return table


def _by_default(candidates: Candidates, model: PassageModel) -> _Found:
    outline, run = candidates.outline, candidates.run_default(model.stages)
    scores = probability(model.slope * run.margins[run.alive] + model.intercept).round(4)
    chosen, scores = run.alive[scores >= LOWEST_SCORE], scores[scores >= LOWEST_SCORE]
    firsts, lasts = (find_edges(outline, candidates.keys, run, chosen, side, model) for side in ("before", "after"))
    keys = candidates.keys.take(chosen)
    if last := next((stage for stage in reversed(run.stages) if stage.reading), None):
        assert last.reading
        keys = whole_names(outline, keys, last.reading.take(last.chosen.searchsorted(chosen)), model.kind)
        if model.kind == "place":
            named = ~is_common_noun(outline, keys)
            return _Found(chosen[named], keys.take(named), scores[named], firsts[named], lasts[named], run.stages)
    return _Found(chosen, keys, scores, firsts, lasts, run.stages)


def _by_paper(candidates: Candidates, model: PassageModel) -> _Found:
    windows = candidates.grown_windows(model.stages[0])
    margins, alive = candidates.run_paper(model.stages, windows)
    windows = windows.take(alive)
    return _Found(
        alive,
        candidates.keys.take(alive),
        probability(model.slope * margins[alive]).round(4),
        windows.key_sentences - windows.back,
        windows.key_sentences + windows.on,
        [Stage(alive, FactSheet(candidates.outline, len(alive)), windows, np.zeros(len(alive)))] * len(model.stages),
    )


def _one_for_each_presentation(found: _Found, names: list[str], programmes: Indices) -> Indices:
    """Of passages of one name that overlap or meet, the best. So a higher `--min-score` only ever removes passages."""
    firsts, lasts, owners = found.firsts.tolist(), found.lasts.tolist(), programmes.tolist()
    taken: dict[tuple[int, int], list[str]] = defaultdict(list)  # by programme and sentence
    kept = []
    for position in np.argsort(-found.scores, kind="stable").tolist():
        first, last, name, programme = firsts[position], lasts[position], bare_name(names[position]), owners[position]
        # Nameless passages that only meet may well be of two places.
        near = range(first - bool(name), last + 1 + bool(name))
        if not any(same_name(name, other) for sentence in near for other in taken[programme, sentence]):
            kept.append(position)
            for sentence in range(first, last + 1):
                taken[programme, sentence].append(name)
    return np.array(sorted(kept, key=lambda position: (firsts[position], position)), np.int64)
