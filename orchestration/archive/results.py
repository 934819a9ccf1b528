"""Reads stored passages, with their programmes' catalogue entries and versions."""

from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.corrections import corrected, read_corrections
from orchestration.archive.models import Chosen
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import Run, model_runs, published_runs
from schemas.tables import CATALOGUE
from teikei.passages.records import PASSAGES, REASONS

_PROGRAMMES_AT_ONCE = 20_000
CARRIED = pa.schema(
    [*(field for field in CATALOGUE if field.name not in ("programme", "blurb")), ("versions", pa.list_(pa.string()))]
)
THRESHOLD = pa.field("threshold", pa.float64())
FOUND = PASSAGES.insert(7, pa.field("model", pa.string())).append(pa.field("reviewed", pa.bool_()))


def read_passages(
    archive: Archive,
    models: Sequence[Chosen],
    only: Collection[str] | None = None,
    min_score: float | None = None,
    reasons: bool = False,
    all_versions: bool = False,
    fast: bool = False,
) -> Iterator[pa.Table]:
    """In order of programme and time, some thousands of programmes to a table. The default score is each model's."""
    runs = [run for model in models for run in model_runs(archive, model, fast, reasons)]
    return _carrying(archive, read_runs(archive, runs, only, min_score, reasons, all_versions))


def read_published(
    archive: Archive,
    only: Collection[str] | None = None,
    min_score: float | None = None,
    kinds: Collection[str] = (),
) -> Iterator[pa.Table]:
    """As `read_passages`, of the stored results that search uses."""
    runs = [run for run in published_runs(archive) if not kinds or run.kind in kinds]
    return _carrying(archive, read_runs(archive, runs, only, min_score))


def read_runs(
    archive: Archive,
    runs: Sequence[Run],
    only: Collection[str] | None = None,
    min_score: float | None = None,
    reasons: bool = False,
    all_versions: bool = False,
) -> Iterator[pa.Table]:
    """With the reviewers' corrections. Beside the columns of FOUND, each has its model's `threshold`."""
    corrections = read_corrections(archive, {run.kind for run in runs})
    programmes = archive.table(only=only) if all_versions else shown_programmes(archive, runs, corrections, only)
    schema = (FOUND.append(REASONS) if reasons else FOUND).append(THRESHOLD)
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        some, tables = programmes.slice(first, _PROGRAMMES_AT_ONCE), [schema.empty_table()]
        for row in some.group_by("segment").aggregate([("programme", "list")]).to_pylist():
            # A segment may still hold a programme that has since been replaced or removed.
            live = pa.array(row["programme_list"], pa.string())
            for run in runs:
                for file in run.files.get(row["segment"], ()):
                    table = archive.store.get_table(file, PASSAGES.names + [REASONS.name] * reasons)
                    least = run.threshold if min_score is None else min_score
                    table = table.filter(
                        pc.and_(pc.is_in(table["programme"], live), pc.greater_equal(table["score"], least))
                    )
                    for name, value in (("model", run.model), ("reviewed", False), ("threshold", run.threshold)):
                        table = table.append_column(name, pa.repeat(value, len(table)))
                    tables.append(table.select(schema.names).cast(schema))
        own = {one: corrections[one] for one in corrections.keys() & some["programme"].to_pylist()}
        if len(table := corrected(archive, pa.concat_tables(tables), own)):
            order = ("programme", "first_sentence", "kind", "key_start", "name")
            yield table.sort_by([(name, "ascending") for name in order])


def shown_programmes(
    archive: Archive, runs: Sequence[Run], reviewed: Collection[str], only: Collection[str] | None = None
) -> pa.Table:
    """One version of each, in order of id: the first that was reviewed, else extracted, else the first of all."""
    table, extracted = archive.table(only=only), {segment for run in runs for segment in run.files}
    repeats = table.filter(pc.is_in(table["programme"], pa.array(list(archive.versions), pa.string())))
    segments = dict(zip(repeats["programme"].to_pylist(), repeats["segment"].to_pylist(), strict=True))
    shown: dict[str, str] = {}
    for programme in sorted(segments, key=lambda one: (one not in reviewed, segments[one] not in extracted)):
        shown.setdefault(archive.first_version(programme), programme)
    hidden = pa.array(segments.keys() - shown.values(), pa.string())
    return table.filter(pc.invert(pc.is_in(table["programme"], hidden)))


def _carrying(archive: Archive, tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    return (with_catalogue(archive, table.drop_columns("threshold")) for table in tables)


def with_catalogue(archive: Archive, table: pa.Table) -> pa.Table:
    """Adds the columns of CARRIED. `versions` lists a programme's other versions."""
    entries = read_catalogue(archive, pc.unique(table["programme"]).to_pylist())
    rows = [
        entry | {"versions": [other for other in archive.versions.get(programme, ()) if other != programme]}
        for programme, entry in entries.items()
    ]
    carried = pa.Table.from_pylist(rows, CARRIED).take(
        pc.index_in(table["programme"], pa.array(list(entries), pa.string()))
    )
    return pa.table([*table.columns, *carried.columns], [*table.column_names, *carried.column_names])
