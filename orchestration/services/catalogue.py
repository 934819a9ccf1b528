"""Lists the catalogue, and takes users' edits of it."""

from collections.abc import Iterable

from orchestration.archive.catalogue import COLUMNS, Attached, Entry, attach_catalogue, read_catalogue
from orchestration.archive.programmes import Archive
from orchestration.archive.sheets import GivenFile
from orchestration.services.stores import require_store
from workers.store import Store

HEADER = tuple(COLUMNS)


def list_entries(store: Store) -> Iterable[Entry]:
    """In order of id."""
    return read_catalogue(Archive(require_store(store))).values()


def attach(store: Store, file: GivenFile) -> Attached:
    """Takes the columns that a CSV or .xlsx file has: every row, or none if any is faulty."""
    return attach_catalogue(require_store(store), file)
