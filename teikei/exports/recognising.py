"""Knows Teikei's own output, which has times and Japanese text and so looks like captions."""

import re

VTT_NOTE = "NOTE Written by Teikei"
SCRIPT_NOTE = "Narration script, written by Teikei"
_HEAD_BYTES = 2**14
_JSON_KEY = re.compile(r'"(\w+)"\s*:')
_CELL_BREAK = re.compile(r"[^a-z_]+")
# Beside `programme`, fields that no caption table has together.
_TELLING_FIELDS = (
    {"kind", "name"},  # passages, hits, labels and review sheets
    {"role", "generated"},  # trailers
    {"sort", "first_sentence"},  # chapters
    {"sentence", "versions"},  # mentions
    {"title", "frame_rate"},  # the catalogue
    {"source", "sentences"},  # the list of programmes
)


def is_own_output(data: bytes) -> bool:
    """Also after a spreadsheet has saved it again. The marks are ASCII, so its encoding does not matter."""
    head = data[:_HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    if head.startswith("WEBVTT"):
        return VTT_NOTE in head.partition("-->")[0]
    if head == "[\n]\n" or head.startswith(SCRIPT_NOTE):  # the first has no records
        return True
    is_json = head.startswith(("[", "{"))
    fields = set(_JSON_KEY.findall(head) if is_json else _CELL_BREAK.split(head.partition("\n")[0]))
    return "programme" in fields and any(telling <= fields for telling in _TELLING_FIELDS)
