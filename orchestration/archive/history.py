"""What the store remembers of replaced and removed programmes, for the sake of what users have said about them."""

from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from schemas.manifest import Manifest
from schemas.messages import Rows
from schemas.tables import EARLIER_CAPTIONS, REMOVED
from workers.store import Store
from workers.store.index import Row, read_programmes
from workers.store.segments import read_rows

Content = tuple[str, str]  # a programme and the digest of its captions
_SENTENCE = ["text", "start", "end"]


def held_captions(store: Store, manifest: Manifest, wanted: Collection[Content]) -> dict[Content, pa.Table]:
    """The sentences of those contents that are current, or were kept when they were replaced."""
    if not (wanted := set(wanted)):
        return {}
    earlier = _earlier(store, manifest)
    held = {content: earlier[content] for content in wanted & earlier.keys()}
    stored = read_programmes(store, manifest, ["digest", *Rows.model_fields], programme={one for one, _ in wanted})
    return held | _sentences(store, [row for row in stored.to_pylist() if _content(row) in wanted])


def keep_earlier_captions(store: Store, manifest: Manifest, leaving: Sequence[Row]) -> None:
    """Inside a commit that replaces or removes the content of these rows of the index."""
    referred = _referred_to(store, manifest) if leaving else set()
    if rows := [row for row in leaving if _content(row) in referred]:
        _write_earlier(store, manifest, _earlier(store, manifest) | _sentences(store, rows))


def drop_earlier_captions(store: Store, manifest: Manifest) -> None:
    """Inside a commit: those that nothing refers to any more, and those of removed programmes."""
    if earlier := _earlier(store, manifest):
        stored = set(
            read_programmes(store, manifest, [], programme={one for one, _ in earlier})["programme"].to_pylist()
        )
        kept = {one: earlier[one] for one in earlier.keys() & _referred_to(store, manifest) if one[0] in stored}
        if len(kept) < len(earlier):
            _write_earlier(store, manifest, kept)


def reserve_ids(store: Store, manifest: Manifest, removed: Sequence[Row]) -> None:
    """Inside a commit that removes these rows of the index."""
    described = described_programmes(store, manifest)
    if rows := [row for row in removed if row["programme"] in described]:
        table = store.get_conformed(manifest.removed, REMOVED)
        added = pa.Table.from_pylist(rows, REMOVED)
        table = table.filter(pc.invert(pc.is_in(table["programme"], added["programme"])))
        manifest.removed = store.put_table("index", pa.concat_tables([table, added]))


def reserved_ids(store: Store, manifest: Manifest) -> pa.Table:
    """The rows of REMOVED that still have something to come back to. Some may be back already."""
    table = store.get_conformed(manifest.removed, REMOVED)
    described = described_programmes(store, manifest) if len(table) else set()
    return table.filter(pc.is_in(table["programme"], pa.array(described, pa.string())))


def _timed_tables(manifest: Manifest) -> list[str]:
    """The tables whose rows hold times of one content of a programme."""
    return list(filter(None, (manifest.labels, manifest.example_trailers, manifest.edited_trailers)))


def described_programmes(store: Store, manifest: Manifest) -> set[str]:
    """Those that have labels, a catalogue row, a corrected place or a trailer of the user's."""
    tables = filter(None, (*_timed_tables(manifest), manifest.catalogue, manifest.places))
    return {one for name in tables for one in store.get_table(name, ["programme"])["programme"].to_pylist()} - {None}


def _referred_to(store: Store, manifest: Manifest) -> set[Content]:
    tables = (store.get_table(name, ["programme", "digest"]) for name in _timed_tables(manifest))
    return {content for table in tables for content in zip(*table.to_pydict().values(), strict=True)}


def _content(row: Row) -> Content:
    return row["programme"], row["digest"]


def _sentences(store: Store, rows: Sequence[Row]) -> dict[Content, pa.Table]:
    table = read_rows(store, [Rows.model_validate(row) for row in rows], _SENTENCE) if rows else None
    return _split(table, [(_content(row), row["sentences"]) for row in rows])


def _earlier(store: Store, manifest: Manifest) -> dict[Content, pa.Table]:
    table = store.get_conformed(manifest.earlier_captions, EARLIER_CAPTIONS)
    table = table.append_column("row", pa.array(range(len(table)), pa.int64()))
    runs = table.group_by(["programme", "digest"]).aggregate([("row", "min"), ("row", "count")]).sort_by("row_min")
    return _split(table.select(_SENTENCE), [(_content(run), run["row_count"]) for run in runs.to_pylist()])


def _split(table: pa.Table, sizes: Sequence[tuple[Content, int]]) -> dict[Content, pa.Table]:
    pieces, first = {}, 0
    for content, size in sizes:
        pieces[content] = table.slice(first, size)
        first += size
    return pieces


def _write_earlier(store: Store, manifest: Manifest, captions: dict[Content, pa.Table]) -> None:
    pieces = (
        pa.table([*(pa.repeat(cell, len(table)) for cell in content), *table.columns], schema=EARLIER_CAPTIONS)
        for content, table in sorted(captions.items())
    )
    manifest.earlier_captions = store.put_table("labels", pa.concat_tables(pieces)) if captions else None
