"""The fields that say where and what a place is."""

from typing import NamedTuple

import pyarrow as pa

JAPAN = "JP"
PLACE_TYPES = tuple("area temple shrine castle site nature park museum shop lodging transport other".split())

LOCATION = pa.schema(
    [
        ("country", pa.string()),  # ISO 3166 alpha-2
        ("prefecture", pa.string()),
        ("municipality", pa.string()),  # today's 市, 町, 村 or Tokyo ward
        ("place_type", pa.string()),
        ("latitude", pa.float64()),
        ("longitude", pa.float64()),
        ("located_by", pa.string()),  # name, context or user
    ]
)


class Area(NamedTuple):
    """A country, a prefecture of Japan or a municipality of one."""

    country: str
    prefecture: str | None = None
    municipality: str | None = None

    def __str__(self) -> str:
        return (self.prefecture or self.country) + (self.municipality or "")

    @property
    def depth(self) -> int:
        return 3 - self.count(None)

    def holds(self, other: "Area") -> bool:
        """An area holds itself."""
        return self[: self.depth] == other[: self.depth]

    def agrees_with(self, other: "Area") -> bool:
        return self.holds(other) or other.holds(self)


class Location(NamedTuple):
    """A row of LOCATION."""

    country: str | None = None
    prefecture: str | None = None
    municipality: str | None = None
    place_type: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    located_by: str | None = None

    @classmethod
    def within(cls, area: Area, place_type: str | None, point: tuple[float, float] | None, by: str) -> "Location":
        latitude, longitude = point or (None, None)
        return cls(area.country, area.prefecture, area.municipality, place_type, latitude, longitude, by)

    @property
    def area(self) -> Area | None:
        return Area(self.country, self.prefecture, self.municipality) if self.country else None


def location_table(locations: list[Location]) -> pa.Table:
    columns = list(zip(*locations, strict=True)) or [()] * len(LOCATION)
    return pa.table([pa.array(one, field.type) for one, field in zip(columns, LOCATION, strict=True)], schema=LOCATION)


def locations_of(table: pa.Table) -> list[Location]:
    return list(map(Location, *(table[name].to_pylist() for name in LOCATION.names)))
