"""The index from source file to programme to segment, kept as a few files of growing size."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.manifest import IndexFile, Manifest
from schemas.tables import INDEX
from teikei.captions import READER_VERSION
from teikei.parsing import PARSER_VERSION
from workers.store.store import Store, conformed

# The dictionary is pinned, and the parser's version covers it. Raise the last number with a new genre model.
DERIVATION = f"reader {READER_VERSION}, parser {PARSER_VERSION}, genres 1"
_ROWS_AT_ONCE = 2**15

Row = dict[str, Any]
Values = Iterable[str | None]


def fileless(source: str, programme: str) -> str:
    """The `source` of a programme whose path now holds another. It is no path, but lies in the same folder."""
    return f"{source}\0{programme}"


def has_file(source: str | None) -> bool:
    return bool(source and "\0" not in source)


def read_index(store: Store, manifest: Manifest, columns: Sequence[str] = INDEX.names, **among: Values) -> pa.Table:
    """The current row of every source file that has not been removed.

    With `column=values`, only the rows that have one of the values; the rest are never all in memory.
    """
    needed = list(dict.fromkeys([*columns, *among, "source", "segment", "cause"]))
    wanted = {name: pa.array(list(values), pa.string()) for name, values in among.items()}
    pieces = [INDEX.empty_table().select(columns)]
    pieces += (_without_removed(rows).select(columns) for rows in _latest(store, manifest.index, needed, wanted, []))
    return pa.concat_tables(pieces)


def read_programmes(store: Store, manifest: Manifest, columns: Sequence[str], **among: Values) -> pa.Table:
    """The stored programmes, in order of id."""
    table = read_index(store, manifest, list(dict.fromkeys(["programme", "segment", *columns])), **among)
    return table.filter(pc.is_valid(table["segment"])).sort_by("programme")


def append_index(store: Store, manifest: Manifest, rows: pa.Table) -> None:
    """Add rows inside a commit. Files of like size are merged, so there are about log2(rows) of them."""
    if not rows.num_rows:
        return
    absorbed: list[IndexFile] = []
    while manifest.index and manifest.index[-1].rows <= 2 * (rows.num_rows + sum(file.rows for file in absorbed)):
        absorbed.insert(0, manifest.index.pop())
    sources = rows["source"].combine_chunks().dictionary_encode()
    last = np.zeros(len(sources.dictionary), np.int64)
    np.maximum.at(last, sources.indices.to_numpy(), np.arange(rows.num_rows))
    pieces = chain(
        (rows.take(last[first : first + _ROWS_AT_ONCE]) for first in range(0, len(last), _ROWS_AT_ONCE)),
        _latest(store, absorbed, INDEX.names, {}, [sources.dictionary]),
    )
    file, count = store.put_pieces("index", INDEX, pieces if manifest.index else map(_without_removed, pieces))
    manifest.index.append(IndexFile(file=file, rows=count))


def _latest(
    store: Store, files: list[IndexFile], columns: Sequence[str], wanted: dict[str, pa.Array], newer: list[pa.Array]
) -> Iterator[pa.Table]:
    """A piece at a time, the wanted rows whose source is neither in a later file nor in `newer`."""
    schema = INDEX.empty_table().select(columns).schema
    for file in reversed(files):
        replaced = pa.chunked_array(newer, pa.string())
        table = store.open_table(file.file)
        present = [name for name in columns if name in table.schema_arrow.names]
        for batch in table.iter_batches(_ROWS_AT_ONCE, columns=present, use_threads=False):
            rows = conformed(pa.table(batch), schema)
            newer += rows["source"].chunks if file is not files[0] else []
            for name, values in wanted.items():
                rows = rows.filter(pc.is_in(rows[name], values))
            yield rows.filter(pc.invert(pc.is_in(rows["source"], replaced))) if len(rows) and len(replaced) else rows


def _without_removed(table: pa.Table) -> pa.Table:
    return table.filter(pc.or_(pc.is_valid(table["segment"]), pc.is_valid(table["cause"])))
