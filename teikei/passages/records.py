"""The columns of a table of passages."""

import pyarrow as pa

# Stored results are keyed by this. Raise it whenever the code changes what a model finds, or where it is located.
FINDER_VERSION = 3

PASSAGES = pa.schema(
    [
        ("programme", pa.string()),
        ("kind", pa.string()),
        ("name", pa.string()),  # empty where the captions leave the name to the screen
        ("start", pa.float64()),  # seconds; null where the source has no times
        ("end", pa.float64()),
        ("text", pa.string()),
        ("score", pa.float64()),
        ("first_sentence", pa.int32()),  # counted from 1 in the programme
        ("last_sentence", pa.int32()),
        ("key_start", pa.int32()),  # where the name starts in the text
    ]
)

REASONS = pa.field(
    "reasons", pa.list_(pa.struct([("pattern", pa.string()), ("vote", pa.float64()), ("words", pa.string())]))
)


def closed(sentence: str) -> str:
    """A sentence with no stop of its own would run into the next."""
    return sentence if sentence.endswith(("。", "！", "？")) else sentence + " "
