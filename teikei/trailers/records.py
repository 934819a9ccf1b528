"""A trailer as it is given and stored."""

from typing import Any

import pyarrow as pa

# Stored trailers are keyed by this. Raise it whenever the code changes what a model composes.
COMPOSER_VERSION = 3
Record = dict[str, Any]

TRAILERS = pa.schema(
    [
        ("programme", pa.string()),
        ("blurb", pa.string()),  # the one it was composed with, or empty
        ("trailer", pa.string()),  # the record, as JSON
    ]
)
