"""Numbers the passages of a programme's versions, so that any choice of versions can give each passage once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive, live_rows
from orchestration.archive.publishing import Run
from orchestration.archive.repeats import Told, first_tellings, is_said_in, letters
from workers.store.segments import read_rows

# Passages that repeat one another share an `item`. Of those, the lowest `telling` is given: at first, the item's own.
TELLING = pa.schema([("item", pa.int64()), ("telling", pa.int64())])
_NO_SCORE = -1.0


def version_groups(archive: Archive, runs: Sequence[Run], programmes: pa.Table) -> list[list[str]]:
    """Those of these rows of the index that are versions of one another. The extracted come first, then by id."""
    extracted = {segment for run in runs for segment in run.files}
    versions = live_rows(programmes, list(archive.versions))
    segments = dict(zip(versions["programme"].to_pylist(), versions["segment"].to_pylist(), strict=True))
    groups = defaultdict(list)
    for programme in sorted(segments, key=lambda one: segments[one] not in extracted):
        groups[archive.first_version(programme)].append(programme)
    return [group for group in groups.values() if len(group) > 1]


def with_tellings(archive: Archive, table: pa.Table, groups: Sequence[Sequence[str]], start: int) -> pa.Table:
    """The passages of these groups, with the columns of TELLING, numbered from `start`.

    A model may judge the same words differently in two versions, and then the first version decides. Where it has
    the words but no passage, it gets a row with no score, which hides the others' as long as it is chosen.
    """
    leaders = {programme: group[0] for group in groups for programme in group}
    table = table.take(pc.sort_indices(pc.index_in(table["programme"], pa.array(list(leaders), pa.string()))))
    passages = list(map(Told, *table.select(Told._fields).to_pydict().values()))
    firsts: list[int] = []
    for _, own in groupby(passages, lambda passage: leaders[passage.programme]):
        firsts += [len(firsts) + first for first in first_tellings(own)]

    extra = defaultdict(list)  # by first version: the passages that it lacks
    for row, (passage, reviewed) in enumerate(zip(passages, table["reviewed"].to_pylist(), strict=True)):
        if firsts[row] == row and not reviewed and leaders[passage.programme] != passage.programme:
            extra[leaders[passage.programme]].append(row)
    hidden = np.zeros(len(table), np.bool_)
    for leader, text in _whole_texts(archive, list(extra)):
        hidden[extra[leader]] = [is_said_in(passages[row], text) for row in extra[leader]]

    tellings = start + 2 * np.arange(len(table)) + 1  # odd, to leave room before each
    items = (tellings - hidden)[np.array(firsts, np.int64)]
    table = table.append_column("item", pa.array(items))
    rows = np.flatnonzero(hidden)
    absent = table.take(rows).append_column("telling", pa.array(items[rows]))
    for name, values in (
        ("programme", [leaders[passages[row].programme] for row in rows]),
        ("score", [_NO_SCORE] * len(rows)),
    ):
        field = absent.schema.field(name)
        absent = absent.set_column(absent.column_names.index(name), field, pa.array(values, field.type))
    return pa.concat_tables([table.append_column("telling", pa.array(tellings)), absent])


def _whole_texts(archive: Archive, programmes: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each programme's letters, a segment at a time."""
    for _, group in groupby(sorted(archive.rows(programmes), key=lambda rows: rows.segment), lambda rows: rows.segment):
        some, first = list(group), 0
        texts = read_rows(archive.store, some, ["text"])["text"]
        for rows in some:
            yield rows.programme, letters("".join(texts.slice(first, rows.sentences).to_pylist()))
            first += rows.sentences
