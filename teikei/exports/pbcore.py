"""PBCore 2.1 collections: a description document for each programme."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from teikei.exports import Record
from teikei.exports.text import heading, is_chapter, one_line
from teikei.timecodes import frame_rate

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"


def pbcore(programmes: Iterable[Sequence[Record]]) -> Iterator[str]:
    """Takes each programme's records, with the columns of `with_timecodes`. The schema asks for one at least."""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<pbcoreCollection xmlns="{NAMESPACE}" collectionSource="Teikei">\n'
    for records in programmes:
        indent(document := _document(records), level=1)
        yield f"  {tostring(document, 'unicode')}\n"
    yield "</pbcoreCollection>\n"


def _document(records: Sequence[Record]) -> Element:
    """The schema fixes the order of the elements."""
    document, entry = Element("pbcoreDescriptionDocument"), records[0]
    named = [record for record in records if record.get("name")]
    if entry.get("date"):
        _add(document, "pbcoreAssetDate", entry["date"], dateType="broadcast")
    _add(document, "pbcoreIdentifier", entry["programme"], source="Teikei")
    if entry.get("series"):
        _add(document, "pbcoreTitle", entry["series"], titleType="Series")
    _add(document, "pbcoreTitle", entry.get("title") or entry["programme"], titleType="Program")
    for record in named:
        if record["kind"] != "place":
            _add(document, "pbcoreSubject", record["name"], subjectType=record["kind"], **_whence(record))
    for record in records:
        text, type_, segment = _description(record)
        _add(document, "pbcoreDescription", text, descriptionType=type_, segmentType=segment, **_whence(record))
    for text, attributes in _coverage([record for record in records if record.get("kind") == "place"]):
        coverage = SubElement(document, "pbcoreCoverage")
        _add(coverage, "coverage", text, **attributes)
        _add(coverage, "coverageType", "Spatial")
    if entry.get("media"):
        instantiation = SubElement(document, "pbcoreInstantiation")
        _add(instantiation, "instantiationIdentifier", entry["programme"], source="Teikei")
        _add(instantiation, "instantiationLocation", entry["media"])
    return document


def _description(record: Record) -> tuple[str, str, str]:
    """Its text, its type and its segment's type."""
    if is_chapter(record):
        return heading(record), "Chapter", record["sort"]
    if "role" in record:
        return record["text"], "Promo", heading(record)
    return record["text"], "Segment", record["kind"]


def _coverage(places: Sequence[Record]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each named place with its point as a geo URI (RFC 5870), then once each the areas that they lie in."""
    areas: dict[str, dict[str, str]] = {}
    for place in places:
        if place["name"]:
            located = place.get("latitude") is not None
            point = {"ref": f"geo:{place['latitude']:.5f},{place['longitude']:.5f}"} if located else {}
            yield place["name"], _whence(place) | point
        if place.get("country"):
            areas[place["country"]] = {"source": "ISO 3166-1", "annotation": "country"}
        for field in (field for field in ("prefecture", "municipality") if place.get(field)):
            address = place["prefecture"] + (place[field] if field == "municipality" else "")
            areas[address] = {"source": "Teikei", "annotation": field}
    yield from areas.items()


def _whence(record: Record) -> dict[str, str]:
    """When it is said, and that a model found it: a cataloguer must be able to tell these from checked entries."""
    attributes = {"source": f"Teikei {record.get('model') or ''}"}
    if record.get("score") is not None:
        attributes["annotation"] = "reviewed" if record.get("reviewed") else f"score {record['score']:.2f}"
    if record["start_timecode"]:
        attributes["startTime"], attributes["endTime"] = record["start_timecode"], record["end_timecode"]
        attributes["timeAnnotation"] = f"SMPTE timecode, {frame_rate(record.get('frame_rate'))}"
    return attributes


def _add(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, {name: one_line(value) for name, value in attributes.items()}).text = one_line(text)
