"""Reads stored trailers. A programme's edited trailer, if it has one, comes before that of the last whole run."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import cast

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.models import choose_model
from orchestration.archive.programmes import Archive, by_segment, live_rows
from orchestration.archive.publishing import result_files
from schemas.manifest import Manifest
from schemas.tables import EDITED_TRAILERS
from teikei.trailers.records import Record
from workers.store import Store
from workers.store.segments import load_programmes

_PROGRAMMES_AT_ONCE = 20_000
_COMPOSED_AT_ONCE = 64


def read_trailers(
    archive: Archive, only: Collection[str] | None = None, compose_missing: bool = False
) -> Iterator[Record]:
    """In order of programme. With `compose_missing`, the model in use composes, here and now, those not stored."""
    programmes = archive.one_version_each(archive.ids) if only is None else sorted(only)
    key = archive.manifest.latest_results.get("trailer", "")
    edited = edited_trailers(archive)
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        some = programmes[first : first + _PROGRAMMES_AT_ONCE]
        found = {record["programme"]: record for record in trailers_of_run(archive, key, some)}
        found |= {one: json.loads(edited[one]) for one in some if one in edited}
        if compose_missing:
            found |= {record["programme"]: record for record in _composed(archive, set(some) - found.keys())}
        yield from (found[one] for one in some if one in found)


def trailers_of_run(archive: Archive, key: str, programmes: Sequence[str]) -> Iterator[Record]:
    """Those that are stored under this key of the manifest's results, in the order given."""
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        some = programmes[first : first + _PROGRAMMES_AT_ONCE]
        texts = stored_column(archive, key, some, "trailer")
        yield from (
            json.loads(texts[one]) | {"model": archive.manifest.results[key].model} for one in some if one in texts
        )


def stored_column(archive: Archive, key: str, programmes: Collection[str] | None, column: str) -> dict[str, str]:
    """By programme."""
    files, cells = result_files(archive, key), dict[str, str]()
    for segment, live in by_segment(archive.table(only=programmes)):
        for file in files.get(segment, ()):
            table = live_rows(archive.store.get_table(file, ["programme", column]), live)
            cells.update(zip(*table.to_pydict().values(), strict=True))
    return cells


def edited_trailers(archive: Archive) -> dict[str, str]:
    """As JSON, by programme. An edit lapses when its programme's captions are replaced."""
    rows = _edited(archive.store, archive.manifest).to_pylist()
    digests = _digests(archive, [row["programme"] for row in rows])
    return {row["programme"]: row["trailer"] for row in rows if digests.get(row["programme"]) == row["digest"]}


def keep_edited(archive: Archive, programmes: Collection[str], trailers: Iterable[Record]) -> None:
    """These programmes' edited trailers become the given ones, which may be none."""
    digests, store = _digests(archive, programmes), archive.store
    rows = [(one["programme"], digests[one["programme"]], json.dumps(one, ensure_ascii=False)) for one in trailers]
    added = pa.Table.from_pylist([dict(zip(EDITED_TRAILERS.names, row, strict=True)) for row in rows], EDITED_TRAILERS)

    def change(manifest: Manifest) -> None:
        earlier = _edited(store, manifest)
        kept = earlier.filter(pc.invert(pc.is_in(earlier["programme"], pa.array(list(programmes), pa.string()))))
        if len(added) or len(kept) < len(earlier):
            manifest.edited_trailers = store.put_table("results", pa.concat_tables([kept, added]))

    store.commit(change)


def _composed(archive: Archive, programmes: Collection[str]) -> Iterator[Record]:
    from orchestration.archive.catalogue import read_blurbs
    from teikei.outline import Outline
    from teikei.trailers.composing import compose_trailers
    from teikei.trailers.model import TrailerModel

    rows, blurbs = archive.rows(programmes), read_blurbs(archive)
    chosen = choose_model(archive.manifest, "trailer")
    for first in range(0, len(rows), _COMPOSED_AT_ONCE):
        model = cast("TrailerModel", chosen.load(archive.store))
        outline = Outline(load_programmes(archive.store, rows[first : first + _COMPOSED_AT_ONCE]))
        yield from (record | {"model": chosen.name} for record in compose_trailers(outline, model, blurbs))


def _digests(archive: Archive, programmes: Collection[str]) -> dict[str, str]:
    return {row["programme"]: row["digest"] for row in archive.table("digest", only=programmes).to_pylist()}


def _edited(store: Store, manifest: Manifest) -> pa.Table:
    return store.get_table(manifest.edited_trailers) if manifest.edited_trailers else EDITED_TRAILERS.empty_table()
