"""Tells a store that holds something from a mistyped address."""

from teikei.errors import NotFound
from workers.store import Store


def require_store(store: Store) -> Store:
    """For requests that only read or change what is there: to them a missing store would look like an empty one."""
    if not store.manifest().number and next(store.files.list("jobs"), None) is None:
        raise NotFound(
            f"There is no store at {store.address}, so it holds no programmes. "
            "Run `teikei extract FOLDER`, or set TEIKEI_STORE."
        )
    return store
