"""What an ingest did, or would do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.pipelines.ingest.scanning import id_start
from orchestration.pipelines.ingest.settling import Outcome

SUMMARISED = ("source", "programme", "segment", "skipped", "cause", "detail", "warnings")


@dataclass
class Ingested:
    programmes: list[str]  # of the files given, changed or not
    read: int
    moved: int  # found under another path, whether read again or not
    unchanged: int
    warned: int
    refused: list[tuple[str, str, str]]  # source, cause, detail
    skipped: Counter[str]  # by cause
    unprefixed: int  # programmes that had their ids before this prefix was given
    displaced: list[tuple[str, str, str]]  # a path, the programme that it holds, and the one that it held
    lost_labels: dict[str, int] = field(default_factory=dict)  # by programme: those whose text is gone


def summarise(index: pa.Table, sources: Sequence[str], outcome: Outcome, prefix: str | None) -> Ingested:
    index = index.filter(pc.is_in(index["source"], pa.array(sources, pa.string())))
    stored, refused = index.filter(pc.is_valid(index["segment"])), index.filter(pc.invert(index["skipped"]))
    programmes = dict(zip(stored["source"].to_pylist(), stored["programme"].to_pylist(), strict=True))
    return Ingested(
        programmes=list(programmes.values()),
        read=len(outcome.read),
        moved=len(outcome.moved),
        unchanged=len(set(programmes.values()) - outcome.read - outcome.moved),
        warned=len(stored.filter(pc.greater(pc.list_value_length(stored["warnings"]), 0))),
        refused=sorted(zip(*(refused[name].to_pylist() for name in ("source", "cause", "detail")), strict=True)),
        skipped=Counter(index.filter(index["skipped"])["cause"].to_pylist()),
        unprefixed=len(stored.filter(pc.invert(pc.starts_with(stored["programme"], id_start(prefix))))),
        displaced=sorted(
            (path, programmes[path], one) for one, path in outcome.displaced.items() if path in programmes
        ),
    )
