"""A reel: passages that an editor has picked, in the editor's order."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from orchestration.archive.programmes import Archive
from orchestration.services.rendering import reel_spec, render_here
from orchestration.services.search.filters import Filters
from orchestration.services.selection import Selection
from schemas.api import Pick
from teikei.errors import Invalid, NotFound
from teikei.exports import Record
from teikei.exports.formats import FORMATS, Settings
from teikei.exports.frames import with_timecodes
from workers.store import Store


def reel_passages(store: Store, picks: Sequence[Pick]) -> pa.Table:
    """As they are stored now, with the columns of an export."""
    selection = Selection(Archive(store), sorted({pick.programme for pick in picks}), Filters(min_score=0))
    tables, rows = list(selection.passages()), []
    records = [record for table in tables for record in table.to_pylist()]
    for pick in picks:
        fits = (row for row, one in enumerate(records) if _is_picked(one, pick))
        if (row := next(fits, None)) is None:
            raise NotFound(f"{pick.programme} no longer has the passage on {pick.name!r}. Take it out of the reel.")
        rows.append(row)
    return pa.concat_tables(tables).take(rows)


def write_reel(store: Store, picks: Sequence[Pick], format_: str, title: str, path: Path) -> None:
    """In an export format, or as `mp4`."""
    table = reel_passages(store, picks)
    if format_ == "mp4":
        if (spec := reel_spec(store, table.to_pylist(), path)).left_out:  # a download has nowhere to say so
            raise NotFound(f"Some clips have no footage. Take them out, or name their videos. {spec.left_out[0]}")
        render_here(store, spec)
        return
    for record in table.to_pylist() if FORMATS[format_].timed else ():
        if record["end"] is None or record["end"] + (record["offset"] or 0) <= 0:
            raise Invalid(f"{record['programme']}: {record['name']!r} has no time in footage. Take it out of the reel.")
    with path.open("wb") as file:
        FORMATS[format_].write([with_timecodes(table)], Settings(title, reel=True), file)


def _is_picked(passage: Record, pick: Pick) -> bool:
    """A review may have moved its ends since."""
    same = all(passage[field] == getattr(pick, field) for field in ("programme", "kind", "name"))
    first, last = passage["first_sentence"], passage["last_sentence"]
    return same and first <= pick.last_sentence and pick.first_sentence <= last
