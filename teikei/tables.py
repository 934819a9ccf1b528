"""CSV, TSV and .xlsx files as spreadsheets and people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from teikei.captions.decoding import decode
from teikei.captions.refusal import Refusal
from teikei.workbooks import is_workbook, read_workbook

DELIMITERS = ",\t;|"
MAX_TITLE_ROWS = 30

_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
# Spaces, joiners, and a note such as the unit in "開始(秒)".
_HEADER_NOISE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[\s_\-.・*#:\ufeff]")

Synonyms = Mapping[str, Collection[str]]


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]
    """Every column that the caller named, stripped; empty where the file has none."""
    surplus: list[str]
    """Cells beyond the header's last: the sign of a delimiter that should have been quoted."""
    verbatim: dict[str, str] = field(default_factory=dict)
    """The columns that the row has, with their outer spaces. From a workbook, some may be `Converted`."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[str]
    """The caller's columns that the file has, in the file's order."""
    other_headers: list[str]
    delimiter: str
    """Empty for a workbook."""
    rows: list[Row]


def read_table(data: bytes, name: str, columns: Synonyms, required: Collection[str] = ()) -> Table:
    """The rows under the first line that has the `required` headers (with none required, any known header).

    `columns` maps each column's name to its other spellings. Case, width and spaces don't matter.
    """
    if is_workbook(data) or name.lower().endswith((".xlsx", ".xls", ".ods", ".numbers")):
        table = _find_sheet(data, name, columns, required)
    else:
        table = find_table(decode(data, name), name, columns, required)
    if table is None:
        wanted = ", ".join(required or columns)
        raise Refusal(name, "no header row", f"one of the first {MAX_TITLE_ROWS} rows must name the columns {wanted}")
    return table


def find_table(text: str, name: str, columns: Synonyms, required: Collection[str] = ()) -> Table | None:
    """As `read_table`, from decoded text; None if there is no such header."""
    known, declared = _known_headers(columns), _DECLARED_DELIMITER.match(text)
    headers = []
    for delimiter in declared[1] if declared else DELIMITERS:
        # Quotes that make no sense with this delimiter may with the next.
        with suppress(Refusal):
            for header in _headers(_verbatim_rows(text[:100_000], name, delimiter), known, required):
                headers.append((header, delimiter))
    if not headers:
        return None
    header, delimiter = max(headers, key=lambda one: one[0].columns)
    return _table(_verbatim_rows(text, name, delimiter), header, name, columns, delimiter)


def split_rows(text: str, name: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and stripped cells of each row that is not empty."""
    return ((line, [cell.strip() for cell in row]) for line, row in _verbatim_rows(text, name, delimiter))


class _Header(NamedTuple):
    columns: int  # how many of the caller's it names
    line: int
    cells: list[str]


def _find_sheet(data: bytes, name: str, columns: Synonyms, required: Collection[str]) -> Table | None:
    known, tables = _known_headers(columns), {}
    for sheet in read_workbook(data, name):
        if header := max(_headers(sheet.rows, known, required), key=lambda one: one.columns, default=None):
            tables[sheet.title] = _table(sheet.rows, header, name, columns, "")
    if len(filled := [title for title, table in tables.items() if table.rows]) > 1:
        detail = f"the sheets {filled[0]!r} and {filled[1]!r} both have these columns; hide or remove all but one"
        raise Refusal(name, "several tables", detail)
    return max(tables.values(), key=lambda table: len(table.rows), default=None)


def _verbatim_rows(text: str, name: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # A space before a cell is part of it, unless the file has spaces before opening quotes.
    padded = ' "' in text and re.search(f'(?:^|{re.escape(delimiter)}) +"', text, re.MULTILINE) is not None
    # Strict, or one stray quote would silently swallow the rows after it.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=padded, strict=True)
    line = 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = "check that row's quotation marks, or save the file again from a spreadsheet"
        raise Refusal(name, "broken table", f"line {line}: {error}; {remedy}") from error


def _headers(
    rows: Iterable[tuple[int, list[str]]], known: Mapping[str, str], required: Collection[str]
) -> Iterator[_Header]:
    for line, cells in islice(rows, MAX_TITLE_ROWS):
        found = {known[key] for key in (_header_key(cell[:100]) for cell in cells) if key in known}
        if found and found.issuperset(required):
            yield _Header(len(found), line, [cell.strip() for cell in cells])


def _table(
    rows: Iterable[tuple[int, list[str]]], header: _Header, name: str, columns: Synonyms, delimiter: str
) -> Table:
    places = _place_columns(header.cells, _known_headers(columns), f"{name}, line {header.line}")
    body = []
    for line, verbatim in rows:
        if line > header.line and (cells := [cell.strip() for cell in verbatim]) != header.cells:
            present = {column: verbatim[place] for column, place in places.items() if place < len(cells)}
            stripped = dict.fromkeys(columns, "") | {column: cells[places[column]] for column in present}
            surplus = [cell for cell in cells[len(header.cells) :] if cell] if delimiter else []
            body.append(Row(line, stripped, surplus, present))
    others = [cell for place, cell in enumerate(header.cells) if cell and place not in places.values()]
    return Table(list(places), others, delimiter, body)


def _known_headers(columns: Synonyms) -> dict[str, str]:
    return {_header_key(spelling): column for column, others in columns.items() for spelling in (column, *others)}


@lru_cache(maxsize=1024)
def _header_key(cell: str) -> str:
    return _HEADER_NOISE.sub("", unicodedata.normalize("NFKC", cell).casefold())


def _place_columns(header: list[str], known: Mapping[str, str], where: str) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, cell in enumerate(header):
        column = known.get(_header_key(cell[:100]))
        if column in places:
            first = header[places[column]]
            raise Refusal(where, "broken table", f"{first!r} and {cell!r} both mean {column}; rename or remove one")
        if column:
            places[column] = place
    return places
