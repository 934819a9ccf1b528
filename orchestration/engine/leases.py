"""A lease is a folder of numbered files. Whoever creates the next number holds it, and only the newest counts."""

import json
import os
import socket
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from schemas.jobs import JOB_FORMAT, Document, Lease
from schemas.manifest import Manifest
from teikei.errors import Conflict, TeikeiError
from workers.store import Store

RENEWALS_IN_LAPSE = 10
_LAST = 10**9 - 1  # terms count down, so that the newest is the first name of a listing

SomeDocument = TypeVar("SomeDocument", bound=Document)
SomeLease = TypeVar("SomeLease", bound=Lease)


class LeaseLost(Conflict):
    """The job was cancelled, or another driver has it."""


def this_process(pid: int | None = None) -> str:
    return f"{pid or os.getpid()}@{socket.gethostname()}"


def is_held(lease: Lease | None, lapse: float | None = None) -> bool:
    """Whether it was renewed within the lapse, by default its holder's own."""
    return bool(lease and lease.holder and time.time() < lease.renewed + (lapse or lease.lapse))


def encode(document: Document) -> bytes:
    # Not pydantic's JSON, which refuses a file name that is not UTF-8.
    return json.dumps(document.model_dump(), default=str).encode()


def read_document(store: Store, name: str, shape: type[SomeDocument]) -> SomeDocument:
    """Reads and checks one of a job's JSON files. Raises FileNotFoundError."""
    try:
        fields = json.loads(store.files.read(name).to_pybytes())
        if fields["format"] > JOB_FORMAT:
            raise TeikeiError(
                f"{store.address}: {name} has format {fields['format']}, and this Teikei reads up to {JOB_FORMAT}. "
                "Upgrade Teikei."
            )
        return shape.model_validate(fields)
    except (ValueError, KeyError, TypeError):
        raise TeikeiError(f"{store.address}: {name} is damaged. Restore it from a backup, or delete it.") from None


class Term(Generic[SomeLease]):
    """One holder's turn at a lease."""

    def __init__(self, store: Store, folder: str, number: int, lease: SomeLease | None) -> None:
        self.store, self.folder, self.number, self.lease = store, folder, number, lease
        self.name = f"{folder}/{_LAST - number:09}.json"

    def start_next(self, lease: SomeLease) -> "Term[SomeLease] | None":
        """Starts the next term, unless another process has."""
        lease.renewed = time.time()
        term = Term(self.store, self.folder, self.number + 1, lease)
        return term if self.store.files.create(term.name, encode(lease)) else None

    def is_newest(self) -> bool:
        return self.store.files.first(self.folder) == self.name

    def renew(self, lease: SomeLease) -> None:
        """Writes the lease again. That is harmless if the term is over, since nobody reads its file any more."""
        lease.renewed = time.time()
        self.store.files.replace(self.name, encode(lease))
        self.lease = lease


def newest_term(store: Store, folder: str, shape: type[SomeLease]) -> Term[SomeLease]:
    """The term that counts: term 0, with no lease, if there has been none."""
    if (name := store.files.first(folder)) is None:
        return Term(store, folder, 0, None)
    lease = read_document(store, name, shape)
    return Term(store, folder, _LAST - int(name.removeprefix(f"{folder}/").removesuffix(".json")), lease)


class FencedStore(Store):
    """A driver's view of the store: `check` raises once the job is no longer its own, and then it can't commit."""

    def __init__(self, store: Store, check: Callable[[], None]) -> None:
        self.files, self.address, self._check = store.files, store.address, check

    def commit(self, change: Callable[[Manifest], object]) -> Manifest:
        def checked(manifest: Manifest) -> None:
            self._check()
            change(manifest)

        return super().commit(checked)


def fence(store: Store) -> None:
    """Uses up a manifest number, so that a former holder who was paused just after its check must check again."""

    def count_fence(manifest: Manifest) -> None:
        manifest.fences += 1

    store.commit(count_fence)
