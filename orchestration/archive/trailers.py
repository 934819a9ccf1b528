"""Reads stored trailers. A programme's edited trailer, if it has one, comes before that of the last whole run."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, cast

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.models import choose_model
from orchestration.archive.programmes import Archive, by_segment, live_rows
from orchestration.archive.publishing import result_files
from schemas.manifest import Manifest
from schemas.tables import EDITED_TRAILERS
from teikei.spots.timeline import as_spot
from teikei.trailers.records import Record
from workers.store import Store
from workers.store.segments import load_programmes

if TYPE_CHECKING:
    from teikei.trailers.options import TrailerOptions

_PROGRAMMES_AT_ONCE = 20_000
_COMPOSED_AT_ONCE = 64


def read_trailers(
    archive: Archive, only: Collection[str] | None = None, compose_missing: bool = False
) -> Iterator[Record]:
    """In order of programme. With `compose_missing`, the model in use composes, here and now, those not stored."""
    programmes = archive.one_version_each(archive.ids) if only is None else sorted(only)
    key = archive.manifest.latest_results.get("trailer", "")
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        some = programmes[first : first + _PROGRAMMES_AT_ONCE]
        found = {record["programme"]: record for record in trailers_of_run(archive, key, some)}
        found |= edited_trailers(archive, some)
        if compose_missing and len(found) < len(some):
            found |= {record["programme"]: record for record in compose_now(archive, set(some) - found.keys())}
        yield from (found[one] for one in some if one in found)


def read_trailer(archive: Archive, programme: str) -> Record:
    """The stored one, or else a new one."""
    return next(read_trailers(archive, [programme], compose_missing=True))


def trailers_of_run(archive: Archive, key: str, programmes: Sequence[str]) -> Iterator[Record]:
    """Those that are stored under this key of the manifest's results, in the order given."""
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        some = programmes[first : first + _PROGRAMMES_AT_ONCE]
        texts = stored_column(archive, key, some, "trailer")
        yield from (
            _parsed(texts[one]) | {"model": archive.manifest.results[key].model} for one in some if one in texts
        )


def stored_column(archive: Archive, key: str, programmes: Collection[str] | None, column: str) -> dict[str, str]:
    """By programme."""
    files, cells = result_files(archive, key), dict[str, str]()
    for segment, live in by_segment(archive.table(only=programmes)):
        for file in files.get(segment, ()):
            table = live_rows(archive.store.get_table(file, ["programme", column]), live)
            cells.update(zip(*table.to_pydict().values(), strict=True))
    return cells


def edited_trailers(archive: Archive, programmes: Collection[str]) -> dict[str, Record]:
    """By programme. When captions are replaced, an editor's changes follow them, and mere options lapse."""
    rows = live_rows(_edited(archive.store, archive.manifest), list(programmes)).to_pylist()
    digests, trailers = _digests(archive, [row["programme"] for row in rows]), {}
    for programme, digest, trailer in ((row["programme"], row["digest"], _parsed(row["trailer"])) for row in rows):
        if digests.get(programme) == digest:
            trailers[programme] = trailer
        elif programme in digests and trailer.get("edited"):
            from teikei.spots.changes import followed

            trailers[programme] = followed(trailer, load_programmes(archive.store, archive.rows([programme])))
    return trailers


def changed_by_editor(archive: Archive, programmes: Collection[str]) -> dict[str, Record]:
    """Those edited trailers that no options could compose again."""
    return {name: trailer for name, trailer in edited_trailers(archive, programmes).items() if trailer.get("edited")}


def keep_edited(
    archive: Archive, programmes: Collection[str], trailers: Sequence[Record], discard_edits: bool = False
) -> None:
    """These programmes' edited trailers become the given ones, which may be none. An editor's changes are spared."""

    def change(manifest: Manifest) -> None:
        spared = {} if discard_edits else changed_by_editor(Archive(archive.store, manifest), programmes)
        given = [trailer for trailer in trailers if trailer["programme"] not in spared]
        _replace(archive, manifest, set(programmes).difference(spared), given)

    archive.store.commit(change)


def change_trailer(store: Store, programme: str, edit: Callable[[Archive], Record]) -> None:
    """`edit` is called again if another writer gets in first, so that no editor's change is lost."""

    def change(manifest: Manifest) -> None:
        archive = Archive(store, manifest)
        _replace(archive, manifest, [programme], [edit(archive)])

    store.commit(change)


def compose_now(
    archive: Archive, programmes: Collection[str], options: "TrailerOptions | None" = None
) -> Iterator[Record]:
    """By the model in use, in this process."""
    from orchestration.archive.catalogue import read_blurbs
    from teikei.outline import Outline
    from teikei.trailers.composing import compose_trailers
    from teikei.trailers.model import TrailerModel

    rows, blurbs = archive.rows(programmes), read_blurbs(archive)
    chosen = choose_model(archive.manifest, "trailer")
    for first in range(0, len(rows), _COMPOSED_AT_ONCE):
        model = cast("TrailerModel", chosen.load(archive.store))
        outline = Outline(load_programmes(archive.store, rows[first : first + _COMPOSED_AT_ONCE]))
        yield from (record | {"model": chosen.name} for record in compose_trailers(outline, model, blurbs, options))


def _parsed(text: str) -> Record:
    """In a store of format 1, `seconds` is the sum of the lines', and the length that was asked for is not kept."""
    trailer: Record = json.loads(text)
    return trailer if "fixed" in trailer else as_spot(trailer, None, None, None)


def _replace(archive: Archive, manifest: Manifest, programmes: Collection[str], trailers: Sequence[Record]) -> None:
    """`archive` holds the captions that the trailers were made from."""
    digests = _digests(archive, [trailer["programme"] for trailer in trailers])
    rows = [(one["programme"], digests[one["programme"]], json.dumps(one, ensure_ascii=False)) for one in trailers]
    added = pa.Table.from_pylist([dict(zip(EDITED_TRAILERS.names, row, strict=True)) for row in rows], EDITED_TRAILERS)
    earlier = _edited(archive.store, manifest)
    kept = earlier.filter(pc.invert(pc.is_in(earlier["programme"], pa.array(list(programmes), pa.string()))))
    if len(added) or len(kept) < len(earlier):
        manifest.edited_trailers = archive.store.put_table("results", pa.concat_tables([kept, added]))


def _digests(archive: Archive, programmes: Collection[str]) -> dict[str, str]:
    return {row["programme"]: row["digest"] for row in archive.table("digest", only=programmes).to_pylist()}


def _edited(store: Store, manifest: Manifest) -> pa.Table:
    return store.get_table(manifest.edited_trailers) if manifest.edited_trailers else EDITED_TRAILERS.empty_table()
