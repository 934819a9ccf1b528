"""A bounded folder of memory-mapped shards, shared by the processes of one machine."""

import fcntl
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa

from workers.settings import read_settings
from workers.store import Store, digest
from workers.store.files import LocalFiles
from workers.version import code_version

_KEPT_SECONDS = 6 * 3600
# The folder may be one of the user's, so only names with a digest and a code version count as ours.
_ENTRY = re.compile(r"shards/[^/]*[0-9a-f]{32}[^/]*-[^/]+\.arrow")
_EARLIER_INDEX = re.compile(r"shards/(?:[0-9a-f]{32}-)?search-")  # as an earlier Teikei wrote it


def cached(name: str, build: Callable[[], pa.Buffer]) -> pa.Buffer:
    """`name` holds a digest of all that the entry is made from."""
    settings = read_settings()
    files, name = LocalFiles(settings.cache), f"shards/{name}-{code_version()}.arrow"
    with suppress(FileNotFoundError):
        return files.read(name)
    data = build()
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


def index_folder(store: Store) -> Path:
    """Holds a folder for each part of the store's search index."""
    return read_settings().cache / "search" / digest(store.address.encode(errors="surrogateescape"))


@contextmanager
def changing_index(store: Store, part: str) -> Iterator[None]:
    """Waits for any other thread or process of this machine that is changing that part."""
    (folder := index_folder(store)).mkdir(parents=True, exist_ok=True)
    with (folder / f"{part}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # closing would not do, if a child was forked meanwhile


def forget_text(store: Store) -> None:
    """Deletes this machine's cached copies of the store's captions. An index only marks its deleted documents."""
    for lock in index_folder(store).glob("*.lock"):
        with changing_index(store, lock.stem):
            for part in lock.parent.glob(f"{lock.stem}-*"):
                shutil.rmtree(part)
    files = LocalFiles(read_settings().cache)
    for name, _ in list(_entries(files)):
        if _EARLIER_INDEX.match(name):
            files.delete(name)


def _entries(files: LocalFiles) -> Iterator[tuple[str, float]]:
    return (file for file in files.list("shards") if _ENTRY.fullmatch(file[0]))
