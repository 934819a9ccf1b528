"""The programmes, passages and trailer lines that an export or a report is of."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.chapters import IN_CHAPTER, read_chapters, with_chapters
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import Run, published_runs
from orchestration.archive.results import (
    CARRIED,
    FOUND,
    PassageReader,
    read_runs,
    with_catalogue,
)
from orchestration.archive.search.fields import all_of
from orchestration.archive.search_index import open_index
from orchestration.archive.tellings import version_groups
from orchestration.archive.trailers import read_trailers
from orchestration.services.search.filters import Filters
from orchestration.services.search.repeats import repeats_among
from orchestration.services.search.searching import SearchSpec, search
from teikei.chapters.records import CHAPTERS
from teikei.errors import NotFound
from teikei.exports import HANDLES, MIN_LENGTH
from teikei.labels import read_kind
from teikei.spots.timeline import lay_out

PASSAGE_ROWS = pa.schema([*FOUND, *CARRIED, *IN_CHAPTER])
# In an export `title` is the programme's.
_CHAPTERS = pa.schema([field.with_name("chapter") if field.name == "title" else field for field in CHAPTERS])
CHAPTER_ROWS = pa.schema([*_CHAPTERS, *CARRIED])
_LINES = pa.schema(
    [
        ("programme", pa.string()),
        ("line", pa.int32()),  # counted from 1 in the trailer
        ("role", pa.string()),
        ("start", pa.float64()),
        ("end", pa.float64()),
        ("text", pa.string()),
        ("generated", pa.bool_()),
        ("sentence", pa.int32()),
        ("seconds", pa.float64()),
        ("model", pa.string()),
        ("voice_over", pa.bool_()),
        *((name, pa.float64()) for name in ("clip_start", "spot_start", "spot_end", "subtitle_start", "subtitle_end")),
    ]
)
LINE_ROWS = pa.schema([*_LINES, *CARRIED])
_PLACE = ["programme", "kind", "first_sentence", "key_start"]  # tells a passage from any other
_TRAILERS_AT_ONCE = 20_000


class Selection:
    """Programmes that are named are taken as they are. Otherwise what versions or a series repeat is there once."""

    def __init__(
        self, archive: Archive, names: Sequence[str] = (), filters: Filters | None = None, search: str | None = None
    ) -> None:
        if not archive.manifest.index:
            raise NotFound(
                f"{archive.store.address} holds no programmes. Run `teikei extract FOLDER`, or set TEIKEI_STORE."
            )
        self.archive, self.names, self.filters, self.search = archive, names, filters or Filters(), search
        if search is None and self.filters.need_search:
            self.search = ""

    @cached_property
    def runs(self) -> list[Run]:
        runs, kinds = published_runs(self.archive), set(map(read_kind, self.filters.kinds))
        if self.search is None and (unknown := kinds - {run.kind for run in runs}):
            hint = "Use --trailers." if "trailer" in unknown else f"Run `teikei extract --kind {min(unknown)}`."
            raise NotFound(f"No passage of the kind {min(unknown)!r} is stored. {hint}")
        return [run for run in runs if not kinds or run.kind in kinds]

    @cached_property
    def programmes(self) -> list[str]:
        """In order of id: `one_version_each`, and the other versions that have a passage of their own."""
        if not self._groups:
            return self.one_version_each
        own = PassageReader(self.archive, self.runs).unrepeated(self._groups, self.filters.min_score)
        return sorted({*self.one_version_each, *own["programme"].to_pylist()})

    @cached_property
    def one_version_each(self) -> list[str]:
        return sorted(set(self._chosen).difference(*(group[1:] for group in self._groups)))

    @cached_property
    def _chosen(self) -> list[str]:
        if self.names:
            return list(set(map(self.archive.resolve, self.names)))
        if self.search is not None:
            return list(pc.unique(self.hits["programme"]).to_pylist())
        if self.filters.choose_programmes:
            return self.filters.chosen_programmes(open_index(self.archive.store))
        return self.archive.ids

    @cached_property
    def _groups(self) -> list[list[str]]:
        """The chosen versions whose repeats are to be left out."""
        if self.names or self.search is not None:
            return []
        return version_groups(self.archive, published_runs(self.archive), self.archive.table(only=self._chosen))

    @cached_property
    def hits(self) -> pa.Table:
        """What the search finds, best first, in the columns of a passage."""
        return self._found.select(PASSAGE_ROWS.names).cast(PASSAGE_ROWS)

    @cached_property
    def _found(self) -> pa.Table:
        return search(self.archive.store, SearchSpec(self.search or "", self.filters)).hits

    def count_repeats(self) -> int:
        """How many passages are left out since their series repeats them."""
        return len(self._repeats) if self.search is None else sum(self._found["repeats"].drop_null().to_pylist())

    @cached_property
    def _repeats(self) -> pa.Table:
        if self.names or self.filters.repeats or self.search is not None or not self.runs:
            return FOUND.empty_table().select(_PLACE)
        index = self.filters.open_index(self.archive.store)
        occurrences = self.filters.occurrences(index)
        left_out = index.every(all_of(repeats_among(index, occurrences, self.filters), occurrences))
        rows = [{name: record[name] for name in _PLACE} for record in map(index.record, left_out)]
        return pa.Table.from_pylist(rows, pa.schema(map(FOUND.field, _PLACE)))

    def unread(self) -> set[str]:
        """The programmes that no model has read."""
        table = self.archive.table(only=None if self.search is not None else self._chosen)
        read = pa.array({segment for run in self.runs for segment in run.files}, pa.string())
        return set(table.filter(pc.invert(pc.is_in(table["segment"], read)))["programme"].to_pylist())

    def passages(self) -> Iterator[pa.Table]:
        """All those of the programmes, in order of programme and time. No programme is in two tables."""
        for table in read_runs(
            self.archive, self.runs, self._chosen, self.filters.min_score, all_versions=not self._groups
        ):
            if len(self._repeats):
                rows = table.select(_PLACE).append_column("row", pa.array(np.arange(len(table))))
                kept = rows.join(self._repeats, _PLACE, join_type="left anti", use_threads=False)["row"]
                table = table.take(np.sort(kept))
            yield with_chapters(self.archive, with_catalogue(self.archive, table.select(FOUND.names)))

    def chapters(self) -> Iterator[pa.Table]:
        """All those of the programmes, in order of programme and time."""
        for table in read_chapters(self.archive, self.one_version_each):
            yield with_catalogue(self.archive, table.rename_columns(_CHAPTERS.names))

    def lines(self, handles: float = HANDLES, min_length: float = MIN_LENGTH) -> Iterator[pa.Table]:
        """The stored trailers' timelines. A named programme that has none is given one."""
        trailers = read_trailers(self.archive, self.one_version_each, compose_missing=bool(self.names))
        while some := list(islice(trailers, _TRAILERS_AT_ONCE)):
            entries = read_catalogue(self.archive, [trailer["programme"] for trailer in some])
            rows = [
                line | {"programme": trailer["programme"], "line": number, "model": trailer["model"]}
                for trailer in some
                for number, line in enumerate(lay_out(trailer, entries[trailer["programme"]], handles, min_length), 1)
            ]
            if rows:
                yield with_catalogue(self.archive, pa.Table.from_pylist(rows, _LINES))
