"""A mapped copy of the store's table of programmes. Reading a large store's own takes longer than a verdict may."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive, live_rows
from orchestration.archive.publishing import Run, published_runs
from orchestration.archive.results import PassageReader
from orchestration.archive.search.fields import Part
from orchestration.archive.search_index import part_folder, source_tokens
from schemas.manifest import Manifest
from schemas.packing import pack_table, unpack_table
from workers.store import Store
from workers.store.files import LocalFiles

COLUMNS = ["programme", "segment", "first_row", "sentences", "digest", "source", "media", "genre"]


class KeptArchive(Archive):
    def __init__(self, store: Store, manifest: Manifest, folder: Path) -> None:
        """Raises FileNotFoundError unless the folder has the table of this manifest."""
        super().__init__(store, manifest)
        self._table = unpack_table(LocalFiles(folder).read(_name(manifest)))

    def table(self, *columns: str, only: Collection[str] | None = None) -> pa.Table:
        if not set(columns) <= set(self._table.column_names):
            return super().table(*columns, only=only)
        table = self._table.select(list(dict.fromkeys(["programme", "segment", *columns])))
        return table if only is None else live_rows(table, list(only))

    @cached_property
    def versions(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        table = self._table.select(["first_version", "programme"]).drop_null()
        for first, programme in zip(*table.to_pydict().values(), strict=True):
            groups[first].append(programme)
        return {programme: group for group in groups.values() for programme in group}

    @cached_property
    def runs(self) -> list[Run]:
        return published_runs(self)

    @cached_property
    def reader(self) -> PassageReader:
        """It leaves hidden names in. A search leaves them out, so that hiding a name rewrites nothing."""
        return PassageReader(self, self.runs, hidden=True)


def keep_archive(store: Store, manifest: Manifest, folder: Path) -> KeptArchive:
    """Writes the table into a part's folder, unless it is there."""
    if not (folder / _name(manifest)).exists():
        archive = Archive(store, manifest)
        versions, table = archive.versions, archive.table(*COLUMNS, "signature")
        firsts = pa.array([group[0] for group in versions.values()], pa.string())
        rows = pc.index_in(table["programme"], pa.array(list(versions), pa.string()))
        LocalFiles(folder).replace(_name(manifest), pack_table(table.append_column("first_version", firsts.take(rows))))
        del table
        pa.default_memory_pool().release_unused()
    return KeptArchive(store, manifest, folder)


def quick_archive(store: Store, manifest: Manifest) -> Archive:
    """From the search index's copy, if this machine has one that is current."""
    try:
        return KeptArchive(store, manifest, part_folder(store, Part.PASSAGES))
    except OSError:
        return Archive(store, manifest)


def _name(manifest: Manifest) -> str:
    return f"{source_tokens(manifest, Part.CAPTIONS)['programmes']}.table"
