"""Passages, chapters and trailer lines in the formats of archives, players and editing systems.

Each writer takes records with `programme`, `start`, `end` and `text`: passages, which have `kind` and `name`, or
trailer lines, which have `role`, `generated` and `seconds`. Chapters have `sort` and `chapter` in place of `text`.
A writer uses the catalogue's `title`, `series`, `date`, `media`,
`offset` and `frame_rate` where a record has them.
"""

from collections.abc import Mapping
from typing import Any

Record = Mapping[str, Any]
HANDLES = 1.0  # seconds on each side of a clip
MIN_LENGTH = 3.0
END_TAG = "end_tag"  # the role of the row that ends a spot, and has no footage
