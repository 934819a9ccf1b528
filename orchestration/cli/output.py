"""Results go to standard output or a file; everything else goes to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import typer

from teikei.spreadsheets import csv_lines
from teikei.timecodes import format_time

if TYPE_CHECKING:
    from orchestration.services.outputs import Outputs
    from workers.store import Store

Record = Mapping[str, Any]
Formats = Mapping[str, Sequence[str]]  # each format's extensions; the first format is the default
RECORD_FORMATS: Formats = {
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "csv": (".csv",),
    "xlsx": (".xlsx",),
    "table": (),
}
_EXPORTED = {".parquet", ".vtt", ".xml", ".otio", ".edl", ".geojson"}
# Extensions that promise a format. Any other may be given to a file whose format is asked for by name.
_TELLING = _EXPORTED | set(".jsonl .ndjson .json .csv .tsv .xlsx .xls .ods .html .htm .pdf .srt .ass .gz .zip".split())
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
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def configured_store() -> "Store":
    from workers.settings import read_settings
    from workers.store import Store

    return Store(read_settings().store)


def existing_store() -> "Store":
    """The store of a command that has nothing to do without one."""
    from orchestration.services.stores import require_store

    return require_store(configured_store())


def check_output(
    output: Path | None,
    asked: str | None = None,
    inputs: Iterable[Path] | None = None,
    formats: Formats = RECORD_FORMATS,
) -> None:
    """Refuses, before any work is done, an output that would be misnamed or would replace an input."""
    if path := output_file(output):
        chosen_format(asked, path, formats)
        _outputs(inputs or ()).check(path)


def output_file(output: Path | str | None) -> Path | None:
    """None for standard output."""
    return None if output is None or str(output) in ("-", "/dev/stdout") else Path(output)


def chosen_format(
    asked: str | None, output: Path | None, formats: Formats = RECORD_FORMATS, default: str | None = None
) -> str:
    """The format that was asked for, or else that of the output's extension. The two may not disagree."""
    extension = output.suffix.lower() if output else ""
    named = [name for name, extensions in formats.items() if extension in extensions]
    if asked and extension in _TELLING and asked not in named:
        ending = next(iter(formats[asked]), ".txt")
        message = f"a {extension} file can't hold {asked}; end its name in {ending}, or change --format"
        raise typer.BadParameter(message, param_hint="--output")
    if not (asked or named or extension in ("", ".txt")):
        endings = ", ".join(extensions[0] for extensions in formats.values() if extensions)
        hint = " `teikei export` writes passages in that format." if extension in _EXPORTED else ""
        raise typer.BadParameter(
            f"this command writes no {extension} file; end its name in {endings}.{hint}", param_hint="--output"
        )
    at_terminal = "table" if "table" in formats and not output and sys.stdout.isatty() else None
    format_ = asked or next(iter(named), None) or default or at_terminal or next(iter(formats))
    if format_ in ("xlsx", "parquet") and not output_file(output) and sys.stdout.isatty():
        raise typer.BadParameter(f"{format_} is not text; give --output FILE", param_hint="--format")
    return format_


@contextmanager
def opened(output: Path | None) -> Iterator[TextIO]:
    """A file takes the output's place only when it is whole, and never the place of a programme's captions."""
    if (path := output_file(output)) is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with _outputs().drafted(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


def write_records(
    records: Iterable[Record],
    columns: Sequence[str],
    asked: str | None,
    output: Path | None,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> int:
    """Returns how many records there were. A table shows only `columns`; the other formats hold every field.

    In a workbook, `choices` gives a column a drop-down list.
    """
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
            file.writelines(csv_lines(*_as_sheet(counting(), columns)))
        elif format_ == "xlsx":
            from teikei.workbooks import write_workbook

            write_workbook(file.buffer, *_as_sheet(counting(), columns), choices)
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


def _outputs(inputs: Iterable[Path] = ()) -> "Outputs":
    from orchestration.services.outputs import Outputs

    return Outputs(configured_store(), inputs)


def _as_sheet(records: Iterator[Record], columns: Sequence[str]) -> tuple[Sequence[str], Iterator[list[Any]]]:
    first = list(islice(records, 1))
    header = list(first[0]) if first else columns
    return header, ([cell(name, record.get(name)) for name in header] for record in chain(first, records))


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
