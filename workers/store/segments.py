"""Segments: the parsed sentences of some programmes, a row a sentence."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import pyarrow as pa

from schemas.messages import Rows
from workers.store.store import Store

if TYPE_CHECKING:  # it loads the kernels, and a search reads rows without them
    from teikei.programmes import Programmes

_GROUP_ROWS = 8192


def write_segment(store: Store, programmes: "Programmes") -> str:
    return write_rows(store, programmes.to_table())


def write_rows(store: Store, table: pa.Table) -> str:
    """A segment of rows as `read_rows` gives them, whichever parser made them."""
    from teikei.parsing import PARQUET_OPTIONS

    options = PARQUET_OPTIONS | {"use_dictionary": [*PARQUET_OPTIONS["use_dictionary"], "programme", "speaker"]}
    return store.put_table("segments", table, row_group_size=_GROUP_ROWS, write_statistics=False, **options)


def read_rows(store: Store, programmes: Sequence[Rows], columns: Sequence[str] | None = None) -> pa.Table:
    """In the order given. Only the row groups that hold them are read."""
    pieces: dict[str, pa.Table] = {}
    for segment, members in groupby(sorted(programmes, key=lambda rows: rows.segment), lambda rows: rows.segment):
        file = store.open_table(segment)
        size = file.metadata.row_group(0).num_rows
        spans = {rows.programme: (rows.first_row, rows.sentences) for rows in members}
        groups = sorted(
            {g for first, count in spans.values() for g in range(first // size, (first + count - 1) // size + 1)}
        )
        table = file.read_row_groups(groups, columns, use_threads=False)
        for programme, (first, count) in spans.items():
            piece = table.slice(groups.index(first // size) * size + first % size, count)
            # A slice would keep its whole row group in memory.
            pieces[programme] = (
                piece if 2 * sum(n for _, n in spans.values()) > len(table) else piece.take(list(range(count)))
            )
    return pa.concat_tables([pieces[rows.programme] for rows in programmes])


def read_texts(store: Store, row: Mapping[str, object]) -> list[str]:
    """The sentences of a row of the index."""
    return list(read_rows(store, [Rows.model_validate(row)], ["text"])["text"].to_pylist())


def load_programmes(store: Store, programmes: Sequence[Rows]) -> "Programmes":
    from teikei.programmes import Programmes

    return Programmes.from_table(read_rows(store, programmes))
