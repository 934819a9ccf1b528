"""A service touches a file each time round its main loop, so that a probe can tell when it is stuck."""

import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from teikei.errors import TeikeiError
from workers.settings import read_settings

_STALE_SECONDS = 120


@cache
def _health_file() -> Path | None:
    return read_settings().health_file


def report_health() -> None:
    if file := _health_file():
        with suppress(OSError):  # the probe fails instead of the service
            file.touch()


def check_health() -> None:
    if not (file := read_settings().health_file):
        raise TeikeiError("TEIKEI_HEALTH_FILE is not set. Give the service and this command the same one.")
    if not file.exists() or file.stat().st_mtime < time.time() - _STALE_SECONDS:
        raise TeikeiError(f"{file}: no sign of life in the last {_STALE_SECONDS} s. See the service's log.")
