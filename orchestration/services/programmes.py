"""What `teikei programmes` says of each file."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.labels import count_labels, lost_labels
from orchestration.archive.programmes import Archive
from teikei.errors import TeikeiError
from workers.store.index import read_index

_COLUMNS = (
    "programme",
    "source",
    "format",
    "sentences",
    "start",
    "end",
    "warnings",
    "cause",
    "detail",
    "skipped",
    "segment",
)


def list_files(archive: Archive, source: str | None = None) -> Iterator[dict[str, Any]]:
    """Programmes in order of id, then the files that gave none."""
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
            yield row | {
                "status": "stored" if stored else "skipped" if skipped else "refused",
                "warnings": warnings,
                "versions": [other for other in archive.versions.get(programme, ()) if other != programme],
            }


def describe_file(archive: Archive, name: str) -> dict[str, Any]:
    """A programme, or a file that gave none."""
    files = archive.files_meant([name])
    if len(files) > 1:
        raise TeikeiError(f"{name} is a folder. Name one programme, or see `teikei programmes list`.")
    record = next(list_files(archive, files["source"][0].as_py()))
    if (programme := record["programme"]) is None:
        return record
    return record | read_catalogue(archive, [programme])[programme] | {"labels": count_labels(archive, programme)}
