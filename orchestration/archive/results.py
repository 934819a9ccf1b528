"""Reads stored passages, with their programmes' catalogue entries and versions."""

from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.chapters import with_chapters
from orchestration.archive.corrections import corrected, read_corrections
from orchestration.archive.hidden_names import HiddenNames
from orchestration.archive.models import Chosen
from orchestration.archive.places import KnownPlaces
from orchestration.archive.programmes import Archive, by_segment, live_rows
from orchestration.archive.publishing import Run, model_runs
from orchestration.archive.tellings import version_groups, with_tellings
from schemas.tables import CATALOGUE
from teikei.passages.records import PASSAGES, REASONS
from teikei.places.records import LOCATION

_PROGRAMMES_AT_ONCE = 20_000
_GROUPS_AT_ONCE = 10_000
_ORDER = ("programme", "first_sentence", "kind", "key_start", "name")
CARRIED = pa.schema(
    [*(field for field in CATALOGUE if field.name not in ("programme", "blurb")), ("versions", pa.list_(pa.string()))]
)
THRESHOLD = pa.field("threshold", pa.float64())
FOUND = pa.schema([*PASSAGES.insert(7, pa.field("model", pa.string())), ("reviewed", pa.bool_()), *LOCATION])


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


def read_runs(
    archive: Archive,
    runs: Sequence[Run],
    only: Collection[str] | None = None,
    min_score: float | None = None,
    reasons: bool = False,
    all_versions: bool = False,
) -> Iterator[pa.Table]:
    """With the reviewers' corrections. Beside the columns of FOUND, each has its model's `threshold`.

    A passage that several of the programmes' versions have is given once, unless `all_versions` is set.
    """
    reader, programmes = PassageReader(archive, runs, reasons), archive.table(only=only)
    groups = [] if all_versions else version_groups(archive, runs, programmes)
    grouped = pa.array([programme for group in groups for programme in group], pa.string())
    unrepeated = reader.unrepeated(groups, min_score)
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        some = programmes.slice(first, _PROGRAMMES_AT_ONCE)
        alone = reader.read(some.filter(pc.invert(pc.is_in(some["programme"], grouped))), min_score)
        if len(table := pa.concat_tables([alone, live_rows(unrepeated, some["programme"].to_pylist())])):
            yield table.sort_by([(name, "ascending") for name in _ORDER])


class PassageReader:
    """Reads some runs' passages, with the reviewers' corrections."""

    def __init__(self, archive: Archive, runs: Sequence[Run], reasons: bool = False, hidden: bool = False) -> None:
        """Hidden names are left out, unless `hidden` is set."""
        self._archive, self._runs, self._reasons = archive, runs, reasons
        self._hidden = None if hidden else HiddenNames(archive)
        self.corrections = read_corrections(archive, {run.kind for run in runs})
        self._places = KnownPlaces(archive)
        self._stored = pa.schema([*PASSAGES, *LOCATION, REASONS] if reasons else [*PASSAGES, *LOCATION])
        self._schema = (FOUND.append(REASONS) if reasons else FOUND).append(THRESHOLD)

    def read(self, programmes: pa.Table, min_score: float | None) -> pa.Table:
        """Those of some rows of the index, in no order."""
        tables = [self._schema.empty_table()]
        for segment, live in by_segment(programmes):
            for run in self._runs:
                for file in run.files.get(segment, ()):
                    table = self._archive.store.get_conformed(file, self._stored)
                    least = run.threshold if min_score is None else min_score
                    table = live_rows(table.filter(pc.greater_equal(table["score"], least)), live)
                    for name, value in (("model", run.model), ("reviewed", False), ("threshold", run.threshold)):
                        table = table.append_column(name, pa.repeat(value, len(table)))
                    tables.append(table.select(self._schema.names).cast(self._schema))
        own = {one: self.corrections[one] for one in self.corrections.keys() & programmes["programme"].to_pylist()}
        table = corrected(self._archive, pa.concat_tables(tables), own)
        return self._places.laid_over(self._hidden.left_of(table) if self._hidden else table)

    def tellings(self, groups: Sequence[Sequence[str]]) -> Iterator[pa.Table]:
        """Every passage of these versions, at any score, with the columns of TELLING."""
        count = 0
        for start in range(0, len(groups), _GROUPS_AT_ONCE):
            some = groups[start : start + _GROUPS_AT_ONCE]
            ids = [programme for group in some for programme in group]
            table = self.read(self._archive.table(only=ids), 0).sort_by([(name, "ascending") for name in _ORDER])
            yield with_tellings(self._archive, table, some, 2 * count)
            count += len(table)

    def unrepeated(self, groups: Sequence[Sequence[str]], min_score: float | None) -> pa.Table:
        """Each passage of these versions once. Its first telling's score decides, even if a later one's is higher."""
        tables = [self._schema.empty_table()]
        for table in self.tellings(groups):
            least = pc.fill_null(table["threshold"], 0.0) if min_score is None else min_score
            wanted = pc.and_(pc.equal(table["item"], table["telling"]), pc.greater_equal(table["score"], least))
            tables.append(table.filter(wanted).select(self._schema.names))
        return pa.concat_tables(tables)


def _carrying(archive: Archive, tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    return (with_chapters(archive, with_catalogue(archive, table.drop_columns("threshold"))) for table in tables)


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
