"""Results go to standard output or a file; everything else goes to standard error."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from teikei.spreadsheets import csv_lines
from teikei.timecodes import format_time

Record = Mapping[str, Any]
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ROWS_AT_A_TERMINAL = 200
_TIMES = ("start", "end")
_WRAPPING = (
    "text",
    "detail",
    "warnings",
    "pattern",
    "source",
    "blurb",
    "programme",
    "name",
    "versions",
    "media",
    "title",
)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """Captions and file names must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def chosen_format(asked: str | None, output: Path | None) -> str:
    if asked:
        return asked
    if output:
        return output.suffix.lower()[1:] if output.suffix.lower() in (".csv", ".json") else "jsonl"
    return "table" if sys.stdout.isatty() else "jsonl"


@contextmanager
def drafted(output: Path) -> Iterator[Path]:
    """A path to write to. It takes the output's place only when it is whole."""
    if output.exists() and not output.is_file():  # a pipe or a device
        yield output
        return
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".teikei-") as folder:
        yield (draft := Path(folder, output.name))
        if output.exists():
            shutil.copymode(output, draft)
        draft.replace(output)


@contextmanager
def opened(output: Path | None) -> Iterator[TextIO]:
    if output is None or str(output) in ("-", "/dev/stdout"):
        yield sys.stdout
        sys.stdout.flush()
        return
    with drafted(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


def write_records(records: Iterable[Record], columns: Sequence[str], asked: str | None, output: Path | None) -> int:
    """A table shows only `columns`; the other formats hold every field. Returns how many records there were."""
    count, format_ = 0, chosen_format(asked, output)

    def counting() -> Iterator[Record]:
        nonlocal count
        for record in records:
            count += 1
            yield record

    with opened(output) as file:
        if format_ == "table":
            _write_table(counting(), columns, file)
        elif format_ == "csv":
            file.writelines(_csv(counting(), columns))
        elif format_ == "json":
            file.write("[")
            file.writelines(("," if count > 1 else "") + "\n" + to_json(record) for record in counting())
            file.write("\n]\n")
        else:
            file.writelines(to_json(record) + "\n" for record in counting())
    return count


def to_json(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False)


def cell(column: str, value: Any) -> Any:
    if column in _TIMES and isinstance(value, float):
        return format_time(value)
    if isinstance(value, list):
        return " | ".join(item if isinstance(item, str) else to_json(item) for item in value)
    return value


def _csv(records: Iterator[Record], columns: Sequence[str]) -> Iterator[str]:
    first = list(islice(records, 1))
    header = list(first[0]) if first else columns
    return csv_lines(header, ([cell(name, record.get(name)) for name in header] for record in chain(first, records)))


def _write_table(records: Iterator[Record], columns: Sequence[str], file: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(file=file, width=None if file.isatty() else 160)
    while rows := list(islice(records, _ROWS_AT_A_TERMINAL)):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column in columns:
            numeric = isinstance(rows[0].get(column), int | float)
            table.add_column(
                column, justify="right" if numeric else "left", overflow="fold", no_wrap=column not in _WRAPPING
            )
        for row in rows:
            table.add_row(*(Text(_shown(column, row.get(column))) for column in columns))
        console.print(table)
        if file.isatty() and (more := sum(1 for _ in records)):
            say(f"… and {more:,} more. Use --output FILE, or a pipe, for all of them.")


def _shown(column: str, value: Any) -> str:
    if isinstance(value, float):
        return format_time(value)[:-4] if column in _TIMES else f"{value:.2f}"
    return "" if value is None else printable(str(cell(column, value)))
