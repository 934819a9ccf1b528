"""Writes users' files: whole or not at all, and never over captions."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from teikei.drafts import drafted
from teikei.errors import Conflict
from workers.store import Store

_NAME_BYTES = 255  # the limit of most file systems
_TAG_LENGTH = 9


class Outputs:
    """Guards the files that a store's programmes were read from, and any other `inputs`."""

    def __init__(self, store: Store, inputs: Iterable[Path] = ()) -> None:
        self._store, self._inputs = store, list(inputs)

    def check(self, path: Path) -> None:
        if not path.is_file():
            return
        if any(one.exists() and path.samefile(one) for one in self._inputs):
            raise Conflict(f"{path} is also the input, and would be overwritten. Name another output.")
        if os.path.realpath(path) in self._caption_files:
            raise Conflict(f"{path} is a caption file of this archive, and would be overwritten. Name another output.")

    def drafted(self, path: Path) -> AbstractContextManager[Path]:
        """A path to write to. It takes the output's place only when it is whole."""
        self.check(path)
        return drafted(path)

    @cached_property
    def _caption_files(self) -> set[str]:
        from workers.store.index import read_index

        files = read_index(self._store, self._store.manifest(), ("source", "segment", "skipped")).to_pydict()
        return {source for source, segment, skipped in zip(*files.values(), strict=True) if segment or not skipped}


def programme_file(folder: Path, programme: str, ending: str) -> Path:
    """A path below the folder that no other id gives. An id's prefix is the user's own text, and may hold anything."""
    *folders, name = programme.split("/")
    return folder.joinpath(*(_file_name(part, "") for part in folders), _file_name(name, ending))


def _file_name(part: str, ending: str) -> str:
    """A name that can't stand as it is ends in a digest of itself."""
    room = _NAME_BYTES - len(ending)
    if part.strip(".") and len(part.encode()) <= room:
        return part + ending
    tag = f"~{hashlib.sha256(part.encode()).hexdigest()}"[:_TAG_LENGTH]
    return part.lstrip(".").encode()[: room - _TAG_LENGTH].decode(errors="ignore") + tag + ending
