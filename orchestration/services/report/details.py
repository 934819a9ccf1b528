"""What is shown inside a programme: its transcript, chapters and trailer, and the reasons for its passages."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import pyarrow as pa

from orchestration.archive.catalogue import Entry, read_catalogue
from orchestration.archive.chapters import read_chapters
from orchestration.archive.models import all_models
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import Run
from orchestration.archive.trailers import read_trailers
from teikei.exports import Record
from teikei.exports.frames import with_timecodes
from teikei.outline import Outline
from teikei.passages.finding import find_passages
from teikei.passages.model import PassageModel
from teikei.passages.plain_reasons import plain_reasons
from teikei.programmes import Programmes
from teikei.report.transcripts import place_key
from teikei.sentence_sorts import SORT_NAMES, Sort
from workers.store.segments import load_programmes

Passages = Mapping[str, Sequence[Record]]  # by programme
_PROGRAMMES_AT_ONCE = 50


def details(archive: Archive, passages: Passages, compose_missing: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    """For each programme of `passages`."""
    catalogue, chapters = read_catalogue(archive, passages), defaultdict(list)
    trailers = {one["programme"]: one["lines"] for one in read_trailers(archive, passages, compose_missing)}
    for table in read_chapters(archive, passages):
        for chapter in table.to_pylist():
            chapters[chapter.pop("programme")].append(chapter)
    for programmes in _loaded(archive, passages):
        for number, programme in enumerate(programmes.ids):
            transcript = _transcript(programmes, number, catalogue[programme])
            detail = {
                "transcript": transcript,
                "keys": [place_key(passage, transcript["text"]) for passage in passages[programme]],
                "chapters": chapters[programme],
                "trailer": trailers.get(programme, []),
            }
            yield programme, detail


def find_reasons(archive: Archive, passages: Passages, runs: Sequence[Run]) -> dict[str, list[Record | None]]:
    """Each passage's `reasons`, and `why` in plain words. None where its model no longer finds it.

    Reasons are not stored, so the models are run again.
    """
    known, reasons = all_models(archive.manifest), {}
    ways = dict.fromkeys((known[run.model], run.key.fast) for run in runs if run.model in known)
    models = [(cast("PassageModel", chosen.load(archive.store)), fast) for chosen, fast in ways]
    for programmes in _loaded(archive, passages) if models else ():
        outline = Outline(programmes)
        for model, fast in models:
            for passage in find_passages(outline, model, reasons=True, fast=fast).to_pylist():
                own = passage["reasons"]
                reasons[_identity(passage)] = {"why": plain_reasons(passage, own), "reasons": own}
    return {programme: [reasons.get(_identity(one)) for one in own] for programme, own in passages.items()}


def _loaded(archive: Archive, passages: Passages) -> Iterator[Programmes]:
    rows = sorted(archive.rows(passages), key=lambda own: own.segment)
    for first in range(0, len(rows), _PROGRAMMES_AT_ONCE):
        yield load_programmes(archive.store, rows[first : first + _PROGRAMMES_AT_ONCE])


def _transcript(programmes: Programmes, number: int, entry: Entry) -> dict[str, list[Any]]:
    """As columns, which keeps a report small."""
    first, end = programmes.offsets[number : number + 2].tolist()
    table = programmes.sentences.slice(first, end - first).select(["start", "end", "speaker", "text"])
    rate, offset = pa.scalar(entry["frame_rate"], pa.string()), pa.scalar(entry["offset"], pa.float64())
    timed = table.append_column("frame_rate", pa.repeat(rate, len(table)))
    timed = with_timecodes(timed.append_column("offset", pa.repeat(offset, len(table))))
    sorts = [SORT_NAMES[sort] if sort > Sort.NARRATION else None for sort in programmes.sorts[first:end].tolist()]
    return {**table.to_pydict(), "timecode": timed["start_timecode"].to_pylist(), "sort": sorts}


def _identity(passage: Record) -> tuple[object, ...]:
    return tuple(passage[field] for field in ("programme", "kind", "first_sentence", "key_start", "name", "score"))
