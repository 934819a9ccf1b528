"""Programmes a page at a time, and one programme in full, as the report shows them."""

import unicodedata
from collections.abc import Collection
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import published_runs
from orchestration.archive.results import read_runs
from orchestration.services.report.details import details, find_reasons
from orchestration.services.report.entries import programme_entries
from schemas.tables import CATALOGUE
from teikei.errors import NotFound
from teikei.exports import Record
from teikei.exports.frames import with_timecodes
from workers.store import Store

_SEARCHED = ("programme", "title", "series", "date")
_last_listed: dict[tuple[str, str], list[tuple[str, str]]] = {}


class ProgrammePage(NamedTuple):
    items: list[dict[str, Any]]
    total: int


def list_programmes(store: Store, text: str, offset: int, limit: int) -> ProgrammePage:
    """Those whose id, title, series or date holds every word, whatever its width or case. Newest first."""
    archive, words = Archive(store), _loose(text).split()
    listed = _listed(archive)
    for word in words:
        listed = [(programme, about) for programme, about in listed if word in about]
    ids = [programme for programme, _ in listed[offset : offset + limit]]
    entries = {one["id"]: one for one in _entries(archive, stored_passages(archive, ids))}
    return ProgrammePage([entries[one] for one in ids], len(listed))


def show_programme(store: Store, programme: str) -> dict[str, Any]:
    """With the store's `revision`, which a verdict on it names as `seen`."""
    archive = Archive(store)
    passages = stored_passages(archive, [programme])
    (entry,), ((_, detail),) = _entries(archive, passages), details(archive, passages, compose_missing=False)
    return entry | detail | {"revision": archive.manifest.number}


def explain_programme(store: Store, programme: str) -> list[Record]:
    """The kind, name, first sentence, `why` and `reasons` of each passage that its model still finds."""
    archive = Archive(store)
    passages = stored_passages(archive, [programme])
    reasons = find_reasons(archive, passages, published_runs(archive))[programme]
    return [
        {field: passage[field] for field in ("kind", "name", "first_sentence")} | dict(own)
        for passage, own in zip(passages[programme], reasons, strict=True)
        if own
    ]


def stored_passages(archive: Archive, programmes: Collection[str]) -> dict[str, list[Record]]:
    """By whole id, with timecodes. Unlike a `Selection`, it reads nothing of the other programmes."""
    catalogue = read_catalogue(archive, programmes)
    if unknown := set(programmes) - catalogue.keys():
        raise NotFound(f"There is no programme {min(unknown)!r}. It may have been removed.")
    passages: dict[str, list[Record]] = {programme: [] for programme in catalogue}
    entries = pa.Table.from_pylist(list(catalogue.values()), CATALOGUE)
    for table in read_runs(archive, published_runs(archive), programmes, all_versions=True):
        own = entries.take(pc.index_in(table["programme"], entries["programme"].combine_chunks()))
        for column in ("frame_rate", "offset"):
            table = table.append_column(column, own[column])
        for passage in with_timecodes(table).to_pylist():
            passages[passage["programme"]].append(passage)
    return passages


def _entries(archive: Archive, passages: dict[str, list[Record]]) -> list[dict[str, Any]]:
    read = {segment for run in published_runs(archive) for segment in run.files}
    unread = {rows.programme for rows in archive.rows(passages) if rows.segment not in read}
    return programme_entries(archive, passages, unread)


def _listed(archive: Archive) -> list[tuple[str, str]]:
    """Each id with the text that it is found by. It is kept until the programmes or the catalogue change."""
    state = archive.store.address, archive.manifest.model_dump_json(include={"index", "catalogue"})
    if (listed := _last_listed.get(state)) is None:
        entries = sorted(read_catalogue(archive).values(), key=lambda entry: entry["date"] or "", reverse=True)
        listed = [(one["programme"], _loose("\n".join(one[field] or "" for field in _SEARCHED))) for one in entries]
        _last_listed.clear()
        _last_listed[state] = listed
    return listed


def _loose(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
