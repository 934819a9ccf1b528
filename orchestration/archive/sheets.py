"""Reads a user's spreadsheet, and reports every faulty row at once."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from teikei.errors import TeikeiError
from teikei.spreadsheets import unguarded
from teikei.tables import Row, Synonyms, Table, read_table

_MOST_BYTES = 2**30
_FAULTS_SHOWN = 30


def read_sheet(path: Path, columns: Synonyms, required: Collection[str]) -> Table:
    if path.stat().st_size > _MOST_BYTES:
        raise TeikeiError(f"{path}: it is over the limit of 1 GiB. Split it.")
    table = read_table(path.read_bytes(), str(path), columns, required)
    rows = [replace(row, cells={name: unguarded(cell) for name, cell in row.cells.items()}) for row in table.rows]
    return replace(table, rows=rows)


class RowFaults:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._faults: set[tuple[int, str]] = set()

    @contextmanager
    def at(self, row: Row) -> Iterator[None]:
        if row.surplus:
            self._faults.add((row.line, "it has more cells than the header; put a cell with a comma in quotes"))
        try:
            yield
        except TeikeiError as error:
            self._faults.add((row.line, str(error)))

    def check(self) -> None:
        if self._faults:
            lines = [f"  row {line}: {fault}" for line, fault in sorted(self._faults)[:_FAULTS_SHOWN]]
            more = [f"  and {len(self._faults) - _FAULTS_SHOWN} more"] * (len(self._faults) > _FAULTS_SHOWN)
            raise TeikeiError("\n".join([f"{self._path}: nothing was added. Mend these rows:", *lines, *more]))
