"""Changes the users' own table of places: their gazetteer, and their corrections."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import pyarrow as pa

from orchestration.archive.programmes import Archive
from orchestration.archive.sheets import GivenFile, ProgrammeColumn, RowFaults, read_sheet, read_text
from schemas.manifest import Manifest
from schemas.tables import PLACES
from teikei.errors import Invalid
from teikei.places.names import meanings
from teikei.places.records import Area
from teikei.places.typed import read_area, read_place_type
from teikei.spelling import Phrase, fold
from workers.store import Store

Row = dict[str, Any]
COLUMNS = {
    "name": ("名前", "名称", "地名", "施設名"),
    "country": ("国", "国名"),
    "prefecture": ("都道府県", "都道府県名"),
    "municipality": ("city", "市区町村", "市町村", "市区町村名"),
    "address": ("住所", "所在地"),
    "place_type": ("type", "sort", "種別", "種類"),
    "latitude": ("lat", "緯度"),
    "longitude": ("lon", "lng", "経度"),
    "programme": ("program", "番組"),
    "correction": ("訂正",),
}
_FLAGS = {"": False, "false": False, "no": False, "0": False, "true": True, "yes": True, "1": True}


def place_row(name: str, cells: Mapping[str, str], programme: str | None = None, correction: bool = False) -> Row:
    """A row of PLACES, from the texts that a user gave for some of COLUMNS."""
    area, type_ = _read_address(cells), cells.get("place_type")
    point = [
        _read_degrees(cells.get(column, ""), column, most) for column, most in (("latitude", 90), ("longitude", 180))
    ]
    if point.count(None) == 1:
        raise Invalid("give both a latitude and a longitude, or neither")
    if not (area or type_ or point[0] is not None):
        raise Invalid(f"nothing is said of {name!r}; give its area, its sort or its coordinates")
    said = [*(area or [None] * 3), read_place_type(type_) if type_ else None, *point]
    cells_ = [Phrase(name).key, unicodedata.normalize("NFC", name), *said, programme, correction or bool(programme)]
    return dict(zip(PLACES.names, cells_, strict=True))


def add_places(store: Store, file: GivenFile, replace: bool = False) -> int:
    """Every row of a sheet, or none. A row takes the place of an earlier one of its name and area."""
    table, faults = read_sheet(file, COLUMNS, ["name"]), RowFaults(file)
    named = [row for row in table.rows if row.cells.get("programme")]
    programmes = ProgrammeColumn(Archive(store), named)
    added: dict[object, Row] = {}
    for row in table.rows:
        with faults.at(row):
            if (correction := _FLAGS.get(row.cells.get("correction", "").lower())) is None:
                raise Invalid("its `correction` cell must be true, false or empty")
            programme = programmes.read(row) if row.cells.get("programme") else None
            place = place_row(read_text(table, row, "name"), row.cells, programme, correction)
            if added.setdefault(_identity(place), place) != place:
                raise Invalid(f"an earlier row says otherwise of {place['name']!r} there; keep one")
    faults.check()
    _change(store, lambda rows: [*(() if replace else rows), *added.values()])
    return len(added)


def add_correction(store: Store, correction: Row) -> None:
    """An earlier correction of the same place keeps what this one leaves unsaid, but for a point in another area."""

    def merged(rows: list[Row]) -> list[Row]:
        earlier = next((row for row in rows if _identity(row) == _identity(correction)), correction)
        kept = ["place_type"] if correction["country"] else ["place_type", *Area._fields, "latitude", "longitude"]
        return [*rows, correction | {name: earlier[name] for name in kept if correction[name] is None}]

    _change(store, merged)


def remove_places(store: Store, names: Collection[str], programme: str | None = None) -> int:
    """All rows of these names, or only their corrections in one programme."""
    keys = set(map(fold, names))
    return -_change(
        store, lambda rows: [row for row in rows if row["key"] not in keys or programme not in (None, row["programme"])]
    )


def _change(store: Store, edit: Callable[[list[Row]], Iterable[Row]]) -> int:
    """Of rows for one place, the last is kept. Returns how many more rows there are."""
    growth = 0

    def change(manifest: Manifest) -> None:
        nonlocal growth
        before = store.get_conformed(manifest.places, PLACES).to_pylist()
        rows = sorted({_identity(row): row for row in edit(before)}.values(), key=lambda row: row["key"])
        manifest.places = store.put_table("labels", pa.Table.from_pylist(rows, PLACES)) if rows else None
        growth = len(rows) - len(before)

    store.commit(change)
    return growth


def _identity(row: Row) -> tuple[object, ...]:
    return row["key"], row["programme"], row["correction"] or tuple(row[name] for name in Area._fields)


def _read_address(cells: Mapping[str, str]) -> Area | None:
    """The narrowest area that is given. The wider ones must hold it."""
    country, prefecture, municipality, address = (cells.get(name, "") for name in (*Area._fields, "address"))
    areas = [read_area(text) for text in (country, prefecture) if text]
    if municipality:
        areas.append(_area_of_address(str(areas[-1]) + municipality if prefecture else municipality))
    elif address:
        areas.append(_area_of_address(address))
    if not all(area.agrees_with(areas[-1]) for area in areas):
        raise Invalid(f"{areas[-1]} is not in {areas[0]}")
    return max(areas, key=lambda area: area.depth, default=None)


def _area_of_address(text: str) -> Area:
    """What follows the municipality, such as a ward or a street, is left out."""
    read = meanings(unicodedata.normalize("NFKC", text[:100]).lstrip("〒0123456789- "))
    areas = {entry.area for entry in read.entries}
    area = areas.pop() if read.address and len(areas) == 1 else None
    return area if area and area.municipality else read_area(text)


def _read_degrees(text: str, column: str, most: int) -> float | None:
    if not text:
        return None
    try:
        degrees = float(unicodedata.normalize("NFKC", text).replace("−", "-"))
    except ValueError:
        raise Invalid(f"the {column} {text[:30]!r} is no number; write decimal degrees, such as 34.71") from None
    if not abs(degrees) <= most:
        raise Invalid(f"the {column} {text[:30]} is not between -{most} and {most}")
    return degrees
