"""Where the archive's programmes agree that a name is, for the passages whose own programme does not say."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive, by_segment, live_rows
from orchestration.archive.publishing import published_runs
from schemas.manifest import Manifest
from schemas.tables import LEARNED_PLACES
from teikei.places.agreement import agreed_area
from teikei.places.records import Area
from teikei.spelling import fold
from workers.store import Store

_QUICKLY_READ = 20_000  # files
_COLUMNS = pa.schema(
    dict.fromkeys(["programme", "name", "country", "prefecture", "municipality"], pa.string()) | {"score": pa.float64()}
)


def learn_places(store: Store, whole: bool) -> None:
    """From the locator's own findings, never from what was learned before: the order of jobs does not matter.

    It reads every result, so a large archive is read only after a job on the `whole` of it.
    """
    archive, key_of = Archive(store), cache(fold)
    if not whole and sum(file.rows for file in archive.manifest.index) > _QUICKLY_READ:
        return
    areas: dict[str, dict[str, Area]] = defaultdict(dict)  # by name and programme
    for table in _located(archive):
        for programme, name, *area in zip(*table.drop_columns("score").to_pydict().values(), strict=True):
            # The versions of a programme have one say.
            own, first = areas[key_of(name)], min(archive.versions.get(programme) or [programme])
            own[first] = max(Area(*area), own.get(first, Area("")), key=lambda one: (one.depth, str(one)))
    agreed = ((key, agreed_area(key, list(own.values()))) for key, own in sorted(areas.items()))
    rows = [{"key": key, **area._asdict()} for key, area in agreed if area]
    file = store.put_table("results", pa.Table.from_pylist(rows, LEARNED_PLACES)) if rows else None

    def change(manifest: Manifest) -> None:
        manifest.learned_places = file

    if file != archive.manifest.learned_places:
        store.commit(change)


def _located(archive: Archive) -> Iterator[pa.Table]:
    runs = [run for run in published_runs(archive) if run.kind == "place"]
    for segment, live in by_segment(archive.table()) if runs else ():
        for run in runs:
            for file in run.files.get(segment, ()):
                table = archive.store.get_conformed(file, _COLUMNS)
                yield live_rows(
                    table.filter((pc.field("score") >= run.threshold) & pc.field("country").is_valid()), live
                )
