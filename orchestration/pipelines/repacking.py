"""Rewrites the segments, bundles and results that still hold removed or replaced programmes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import count
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.history import drop_earlier_captions
from orchestration.archive.programmes import live_rows
from orchestration.archive.publishing import drop_unpublished
from orchestration.pipelines.ingest.staging import write_bundle
from schemas.manifest import Manifest
from schemas.messages import Rows
from schemas.tables import INDEX, RESULT_FILES
from workers.store import Store
from workers.store.index import append_index, read_index
from workers.store.segments import read_rows, write_rows

_ATTEMPTS = 4


def repack(store: Store, old_results: bool) -> int:
    """Returns how many segments and bundles were rewritten. With `old_results`, only published results stay."""
    # Remembered, since the change is made again whenever a job commits first.
    thin_segment, thin_bundle, thin_results = (cache(partial(thin, store)) for thin in (_segment, _bundle, _results))
    rewritten, attempts = 0, count()

    def change(manifest: Manifest) -> None:
        nonlocal rewritten
        rewritten = 0
        if next(attempts) >= _ATTEMPTS:  # a busy job would win every time; the next compaction does it
            return
        drop_earlier_captions(store, manifest)
        index = read_index(store, manifest)
        stored = index.filter(pc.is_valid(index["segment"])).sort_by("first_row")
        segments: dict[str, tuple[str, tuple[str, ...]]] = {}  # each one's new name, and its programmes
        moved: dict[str, dict[str, object]] = defaultdict(dict)  # by source
        for segment, sources, programmes, firsts, sizes in _grouped(
            stored, "segment", "source", "programme", "first_row", "sentences"
        ):
            name = thin_segment(segment, tuple(zip(programmes, firsts, sizes, strict=True)))
            segments[segment], first = (name, tuple(programmes) if name != segment else ()), 0
            for source, size in zip(sources, sizes, strict=True) if name != segment else ():
                moved[source] |= {"segment": name, "first_row": first}
                first += size
        rewritten = sum(name != segment for segment, (name, _) in segments.items())
        for bundle, sources, programmes in _grouped(stored, "bundle", "source", "programme"):
            if (name := thin_bundle(bundle, tuple(programmes))) != bundle:
                rewritten += 1
                for source in sources:
                    moved[source]["bundle"] = name

        if moved or len(manifest.index) > 1:
            changed = pc.is_in(index["source"], pa.array(list(moved), pa.string()))
            rows = [row | moved[row["source"]] for row in index.filter(changed).to_pylist()]
            manifest.index = []
            whole = pa.concat_tables([index.filter(pc.invert(changed)), pa.Table.from_pylist(rows, INDEX)])
            append_index(store, manifest, whole)
        for results in manifest.results.values():
            before, after = store.get_table(results.file).to_pylist(), []
            for row in (row for row in before if row["segment"] in segments):
                (name, programmes), file = segments[row["segment"]], row["file"]
                after.append({"segment": name, "file": thin_results(file, programmes) if file and programmes else file})
            if after != before:
                results.file = store.put_table("results", pa.Table.from_pylist(after, RESULT_FILES))
        if old_results:
            drop_unpublished(store, manifest)

    store.commit(change)
    return rewritten


def _grouped(table: pa.Table, key: str, *columns: str) -> Iterator[tuple[Any, ...]]:
    groups = table.group_by(key, use_threads=False).aggregate([(column, "list") for column in columns])
    return (tuple(cell.as_py() for cell in row) for row in zip(*groups.columns, strict=True))


def _segment(store: Store, segment: str, programmes: tuple[tuple[str, int, int], ...]) -> str:
    if store.open_table(segment).metadata.num_rows == sum(size for *_, size in programmes):
        return segment
    rows = [Rows(programme=one, segment=segment, first_row=first, sentences=size) for one, first, size in programmes]
    return write_rows(store, read_rows(store, rows))


def _bundle(store: Store, bundle: str, programmes: tuple[str, ...]) -> str:
    file = store.open_table(bundle)
    if file.metadata.num_rows == len(programmes):
        return bundle
    return write_bundle(store, live_rows(file.read(use_threads=False), programmes))


def _results(store: Store, file: str, programmes: tuple[str, ...]) -> str:
    return store.put_table("results", live_rows(store.get_table(file), programmes))
