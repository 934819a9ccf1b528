"""Scores passage models on labelled programmes that they were not trained on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.labels import read_labels
from orchestration.archive.models import Chosen
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import reparse_outdated
from orchestration.pipelines.training.cascade import count_negatives, train_passages
from orchestration.pipelines.training.passages import forget_rounds
from schemas.jobs import Recipe
from schemas.messages import Extract
from teikei.boosting.loop import FOLDS
from teikei.errors import TeikeiError
from teikei.hashing import word_hash
from teikei.labels import Label, Verdict
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Row, intervals, judged, scores, tally
from workers.store.examples import SCRATCH
from workers.store.segments import read_rows

Labels = Mapping[str, Sequence[Label]]
Found = dict[str, list[Row]]  # by programme
_PROGRAMMES_IN_TASK = 32


def evaluate(job: Job, chosen: Chosen, min_score: float | None = None) -> dict[str, Any] | None:
    """None if the model has seen every labelled programme."""
    archive, labels = _labelled(job, chosen.kind)
    model = cast("PassageModel", chosen.load(job.store))
    seen = archive.seen_by(model.trained_on, labels)
    unseen = {programme: own for programme, own in labels.items() if programme not in seen}
    if not _passages(unseen):
        return None
    stages = find_labelled(job, archive, by_stage(model), unseen, min_score)
    return {"kind": chosen.kind, "model": chosen.name, "left_out": len(seen)} | _report(
        job, archive, model, unseen, stages
    )


def cross_validate(job: Job, recipe: Recipe, by_series: bool = False, min_score: float | None = None) -> dict[str, Any]:
    archive, labels = _labelled(job, recipe.kind)
    catalogue = read_catalogue(archive, labels)
    groups = {one: (by_series and catalogue[one]["series"]) or one for one in labels}
    having = {groups[label.programme] for label in _passages(labels)}
    if len(having) < 2:
        unit = "series" if by_series else "programmes"
        raise TeikeiError(f"Cross-validation needs {recipe.kind} passages in two {unit} or more. Add more labels.")
    order = sorted(set(groups.values()), key=lambda group: (group not in having, word_hash(group)))
    folds = [set(order[fold :: min(FOLDS, len(having))]) for fold in range(min(FOLDS, len(having)))]
    results = []
    for fold in folds:
        model = train_passages(
            job, archive, recipe, {one: own for one, own in labels.items() if groups[one] not in fold}
        )
        held_out = {one: own for one, own in labels.items() if groups[one] in fold}
        results.append(find_labelled(job, archive, by_stage(model), held_out, min_score))
    forget_rounds(job)
    # A cascade that ran out of negatives early stands as it is for the later stages.
    stages = [
        {programme: found for result in results for programme, found in result[min(stage, len(result) - 1)].items()}
        for stage in range(max(map(len, results)))
    ]
    return {"kind": recipe.kind, "method": recipe.method, "folds": len(folds)} | _report(
        job, archive, model, labels, stages
    )


def by_stage(model: PassageModel) -> list[PassageModel]:
    return [model.model_copy(update={"stages": model.stages[:count]}) for count in range(1, len(model.stages) + 1)]


def find_labelled(
    job: Job, archive: Archive, models: Sequence[PassageModel], labels: Labels, min_score: float | None = None
) -> list[Found]:
    """Each model's passages in the labelled programmes."""
    files, rows = [job.store.put(SCRATCH, model.to_bytes(), "json") for model in models], archive.rows(labels)
    tasks = (
        Extract(programmes=rows[first : first + _PROGRAMMES_IN_TASK], models=files)
        for first in range(0, len(rows), _PROGRAMMES_IN_TASK)
    )
    found: list[Found] = [defaultdict(list) for _ in models]
    for reply in job.map("Scoring", tasks):
        for model, file, own in zip(models, reply.files, found, strict=True):
            for passage in job.store.get_table(file).to_pylist():
                if passage["score"] >= (model.threshold if min_score is None else min_score):
                    own[passage["programme"]].append(passage)
    return found


def _labelled(job: Job, kind: str) -> tuple[Archive, Labels]:
    reparse_outdated(job)
    archive = Archive(job.store)
    labels = read_labels(archive, kind)
    if not _passages(labels):
        raise TeikeiError(f"No {kind} passage is labelled. Run `teikei labels add FILE` first.")
    return archive, {programme: labels[programme] for programme in archive.one_version_each(labels)}


def _passages(labels: Labels) -> list[Label]:
    return [label for own in labels.values() for label in own if label.verdict == Verdict.YES and label.name]


def _report(job: Job, archive: Archive, model: PassageModel, labels: Labels, stages: Sequence[Found]) -> dict[str, Any]:
    outside = count_negatives(job, archive, model, labels)
    middles = {}
    for rows in archive.rows(labels):
        times = read_rows(job.store, [rows], ["start", "end"])
        middles[rows.programme] = (times["start"].to_numpy() + times["end"].to_numpy()) / 2
    reports = []
    for number, found in enumerate(stages, 1):
        tallies = [tally(own, found.get(programme, [])) for programme, own in labels.items()]
        inside, passages, right = (int(total) for total in np.sum(tallies, axis=0)[:3])
        rejected = max(outside - (passages - right), 0)
        shared = labelled = extracted = 0
        for programme, own in labels.items():
            for passage, label in judged(own, found.get(programme, []))[1]:
                if label:
                    belongs = (label.start <= middles[programme]) & (middles[programme] <= label.end)
                    taken = belongs[passage["first_sentence"] - 1 : passage["last_sentence"]]
                    shared, labelled, extracted = (
                        shared + int(taken.sum()),
                        labelled + int(belongs.sum()),
                        extracted + len(taken),
                    )
        reports.append(
            {"stage": number, "labels": inside, "found": passages}
            | scores(tallies)
            | {
                "intervals": intervals(tallies),
                # Tables 2 and 3 of the paper, as [part, whole].
                "keys_in_passages": {"precision": [right, passages], "recall": [right, inside]},
                "keys_outside": {"precision": [rejected, rejected + inside - right], "recall": [rejected, outside]},
                "sentences": {"precision": [shared, extracted], "recall": [shared, labelled]},
            }
        )
    last = {name: value for name, value in reports[-1].items() if name != "stage"}
    return {"programmes": len(labels)} | last | {"stages": reports}
