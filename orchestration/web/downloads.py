"""Responses that are saved as files."""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from teikei.errors import Unavailable

AS_FILE: dict[str, Any] = {"response_class": FileResponse}
_at_once = threading.BoundedSemaphore(4)  # a video takes minutes, and must leave threads and cores for the rest


def download(name: str, write: Callable[[Path], object]) -> FileResponse:
    """The file is whole before the response starts, so a failure is an error and never half a file."""
    folder = tempfile.TemporaryDirectory(prefix="teikei-download-")
    if not _at_once.acquire(blocking=False):
        folder.cleanup()
        raise Unavailable("Other downloads are being made. Try again when one has finished.")
    path = Path(folder.name, f"download{Path(name).suffix}")
    try:
        write(path)
    except BaseException:
        folder.cleanup()
        raise
    finally:
        _at_once.release()
    return FileResponse(
        path, filename=name, media_type="application/octet-stream", background=BackgroundTask(folder.cleanup)
    )
