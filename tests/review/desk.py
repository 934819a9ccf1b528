"""What a user does to captions and sheets, for the tests of labels."""

import csv
import io

import openpyxl

from teikei.timecodes import format_time

HEADER = "programme,start,end,kind,name,verdict\n"
LINES = [
    "けさは入り江の奥の港町を訪ねます。",
    "坂の上に見えてきたのは海音寺です。",
    "江戸時代から船乗りたちの信仰を集めてきました。",
    "境内では住職が落ち葉を掃いています。",
    "石段を下りると潮見市場があります。",
    "朝早くから威勢のよい声が響きます。",
    "干物を焼く香りが路地に漂ってきました。",
    "岬の先には白砂灯台が立っています。",
    "百年のあいだ沖を行く船を見守ってきました。",
    "夕暮れには水平線が赤く染まります。",
]


def write(teikei, name, content):
    (path := teikei.folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def srt(lines=LINES, start=10):
    """Line n, counted from 0, runs for 8 seconds from `start` + 10n."""
    times = [[format_time(start + 10 * n + end).replace(".", ",") for end in (0, 8)] for n in range(len(lines))]
    return "".join(f"{n + 1}\n{' --> '.join(times[n])}\n{line}\n\n" for n, line in enumerate(lines))


def read_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_csv(rows):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def edit_workbook(path, key, edits):
    """`edits` gives new cells for the rows that it names by their cell under `key`."""
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    for row in rows:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        for column, value in edits.get(cells[key].value, {}).items():
            cells[column].value = value
    book.save(path)
