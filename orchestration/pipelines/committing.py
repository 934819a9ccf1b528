"""Makes a long job's work visible as it goes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_COMMIT_SECONDS = 2.0


@contextmanager
def periodic_commits(commit: Callable[[], object]) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each piece of work, which commits every few seconds.

    It commits at the end too, also after a failure or Ctrl-C: what is done stays done.
    """
    due = time.monotonic() + _COMMIT_SECONDS

    def commit_if_due() -> None:
        nonlocal due
        if time.monotonic() > due:
            commit()
            due = time.monotonic() + _COMMIT_SECONDS

    try:
        yield commit_if_due
    finally:
        commit()
