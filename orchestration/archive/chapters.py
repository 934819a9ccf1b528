"""Stored chapters, and the chapter that each passage is in.

They are among the manifest's results, so compaction and removal treat them as they do passages. A segment's are
under one key: that of the last Teikei that divided it.
"""

from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive, by_segment, live_rows
from orchestration.archive.publishing import ResultsKey, result_files, without_segments
from schemas.manifest import CHAPTERS_KIND, Manifest, Results
from teikei.arrays import Indices
from teikei.chapters.model import MODEL_FILE
from teikei.chapters.records import CHAPTERS, CHAPTERS_VERSION
from workers.store import Store, digest

_PROGRAMMES_AT_ONCE = 20_000
_OF_CHAPTER = {"chapter": "title", "chapter_start": "start", "chapter_end": "end"}
IN_CHAPTER = pa.schema([CHAPTERS.field(column).with_name(name) for name, column in _OF_CHAPTER.items()])


def chapters_key() -> ResultsKey:
    return ResultsKey(f"chapters-{digest(MODEL_FILE.read_bytes())[:16]}-{CHAPTERS_VERSION}")


def has_chapters(manifest: Manifest) -> bool:
    return bool(_keys(manifest))


def chapter_files(archive: Archive) -> dict[str, list[str]]:
    """By segment. A file is named by its content, and may hold programmes that are no longer in its segment."""
    return {segment: own for key in _keys(archive.manifest) for segment, own in result_files(archive, key).items()}


def read_chapters(archive: Archive, only: Collection[str] | None = None) -> Iterator[pa.Table]:
    """The columns of CHAPTERS, in order of programme and time. No table is empty, and no programme is in two."""
    if not (files := chapter_files(archive)):
        return
    programmes = archive.table(only=only)
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        tables = [
            live_rows(archive.store.get_table(file), live)
            for segment, live in by_segment(programmes.slice(first, _PROGRAMMES_AT_ONCE))
            for file in files.get(segment, ())
        ]
        if len(table := pa.concat_tables([CHAPTERS.empty_table(), *tables])):
            yield table.sort_by([("programme", "ascending"), ("first_sentence", "ascending")])


def with_chapters(archive: Archive, passages: pa.Table) -> pa.Table:
    """Adds the columns of IN_CHAPTER, for the chapter that holds each passage's middle sentence."""
    ids = pc.unique(passages["programme"])
    chapters = pa.concat_tables([CHAPTERS.empty_table(), *read_chapters(archive, ids.to_pylist())])

    def places(table: pa.Table, sentences: Indices) -> Indices:
        return np.asarray(pc.index_in(table["programme"], ids).to_numpy().astype(np.int64) * 2**32 + sentences)

    middles = places(passages, (passages["first_sentence"].to_numpy() + passages["last_sentence"].to_numpy()) // 2)
    firsts, lasts = (places(chapters, chapters[edge].to_numpy()) for edge in ("first_sentence", "last_sentence"))
    order = np.argsort(lasts)
    rows = np.append(order, -1)[np.searchsorted(lasts[order], middles)]
    outside = (rows < 0) | (np.append(firsts, 0)[rows] > middles)
    own = chapters.take(pa.array(rows, mask=outside))
    for name, column in _OF_CHAPTER.items():
        passages = passages.append_column(name, own[column])
    return passages


def add_chapters(store: Store, manifest: Manifest, key: ResultsKey, listing: pa.Table) -> None:
    """Puts these rows of RESULT_FILES in place of any that their segments have, under whatever key."""
    listings = {one: without_segments(store, manifest, one, listing) for one in [*_keys(manifest), str(key)]}
    listings[str(key)] = pa.concat_tables([listings[str(key)], listing])
    for one, rows in listings.items():
        if len(rows):
            manifest.results[one] = Results(kind=CHAPTERS_KIND, model="bundled", file=store.put_table("results", rows))
        else:
            del manifest.results[one]


def _keys(manifest: Manifest) -> list[str]:
    return [key for key, results in manifest.results.items() if results.kind == CHAPTERS_KIND]
