"""Where a store's bytes live. Only what both a folder and S3 can do: there is no rename and no append."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import pyarrow as pa

DRAFT = re.compile(r"drafts/tmp[a-z0-9_]{8}/draft")  # a file that is being written


class Files(Protocol):
    address: str

    def read(self, name: str) -> pa.Buffer:
        """Raises FileNotFoundError."""

    def create(self, name: str, data: bytes | pa.Buffer) -> bool:
        """Write a whole file unless it exists, atomically. True if this call made it."""

    def replace(self, name: str, data: bytes | pa.Buffer) -> None:
        """Write a whole file, atomically."""

    def first(self, folder: str) -> str | None:
        """The name that sorts first."""

    def list(self, folder: str) -> Iterator[tuple[str, float]]:
        """Every name below the folder, with the time it was written."""

    def written(self, name: str) -> float | None:
        """When, by the store's clock. None if there is no such file."""

    def delete(self, name: str) -> None: ...


class LocalFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self.address = str(self._folder)

    def read(self, name: str) -> pa.Buffer:
        with pa.memory_map(str(self._folder / name)) as file:
            return file.read_buffer()

    def create(self, name: str, data: bytes | pa.Buffer) -> bool:
        try:
            self._publish(name, data, os.link)
        except FileExistsError:
            return False
        return True

    def replace(self, name: str, data: bytes | pa.Buffer) -> None:
        self._publish(name, data, os.replace)

    def _publish(self, name: str, data: bytes | pa.Buffer, put_in_place: Callable[[Path, Path], None]) -> None:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        (drafts := self._folder / "drafts").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=drafts) as private:
            draft = Path(private, "draft")
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                # Or a power cut could leave a manifest that names an empty file.
                os.fsync(file.fileno())
            put_in_place(draft, path)

    def first(self, folder: str) -> str | None:
        try:
            names = [path.name for path in (self._folder / folder).iterdir()]
            return min((f"{folder}/{name}" for name in names if name[0] != "."), default=None)
        except FileNotFoundError:
            return None

    def list(self, folder: str) -> Iterator[tuple[str, float]]:
        for parent, _, names in os.walk(self._folder / folder):  # unlike rglob, it bears a folder's vanishing
            below = Path(parent).relative_to(self._folder)
            for name in ((below / name).as_posix() for name in names):
                if (written := self.written(name)) is not None:
                    yield name, written

    def written(self, name: str) -> float | None:
        with suppress(FileNotFoundError):
            return (self._folder / name).stat().st_mtime
        return None

    def delete(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # not empty
            for folder in Path(name).parents[:-2]:  # a job's own, as on S3; the top ones have other writers
                (self._folder / folder).rmdir()
