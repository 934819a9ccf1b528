"""A bounded folder of memory-mapped shards, shared by the processes of one machine."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import pyarrow as pa

from workers.settings import read_settings
from workers.store import Store, digest
from workers.store.files import LocalFiles
from workers.version import code_version

_KEPT_SECONDS = 6 * 3600
# The folder may be one of the user's, so only names with a digest and a code version count as ours.
_ENTRY = re.compile(r"shards/[^/]*[0-9a-f]{32}[^/]*-[^/]+\.arrow")
_UNOWNED_TEXT = "shards/search-"  # the search indexes of format 1, which don't say whose they are


def cached(name: str, build: Callable[[], pa.Buffer], store: Store | None = None) -> pa.Buffer:
    """`name` holds a digest of all that the entry is made from.

    An entry that holds captions names their `store`, and then takes the place of that store's earlier one.
    """
    settings = read_settings()
    files, name = LocalFiles(settings.cache), f"{_prefix(store)}{name}-{code_version()}.arrow"
    with suppress(FileNotFoundError):
        return files.read(name)
    data = build()
    if store:
        forget_text(store)
    room = settings.cache_gigabytes * 2**30 - data.size
    # A process that has a deleted shard mapped keeps it.
    for other, written in sorted(_entries(files), key=lambda file: -file[1]):
        with suppress(FileNotFoundError):
            room -= (settings.cache / other).stat().st_size
        if room < 0 or written < time.time() - _KEPT_SECONDS:
            files.delete(other)
    files.replace(name, data)
    with suppress(FileNotFoundError):
        return files.read(name)
    return data


def forget_text(store: Store) -> None:
    """Deletes this machine's cached copies of the store's captions."""
    files = LocalFiles(read_settings().cache)
    for name, _ in list(_entries(files)):
        if name.startswith((_prefix(store), _UNOWNED_TEXT)):
            files.delete(name)


def _prefix(store: Store | None) -> str:
    return f"shards/{digest(store.address.encode(errors='surrogateescape'))}-" if store else "shards/"


def _entries(files: LocalFiles) -> Iterator[tuple[str, float]]:
    return (file for file in files.list("shards") if _ENTRY.fullmatch(file[0]))
