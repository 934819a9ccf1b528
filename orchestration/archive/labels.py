"""The store's passage labels."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.label_rows import Judgement, read_judgements
from orchestration.archive.programmes import Archive
from schemas.manifest import Manifest
from schemas.tables import LABELS
from teikei.labels import Label, Verdict, bare_name, overlap, read_kind
from workers.store import Store

__all__ = ["add_label_files", "flagged", "read_kind", "read_labels", "remove_labels", "stored_labels"]


def stored_labels(store: Store, manifest: Manifest) -> pa.Table:
    stored = [store.get_table(manifest.labels)] if manifest.labels else []
    return pa.concat_tables([LABELS.empty_table(), *stored], promote_options="default")


def read_labels(archive: Archive, kind: str) -> dict[str, list[Label]]:
    """By programme, in order of id. Flagged labels are left out: their times may no longer hold."""
    table = stored_labels(archive.store, archive.manifest)
    table = table.filter(pc.and_(pc.equal(table["kind"], kind), pc.invert(flagged(archive, table))))
    labels = defaultdict(list)
    for row in table.select(Label._fields).to_pylist():
        labels[row["programme"]].append(Label(**row))
    return dict(labels)


def flagged(archive: Archive, labels: pa.Table) -> pa.ChunkedArray:
    """Whether each label's programme has been replaced or removed since it was added."""
    programmes = archive.table("digest")
    digests = programmes["digest"].take(pc.index_in(labels["programme"], programmes["programme"]))
    return pc.fill_null(pc.not_equal(digests, labels["digest"]), True)


def add_label_files(store: Store, paths: Sequence[Path]) -> list[Label]:
    """Adds every row, or none."""
    archive = Archive(store)
    judgements = [one for path in paths for one in read_judgements(archive, path)]
    if judgements:
        _add(archive, judgements)
    return [one.label for one in judgements]


def _add(archive: Archive, judgements: Sequence[Judgement]) -> None:
    added = defaultdict(list)
    for one in judgements:
        added[one.label.programme].append(one)
    digests = {row["programme"]: row["digest"] for row in archive.table("digest", only=added).to_pylist()}

    def change(manifest: Manifest) -> None:
        table = stored_labels(archive.store, manifest)
        touched = pc.is_in(table["programme"], pa.array(list(added), pa.string()))
        rows, ranges = {}, defaultdict(list)
        for row in table.filter(touched).to_pylist():
            old = Judgement(Label(*(row[field] for field in Label._fields)), found=row["found"])
            if not any(_replaces(new, old) for new in added[row["programme"]]):
                rows[old.identity()] = row
        for label in (
            *(Label(*(row[field] for field in Label._fields)) for row in rows.values()),
            *(one.label for one in judgements),
        ):
            if label.verdict == Verdict.COMPLETE:
                ranges[label.programme, label.kind].append(label)
        for new in judgements:
            rows[new.identity()] = new.label._asdict() | {
                "digest": digests[new.label.programme],
                "corrects": _corrects(new, ranges[new.label.programme, new.label.kind]),
                "given_name": new.given_name,
                "found": new.found,
            }
        table = pa.concat_tables([table.filter(pc.invert(touched)), pa.Table.from_pylist(list(rows.values()), LABELS)])
        manifest.labels = archive.store.put_table(
            "labels", table.sort_by([(one, "ascending") for one in Label._fields])
        )

    archive.store.commit(change)


def _replaces(new: Judgement, old: Judgement) -> bool:
    """A later word on a passage is the last, so that a verdict can be changed and a sheet added twice."""
    one, other = new.label, old.label
    if new.found and new.found == old.found:
        return True
    if one.kind != other.kind or Verdict.COMPLETE in (one.verdict, other.verdict):
        return False
    return overlap(one.start, one.end, other.start, other.end) and bare_name(one.name) == bare_name(other.name)


def _corrects(judgement: Judgement, ranges: Sequence[Label]) -> bool:
    """The passages of a completely labelled range are for training and scoring: there, results stay the model's."""
    label = judgement.label
    if label.verdict != Verdict.YES:
        return label.verdict == Verdict.NO
    listed = any(one.start <= (label.start + label.end) / 2 <= one.end for one in ranges)
    return judgement.reviewed or bool(judgement.given_name) or not listed


def remove_labels(store: Store, programmes: Sequence[str], kind: str | None) -> int:
    removed = 0

    def change(manifest: Manifest) -> None:
        nonlocal removed
        table = stored_labels(store, manifest)
        doomed = pc.is_in(table["programme"], pa.array(programmes, pa.string()))
        kept = table.filter(pc.invert(pc.and_(doomed, pc.equal(table["kind"], kind)) if kind else doomed))
        removed, manifest.labels = len(table) - len(kept), store.put_table("labels", kept)

    store.commit(change)
    return removed
