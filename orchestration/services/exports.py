"""Writes a selection in an export format, as one file or as a file for each programme."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.services.selection import LINE_ROWS, PASSAGE_ROWS, Selection
from teikei.errors import TeikeiError
from teikei.exports.formats import FORMATS, Settings
from teikei.exports.frames import with_timecodes

Opener = Callable[[Path | None], AbstractContextManager[BinaryIO]]


@dataclass
class Export:
    selection: Selection
    format: str
    settings: Settings
    trailers: bool = False
    limit: int | None = None
    # What has happened so far.
    written: int = 0
    untimed: int = 0
    before_footage: int = 0
    programmes: set[str] = field(default_factory=set)  # that have any record, written or not

    def to_file(self, path: Path | None, opened: Opener) -> None:
        format_ = FORMATS[self.format]
        if self.format == "vtt" and len(self.selection.programmes) > 1:
            raise TeikeiError(
                "Chapters belong to one programme. Name one, or give a folder, such as --output chapters/."
            )
        tables = self._tables(format_.by_programme)
        first = next(tables, None)
        if first is None and not format_.may_be_empty:
            raise TeikeiError(f"Nothing was written, since a file of this format can't be empty: {self._why_empty()}.")
        if first is None:
            first = with_timecodes((LINE_ROWS if self.trailers else PASSAGE_ROWS).empty_table())
        only = self.selection.programmes[0] if len(self.selection.programmes) == 1 else None
        with opened(path) as file:
            format_.write(chain([first], tables), self._titled(only), file)

    def to_folder(self, folder: Path, opened: Opener) -> None:
        """The word before the extension keeps an export from replacing a caption file of the same format."""
        ending = f".{'trailer' if self.trailers else 'passages'}{FORMATS[self.format].extension}"
        for table in self._tables(by_programme=True):
            runs = pc.run_end_encode(table["programme"].combine_chunks())
            edges = pairwise([0, *runs.run_ends.to_pylist()])
            for programme, (first, end) in zip(runs.values.to_pylist(), edges, strict=True):
                # An id's prefix is the user's own text, and must not lead out of the folder.
                parts = [part if part.strip(".") else f"_{part}" for part in (programme + ending).split("/")]
                with opened(folder.joinpath(*parts)) as file:
                    FORMATS[self.format].write([table[first:end]], self._titled(programme), file)

    def _tables(self, by_programme: bool) -> Iterator[pa.Table]:
        """None is empty."""
        for table in self._source():
            self.programmes.update(pc.unique(table["programme"]).to_pylist())
            table = self._in_footage(table) if FORMATS[self.format].timed else table
            table = table if self.limit is None else table[: self.limit - self.written]
            if by_programme and not self.trailers:
                table = table.sort_by([("programme", "ascending"), ("first_sentence", "ascending")])
            self.written += len(table)
            if len(table):
                yield with_timecodes(table)
            if self.written == self.limit:
                return

    def _source(self) -> Iterable[pa.Table]:
        if self.trailers:
            if not (self.selection.names or self._has_trailers()):
                raise TeikeiError("No trailer is stored yet. Run `teikei trailer`, or name a programme.")
            return self.selection.lines()
        if not self.selection.runs:
            raise TeikeiError("No passages are stored yet. Run `teikei extract`.")
        return self.selection.passages() if self.selection.search is None else [self.selection.hits]

    def _has_trailers(self) -> bool:
        manifest = self.selection.archive.manifest
        return "trailer" in manifest.latest_results or bool(manifest.edited_trailers)

    def _in_footage(self, table: pa.Table) -> pa.Table:
        kept = table.filter(pc.greater(pc.add(table["end"], pc.fill_null(table["offset"], 0.0)), 0))
        self.untimed += table["end"].null_count
        self.before_footage += len(table) - len(kept) - table["end"].null_count
        return kept

    def _titled(self, programme: str | None) -> Settings:
        searched = None if self.trailers else self.selection.search
        return self.settings._replace(title=searched or programme or self.settings.title)

    def _why_empty(self) -> str:
        if self.untimed:
            return "the captions have no times. The formats jsonl, parquet, csv and pbcore need none"
        if self.before_footage:
            return "the catalogue's offset puts everything before the footage starts"
        return f"no {'trailer' if self.trailers else 'passage'} is stored for this choice"
