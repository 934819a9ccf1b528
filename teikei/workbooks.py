"""Excel workbooks (.xlsx), read and written as rows of text."""

import csv
import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

from teikei.captions.refusal import Refusal
from teikei.errors import Invalid
from teikei.timecodes import format_time

MOST_ROWS = 2**20  # Excel's own limits
_MOST_CHARACTERS = 32_767
_MOST_BYTES = 2**30
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Number formats such as 1月2日, which Japanese Excel has built in and openpyxl takes for plain numbers.
_JAPANESE_DATES, _JAPANESE_TIMES = {*range(27, 32), *range(34, 37), *range(50, 59)}, {32, 33}
_WIDTHS = {"text": 60, "blurb": 60, "before": 40, "after": 40, "programme": 24, "title": 24, "name": 20}
_USUAL_WIDTH = 13


class Converted(str):
    """The text of a cell that the spreadsheet held as a number, date or time, so not always what was typed."""


class Sheet(NamedTuple):
    title: str
    rows: list[tuple[int, list[str]]]  # the number and cells of each row that is not empty

    def as_text(self) -> str:
        """Tab-separated, for the readers of text tables. Empty rows are kept, so that lines count as rows do."""
        text, last = io.StringIO(), 0
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        width = max((len(cells) for _, cells in self.rows), default=0)
        for number, cells in self.rows:
            text.write("\n" * (number - last - 1))
            writer.writerow(cells + [""] * (width - len(cells)))
            last = number
        return text.getvalue()


def is_workbook(data: bytes) -> bool:
    """Whether the bytes are an .xlsx file, whole or not."""
    return data.startswith(_ZIP) and b"xl/work" in data


def read_workbook(data: bytes, name: str, most_bytes: int = _MOST_BYTES) -> list[Sheet]:
    """The visible sheets that hold anything. Times read as 00:43:31.599, dates as 2024-03-31, formulas as their values.

    `most_bytes` limits the unpacked size.
    """
    import openpyxl

    if data.startswith(_COMPOUND_FILE):
        raise Refusal(name, "unreadable workbook", "it is an .xls file or has a password; save it as a plain .xlsx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(member.file_size for member in packed.infolist()) > most_bytes:
                raise Refusal(name, "too large", f"over {most_bytes >> 20:,} MiB when unpacked; split it")
        # openpyxl warns of features that it would lose in saving.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            sheets = [_read_sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever the ZIP and XML readers raise
        detail = "it is damaged, or no .xlsx file; open it in a spreadsheet and save it as .xlsx"
        raise Refusal(name, "unreadable workbook", detail) from error
    return [sheet for sheet in sheets if sheet.rows]


def write_workbook(
    file: BinaryIO,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """One sheet whose columns are formatted as text, so that Excel retypes nothing, now or when a cell is edited.

    Numbers stay numbers. `choices` gives a column a drop-down list.
    """
    import xlsxwriter

    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        with book:
            book.set_properties({"author": "Teikei"})  # by which ingest knows it for no captions
            sheet = book.add_worksheet("Teikei")
            text, number, bold = map(book.add_format, ({"num_format": "@"}, {}, {"num_format": "@", "bold": True}))
            sheet.freeze_panes(1, 0)
            sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{MOST_ROWS}"})
            for column, name in enumerate(header):
                sheet.set_column(column, column, _WIDTHS.get(name, _USUAL_WIDTH), text)
                sheet.write_string(0, column, name, bold)
                if choices and name in choices:
                    rule = {"validate": "list", "source": list(choices[name]), "show_error": False}
                    sheet.data_validation(1, column, MOST_ROWS - 1, column, rule)
            for row, cells in enumerate(rows, 1):
                if row == MOST_ROWS:
                    raise Invalid(f"A workbook holds at most {MOST_ROWS - 1:,} rows. Narrow the choice, or write CSV.")
                for column, cell in enumerate(cells):
                    if isinstance(cell, bool):
                        sheet.write_boolean(row, column, cell, number)
                    elif isinstance(cell, int | float):
                        sheet.write_number(row, column, cell, number)
                    elif len(written := str(cell or "")) > _MOST_CHARACTERS:
                        raise Invalid(f"The {header[column]} of row {row + 1} is too long for a workbook. Write CSV.")
                    elif written:
                        sheet.write_string(row, column, written, text)


def _read_sheet(sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # some programs state a wrong size
    rows = []
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_cell_text(cell) for cell in row]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows.append((number, cells))
    return Sheet(sheet.title, rows)


def _cell_text(cell: Any) -> str:
    from openpyxl.utils.datetime import from_excel
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None or isinstance(value, str):
        return str(unescape(value or "")).replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, int | float) and (style := cell.style_array.numFmtId) in _JAPANESE_DATES | _JAPANESE_TIMES:
        value = from_excel(value, cell.parent.parent.epoch, timedelta=style in _JAPANESE_TIMES)
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    elif isinstance(value, datetime.datetime) and value.year == 1900:  # a time past 24:00
        value -= datetime.datetime(1899, 12, 31)
    if isinstance(value, datetime.timedelta):
        return Converted(format_time(value.total_seconds()))
    if isinstance(value, bool):
        return Converted(str(value).upper())
    return Converted(f"{value:.15g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00"))
