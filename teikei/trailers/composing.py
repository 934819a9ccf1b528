"""Trailers for a batch of programmes."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa

from teikei.arrays import Floats
from teikei.captions import read_file
from teikei.captions.records import lone_id
from teikei.errors import TeikeiError
from teikei.models import Model, bundled_model
from teikei.outline import Outline
from teikei.programmes import Programmes
from teikei.spots.timeline import as_spot
from teikei.trailers.assembling import WholeSelection
from teikei.trailers.examples import COUNTS, ROLES, Role
from teikei.trailers.facts import candidates, sentence_facts
from teikei.trailers.lines import Line
from teikei.trailers.model import TrailerModel
from teikei.trailers.options import TrailerOptions
from teikei.trailers.records import TRAILERS, Record
from teikei.trailers.selection import PaperSelection
from teikei.trailers.survey import Survey

# Added to the default's margins, since few training programmes have a blurb to learn its worth from.
_BLURB_WORTH = 3.0
_FOR_STRAYING = 0.6  # each time that the distance from the subject grows e-fold


def compose_trailer(
    path: str | PathLike[str], options: TrailerOptions | None = None, blurb: str = "", model: Model | None = None
) -> Record:
    """The trailer of one caption file, by the bundled model unless another is given. It needs no store."""
    model = model or bundled_model("trailer")
    if not isinstance(model, TrailerModel):
        raise TeikeiError(f"This model is for {model.kind}. Give a trailer model, or none.")
    name = lone_id(Path(path))
    outline = Outline(Programmes.parse({name: read_file(Path(path))}))
    return compose_trailers(outline, model, {name: blurb}, options)[0]


def compose_trailers(
    outline: Outline, model: TrailerModel, blurbs: Mapping[str, str], options: TrailerOptions | None = None
) -> list[Record]:
    """One for each programme, which does not depend on the others. The default options are the model's."""
    survey = Survey(outline, model.frequencies, blurbs)
    margins, selection = role_margins(survey, model), PaperSelection if model.method == "paper" else WholeSelection
    return [
        _record(selection(survey, programme, margins, model, options or model.options))
        for programme in range(len(outline.programmes.ids))
    ]


def trailer_table(outline: Outline, model: TrailerModel, blurbs: Mapping[str, str]) -> pa.Table:
    ids = outline.programmes.ids
    texts = [json.dumps(record, ensure_ascii=False) for record in compose_trailers(outline, model, blurbs)]
    return pa.table([ids, [blurbs.get(programme, "") for programme in ids], texts], schema=TRAILERS)


def role_margins(survey: Survey, model: TrailerModel) -> dict[Role, Floats]:
    """For every sentence; -inf for those that the method never takes."""
    sentences = candidates(survey, model) if model.method == "paper" else np.flatnonzero(survey.usable)
    margins = {role: np.full(len(survey.positions), -np.inf) for role in ROLES}
    if len(sentences):
        sheet = sentence_facts(survey, model, sentences)
        bonus = np.zeros(len(sentences))
        if model.method == "default":
            bonus += _BLURB_WORTH * survey.blurb_likeness[sentences]
            bonus -= _FOR_STRAYING * np.log1p(survey.straying[:, sentences] / 8).sum(axis=0)
        for role, ensemble in model.roles.items():
            margins[role][sentences] = ensemble.margins(sheet) + bonus
    return margins


def _record(selection: PaperSelection) -> Record:
    survey, programme, lines = selection.survey, selection.programme, selection.lines()
    record = {
        "programme": survey.programmes.ids[programme],
        "lines": [line.record(survey.programmes) for line in lines],
        "subject": selection.subjects,
        "missing": _missing(selection, lines),
    }
    if not lines:
        record["reason"] = selection.why_none()
    if selection.options.alternatives:
        offered = (line for role in ROLES for line in selection.alternatives(role, lines))
        record["alternatives"] = [line.record(survey.programmes) for line in offered]
    until = float(survey.programmes.ends[selection.allowed].max(initial=0))  # NaN with no times
    return as_spot(record, selection.options.seconds, selection.options.end_tag, until if until > 0 else None)


def _missing(selection: PaperSelection, lines: Sequence[Line]) -> list[Record]:
    missing = []
    for role in ROLES:
        if (count := COUNTS[role] - sum(line.role == role for line in lines)) > 0:
            spare = selection.options.room and any(selection.goes_with(line, lines) for line in selection.ranked(role))
            missing.append({"role": role, "count": count, "reason": "no time left" if spare else "no fit sentence"})
    return missing
