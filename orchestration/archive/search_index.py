"""The stored passages as one memory-mapped file in this machine's cache, named by all that it was made from."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa

from orchestration.archive.recurring import RECURRENCE
from schemas.manifest import Manifest
from schemas.packing import unpack_table
from teikei.errors import NotFound
from workers.cache import cached
from workers.store import Store, digest

# Raise it whenever `index_building` or `teikei.spelling.fold` would write something else.
INDEX_FORMAT = 5
_SOURCES = {"index", "labels", "catalogue", "series_genres", "results", "latest_results", "places", "learned_places"}
_QUICKLY_INDEXED = 20_000  # files


class Index(NamedTuple):
    store: Store
    manifest: Manifest
    passages: pa.Table  # those that reach their threshold, then the rest; `programme` and `name` are row numbers
    # Each with its catalogue entry and where its sentences are. Versions share a `group`, which is -1 for a lone one.
    programmes: pa.Table
    names: pa.Table  # each spelling, its folded `key`, and the `group` that it shares with other forms of its address

    def records(self, rows: object) -> pa.Table:
        """These passages, with the columns that `orchestration.archive.results.read_passages` gives."""
        table = self.passages.take(rows).drop_columns(["threshold", "item", "telling", *RECURRENCE])
        carried = self.catalogue(table["programme"])
        table = table.set_column(0, "programme", carried["programme"])
        table = table.set_column(2, "name", self.names["name"].take(table["name"]))
        columns = {name: table[name] for name in table.column_names} | {"text": table["text"].cast(pa.string())}
        return pa.table(columns | {name: carried[name] for name in carried.column_names})

    def catalogue(self, programmes: object) -> pa.Table:
        return self.programmes.drop_columns(["segment", "first_row", "sentences", "extracted", "group"]).take(
            programmes
        )

    def unextracted(self) -> int:
        """How many programmes no model has read."""
        return int((~self.programmes["extracted"].to_numpy()).sum())


def open_index(store: Store, on_building: Callable[[], None] | None = None) -> Index:
    """Built first, if anything has changed since it last was."""
    manifest = store.manifest()
    if not manifest.index:
        raise NotFound(f"{store.address} holds no programmes. Run `teikei extract FOLDER`, or set TEIKEI_STORE.")

    def build() -> pa.Buffer:
        if on_building and _is_large(manifest):
            on_building()
        from orchestration.archive.index_building import build_index

        return build_index(store, manifest)

    state = digest(manifest.model_dump_json(include=_SOURCES).encode())
    packed = unpack_table(cached(f"search-{INDEX_FORMAT}-{state}", build, store))
    return Index(store, manifest, *(pa.Table.from_struct_array(column.chunk(0).values) for column in packed.columns))


def prepare_index(store: Store, whole: bool = False) -> None:
    """Spares the next search the wait. A large archive is indexed only after a job on the `whole` of it."""
    manifest = store.manifest()
    if manifest.index and manifest.latest_results and (whole or not _is_large(manifest)):
        with suppress(OSError):  # a search will report a cache that can't be written
            open_index(store)


def _is_large(manifest: Manifest) -> bool:
    return sum(file.rows for file in manifest.index) > _QUICKLY_INDEXED
