"""The export formats, each as one function from tables of records to a file."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from teikei.exports import HANDLES, MIN_LENGTH, Record
from teikei.exports.chapters import find_chapters, webvtt
from teikei.exports.clips import Clip, cut_clips, joined
from teikei.exports.edl import MOST_EVENTS, edl
from teikei.exports.geojson import geojson
from teikei.exports.otio import MOST_CLIPS, otio
from teikei.exports.pbcore import pbcore
from teikei.exports.spots import script, subtitles
from teikei.spreadsheets import csv_lines
from teikei.timecodes import format_time
from teikei.workbooks import write_workbook

# In a Parquet file's metadata. Raise it when a column goes or changes its meaning.
EXPORT_FORMAT = 1
_ROWS_AT_ONCE = 4096


class Settings(NamedTuple):
    title: str = "Teikei"
    handles: float = HANDLES
    min_length: float = MIN_LENGTH
    reel: bool = False  # join the clips that overlap


Writer = Callable[[Iterable[pa.Table], Settings, BinaryIO], None]


class Format(NamedTuple):
    extension: str
    write: Writer  # takes one table or more, with the columns of `with_timecodes`
    timed: bool = False  # takes only records that lie in the footage
    by_programme: bool = False  # takes each programme's records together
    may_be_empty: bool = True
    located: bool = False  # takes only passages that have coordinates


def _jsonl(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    _write(file, (encode(record) + "\n" for record in _records(tables)))


def _parquet(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    first = next(tables := iter(tables))
    schema = first.schema.with_metadata({"teikei.export": str(EXPORT_FORMAT)})
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _csv(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    first = next(tables := iter(tables))
    _write(file, csv_lines(first.column_names, map(_cells, _records(chain([first], tables)))))


def _xlsx(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    first = next(tables := iter(tables))
    write_workbook(file, first.column_names, map(_cells, _records(chain([first], tables))))


def _cells(record: Record) -> list[object]:
    times = {edge: format_time(record[edge]) for edge in ("start", "end") if record[edge] is not None}
    return list({**record, **times, "versions": " | ".join(record["versions"])}.values())


def _vtt(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    _write(file, [webvtt(find_chapters(_records(tables)))])


def _subtitles(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    _write(file, [subtitles(list(_records(tables)))])


def _script(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    scripts = ("".join(script(list(own))) for _, own in groupby(_records(tables), itemgetter("programme")))
    _write(file, (f"\n\n{text}" if number else text for number, text in enumerate(scripts)))


def _pbcore(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    _write(file, pbcore(list(own) for _, own in groupby(_records(tables), itemgetter("programme"))))


def _geojson(tables: Iterable[pa.Table], _: Settings, file: BinaryIO) -> None:
    _write(file, geojson(_records(tables)))


def _otio(tables: Iterable[pa.Table], settings: Settings, file: BinaryIO) -> None:
    _write(file, [otio(_clips(tables, settings, MOST_CLIPS), settings.title)])


def _edl(tables: Iterable[pa.Table], settings: Settings, file: BinaryIO) -> None:
    _write(file, [edl(_clips(tables, settings, MOST_EVENTS), settings.title)])


def _clips(tables: Iterable[pa.Table], settings: Settings, most: int) -> list[Clip]:
    """One past the most is enough for the writer to refuse."""
    if settings.reel:
        return joined(cut_clips(_records(tables), settings.handles, settings.min_length))
    return cut_clips(islice(_records(tables), most + 1), settings.handles, settings.min_length)


def _records(tables: Iterable[pa.Table]) -> Iterator[Record]:
    return (record for table in tables for batch in table.to_batches(_ROWS_AT_ONCE) for record in batch.to_pylist())


def _write(file: BinaryIO, texts: Iterable[str]) -> None:
    file.writelines(map(str.encode, texts))


FORMATS = {
    "jsonl": Format(".jsonl", _jsonl),
    "parquet": Format(".parquet", _parquet),
    "csv": Format(".csv", _csv),
    "xlsx": Format(".xlsx", _xlsx),
    "vtt": Format(".vtt", _vtt, timed=True, by_programme=True),
    "pbcore": Format(".xml", _pbcore, by_programme=True, may_be_empty=False),
    "geojson": Format(".geojson", _geojson, located=True),
    "otio": Format(".otio", _otio, timed=True, may_be_empty=False),
    "edl": Format(".edl", _edl, timed=True, may_be_empty=False),
}
# Subtitles and scripts count in the spot's own time, so they need none from the captions.
SPOT_FORMATS = FORMATS | {
    "vtt": Format(".vtt", _subtitles, by_programme=True),
    "script": Format(".txt", _script, by_programme=True, may_be_empty=False),
}
