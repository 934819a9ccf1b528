"""Why a key was chosen: the stumps that said yes to it, and the words that they matched."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import TypedDict

import numpy as np

from teikei.arrays import Indices, Mask
from teikei.boosting.ensemble import Ensemble
from teikei.hashing import word_hash
from teikei.passages.candidates import Stage
from teikei.passages.model import PassageModel
from teikei.passages.network_facts import NETWORK_NAMES, VIEW_NAME

_MOST = 12
_STEP = re.compile(r"(-?[\d.]+)(以上|文未満)")
_OF_THE_KEYS_EDGES = re.compile("キーが|キーの|(直|[23]つ)[前後]の(?!文)|.*同じ名前がない")


class Reason(TypedDict):
    pattern: str
    vote: float
    words: str


def explain(model: PassageModel, stages: Sequence[Stage], keys: Indices, resized: Mask) -> list[list[Reason]]:
    """The strongest reasons, for and against, for each key. A vote is what it adds to the last stage's margin.

    Where a name was `resized`, what was said of the key's own edges and its neighbours is no longer true of it.
    """
    reasons: dict[int, dict[str, Reason]] = {key: {} for key in keys.tolist()}
    for number, (ensemble, stage) in enumerate(zip(model.stages, stages, strict=True)):
        share = prod(use.carry for use in model.networks[number : len(stages) - 1])
        wanted = np.isin(stage.chosen, keys)
        for key, topic, reason in _stage_reasons(ensemble, stage, wanted):
            earlier = reasons[key].get(topic, Reason(pattern=reason["pattern"], vote=0.0, words=reason["words"]))
            pattern = max(earlier["pattern"], reason["pattern"], key=_step)
            reasons[key][topic] = {**earlier, "pattern": pattern, "vote": earlier["vote"] + share * reason["vote"]}
    return [_strongest(reasons[key].values(), moved) for key, moved in zip(keys.tolist(), resized, strict=True)]


def _strongest(reasons: Iterable[Reason], resized: bool) -> list[Reason]:
    true = [reason for reason in reasons if not (resized and _OF_THE_KEYS_EDGES.match(reason["pattern"]))]
    true.sort(key=lambda reason: -abs(reason["vote"]))
    return [{**reason, "vote": round(reason["vote"], 4)} for reason in true[:_MOST]]


def _stage_reasons(ensemble: Ensemble, stage: Stage, wanted: Mask) -> Iterator[tuple[int, str, Reason]]:
    """Each with its key and its topic. The steps of one number share a topic, so only the highest is told."""
    stumps = list(ensemble.described())
    for (key, stump), words in dict(_fired(ensemble, stage, wanted)).items():
        pattern, vote = stumps[stump]
        is_step = stump < len(ensemble.facts) and ensemble.facts[stump][1].endswith("以上")
        if pattern.startswith(VIEW_NAME):  # no direction means anything by itself
            pattern, is_step = VIEW_NAME, False
        yield key, ensemble.facts[stump][0] if is_step else pattern, Reason(pattern=pattern, vote=vote, words=words)
    if stage.reading and stage.network_votes is not None:
        pattern = f"{NETWORK_NAMES[stage.reading.network]}の判定"
        for key, vote in zip(stage.chosen[wanted].tolist(), stage.network_votes[wanted].tolist(), strict=True):
            if vote:
                yield key, pattern, Reason(pattern=pattern, vote=vote, words="")


def _step(pattern: str) -> float:
    return float(match[1]) if (match := _STEP.search(pattern)) else 0.0


def _fired(ensemble: Ensemble, stage: Stage, wanted: Mask) -> Iterator[tuple[tuple[int, int], str]]:
    programmes = stage.sheet.outline.programmes
    for column in stage.sheet.columns:
        stumps = ensemble.fact_stumps(column.attribute, column.values)
        for entry in np.flatnonzero((stumps >= 0) & wanted[column.examples]).tolist():
            first, end = (edge[entry] for edge in column.evidence) if column.evidence else (-1, -1)
            words = programmes.morphemes(first, end).strip() if first >= 0 else ""
            yield (int(stage.chosen[column.examples[entry]]), int(stumps[entry])), words
    if ensemble.subtrees:
        windows = stage.windows.take(wanted)
        for window, subtree in np.argwhere(ensemble.subtrees_reached(windows)).tolist():
            nodes, parses = ensemble.subtrees[subtree][0], programmes.parses
            own = int(windows.key_sentences[window])
            first = windows.sentence_nodes[own - windows.back[window]]
            end = windows.sentence_nodes[own + windows.on[window] + 1]
            named = {word_hash(node.word) for node in nodes}
            matched = [n for n in range(first, end) if n == windows.key_nodes[window] or int(windows.words[n]) in named]
            words = " … ".join(programmes.morphemes(*parses.bunsetsu_morphemes[n : n + 2]).strip() for n in matched)
            yield (int(stage.chosen[wanted][window]), len(ensemble.facts) + subtree), words
