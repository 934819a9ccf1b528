"""Opens the search index, having brought it up to date with the store."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from orchestration.archive.aliases import Aliases, read_aliases
from orchestration.archive.search.fields import INDEX_FORMAT, Part
from orchestration.archive.search.snapshot import Snapshot
from schemas.manifest import Manifest
from teikei.errors import NotFound, Unavailable
from workers.cache import changing_index, index_folder
from workers.store import Store, digest

# What the index is made from: the fields of the manifest behind each source.
SOURCES = {
    "programmes": {"index"},
    "catalogue": {"catalogue"},
    "genres": {"series_genres"},
    "results": {"results", "latest_results"},
    "labels": {"labels", "index", "latest_results"},
    "places": {"places", "learned_places"},
}
_OF_CAPTIONS = ("programmes", "catalogue", "genres")
_QUICKLY_INDEXED = 2000  # files

OnIndexing = Callable[[int], None]  # is told how many programmes are about to be indexed, if that will take a while


class Index(Snapshot):
    """A snapshot, with the state of the store that it shows."""

    def __init__(self, folder: Path, store: Store, manifest: Manifest) -> None:
        super().__init__(folder)
        self.store, self.manifest = store, manifest

    @cached_property
    def aliases(self) -> Aliases:
        return read_aliases(self.store, self.manifest)


_open: dict[Path, Index] = {}


def open_index(store: Store, part: Part = Part.PASSAGES, on_indexing: OnIndexing | None = None) -> Index:
    """Never stale. While the store is unchanged, this costs a reading of its manifest."""
    manifest, folder = store.manifest(), part_folder(store, part)
    if not manifest.index:
        raise NotFound(f"{store.address} holds no programmes. Run `teikei extract FOLDER`, or set TEIKEI_STORE.")
    if (index := _open.get(folder)) is None or index.manifest != manifest:
        index = _if_current(store, manifest, part) or _updated(store, part, on_indexing)
        _open[folder] = index
    return index


def prepare_index(store: Store, *parts: Part) -> None:
    """After a job: spares the next search the wait for these parts, and for any other that has been built."""
    for part in Part:
        if part in parts or _is_built(store, part):
            with suppress(OSError, NotFound, Unavailable):  # a search will report it
                open_index(store, part)


def refresh_index(store: Store) -> None:
    """After a verdict, which must not wait for a large archive's first index."""
    if is_at_hand(store, Part.PASSAGES) and store.manifest().latest_results:
        with suppress(OSError, NotFound, Unavailable):
            open_index(store)


def is_at_hand(store: Store, part: Part) -> bool:
    """Whether it has been built, or can be in a few seconds."""
    return _is_built(store, part) or sum(file.rows for file in store.manifest().index) <= _QUICKLY_INDEXED


def _is_built(store: Store, part: Part) -> bool:
    return any(part_folder(store, part).glob("*.store"))


def part_folder(store: Store, part: Part) -> Path:
    return index_folder(store) / f"{part}-{INDEX_FORMAT}"


def source_tokens(manifest: Manifest, part: Part) -> dict[str, str]:
    return {
        source: digest(f"{source} {manifest.model_dump_json(include=SOURCES[source])}".encode())
        for source in (_OF_CAPTIONS if part == Part.CAPTIONS else SOURCES)
    }


def _if_current(store: Store, manifest: Manifest, part: Part) -> Index | None:
    with suppress(ValueError):
        index = Index(part_folder(store, part), store, manifest)
        if index.state.get("tokens") == source_tokens(manifest, part) and not index.state.get("unfinished"):
            return index
    return None


def _updated(store: Store, part: Part, on_indexing: OnIndexing | None) -> Index:
    from orchestration.archive.search.updating import update  # it loads the kernels

    folder = part_folder(store, part)
    with changing_index(store, part):
        manifest = store.manifest()  # whoever held the lock may have indexed a later one than was asked for
        if index := _if_current(store, manifest, part):
            return index
        for other in folder.parent.glob(f"{part}-*"):
            if other != folder or not _is_sound(folder):
                shutil.rmtree(other)
        folder.mkdir(exist_ok=True)
        try:
            update(store, manifest, folder, part, source_tokens(manifest, part), on_indexing)
            return Index(folder, store, manifest)
        except ValueError as error:  # tantivy's only error, for a full disk too
            raise Unavailable(
                f"The search index in {folder} can't be written: {error}. Free some space or delete it, and try again."
            ) from error


def _is_sound(folder: Path) -> bool:
    """A cleaner of caches may have taken some of its files."""
    with suppress(ValueError):
        return all((folder / f"{token}.marks").exists() for token in Snapshot(folder).state.get("tokens", {}).values())
    return False
