"""The report's figures, which cover every chosen programme, and its list, which stays small for any archive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from teikei.arrays import Indices
from teikei.exports import Record
from teikei.exports.frames import with_timecodes

MOST_PROGRAMMES = 20_000
MOST_PASSAGES = 40_000
_MOST_NAMES = 14


class Summary(NamedTuple):
    figures: dict[str, Any]
    passages: dict[str, list[Record]]  # of the listed programmes, those with the most first


def summarize(archive: Archive, programmes: Sequence[str], tables: Iterable[pa.Table]) -> Summary:
    """One pass, which keeps only the passages of the programmes that are so far to be listed."""
    index = archive.table("sentences", "start", "end", only=programmes)
    ids, counts = index["programme"].combine_chunks(), np.zeros(len(index), np.int64)
    names: dict[str, Counter[str]] = defaultdict(Counter)
    kept: list[pa.Table] = []
    for table in tables:
        counts += np.bincount(pc.index_in(table["programme"], ids).to_numpy(), minlength=len(ids))
        for row in table.group_by(["kind", "name"], use_threads=False).aggregate([([], "count_all")]).to_pylist():
            names[row["kind"]][row["name"]] += row["count_all"]
        listed = ids.take(_fullest(counts))
        kept = [some.filter(pc.is_in(some["programme"], listed)) for some in [*kept, table]]
    passages: dict[str, list[Record]] = {programme: [] for programme in ids.take(_fullest(counts)).to_pylist()}
    for table in kept:
        for passage in with_timecodes(table).to_pylist():
            passages[passage["programme"]].append(passage)
    for own in passages.values():
        own.sort(key=lambda passage: passage["first_sentence"])
    kinds = [
        {"kind": kind, "passages": names[kind].total(), "names": _commonest(names[kind])}
        for kind in sorted(names, key=lambda kind: (kind != "place", kind != "person", kind))
    ]
    hours = (pc.sum(pc.subtract(index["end"], index["start"])).as_py() or 0) / 3600
    figures = {"total": len(ids), "sentences": pc.sum(index["sentences"]).as_py() or 0, "kinds": kinds}
    return Summary(figures | {"hours": round(hours) if hours >= 10 else float(f"{hours:.2g}")}, passages)


def _fullest(counts: Indices) -> Indices:
    order = np.argsort(-counts, kind="stable")[:MOST_PROGRAMMES]
    return order[np.cumsum(counts[order]) - counts[order] < MOST_PASSAGES]


def _commonest(names: Counter[str]) -> list[tuple[str, int]]:
    return [pair for pair in names.most_common(_MOST_NAMES + 1) if pair[0]][:_MOST_NAMES]
