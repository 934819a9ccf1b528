"""Lays what users and the rest of the archive say of a name over where the locator put its passages."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from schemas.tables import LEARNED_PLACES, PLACES
from teikei.places.gazetteer import centre
from teikei.places.records import LOCATION, Area, Location, location_table, locations_of
from teikei.spelling import fold

Row = dict[str, Any]


class KnownPlaces:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._users = archive.store.get_conformed(archive.manifest.places, PLACES)
        self._learned = archive.store.get_conformed(archive.manifest.learned_places, LEARNED_PLACES)

    def laid_over(self, passages: pa.Table) -> pa.Table:
        """The same rows in the same order."""
        if not (len(self._users) or len(self._learned)):
            return passages
        names = pc.unique(passages["name"])
        keys = pa.array(map(fold, names.to_pylist()), pa.string()).take(pc.index_in(passages["name"], names))
        by_users, by_archive = (pc.is_in(keys, table["key"]) for table in (self._users, self._learned))
        by_archive = pc.and_(by_archive, pc.is_null(passages["prefecture"]))
        touched = pc.and_(pc.equal(passages["kind"], "place"), pc.or_(by_users, by_archive)).to_numpy()
        if not touched.any():
            return passages
        some, keys = passages.filter(touched), keys.filter(touched)
        users, learned = _by_key(self._users, keys), _by_key(self._learned, keys)
        locations = []
        for key, found, programme, text in zip(
            keys.to_pylist(), locations_of(some), some["programme"].to_pylist(), some["text"].to_pylist(), strict=True
        ):
            for row in learned[key]:
                if not found.area or (found.area != _area(row) and found.area.holds(_area(row))):
                    found = _changed(found, row, "context")
            for row in self._applying(users[key], found, programme, text):
                found = _changed(found, row, "user")
            locations.append(found)
        rows = np.where(touched, len(passages) + np.cumsum(touched) - 1, np.arange(len(passages)))
        merged = pa.concat_tables([passages.select(LOCATION.names), location_table(locations)]).take(rows)
        for field in LOCATION:
            passages = passages.set_column(passages.schema.get_field_index(field.name), field, merged[field.name])
        return passages

    def _applying(self, rows: Sequence[Row], found: Location, programme: str, text: str) -> list[Row]:
        """The weakest first: the gazetteer's row, a correction of the name, and one of it in this programme."""
        general = [row for row in rows if row["correction"] and not row["programme"]]
        own = [row for row in rows if row["programme"]]
        versions = {programme, *self._archive.versions.get(programme, ())} if own else set()
        listed = _namesake([row for row in rows if not row["correction"]], found, text)
        return [*listed, *general, *(row for row in own if row["programme"] in versions)]


def _namesake(rows: Sequence[Row], found: Location, text: str) -> list[Row]:
    """The one row of a gazetteer that the passage is about, if that can be told."""
    if not found.area:
        return list(rows) if len(rows) == 1 else []
    for area in (found.area, found.area._replace(municipality=None)):
        if agreeing := [row for row in rows if not row["country"] or _area(row).agrees_with(area)]:
            if len(rows) > 1:
                return agreeing if len(agreeing) == 1 else []
            if area == found.area:
                return agreeing
    # A gazetteer may list one 八幡神社 of thousands. It beats a guess, but not the passage's own words.
    stated = any(part and part[:-1] in text for part in (found.prefecture, found.municipality) if len(part or "") > 2)
    return list(rows) if len(rows) == 1 and not stated else []


def _changed(found: Location, row: Row, located_by: str) -> Location:
    """What the row leaves empty stays as it was found, unless it was found in another area."""
    if row["country"] and (area := _area(row)) != found.area:
        found = Location.within(area, found.place_type, centre(area), located_by)
    given = {name: row[name] for name in ("place_type", "latitude", "longitude") if row.get(name) is not None}
    return found._replace(**given, located_by=located_by)


def _area(row: Row) -> Area:
    return Area(row["country"], row["prefecture"], row["municipality"])


def _by_key(table: pa.Table, keys: pa.ChunkedArray) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for row in table.filter(pc.is_in(table["key"], keys)).to_pylist():
        rows[row["key"]].append(row)
    return rows
