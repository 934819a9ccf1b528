"""Gathers the published passages into the tables of a search index."""

from collections.abc import Iterable
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import published_runs
from orchestration.archive.recurring import recurrence
from orchestration.archive.results import (
    FOUND,
    THRESHOLD,
    PassageReader,
    read_runs,
    with_catalogue,
)
from orchestration.archive.tellings import TELLING, version_groups
from schemas.manifest import Manifest
from schemas.packing import pack_table
from teikei.addresses import group_keys
from teikei.spelling import fold
from workers.store import Store


def build_index(store: Store, manifest: Manifest) -> pa.Buffer:
    archive = Archive(store, manifest)
    runs = published_runs(archive)
    extracted = pa.array({segment for run in runs for segment in run.files}, pa.string())
    programmes = archive.table("first_row", "sentences")
    programmes = programmes.append_column("extracted", pc.is_in(programmes["segment"], extracted))
    groups = version_groups(archive, runs, programmes)
    numbers = {programme: number for number, group in enumerate(groups) for programme in group}
    ids = programmes["programme"].to_pylist()
    programmes = programmes.append_column("group", pa.array([numbers.get(one, -1) for one in ids], pa.int32()))

    alone = read_runs(archive, runs, [one for one in ids if one not in numbers], min_score=0, all_versions=True)
    passages = _sure_first(chain(map(_told_once, alone), PassageReader(archive, runs).tellings(groups)))
    spellings = pc.unique(passages["name"])
    passages["programme"] = pc.index_in(passages["programme"], programmes["programme"].combine_chunks())
    passages["name"] = pc.index_in(passages["name"], spellings)
    keys = [fold(name) for name in spellings.to_pylist()]
    names = pa.table(
        [spellings, keys, group_keys(keys)], pa.schema(dict.fromkeys(["name", "key", "group"], pa.string()))
    )
    programmes = with_catalogue(archive, programmes)
    passages |= recurrence(passages, programmes, spellings)
    tables = {"passages": pa.table(passages), "programmes": programmes, "names": names}
    pa.default_memory_pool().release_unused()
    return pack_table(pa.table({name: _as_one_cell(table) for name, table in tables.items()}))


def _told_once(table: pa.Table) -> pa.Table:
    for field in TELLING:
        table = table.append_column(field, pa.repeat(-1, len(table)))
    return table


def _sure_first(tables: Iterable[pa.Table]) -> dict[str, pa.Array]:
    """Most passages are below their threshold, and a usual search need not read those."""
    schema = pa.schema([*FOUND, THRESHOLD, *TELLING])
    schema = schema.set(schema.get_field_index("text"), pa.field("text", pa.large_string()))
    sure, others = [schema.empty_table()], []
    for table in tables:
        reaches = pc.greater_equal(table["score"], pc.fill_null(table["threshold"], 0.0))
        sure.append(table.filter(reaches).cast(schema))
        others.append(table.filter(pc.invert(reaches)).cast(schema))
    return {
        name: column.combine_chunks()
        for name, column in zip(schema.names, pa.concat_tables(sure + others).columns, strict=True)
    }


def _as_one_cell(table: pa.Table) -> pa.Array:
    rows = pa.StructArray.from_arrays([_whole(column) for column in table.columns], table.column_names)
    return pa.LargeListArray.from_arrays([0, len(table)], rows)


def _whole(column: pa.ChunkedArray) -> pa.Array:
    """`combine_chunks` would copy even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
