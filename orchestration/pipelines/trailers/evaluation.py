"""Scores trailer methods in six folds, or one model on the programmes that it has not seen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from orchestration.archive.catalogue import read_blurbs
from orchestration.archive.example_trailers import usable_examples
from orchestration.archive.models import choose_model
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import reparse_outdated
from orchestration.pipelines.trailers.composing import compose_with
from orchestration.pipelines.training.passages import forget_rounds
from orchestration.pipelines.training.trailers import train_trailers, untrained
from schemas.jobs import Recipe
from teikei.boosting.folds import deal
from teikei.errors import TeikeiError
from teikei.outline import Outline
from teikei.trailers.examples import Example
from teikei.trailers.kawai import kawai_trailers
from teikei.trailers.model import NODES, TrailerModel
from teikei.trailers.options import TrailerOptions
from teikei.trailers.rating import rating_sheet
from teikei.trailers.records import Record
from teikei.trailers.scoring import accepted_share, mean_with_interval, overlaps, summary
from workers.store.examples import SCRATCH
from workers.store.segments import load_programmes

FOLDS = 6
_BLIND = "without blurbs"
_CLOSINGS = ("extracted", "generated")
Trailers = dict[tuple[str, str], dict[str, Record]]  # by method and kind of closing, then by programme


def evaluate_trailers(job: Job, recipe: Recipe, model: str | None = None) -> dict[str, Any]:
    """The report holds a rating sheet too."""
    reparse_outdated(job)
    archive = Archive(job.store)
    examples, trailers = usable_examples(archive), cast("Trailers", defaultdict(dict))
    # Two versions of one programme must not fall into two folds.
    kept = {None, *archive.one_version_each(one.programme for one in examples if one.programme)}
    examples = [one for one in examples if one.programme in kept]
    scored = sorted((one for one in examples if one.programme), key=lambda one: one.dealing_order)
    if model:
        loaded = cast("TrailerModel", choose_model(archive.manifest, "trailer", model).load(job.store))
        seen = archive.seen_by(loaded.trained_on, [one.name for one in scored])
        if not (scored := [one for one in scored if one.name not in seen]):
            raise TeikeiError(f"No example trailer has a programme that {model} has not seen. Drop --model.")
        _compose(job, archive, model, loaded, [one.name for one in scored], trailers)
    else:
        _cross_validate(job, archive, recipe, examples, scored, trailers)
    blurbs = read_blurbs(archive)
    if all(one.name in blurbs for one in scored if one.trailer) and (rows := archive.rows(blurbs.keys() & kept)):
        baseline = kawai_trailers(Outline(load_programmes(job.store, rows)), blurbs)
        trailers["kawai", "extracted"] = {trailer["programme"]: trailer for trailer in baseline}
    return {
        "kind": "trailer",
        "folds": None if model else min(FOLDS, len(scored)),
        "programmes": {
            "written": sum(bool(one.trailer) for one in scored),
            "tagged": sum(bool(one.acceptable) for one in scored),
        },
        "methods": _scores(trailers, scored),
        "rating": rating_sheet(
            {name: own for (name, closing), own in trailers.items() if closing == "generated" and name != _BLIND}
        ),
    }


def _cross_validate(
    job: Job,
    archive: Archive,
    recipe: Recipe,
    examples: Sequence[Example],
    scored: Sequence[Example],
    trailers: Trailers,
) -> None:
    if len(scored) < 2:
        raise TeikeiError('Cross-validation needs two example trailers or more that have a "programme". Add some.')
    recipe = recipe.model_copy(update={"base": None})
    start = untrained(job, archive, recipe)
    methods = {"words": ("paper", 1), "paper": ("paper", NODES["paper"]), "default": ("default", NODES["default"])}
    folds = deal((one.name for one in scored), FOLDS)
    for fold in sorted(set(folds.values())):
        held_out = [name for name, own in folds.items() if own == fold]
        rest = [one for one in examples if one.programme not in held_out]
        for name, (method, nodes) in methods.items():
            model = train_trailers(
                job, archive, recipe, rest, start.model_copy(update={"method": method, "nodes": nodes})
            )
            _compose(job, archive, name, model, held_out, trailers)
    forget_rounds(job)


def _compose(
    job: Job, archive: Archive, name: str, model: TrailerModel, programmes: Sequence[str], trailers: Trailers
) -> None:
    variants = (
        model.model_copy(update={"options": TrailerOptions.model_validate({"closing": one})}) for one in _CLOSINGS
    )
    files = [job.store.put(SCRATCH, variant.to_bytes(), "json") for variant in variants]
    # Only the default reads blurbs, so it is scored without them too, on equal terms with the paper's.
    runs = {name: True} | ({_BLIND: False} if model.method == "default" and read_blurbs(archive) else {})
    for method, with_blurbs in runs.items():
        for records in compose_with(job, archive, files, programmes, with_blurbs):
            for closing, record in zip(_CLOSINGS, records, strict=True):
                trailers[method, closing][record["programme"]] = record


def _scores(trailers: Trailers, examples: Sequence[Example]) -> list[dict[str, Any]]:
    written, tagged = [one for one in examples if one.trailer], [one for one in examples if one.acceptable]

    def table(own: Mapping[str, Record]) -> Any:
        return overlaps([own[one.name] for one in written], written)

    words, rows = trailers.get(("words", "extracted")), []
    baseline = table(words) if words else np.zeros((len(written), 4, 2))
    for (method, closing), own in trailers.items():
        row: dict[str, Any] = {"method": method, "closing": closing}
        if written:
            row["roles"] = summary(table(own), baseline)
        if tagged and all(one.name in own for one in tagged):
            row["accepted"] = mean_with_interval(np.array([accepted_share(own[one.name], one) for one in tagged]))
        rows.append(row)
    return rows
