"""The columns of a table of chapters."""

import pyarrow as pa

# Stored chapters are keyed by this and by the model. Raise it whenever the code changes what the model finds.
CHAPTERS_VERSION = 2

ITEM, OPENING, PREVIEW, CREDITS = CHAPTER_SORTS = ("item", "opening", "preview", "credits")

CHAPTERS = pa.schema(
    [
        ("programme", pa.string()),
        ("start", pa.float64()),  # seconds; null where the source has no times
        ("end", pa.float64()),
        ("sort", pa.string()),
        ("title", pa.string()),  # null but for an item that has a subject
        ("first_sentence", pa.int32()),  # counted from 1; each sentence is in one chapter
        ("last_sentence", pa.int32()),
    ]
)
