"""Lists the catalogue, and takes users' edits of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from orchestration.archive.catalogue import (
    COLUMNS,
    Attached,
    Entry,
    attach_catalogue,
    edit_catalogue,
    read_catalogue,
    read_genre,
)
from orchestration.archive.programmes import Archive
from orchestration.archive.sheets import GivenFile
from orchestration.services.search.filters import series_meant
from orchestration.services.stores import require_store
from schemas.manifest import Manifest
from teikei.errors import Invalid
from workers.store import Store

HEADER = tuple(COLUMNS)


class GenreSet(NamedTuple):
    series: list[str]
    programmes: int  # those named, and those of the series
    exceptions: list[str]  # programmes of the series that keep another genre of their own


def list_entries(store: Store) -> Iterable[Entry]:
    """In order of id."""
    return read_catalogue(Archive(require_store(store))).values()


def attach(store: Store, file: GivenFile) -> Attached:
    """Takes the columns that a CSV or .xlsx file has: every row, or none if any is faulty."""
    return attach_catalogue(require_store(store), file)


def set_genre(store: Store, text: str, programmes: Sequence[str] = (), series: Sequence[str] = ()) -> GenreSet:
    """A series' genre holds for its later programmes too, but not for one that was given its own. `auto` undoes."""
    archive, genre = Archive(require_store(store)), read_genre(text)
    if not (programmes or series):
        raise Invalid("Name programmes, or a series with --series.")
    named = {archive.resolve(name) for name in programmes}
    known = {entry["series"] for entry in read_catalogue(archive).values() if entry["series"]} if series else set()
    titles = {_one_series(title, sorted(known | archive.manifest.series_genres.keys())) for title in series}

    def change(manifest: Manifest) -> None:
        others = {title: given for title, given in manifest.series_genres.items() if title not in titles}
        manifest.series_genres = others | (dict.fromkeys(sorted(titles), genre) if genre else {})

    if named:
        edit_catalogue(store, {programme: {"programme": programme, "genre": genre} for programme in named})
    store.commit(change)
    entries = read_catalogue(Archive(store)) if titles else {}
    members = {programme: entry["genre"] for programme, entry in entries.items() if entry["series"] in titles}
    exceptions = [programme for programme, own in members.items() if genre and own != genre]
    return GenreSet(sorted(titles), len(named | members.keys()) - len(exceptions), exceptions)


def _one_series(text: str, titles: Sequence[str]) -> str:
    first, *others = series_meant(text, titles)
    if others:
        raise Invalid(f"{text!r} could be the series {first!r} or {others[0]!r}; write the whole title.")
    return first
