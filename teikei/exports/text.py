"""Users' text as it may stand inside another format."""

import re

from teikei.exports import Record

_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_OPENING = 20


def one_line(text: str) -> str:
    """With nothing that ends a line, or that XML can't hold."""
    return _BREAKS.sub(" ", text).strip()


def is_chapter(record: Record) -> bool:
    return "sort" in record


def heading(record: Record) -> str:
    """A trailer line's role. A chapter's title or sort. A passage's name, or its first words if it has none."""
    if is_chapter(record):
        return one_line(record["chapter"] or record["sort"])
    if "role" in record:
        return f"{record['role']} (generated)" if record["generated"] else str(record["role"])
    text = record["text"]
    opening = f"{text[:_OPENING]}…" if len(text) > _OPENING else text
    return one_line(record.get("name") or opening)
