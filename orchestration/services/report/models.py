"""What the report shows of a model."""

from collections import defaultdict
from typing import Any

from orchestration.archive.labels import read_labels
from orchestration.archive.models import Chosen
from orchestration.archive.programmes import Archive
from teikei.hashing import word_hash
from teikei.labels import Verdict
from teikei.outline import Outline
from teikei.passages.evaluation import by_stage
from teikei.passages.finding import find_passages
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Found, Labels
from teikei.report.curves import precision_and_recall
from teikei.report.patterns import strongest_patterns
from workers.store.segments import load_programmes

_MOST_PROGRAMMES = 200
_PROGRAMMES_AT_ONCE = 50


def model_section(archive: Archive, chosen: Chosen) -> dict[str, Any]:
    model = chosen.load(archive.store)
    parts = [
        {"name": name, "losses": part.losses, "stumps": len(part.facts) + len(part.subtrees)} | strongest_patterns(part)
        for name, part in model.ensembles().items()
    ]
    section = {
        "name": chosen.name,
        **model.model_dump(include={"kind", "method", "data"}),
        "scores": model.held_out_scores,
        "folds_held_out": model.folds_held_out,
        "parts": parts,
    }
    if isinstance(model, PassageModel):
        section |= {"threshold": model.threshold, "curves": _curves(archive, model)}
    return section


def _curves(archive: Archive, model: PassageModel) -> dict[str, Any] | None:
    """On labelled programmes that the model has not seen. If there are none, on those that it has, and says so."""
    labels = read_labels(archive, model.kind)
    labelled = archive.one_version_each(labels)
    seen = archive.seen_by(model.trained_on, labelled)
    for unseen in (True, False):
        some = sorted((one for one in labelled if (one not in seen) == unseen), key=word_hash)[:_MOST_PROGRAMMES]
        own = {programme: labels[programme] for programme in some}
        if count := sum(label.verdict == Verdict.YES and bool(label.name) for one in some for label in own[one]):
            stages = [precision_and_recall(own, found, model.threshold) for found in _found(archive, model, own)]
            return {"unseen": unseen, "programmes": len(some), "labels": count, "stages": stages}
    return None


def _found(archive: Archive, model: PassageModel, labels: Labels) -> list[Found]:
    """After each stage. In this process, since a report starts no job and writes nothing to the store."""
    rows, stages = archive.rows(labels), by_stage(model)
    found: list[Found] = [defaultdict(list) for _ in stages]
    for first in range(0, len(rows), _PROGRAMMES_AT_ONCE):
        outline = Outline(load_programmes(archive.store, rows[first : first + _PROGRAMMES_AT_ONCE]))
        for stage, own in zip(stages, found, strict=True):
            for passage in find_passages(outline, stage).to_pylist():
                own[passage["programme"]].append(passage)
    return found
