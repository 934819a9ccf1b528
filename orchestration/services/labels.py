"""Adds, lists and removes labels and example trailers, saves single verdicts, and hides names."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow.compute as pc

from orchestration.archive.example_trailers import (
    add_examples,
    holds_examples,
    read_example_files,
    remove_examples,
    stored_examples,
)
from orchestration.archive.hidden_names import HiddenNames, unhide_names
from orchestration.archive.label_files import Addition, add_judgements, add_label_files, undo_addition
from orchestration.archive.label_rows import never_anywhere, read_judgement
from orchestration.archive.labels import is_lost, placed_labels, remove_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.search_index import refresh_index
from orchestration.archive.sheets import GivenFile, ProgrammeColumn
from orchestration.archive.stored_labels import StoredLabel, load_labels, load_quotes
from teikei.errors import NotFound
from teikei.labels import Label, Verdict, read_kind, spell_found
from teikei.timecodes import format_time
from teikei.trailers.examples import Example
from workers.store import Store

TRAILER = "trailer"
_WITHOUT_PROGRAMME = "written"


class Added(NamedTuple):
    counts: Counter[str]  # by kind and verdict
    addition: int | None  # what `undo` takes; None if no label of a passage or name has changed
    moved: int  # rows that were written for an earlier timing
    lost: list[Label]  # kept, but out of use: the captions no longer have their text
    hidden: list[str]  # names that were judged right, but that a `never` hides


class VerdictSpec(NamedTuple):
    label: Label  # as the reviewer left it: the verdict, and any mended name, kind or ends
    found: Label | None = None  # the passage that was shown, whatever its verdict; None for one that the model missed
    text: str = ""  # that passage's, by which it is found if its captions have been re-timed since
    seen: int | None = None  # the sheet's `revision`, or this reviewer's last `addition` on the passage


class LabelRecord(NamedTuple):
    programme: str | None  # None for a `never` that was given on no passage, as are its times
    start: float | None
    end: float | None
    kind: str
    name: str
    verdict: str
    corrects: bool
    given_name: str | None
    flagged: bool  # no stored captions have its text, so it is out of use
    addition: int | None
    text: str


def add_files(store: Store, files: Sequence[GivenFile]) -> Added:
    """Label files, review sheets and example trailers: every row, or none if any is faulty."""
    examples = read_example_files(store, [file for file in files if holds_examples(file)])
    sheets = [file for file in files if not holds_examples(file)]
    added = _outcome(store, add_label_files(store, sheets) if sheets else Addition([], None))
    add_examples(store, examples)
    added.counts.update(TRAILER for _ in examples)
    refresh_index(store)
    return added


def save_verdict(store: Store, spec: VerdictSpec) -> Added:
    """As one row of a review sheet. Raises Conflict if it differs from a verdict given since the reviewer looked.

    The search index is left to the next search, so that a reviewer need not wait for it.
    """
    times = {"start": format_time(spec.label.start), "end": format_time(spec.label.end)}
    cells = spec.label._asdict() | times | {"score": "1"}
    if spec.found:
        cells |= {"found": spell_found(spec.found), "text": spec.text}
    addition = add_judgements(store, lambda archive, stored: read_judgement(archive, cells, stored), spec.seen)
    return _outcome(store, addition)


def undo(store: Store, addition: int) -> int:
    """Leaves the labels as they were before it. Returns how many it had added."""
    return undo_addition(store, addition)


def hide(store: Store, names: Sequence[str], kind: str | None = None) -> Added:
    """Gives the names the verdict `never`, as one kind or as any."""
    judgements = [never_anywhere(name, kind or "") for name in names]
    added = _outcome(store, add_judgements(store, lambda *_: judgements))
    refresh_index(store)
    return added


def unhide(store: Store, names: Sequence[str], kind: str | None = None) -> int:
    kind, hidden = kind and read_kind(kind), HiddenNames(Archive(store))
    if shown := [name for name in names if not hidden.hiding(name, kind)]:
        raise NotFound(f"{shown[0]!r} is not hidden. `teikei labels list` shows the verdicts `never`.")
    removed = unhide_names(store, names, kind)
    refresh_index(store)
    return removed


def list_labels(store: Store, kind: str | None = None) -> list[LabelRecord]:
    """In the captions' current times; a flagged label in those that it was given in."""
    archive = Archive(store)
    labels = placed_labels(archive, pc.field("kind") == read_kind(kind) if kind else None)
    load_quotes(store, archive.manifest, labels)
    rows = [(label, one) for one in labels for label in _as_listed(one)]
    return [_record(label, one) for label, one in sorted(rows, key=lambda row: row[0])]


def list_examples(store: Store) -> list[tuple[Example, bool]]:
    """Each with whether it is flagged."""
    return stored_examples(Archive(store))


def remove(store: Store, names: Collection[str], kind: str | None = None) -> int:
    """The labels and example trailers of these programmes, stored or removed."""
    archive, kind = Archive(store), kind and read_kind(kind)
    labelled = {one.label.programme for one in load_labels(store, archive.manifest)} - {""}
    labelled |= {_WITHOUT_PROGRAMME, *(example.programme or "" for example, _ in stored_examples(archive))}
    ids = ProgrammeColumn(archive, [])
    programmes = [name if name and name in labelled else ids.exactly(name) for name in names]
    examples = remove_examples(store, programmes) if kind in (None, TRAILER) else 0
    return remove_labels(store, programmes, kind) + examples


def _outcome(store: Store, addition: Addition) -> Added:
    judgements, hidden = addition.judgements, HiddenNames(Archive(store))
    right = [(one.given_name or one.label.name, one.label.kind) for one in judgements if one.label.verdict == "yes"]
    return Added(
        Counter(f"{one.label.kind} {one.label.verdict}".lstrip() for one in judgements),
        addition.number,
        sum(one.moved for one in judgements),
        [one.label for one in judgements if one.lost],
        sorted({name for name, kind in right if hidden.hiding(name, kind)}),
    )


def _as_listed(one: StoredLabel) -> list[Label]:
    """In its own programme, or else in the first version that has its text."""
    own = one.label.programme
    return one.labels_in(own if own in one.spans else min(one.spans, default=own)) or [one.label]


def _record(label: Label, one: StoredLabel) -> LabelRecord:
    start, end = (label.start, label.end) if label.programme else (None, None)
    text = one.quote.text.replace("\n", " ") if one.quote and label.verdict != Verdict.COMPLETE else ""
    said = label.kind, label.name, label.verdict, one.corrects, one.given_name
    return LabelRecord(label.programme or None, start, end, *said, is_lost(one), one.added or None, text)
