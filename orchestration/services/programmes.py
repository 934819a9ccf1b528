"""Lists, describes and removes programmes, and the files that gave none."""

from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import Entry, read_catalogue, read_genres
from orchestration.archive.labels import count_labels, lost_labels
from orchestration.archive.programmes import Archive, remove_programmes
from orchestration.services.search.filters import require_genres
from orchestration.services.stores import require_store
from teikei.errors import Invalid
from workers.cache import forget_text
from workers.store import Store
from workers.store.index import has_file, read_index

_COLUMNS = "programme source format sentences start end warnings cause detail skipped segment".split()


class FileRecord(NamedTuple):
    programme: str | None  # None for a file that gave none
    source: str | None  # None for a programme whose path now holds another
    format: str | None
    sentences: int | None
    start: float | None
    end: float | None
    warnings: list[str]
    cause: str | None
    detail: str | None
    status: Literal["stored", "skipped", "refused"]
    versions: list[str]
    genre: str | None  # factual or fiction


class Description(NamedTuple):
    file: FileRecord
    catalogue: Entry | None = None  # this and the rest are there for a programme
    labels: int = 0


class Removed(NamedTuple):
    programmes: list[str]
    other_files: int  # refused or skipped ones


def list_files(
    store: Store, problems: bool = False, skipped: bool = False, genre: str | None = None
) -> Iterator[FileRecord]:
    """Programmes in order of id, then refused files. `problems`, `skipped` and `genre` ask for only those."""
    archive = Archive(require_store(store))
    genres = read_genres(archive)
    if genre:
        require_genres([programme for programme, own in genres.items() if own is None])
    return (
        record
        for record in _records(archive, genres)
        if (record.status == "skipped") == skipped
        and (not problems or record.cause or record.warnings)
        and genre in (None, record.genre)
    )


def describe_file(store: Store, name: str) -> Description:
    """A programme by its id, or any file by its path."""
    archive = Archive(require_store(store))
    files = archive.files_meant([name])
    if len(files) > 1:
        raise Invalid(f"{name} is a folder. Name one programme, or see `teikei programmes list`.")
    record = next(_records(archive, read_genres(archive, files["programme"].to_pylist()), files["source"][0].as_py()))
    if (programme := record.programme) is None:
        return Description(record)
    return Description(record, read_catalogue(archive, [programme])[programme], count_labels(archive, programme))


def remove_files(store: Store, names: Collection[str]) -> Removed:
    """By ids, and paths of files or folders; all of them or none. The files themselves are left alone."""
    files = remove_programmes(require_store(store), names)
    forget_text(store)
    return Removed(sorted(filter(None, files)), files.count(None))


def _records(archive: Archive, genres: Mapping[str, str | None], source: str | None = None) -> Iterator[FileRecord]:
    index = read_index(archive.store, archive.manifest, _COLUMNS, **({"source": [source]} if source else {}))
    index = index.set_column(
        0, "programme", pc.if_else(pc.is_valid(index["segment"]), index["programme"], pa.scalar(None, pa.string()))
    )
    lost = lost_labels(archive)
    for batch in index.sort_by([("programme", "ascending"), ("source", "ascending")]).to_batches(10_000):
        for row in batch.to_pylist():
            programme, stored, skipped = row["programme"], row.pop("segment"), row.pop("skipped")
            warnings = row["warnings"] or []
            if programme in lost:
                warnings.append(f"some labels ({lost[programme]}) are flagged and unused, since their text is gone")
            row |= {
                "source": row["source"] if has_file(row["source"]) else None,
                "status": "stored" if stored else "skipped" if skipped else "refused",
                "warnings": warnings,
                "versions": [other for other in archive.versions.get(programme, ()) if other != programme],
                "genre": genres.get(programme),
            }
            yield FileRecord(**row)
