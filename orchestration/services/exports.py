"""Writes a selection in an export format, as one file or as a file for each programme."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.chapters import has_chapters
from orchestration.archive.labels import lost_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.trailers import read_trailer
from orchestration.services.outputs import Outputs, programme_file
from orchestration.services.search.filters import Filters
from orchestration.services.selection import CHAPTER_ROWS, LINE_ROWS, PASSAGE_ROWS, Selection
from teikei.errors import Invalid, NotFound
from teikei.exports import END_TAG
from teikei.exports.formats import FORMATS, SPOT_FORMATS, Format, Settings
from teikei.exports.frames import with_timecodes
from workers.store import Store

Content = Literal["passages", "chapters", "trailer"]  # a trailer's records are its lines
_ROWS = {"passages": PASSAGE_ROWS, "chapters": CHAPTER_ROWS, "trailer": LINE_ROWS}


class ExportSpec(NamedTuple):
    format: str
    settings: Settings = Settings()
    content: Content = "passages"
    limit: int | None = None


class Exported(NamedTuple):
    written: int
    untimed: int  # left out, as are the next
    before_footage: int
    unlocated: int
    waiting: int  # programmes that are not extracted yet, or have no chapter or trailer line
    lost_labels: int  # of the chosen programmes: out of use, since their text is gone
    repeats: int  # passages left out, since their series repeats them


def select(store: Store, names: Sequence[str], filters: Filters, search: str | None = None) -> Selection:
    """What to export: the named programmes, or else what the filters and the search choose."""
    return Selection(Archive(store), names, filters, search)


def export_file(selection: Selection, spec: ExportSpec, file: BinaryIO) -> Exported:
    format_, records = _format(spec), _Records(selection, spec)
    if spec.format == "vtt" and len(selection.programmes) > 1:
        what = "subtitles" if spec.content == "trailer" else "chapters"
        raise Invalid(f"{what.title()} belong to one programme. Name one, or export to a folder, such as {what}/.")
    tables = records.tables(format_.by_programme)
    first = next(tables, None)
    if first is None and not format_.may_be_empty:
        raise NotFound(f"Nothing was written, since a file of this format can't be empty: {records.why_empty()}.")
    if first is None:
        first = with_timecodes(_ROWS[spec.content].empty_table())
    only = selection.programmes[0] if len(selection.programmes) == 1 else None
    format_.write(chain([first], tables), _titled(selection, spec, only), file)
    return records.outcome()


def export_folder(selection: Selection, spec: ExportSpec, folder: Path) -> Exported:
    """A file for each programme that has anything to export."""
    format_, records, outputs = _format(spec), _Records(selection, spec), Outputs(selection.archive.store)
    # The word before the extension keeps the name apart from that of the programme's caption file.
    ending = f".{spec.content}{format_.extension}"
    for table in records.tables(by_programme=True):
        runs = pc.run_end_encode(table["programme"].combine_chunks())
        edges = pairwise([0, *runs.run_ends.to_pylist()])
        for programme, (first, end) in zip(runs.values.to_pylist(), edges, strict=True):
            with outputs.drafted(programme_file(folder, programme, ending)) as draft, draft.open("wb") as file:
                format_.write([table[first:end]], _titled(selection, spec, programme), file)
    return records.outcome()


def formats_of(content: Content) -> dict[str, Format]:
    return SPOT_FORMATS if content == "trailer" else FORMATS


def _format(spec: ExportSpec) -> Format:
    if spec.format not in formats_of(spec.content):
        raise Invalid(f"{spec.format} is no format for these records. Use {', '.join(formats_of(spec.content))}.")
    return formats_of(spec.content)[spec.format]


def _titled(selection: Selection, spec: ExportSpec, programme: str | None) -> Settings:
    searched = selection.search if spec.content == "passages" else None
    title = searched or selection.filters.speaker or programme or spec.settings.title
    return spec.settings._replace(title=title, reel=searched is not None)


class _Records:
    """Reads what is to be exported, and counts what is left out."""

    def __init__(self, selection: Selection, spec: ExportSpec) -> None:
        self.selection, self.format, self.content, self.limit = selection, _format(spec), spec.content, spec.limit
        self.settings = spec.settings
        self.written = self.untimed = self.before_footage = self.unlocated = 0
        self.programmes: set[str] = set()  # that have any record, written or not

    def outcome(self) -> Exported:
        if self.content == "passages":
            waiting = len(self.selection.unread())
        else:
            waiting = 0 if self.written == self.limit else len(self.selection.one_version_each) - len(self.programmes)
        lost = lost_labels(self.selection.archive) if self.content == "passages" else {}
        unused = sum(lost[programme] for programme in lost.keys() & self.selection.programmes)
        repeats = self.selection.count_repeats() if self.content == "passages" else 0
        return Exported(self.written, self.untimed, self.before_footage, self.unlocated, waiting, unused, repeats)

    def tables(self, by_programme: bool) -> Iterator[pa.Table]:
        """None is empty."""
        for table in self._source():
            self.programmes.update(pc.unique(table["programme"]).to_pylist())
            table = self._in_footage(table) if self.format.timed else table
            table = self._located(table) if self.format.located else table
            table = table if self.limit is None else table[: self.limit - self.written]
            if by_programme and self.content == "passages":
                table = table.sort_by([("programme", "ascending"), ("first_sentence", "ascending")])
            self.written += len(table)
            if len(table):
                yield with_timecodes(table)
            if self.written == self.limit:
                return

    def _source(self) -> Iterable[pa.Table]:
        if self.format.located and self.content != "passages":
            raise Invalid("Only passages have coordinates. Choose another format.")
        if self.content == "chapters":
            if not has_chapters(self.selection.archive.manifest):
                raise NotFound("No chapters are stored yet. Run `teikei chapters`.")
            return self.selection.chapters()
        if self.content == "trailer":
            if not (self.selection.names or self._has_trailers()):
                raise NotFound("No trailer is stored yet. Run `teikei trailer`, or name a programme.")
            return self.selection.lines(self.settings.handles, self.settings.min_length)
        if self.selection.search is None and not self.selection.runs:
            raise NotFound("No passages are stored yet. Run `teikei extract`.")
        return self.selection.passages() if self.selection.search is None else [self.selection.hits]

    def _has_trailers(self) -> bool:
        manifest = self.selection.archive.manifest
        return "trailer" in manifest.latest_results or bool(manifest.edited_trailers)

    def _in_footage(self, table: pa.Table) -> pa.Table:
        shown = pc.fill_null(pc.greater(pc.add(table["end"], pc.fill_null(table["offset"], 0.0)), 0), False)
        if self.content == "trailer":  # an end tag has no times, and goes where its lines go
            has_lines = pc.is_in(table["programme"], table["programme"].filter(shown))
            shown = pc.or_(shown, pc.and_(pc.equal(table["role"], END_TAG), has_lines))
        left_out = table["end"].filter(pc.invert(shown))
        self.untimed += left_out.null_count
        self.before_footage += len(left_out) - left_out.null_count
        return table.filter(shown)

    def _located(self, table: pa.Table) -> pa.Table:
        places = table.filter(pc.equal(table["kind"], "place"))
        self.unlocated += places["latitude"].null_count
        return places.filter(pc.is_valid(places["latitude"]))

    def why_empty(self) -> str:
        if self.untimed:
            return "the captions have no times. The formats jsonl, parquet, csv, xlsx and pbcore need none"
        if self.before_footage:
            return "the catalogue's offset puts everything before the footage starts"
        if self.content == "trailer" and len(self.selection.names) == 1:
            trailer = read_trailer(self.selection.archive, self.selection.programmes[0])
            return f"the trailer has no line. {trailer.get('reason') or 'No sentence fits one'}".rstrip(".")
        return f"no {self.content.removesuffix('s')} is stored for this choice"
