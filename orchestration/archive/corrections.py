"""Lays reviewers' verdicts over what the models found. They are labels, so they outlive any extraction."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.labels import by_version, placed_labels
from orchestration.archive.programmes import Archive
from schemas.messages import Rows
from teikei.labels import Verdict, covered, displaces, name_key, overlap
from teikei.passages.records import closed
from teikei.places.deciding import renamed
from teikei.places.records import Location
from workers.store.segments import read_rows

Row = dict[str, Any]
_PROGRAMMES_AT_ONCE = 500


def read_corrections(archive: Archive, kinds: Collection[str]) -> dict[str, list[Row]]:
    """By programme: every version that has a label's text, in its own times."""
    corrections = {}
    labels = placed_labels(archive, pc.field("kind").isin(pa.array(list(kinds), pa.string())))
    for version, own in by_version(labels).items():
        if rows := [label._asdict() | {"given_name": one.given_name} for label, one in own if one.corrects]:
            corrections[version] = rows
    return corrections


def corrected(archive: Archive, passages: pa.Table, corrections: Mapping[str, Sequence[Row]]) -> pa.Table:
    """Without wrong passages, and with right ones as the reviewer left them. The order is lost."""
    if not corrections:
        return passages
    touched = pc.is_in(passages["programme"], pa.array(list(corrections), pa.string()))
    kept, judged = [], defaultdict(list)
    for passage in passages.filter(touched).to_pylist():
        if any(_overrides(label, passage) for label in corrections[passage["programme"]]):
            judged[passage["programme"]].append(passage)
        else:
            kept.append(passage)
    mended = defaultdict(list)
    for label in (label for own in corrections.values() for label in own if label["verdict"] == Verdict.YES):
        earlier = [passage for passage in judged[label["programme"]] if _overrides(label, passage)]
        right = (earlier[0] if earlier else {"model": "review"}) | {"score": 1.0, "reviewed": True}
        if label["given_name"] or any(right.get(field) != label[field] for field in ("start", "end", "name")):
            mended[label["programme"]].append(right)
        right |= {field: label[field] for field in ("programme", "kind", "start", "end")}
        name = label["given_name"] or label["name"]
        if label["kind"] == "place" and name != right.get("name"):
            right |= renamed(Location._make(map(right.get, Location._fields)), name)._asdict()
        right["name"] = name
        kept.append(right)
    programmes = sorted(archive.rows(mended), key=lambda rows: rows.segment) if mended else []
    for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
        _fill_in_text(archive, programmes[first : first + _PROGRAMMES_AT_ONCE], mended)
    return pa.concat_tables([passages.filter(pc.invert(touched)), pa.Table.from_pylist(kept, passages.schema)])


def _overrides(label: Row, passage: Row) -> bool:
    if label["kind"] != passage["kind"] or passage["start"] is None:
        return False
    if not overlap(label["start"], label["end"], passage["start"], passage["end"]):
        return False
    if label["verdict"] == Verdict.YES and displaces(label["name"], passage["name"]):
        return True
    # Strictly: that 掛川 is wrong here says nothing against 掛川城.
    return name_key(label["name"])[1] == name_key(passage["name"])[1]


def _fill_in_text(archive: Archive, programmes: Sequence[Rows], passages: Mapping[str, Sequence[Row]]) -> None:
    table, first = read_rows(archive.store, programmes, ["text", "start", "end"]), 0
    for rows in programmes:
        sentences, first = table.slice(first, rows.sentences), first + rows.sentences
        starts, ends = sentences["start"].to_numpy(), sentences["end"].to_numpy()
        for passage in passages[rows.programme]:
            numbers = covered(starts, ends, passage["start"], passage["end"]).tolist()
            # A new reader may have moved the sentences away.
            numbers = numbers or [int(abs(starts - passage["start"]).argmin())]
            text = "".join(map(closed, sentences["text"].take(numbers).to_pylist())).rstrip()
            passage |= {"text": text, "first_sentence": numbers[0] + 1, "last_sentence": numbers[-1] + 1}
            passage["key_start"] = max(text.find(passage["name"]), 0)
