"""Brings an index up to date by rewriting the documents of the programmes that have changed."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import tantivy

from orchestration.archive.recurring import recurrence
from orchestration.archive.search.changes import changed_programmes
from orchestration.archive.search.documents import Record, hit_documents, is_sure, programme_document, state_document
from orchestration.archive.search.fields import SCHEMA, Entry, Part, all_of, among, term
from orchestration.archive.search.kept_archive import KeptArchive, keep_archive
from orchestration.archive.search.records import COLUMNS, caption_documents, hit_records, in_batches, programme_records
from orchestration.archive.search.snapshot import Snapshot
from orchestration.archive.stored_labels import load_labels
from schemas.manifest import Manifest
from teikei.arrays import Indices
from teikei.labels import Verdict, name_key
from workers.store import Store

_WRITER_BYTES = 64_000_000
_COHORTS_AT_ONCE = 5000
_RECORDS_AT_ONCE = 2000
_WORTH_SAYING = 2000  # programmes, which take some seconds


def update(
    store: Store,
    manifest: Manifest,
    folder: Path,
    part: Part,
    tokens: Mapping[str, str],
    on_indexing: Callable[[int], None] | None,
) -> None:
    """The caller holds the folder's lock. If this is cut short, the next call goes on from the last commit."""
    index = tantivy.Index(SCHEMA, str(folder))
    index.config_reader("manual")
    before, archive = Snapshot(folder), keep_archive(store, manifest, folder)
    changed = changed_programmes(archive, folder, before, tokens)
    if on_indexing and len(changed) >= _WORTH_SAYING:
        on_indexing(len(changed))
    state = {
        "tokens": dict(tokens),
        "columns": COLUMNS.serialize().to_pybytes().hex(),
        "hidden": _hidden_names(archive),
    }
    pa.default_memory_pool().release_unused()  # what the job before has left
    cohorts, unfinished = array("q"), folder / "cohorts.npy"
    with _writing(index) as writer:
        if before.state and changed:
            outdated = among("programme", changed)
            cohorts.extend(before.numbers("cohort", before.every(all_of(outdated, term("flag", "recurs")))))
            writer.delete_documents_by_query(outdated)
        for batch in in_batches(archive, changed):
            _add(writer, archive, part, programme_records(archive, batch), cohorts)
        if before.state.get("unfinished"):
            cohorts.extend(np.load(unfinished))
        # In the order of their documents, so that each batch of them reads one stretch of the index.
        touched = np.array(cohorts, np.int64)[np.sort(np.unique(cohorts, return_index=True)[1])]
        if len(touched):
            np.save(draft := folder / "draft.npy", touched)
            draft.replace(unfinished)
        _set_state(writer, state | {"unfinished": bool(len(touched))})
    # Repeats are found among committed documents, so that no series need be read from the store or held in memory.
    if len(touched):
        with _writing(index) as writer:
            for first in range(0, len(touched), _COHORTS_AT_ONCE):
                _mark_repeats(writer, Snapshot(folder), touched[first : first + _COHORTS_AT_ONCE])
            _set_state(writer, state)
    for file in (*folder.glob("*.marks"), *folder.glob("*.table"), *folder.glob("*.npy")):
        if file.stem not in tokens.values():
            file.unlink()
    pa.default_memory_pool().release_unused()


@contextmanager
def _writing(index: tantivy.Index) -> Iterator[tantivy.IndexWriter]:
    """One thread keeps up with the making of documents, and each thread has a buffer of its own."""
    writer = index.writer(_WRITER_BYTES, 1)
    try:
        yield writer
        writer.commit()
    finally:
        writer.wait_merging_threads()  # which also lets go of tantivy's own lock


def _set_state(writer: tantivy.IndexWriter, state: Record) -> None:
    writer.delete_documents_by_query(term("entry", Entry.STATE))
    writer.add_document(state_document(state))


def _add(
    writer: tantivy.IndexWriter, archive: KeptArchive, part: Part, programmes: list[Record], cohorts: "array[int]"
) -> None:
    if part == Part.CAPTIONS:
        for document in caption_documents(archive, programmes):
            writer.add_document(document)
        return
    for record in programmes:
        unread = not any(record["segment"] in run.files for run in archive.runs)
        writer.add_document(programme_document(record | {"unextracted": unread}))
    records = hit_records(archive, programmes, part == Part.ALL_SCORES)
    cohorts.extend(record["cohort"] for record in records if "cohort" in record)
    _add_hits(writer, records)


def _add_hits(writer: tantivy.IndexWriter, records: list[Record]) -> None:
    for first in range(0, len(records), _RECORDS_AT_ONCE):
        for document in hit_documents(records[first : first + _RECORDS_AT_ONCE]):
            writer.add_document(document)


def _mark_repeats(writer: tantivy.IndexWriter, snapshot: Snapshot, cohorts: Indices) -> None:
    """Rewrites those passages of the cohorts whose place among their series' repeats has changed."""
    wanted, members, changed = among("cohort", cohorts.tolist()), defaultdict(list), []
    addresses = snapshot.every(wanted)
    for cohort, address in zip(snapshot.numbers("cohort", addresses).tolist(), addresses, strict=True):
        members[cohort].append(address)
    marked = set(snapshot.numbers("cohort", snapshot.every(all_of(wanted, term("flag", "recurs")))).tolist())
    for own in (own for cohort, own in members.items() if len(own) > 1 or cohort in marked):
        passages = list(map(snapshot.record, own))
        shown = [is_sure(passage) and "earlier" not in passage for passage in passages]
        for passage, place in zip(passages, recurrence(passages, shown), strict=True):
            if (passage.pop("wording", None), passage.pop("turn", None)) != (place or (None, None)):
                changed.append(passage | (place._asdict() if place else {}))
    if changed:
        writer.delete_documents_by_query(among("id", [passage["id"] for passage in changed]))
        _add_hits(writer, changed)


def _hidden_names(archive: KeptArchive) -> list[tuple[str, str, str]]:
    """The kind, prefecture and key of each. An empty kind or prefecture is any."""
    labels = load_labels(archive.store, archive.manifest, pc.field("verdict") == Verdict.NEVER.value)
    return sorted({(one.label.kind, *name_key(one.label.name)) for one in labels})
