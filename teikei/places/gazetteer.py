"""The bundled table of place names, which `scripts/build_gazetteer.py` writes."""

from bisect import bisect_left
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from teikei.places.records import Area
from teikei.spelling import fold

FILE = Path(__file__).with_name("data") / "gazetteer.parquet"
DEGREE = 1000  # coordinates are stored as whole thousandths, which is about 100 m
NOWHERE = 999 * DEGREE
ROWS = pa.schema(
    [
        ("key", pa.string()),  # a folded name; the rows are in its order
        ("level", pa.int8()),
        ("area", pa.dictionary(pa.int32(), pa.string())),  # the fields of an Area, with spaces between them
        ("place_type", pa.dictionary(pa.int32(), pa.string())),
        ("latitude", pa.int32()),
        ("longitude", pa.int32()),
        ("weight", pa.float32()),
    ]
)


class Level(IntEnum):
    COUNTRY = 0
    REGION = 1  # an old province or a 地方, with a row for each of its prefectures
    PREFECTURE = 2
    MUNICIPALITY = 3
    DISTRICT = 4  # also a ward, a former municipality, and a city abroad
    LANDMARK = 5
    READING = 6  # of a prefecture or a municipality. Only for what users type


class Entry(NamedTuple):
    level: Level
    area: Area
    place_type: str
    point: tuple[float, float] | None  # latitude and longitude
    weight: float  # how readily the name means this, beside its namesakes: 0.2 for a hamlet, 100 for a country


class _Table:
    """Searched in place: a dictionary of every name would take ten times as long to load."""

    def __init__(self) -> None:
        table = pq.ParquetFile(FILE).read(use_threads=False)
        keys, areas, types = (table[name].chunk(0) for name in ("key", "area", "place_type"))
        self._edges = memoryview(keys.buffers()[1]).cast("B").cast("i")
        self._keys, self._rows = keys.buffers()[2].to_pybytes(), range(len(table))
        self._areas, self._types = areas.dictionary.to_pylist(), types.dictionary.to_pylist()
        numbers = [table[name].chunk(0) for name in ("level", "latitude", "longitude", "weight")]
        self._columns = [np.from_dlpack(one).data for one in (areas.indices, types.indices, *numbers)]

    def find(self, key: str) -> tuple[Entry, ...]:
        wanted, entries = key.encode(), []
        row = bisect_left(self._rows, wanted, key=self._key)
        while row in self._rows and self._key(row) == wanted:
            area, type_, level, latitude, longitude, weight = [column[row] for column in self._columns]
            point = None if latitude == NOWHERE else (latitude / DEGREE, longitude / DEGREE)
            entries.append(Entry(Level(level), Area(*self._areas[area].split()), self._types[type_], point, weight))
            row += 1
        return tuple(entries)

    def _key(self, row: int) -> bytes:
        return bytes(self._keys[self._edges[row] : self._edges[row + 1]])


@cache
def _table() -> _Table:
    return _Table()


def look_up(key: str) -> tuple[Entry, ...]:
    """All that has this folded name, the weightiest first."""
    return _table().find(key)


@cache
def centre(area: Area) -> tuple[float, float] | None:
    """A municipality's office. Wider areas have no point that could stand for a place within them."""
    entries = look_up(fold(area.municipality)) if area.municipality else ()
    return next((one.point for one in entries if one.area == area and one.level == Level.MUNICIPALITY), None)
