"""The version that a driver and its workers must share."""

import hashlib
import os
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_PARTS = (
    "teikei/**/*.py",
    "teikei/*.tsv",
    "teikei/models/*",
    "teikei/places/data/*.parquet",
    "teikei/parsing/weights/*.npz",
    "teikei/networks/weights/pieces.json",
    "teikei/networks/weights/small.onnx",  # built with the encoder, which is too large to hash at every start
    "schemas/*.py",
    "workers/**/*.py",
)


@cache
def code_version() -> str:
    """A digest of all that decides a task's result, since main changes more often than its version number."""
    if declared := os.environ.get("TEIKEI_CODE_VERSION"):
        return declared
    digest = hashlib.sha256()
    for path in sorted(path for part in _PARTS for path in _ROOT.glob(part) if path.is_file()):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
