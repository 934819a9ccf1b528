"""The table of labels. Each is stored as it was given, with a quote of its text and where that has been found."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from schemas.manifest import Manifest
from schemas.tables import LABELS
from teikei.labels import Label
from teikei.quotes import Quote, Span
from workers.store import Store
from workers.store.store import conformed


class Place(NamedTuple):
    """Where a label lies in one content of a programme. No times say that its text is not there."""

    programme: str
    digest: str | None  # None for the place of an earlier label that this one replaced
    start: float | None
    end: float | None


@dataclass
class StoredLabel:
    label: Label  # in the times of the captions that `digest` names
    digest: str | None
    corrects: bool
    given_name: str | None = None
    found: str | None = None
    added: int = 0
    replaced_by: int | None = None
    signature: bytes | None = None
    places: list[Place] = field(default_factory=list)
    quote: Quote | None = None
    row: int = -1  # in the table that it was read from
    # Not stored: its ranges in each current version of its programme that has its text.
    spans: dict[str, list[Span]] = field(default_factory=dict)

    def labels_in(self, programme: str) -> list[Label]:
        """In that programme's current times."""
        spans = self.spans.get(programme, ())
        return [self.label._replace(programme=programme, start=start, end=end) for start, end in spans]

    def every_place(self) -> list[Place]:
        return [Place(self.label.programme, self.digest, self.label.start, self.label.end), *self.places]


def load_labels(
    store: Store, manifest: Manifest, wanted: pc.Expression | None = None, with_replaced: bool = False
) -> list[StoredLabel]:
    """Without their quotes, which are long and seldom needed: see `load_quotes`."""
    table = _columns(store, manifest, [name for name in LABELS.names if name != "quote"])
    table = table.append_column("row", pa.array(range(len(table)), pa.int64()))
    if not with_replaced:
        table = table.filter(pc.is_null(table["replaced_by"]))
    return [_from_row(row) for row in (table if wanted is None else table.filter(wanted)).to_pylist()]


def load_quotes(store: Store, manifest: Manifest, labels: Iterable[StoredLabel]) -> None:
    """Labels that a store of format 1 holds have none."""
    if unread := [one for one in labels if one.quote is None and one.row >= 0]:
        cells = _columns(store, manifest, ["programme", "quote"])["quote"].take([one.row for one in unread]).to_pylist()
        for one, cell in zip(unread, cells, strict=True):
            one.quote = Quote(**json.loads(cell)) if cell else None


def save_labels(
    store: Store, manifest: Manifest, changed: Sequence[StoredLabel], dropped: Collection[StoredLabel] = ()
) -> None:
    """Inside a commit. `changed` are new, or were loaded from this manifest, as the `dropped` were."""
    load_quotes(store, manifest, changed)
    table, gone = _columns(store, manifest, LABELS.names), {one.row for one in (*changed, *dropped)}
    kept = table.filter(pa.array([row not in gone for row in range(len(table))], pa.bool_()))
    table = pa.concat_tables([kept, pa.Table.from_pylist([_to_row(one) for one in changed], LABELS)])
    manifest.labels = store.put_table("labels", table.sort_by([(name, "ascending") for name in Label._fields]))


def _columns(store: Store, manifest: Manifest, names: list[str]) -> pa.Table:
    schema = pa.schema(map(LABELS.field, names))
    return conformed(store.get_table(manifest.labels, names), schema) if manifest.labels else schema.empty_table()


def _from_row(row: dict[str, Any]) -> StoredLabel:
    label = Label._make(map(row.pop, Label._fields))
    row["places"] = [Place(**place) for place in row["places"] or ()]
    row["added"] = row["added"] or 0
    return StoredLabel(label, **row)


def _to_row(one: StoredLabel) -> dict[str, Any]:
    quote = one.quote and json.dumps(one.quote._asdict(), ensure_ascii=False)
    return vars(one) | one.label._asdict() | {"quote": quote, "places": [place._asdict() for place in one.places]}
