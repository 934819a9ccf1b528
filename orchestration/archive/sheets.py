"""Reads a user's spreadsheet, and reports every faulty row at once."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from orchestration.archive.programmes import Archive
from teikei.errors import Invalid, TeikeiError
from teikei.retyping import Meaning, held_as, looks_retyped, may_be_retyped, shown_for
from teikei.spreadsheets import unguarded
from teikei.tables import Row, Synonyms, Table, read_table
from teikei.workbooks import Converted

_MOST_BYTES = 2**30
_FAULTS_SHOWN = 30


@dataclass(frozen=True)
class Upload:
    """A file that is given as bytes."""

    name: str
    data: bytes

    def __str__(self) -> str:
        return self.name

    def read_bytes(self) -> bytes:
        return self.data


GivenFile = Path | Upload


def read_sheet(file: GivenFile, columns: Synonyms, required: Collection[str]) -> Table:
    """CSV or .xlsx. In its rows' `verbatim`, each cell that a spreadsheet may have retyped is `Converted`."""
    if (file.stat().st_size if isinstance(file, Path) else len(file.data)) > _MOST_BYTES:
        raise Invalid(f"{file}: it is over the limit of 1 GiB. Split it.")
    table = read_table(file.read_bytes(), str(file), columns, required)
    for row in table.rows if table.delimiter else ():
        for column, cell in row.verbatim.items():
            plain = unguarded(cell if cell.startswith("'") else cell.lstrip()) if "'" in cell else cell
            row.cells[column] = plain.strip()
            row.verbatim[column] = plain if cell.startswith("'") else Converted(plain)
    return table


def read_text(table: Table, row: Row, column: str, earlier: Iterable[str] = ()) -> str:
    """A cell of free text. What a spreadsheet has made of one of the `earlier` texts reads as that text."""
    cell, converted = row.cells[column], isinstance(row.verbatim.get(column), Converted)
    for text in earlier:
        if cell == text.strip() or (converted and (may_be_retyped(text, cell) or _lost_letters(text, cell))):
            return text
    is_date = looks_retyped(cell) if table.delimiter else re.match(r"\d+[-:]", cell)
    if converted and is_date:
        remedy = f"write it as '{cell}, or use .xlsx" if table.delimiter else "format the cell as text, and retype it"
        raise Invalid(f"Excel may have made the {column} {cell!r} out of other text; {remedy}")
    return cell[1:] if cell.startswith("'") and held_as(cell[1:]) else cell


class ProgrammeColumn:
    """Reads the ids in a sheet's `programme` column, some of which a spreadsheet may have retyped."""

    def __init__(self, archive: Archive, rows: Sequence[Row]) -> None:
        self._archive, self._ids = archive, set(archive.ids)
        self._written = {row.cells["programme"] for row in rows}

    def read(self, row: Row) -> str:
        cell = row.verbatim.get("programme", "")
        if not isinstance(cell, Converted):
            return self.exactly(cell)
        meanings = shown_for(cell.strip())
        originals = {one for meaning in meanings for one in self._by_meaning.get(meaning, ())}
        # An id that stands unharmed in another row shows that this cell was not made of it.
        originals = {one for one in originals if self._written.isdisjoint({one, _last_part(one)})}
        if cell in self._ids:
            originals = {one for one in originals if "/" not in one or held_as(one)} | {str(cell)}
        elif originals:
            originals |= set(self._by_last_part.get(cell.strip(), ()))
        if len(originals) > 1:
            one, other, *_ = sorted(originals)
            raise Invalid(
                f"{cell.strip()!r} could be {one!r} or {other!r}, since Excel retypes numbers and dates; "
                f"write the whole id after an apostrophe, as '{other}, or use .xlsx"
            )
        return originals.pop() if originals else self.exactly(cell)

    def exactly(self, text: str) -> str:
        """An id as it stands, with any outer spaces and backslashes; failing that, as people abbreviate it."""
        text = unicodedata.normalize("NFC", text)
        for spelling in (text, text.strip(), text.strip().removeprefix("'")):
            if spelling in self._ids:
                return spelling
        padded = self._by_stripped.get(text.strip(), [])
        return padded[0] if len(padded) == 1 else self._archive.resolve(text)

    @cached_property
    def _by_meaning(self) -> dict[Meaning, set[str]]:
        ids = defaultdict(set)
        for one in self._ids:
            for meaning in held_as(one) | held_as(_last_part(one)):
                ids[meaning].add(one)
        return ids

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for one in self._ids:
            ids[_last_part(one)].append(one)
        return ids

    @cached_property
    def _by_stripped(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for one in (one for one in self._ids if one != one.strip()):
            ids[one.strip()].append(one)
        return ids


class RowFaults:
    def __init__(self, file: GivenFile | str) -> None:
        self._name = str(file)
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
            if len(self._faults) > _FAULTS_SHOWN:
                lines.append(f"  and {len(self._faults) - _FAULTS_SHOWN} more")
            raise Invalid("\n".join([f"{self._name}: nothing was added. Mend these rows:", *lines]))


def _lost_letters(text: str, cell: str) -> bool:
    """Saving as Shift_JIS turns 𠮷田 into ??田."""
    return "?" in cell and cell == "".join(
        one if one.encode("cp932", "ignore") else "?" * (len(one.encode("utf-16-le")) // 2) for one in text
    )


def _last_part(programme: str) -> str:
    return programme.rpartition("/")[2]
