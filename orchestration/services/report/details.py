"""What the report shows inside a programme: its transcript, the reasons for its passages, and its trailer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from orchestration.archive.programmes import Archive
from orchestration.archive.trailers import read_trailers
from teikei.exports import Record
from teikei.outline import Outline
from teikei.passages.finding import find_passages
from teikei.passages.model import PassageModel
from teikei.report.transcripts import place_key
from teikei.sentence_sorts import SORT_NAMES, Sort
from workers.store.segments import load_programmes

_PROGRAMMES_AT_ONCE = 50


def details(
    archive: Archive, passages: Mapping[str, Sequence[Record]], models: Sequence[tuple[PassageModel, bool]]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """For each programme of `passages`. Reasons are not stored, so the models that found them are run again.

    Each model comes with whether it was run fast.
    """
    rows = sorted(archive.rows(passages), key=lambda own: own.segment)
    trailers = {one["programme"]: one["lines"] for one in read_trailers(archive, passages, compose_missing=True)}
    for first in range(0, len(rows), _PROGRAMMES_AT_ONCE):
        programmes = load_programmes(archive.store, rows[first : first + _PROGRAMMES_AT_ONCE])
        outline = Outline(programmes)
        reasons = {
            _identity(passage): passage["reasons"]
            for model, fast in models
            for passage in find_passages(outline, model, reasons=True, fast=fast).to_pylist()
        }
        starts, speakers, texts = programmes.sentences.select(["start", "speaker", "text"]).to_pydict().values()
        badges = [SORT_NAMES[sort] if sort > Sort.NARRATION else None for sort in programmes.sorts.tolist()]
        for number, programme in enumerate(programmes.ids):
            own = slice(*programmes.offsets[number : number + 2])
            detail = {
                "sentences": list(zip(starts[own], speakers[own], texts[own], badges[own], strict=True)),
                "keys": [place_key(passage, texts[own]) for passage in passages[programme]],
                "reasons": [reasons.get(_identity(passage)) for passage in passages[programme]],
                "trailer": list(map(_line, trailers.get(programme, ()))),
            }
            yield programme, detail


def _identity(passage: Record) -> tuple[object, ...]:
    return tuple(passage[field] for field in ("programme", "kind", "first_sentence", "key_start", "name", "score"))


def _line(line: Record) -> Record:
    kept = {field: line[field] for field in ("role", "text", "start", "end", "generated")}
    return kept | {"first": line["sentence"], "last": line["sentence"]}
