"""Scores passage models on labelled programmes that they were not trained on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from teikei.arrays import Floats
from teikei.boosting.folds import FOLDS, deal_folds
from teikei.errors import Invalid
from teikei.passages.cascade import Training, count_negatives, seen_by_networks, train_cascade
from teikei.passages.corpus import Corpus
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Found, Labels, intervals, judged, named_passages, scores, tally

Report = dict[str, Any]  # what `teikei evaluate --format jsonl` prints


def evaluate(
    corpus: Corpus, model: PassageModel, labels: Labels, min_score: float | None = None, fast: bool = False
) -> Report | None:
    """A model's scores after each stage. None if it has seen every programme that has a labelled passage."""
    labels = {programme: labels[programme] for programme in corpus.versions.one_version_each(labels)}
    seen = corpus.versions.seen_by(model.trained_on, labels)
    unseen = {programme: own for programme, own in labels.items() if programme not in seen}
    if not named_passages(unseen):
        return None
    stages = find_labelled(corpus, by_stage(model), unseen, min_score, fast)
    return {"left_out": len(seen)} | _report(corpus, model, unseen, stages)


def cross_validate(
    corpus: Corpus,
    training: Training,
    labels: Labels,
    series: Mapping[str, str | None] | None = None,
    min_score: float | None = None,
    fast: bool = False,
) -> Report:
    """A method's scores, from a model for each fold. With each programme's `series`, a series stays in one fold."""
    labels = {programme: labels[programme] for programme in corpus.versions.one_version_each(labels)}
    groups = {programme: (series or {}).get(programme) or programme for programme in labels}
    having = {groups[label.programme] for label in named_passages(labels)}
    if len(having) < 2:
        unit = "programmes" if series is None else "series"
        raise Invalid(f"Cross-validation needs {training.kind} passages in two {unit} or more. Add more labels.")
    count = min(FOLDS, len(having))
    folds, results = deal_folds(groups.values(), having, count), []
    for fold in range(count):
        held_out = {one: own for one, own in labels.items() if folds[groups[one]] == fold}
        model = train_cascade(corpus, training, {one: own for one, own in labels.items() if one not in held_out})
        results.append(find_labelled(corpus, by_stage(model), held_out, min_score, fast))
    # A cascade that ran out of negatives early stands as it is for the later stages.
    stages = [
        {programme: found for result in results for programme, found in result[min(stage, len(result) - 1)].items()}
        for stage in range(max(map(len, results)))
    ]
    seen = corpus.versions.seen_by(seen_by_networks(model.networks), labels)  # their scores are not held out
    return {"method": training.method, "folds": count, "seen_by_networks": len(seen)} | _report(
        corpus, model, labels, stages
    )


def by_stage(model: PassageModel) -> list[PassageModel]:
    """The model cut short after each of its stages."""
    return [model.cut_short(count) for count in range(1, len(model.stages) + 1)]


def find_labelled(
    corpus: Corpus, models: Sequence[PassageModel], labels: Labels, min_score: float | None = None, fast: bool = False
) -> list[Found]:
    """Each model's passages in the labelled programmes."""
    found: list[Found] = [defaultdict(list) for _ in models]
    for tables in corpus.find(models, sorted(labels), fast):
        for model, table, own in zip(models, tables, found, strict=True):
            for passage in table.to_pylist():
                if passage["score"] >= (model.threshold if min_score is None else min_score):
                    own[passage["programme"]].append(passage)
    return found


def _report(corpus: Corpus, model: PassageModel, labels: Labels, stages: Sequence[Found]) -> Report:
    outside, middles = count_negatives(corpus, model, labels), corpus.sentence_middles(labels)
    reports = [_stage_report(labels, found, outside, middles) for found in stages]
    numbered = [{"stage": number} | report for number, report in enumerate(reports, 1)]
    return {"programmes": len(labels)} | reports[-1] | {"stages": numbered}


def _stage_report(labels: Labels, found: Found, outside: int, middles: Mapping[str, Floats]) -> Report:
    tallies = [tally(own, found.get(programme, [])) for programme, own in labels.items()]
    inside, passages, right = (int(total) for total in np.sum(tallies, axis=0)[:3])
    rejected = max(outside - (passages - right), 0)
    shared = labelled = extracted = 0
    for programme, own in labels.items():
        for passage, label in judged(own, found.get(programme, []))[1]:
            if label:
                belongs = (label.start <= middles[programme]) & (middles[programme] <= label.end)
                taken = belongs[passage["first_sentence"] - 1 : passage["last_sentence"]]
                shared += int(taken.sum())
                labelled += int(belongs.sum())
                extracted += len(taken)
    return {
        "labels": inside,
        "found": passages,
        **scores(tallies),
        "intervals": intervals(tallies),
        # Tables 2 and 3 of the paper, as [part, whole].
        "keys_in_passages": {"precision": [right, passages], "recall": [right, inside]},
        "keys_outside": {"precision": [rejected, rejected + inside - right], "recall": [rejected, outside]},
        "sentences": {"precision": [shared, extracted], "recall": [shared, labelled]},
    }
