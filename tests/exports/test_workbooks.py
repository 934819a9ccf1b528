import datetime
import io

import openpyxl
import pytest
import xlsxwriter

from teikei.errors import TeikeiError
from teikei.tables import read_table
from teikei.workbooks import Converted, read_workbook, write_workbook


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_text_is_written_as_text_and_comes_back_whole():
    cells = ["=1+1", "12.10", "1-2", " a\\b ", "𠮷田\x1b", "一\n二", "_x0041_", "http://example.com/", "<r>a</r>"]
    write_workbook(file := io.BytesIO(), ["name"], [[cell] for cell in cells])
    (sheet,) = read_workbook(file.getvalue(), "a.xlsx")
    assert [row[0] for _, row in sheet.rows[1:]] == cells
    written = openpyxl.load_workbook(file).active
    assert {(cell.data_type, cell.number_format) for cell in written["A"]} == {("s", "@")}
    assert written.column_dimensions["A"].number_format == "@"


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (3811.599 / 86400, "mm:ss.0", "01:03:31.599"),
        (26.5 / 24, "[h]:mm:ss.000", "26:30:00.000"),
        (26.5 / 24, "h:mm:ss", "26:30:00.000"),
        (3811 / 86400, 33, "01:03:31.000"),
        (45382, 14, "2024-03-31"),
        (45382, 56, "2024-03-31"),
        (0.1 + 0.2, 0, "0.3"),
        (202403311230, 0, "202403311230"),
    ],
)
def test_numbers_dates_and_times_read_as_text(value, style, text):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_number(2, 0, value, book.add_format({"num_format": style}))
    (sheet,) = read_workbook(file.getvalue(), "a.xlsx")
    assert sheet.rows == [(3, [text])] and isinstance(sheet.rows[0][1][0], Converted)
    assert sheet.as_text() == f"\n\n{text}\n"


def test_the_sheet_with_the_columns_is_found():
    rows = [["一覧"], [], ["名前", "date"], [" 掛川", datetime.date(2024, 3, 31), "a note"]]
    columns = {"name": ["名前"], "date": []}
    (row,) = read_table(workbook(notes=[["memo"]], data=rows), "a.xlsx", columns, ["name"]).rows
    assert (row.line, row.cells, row.surplus) == (4, {"name": "掛川", "date": "2024-03-31"}, [])
    with pytest.raises(TeikeiError, match="'one' and 'two' both"):
        read_table(workbook(one=rows, two=rows), "a.xlsx", columns, ["name"])


def test_refusals():
    data = workbook(data=[["name"]])
    for content, cause in ((data[:-200], "damaged"), (b"\xd0\xcf\x11\xe0", "password"), (b"name\n", "no .xlsx")):
        with pytest.raises(TeikeiError, match=f"a.xlsx: .*{cause}"):
            read_workbook(content, "a.xlsx")
    with pytest.raises(TeikeiError, match="too large"):
        read_workbook(data, "a.xlsx", most_bytes=100)
