"""GeoJSON (RFC 7946): a point for each place passage."""

import json
from collections.abc import Iterable, Iterator

from teikei.exports import Record


def geojson(records: Iterable[Record]) -> Iterator[str]:
    """Takes records that have coordinates. Each feature's properties are the whole record."""
    yield '{"type": "FeatureCollection", "features": ['
    for number, record in enumerate(records):
        point = {"type": "Point", "coordinates": [record["longitude"], record["latitude"]]}
        feature = {"type": "Feature", "geometry": point, "properties": record}
        yield ("," if number else "") + "\n" + json.dumps(feature, ensure_ascii=False)
    yield "\n]}\n"
