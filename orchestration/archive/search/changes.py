"""Finds the programmes whose documents are out of date.

Each source of the index has a table of marks: a key, and a number that changes with all that the source says of it.
The tables are kept beside the index, since compaction may delete the store's files that they were made from.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.chapters import chapter_files
from orchestration.archive.search.fields import Entry, all_of, among, number, term
from orchestration.archive.search.kept_archive import COLUMNS, KeptArchive
from orchestration.archive.search.snapshot import Snapshot
from schemas.packing import pack_table, unpack_table
from teikei.labels import name_key
from workers.store.files import LocalFiles

_ROWS_AT_ONCE = 2**14

Marks = Iterable[tuple[str, object]]


def changed_programmes(archive: KeptArchive, folder: Path, before: Snapshot, tokens: Mapping[str, str]) -> set[str]:
    """With their versions, and those that are gone. The new marks are written under the names in `tokens`."""
    files, changed, known = LocalFiles(folder), set[str](), before.state.get("tokens", {})
    for source, token in tokens.items():
        if known.get(source) == token:
            continue
        marks, programmes_of = _SOURCES[source]
        new = _numbered(marks(archive))
        files.replace(f"{token}.marks", pack_table(new))
        old = unpack_table(files.read(f"{known[source]}.marks")) if source in known else new[:0]
        for one, other in ((old, new), (new, old)):
            keys = one["key"].filter(pc.invert(pc.is_in(one["mark"], other["mark"]))).to_pylist()
            changed.update(programmes_of(archive, before, keys) if keys else ())
    return changed.union(*(archive.versions.get(programme, ()) for programme in changed))


def _numbered(marks: Marks) -> pa.Table:
    keys, numbers = [], []
    for key, said in marks:
        keys.append(key)
        numbers.append(number(key, said))
    return pa.table({"key": pa.array(keys, pa.string()), "mark": np.array(numbers, np.int64)})


def _rows(table: pa.Table, key: str) -> Marks:
    for batch in table.to_batches(_ROWS_AT_ONCE):
        columns = batch.to_pydict()
        yield from zip(columns[key], zip(*columns.values(), strict=True), strict=True)


def _programme_marks(archive: KeptArchive) -> Marks:
    return ((key, (row, archive.versions.get(key))) for key, row in _rows(archive.table(*COLUMNS), "programme"))


def _catalogue_marks(archive: KeptArchive) -> Marks:
    name = archive.manifest.catalogue
    return _rows(archive.store.get_table(name).drop_columns("blurb"), "programme") if name else ()


def _result_marks(archive: KeptArchive) -> Iterator[tuple[str, object]]:
    for run in archive.runs:
        yield from ((segment, (run.kind, run.model, run.threshold, own)) for segment, own in run.files.items())
    yield from chapter_files(archive).items()


def _place_marks(archive: KeptArchive) -> Iterator[tuple[str, object]]:
    for name in filter(None, (archive.manifest.places, archive.manifest.learned_places)):
        yield from _rows(archive.store.get_table(name), "key")


def _themselves(archive: KeptArchive, before: Snapshot, programmes: list[str]) -> list[str]:
    return programmes


def _in_segments(archive: KeptArchive, before: Snapshot, segments: list[str]) -> list[str]:
    table = archive.table()
    return list(table["programme"].filter(pc.is_in(table["segment"], pa.array(segments))).to_pylist())


def _in_series(archive: KeptArchive, before: Snapshot, titles: list[str]) -> list[str]:
    return [
        one for one, _ in before.terms("programme", all_of(among("series", titles), term("entry", Entry.PROGRAMME)))
    ]


def _with_names(archive: KeptArchive, before: Snapshot, names: list[str]) -> list[str]:
    return [one for one, _ in before.terms("programme", among("key", {name_key(name)[1] for name in names}))]


# For each of `search_index.SOURCES`: its marks, and the programmes that their keys bear on.
_SOURCES = {
    "programmes": (_programme_marks, _themselves),
    "catalogue": (_catalogue_marks, _themselves),
    "genres": (lambda archive: archive.manifest.series_genres.items(), _in_series),
    "results": (_result_marks, _in_segments),
    "labels": (lambda archive: archive.reader.corrections.items(), _themselves),
    "places": (_place_marks, _with_names),
}
