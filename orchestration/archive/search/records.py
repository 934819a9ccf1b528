"""Reads from the store what the index is to hold of some programmes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby, pairwise, product

import pyarrow as pa
import pyarrow.compute as pc
from tantivy import Document

from orchestration.archive.chapters import IN_CHAPTER, read_chapters, with_chapters
from orchestration.archive.results import CARRIED, FOUND, with_catalogue
from orchestration.archive.search.documents import Record, cohort_of, is_sure, programme_document
from orchestration.archive.search.fields import day_number, number, showing
from orchestration.archive.search.kept_archive import KeptArchive
from orchestration.archive.tellings import version_groups
from schemas.messages import Rows
from teikei.chapters.records import ITEM
from workers.store.segments import read_rows

COLUMNS = pa.schema([*FOUND, *CARRIED, *IN_CHAPTER])
_PROGRAMMES_AT_ONCE = 1000
_CAPTIONS_AT_ONCE = 100


def in_batches(archive: KeptArchive, programmes: Collection[str]) -> Iterator[list[str]]:
    """Those that are stored, a few segments' at a time. Versions stay together."""
    batch, taken = list[str](), set[str]()
    for programme in archive.table(only=programmes).sort_by("segment")["programme"].to_pylist():
        if programme not in taken:
            batch += archive.versions.get(programme, [programme])
            taken.update(archive.versions.get(programme, ()))
        if len(batch) >= _PROGRAMMES_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch


def programme_records(archive: KeptArchive, programmes: Sequence[str]) -> list[Record]:
    """Each one's catalogue entry, and where its sentences are."""
    table = with_catalogue(archive, archive.table("first_row", "sentences", only=programmes))
    return list(table.to_pylist())


def caption_documents(archive: KeptArchive, programmes: list[Record]) -> Iterator[Document]:
    for _, group in groupby(sorted(programmes, key=lambda one: one["segment"]), lambda one: one["segment"]):
        records = list(group)
        for start in range(0, len(records), _CAPTIONS_AT_ONCE):
            some, first = records[start : start + _CAPTIONS_AT_ONCE], 0
            table = read_rows(archive.store, [rows_of(record) for record in some], ["text", "speaker"])
            for record in some:
                own, first = table.slice(first, record["sentences"]), first + record["sentences"]
                speakers = pc.unique(own["speaker"]).drop_null().to_pylist()
                yield programme_document(record, own["text"].to_pylist(), speakers)


def rows_of(programme: Record) -> Rows:
    return Rows(**{field: programme[field] for field in Rows.model_fields})


def hit_records(archive: KeptArchive, programmes: Sequence[Record], all_scores: bool) -> list[Record]:
    """The passages and titled chapters of these `programme_records`, as `hit_documents` takes them."""
    entries = {one["programme"]: {name: one[name] for name in CARRIED.names} for one in programmes}
    table = archive.table(only=list(entries))
    groups = version_groups(archive, archive.runs, table) if archive.versions.keys() & entries else []
    alone = table.filter(pa.array([one not in archive.versions for one in table["programme"].to_pylist()]))
    passages = list(with_chapters(archive, archive.reader.read(alone, 0 if all_scores else None)).to_pylist())
    for told in archive.reader.tellings(groups):
        items = defaultdict(list)
        for passage in with_chapters(archive, told.sort_by("telling")).to_pylist():
            items[passage.pop("item")].append(passage)
            del passage["telling"]
        for own in items.values():
            _note_earlier(own, entries)
            passages += (one for one in own if one["score"] >= 0 and (all_scores or is_sure(one)))

    records, counts = passages + _chapters(archive, entries), Counter[tuple[object, ...]]()
    for record in records:
        record |= entries[record["programme"]]
        counts[place := tuple(record[name] for name in ("programme", "kind", "first_sentence", "name"))] += 1
        record["id"] = number(place, counts[place])
    for passage in passages:
        if (cohort := cohort_of(passage)) is not None:
            passage["cohort"] = cohort
    return records


def _chapters(archive: KeptArchive, entries: Mapping[str, Record]) -> list[Record]:
    """In a passage's columns, with the title for the name and the text."""
    records, alike, counts = [], defaultdict(list), Counter[tuple[str, str]]()
    for table in read_chapters(archive, list(entries)):
        for chapter in table.filter((pc.field("sort") == ITEM) & pc.field("title").is_valid()).to_pylist():
            programme, title = chapter["programme"], chapter.pop("title")
            chapter |= {"kind": "chapter", "name": title, "text": title, "key_start": 0, "sort": None}
            chapter |= {"chapter": title, "chapter_start": chapter["start"], "chapter_end": chapter["end"]}
            records.append(chapter)
            counts[programme, title] += 1
            alike[archive.first_version(programme), title, counts[programme, title]].append(chapter)
    for own in alike.values():
        _note_earlier(own, entries)
    return records


def _note_earlier(tellings: Sequence[Record], entries: Mapping[str, Record]) -> None:
    """Gives each telling the `showing` numbers of those before it. It is a hit if the filters keep none of them."""
    earlier = set[int]()
    for before, telling in pairwise(tellings):
        entry = entries[before["programme"]]
        day = day_number(entry["date"])
        earlier.update(showing(*asked, day) for asked in product((None, entry["series"]), (None, entry["genre"])))
        telling["earlier"] = sorted(earlier)
