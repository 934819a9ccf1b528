"""The store's passage labels, in the current times of the captions that they judge."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.placing import current_digests, place_labels, quote_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.stored_labels import StoredLabel, load_labels, save_labels
from schemas.manifest import Manifest
from teikei.labels import Label, Verdict, same_passage
from workers.store import Store


class Placed(NamedTuple):
    label: Label  # in the current times of one version
    stored: StoredLabel


def placed_labels(archive: Archive, wanted: pc.Expression | None = None) -> list[StoredLabel]:
    labels = load_labels(archive.store, archive.manifest, wanted)
    place_labels(archive, labels)
    return labels


def by_version(labels: Iterable[StoredLabel]) -> dict[str, list[Placed]]:
    """Each label in every version that has its text. Of two that have come to lie on one passage, the later holds."""
    placed: dict[str, list[Placed]] = defaultdict(list)
    for one in sorted(labels, key=lambda one: one.added):
        for version in one.spans:
            for label in one.labels_in(version):
                placed[version] = [old for old in placed[version] if not _outdates(Placed(label, one), old)]
                placed[version].append(Placed(label, one))
    return {version: sorted(placed[version], key=lambda one: one.label) for version in sorted(placed)}


def read_labels(archive: Archive, kind: str) -> dict[str, list[Label]]:
    """For training and scoring: by programme, in order of id, with `never` as `no`.

    Each label is there once. Those of a programme's versions are gathered in the first that was labelled.
    """
    stored = placed_labels(archive, pc.field("kind") == kind)
    labelled = {one.label.programme for one in stored}
    labels = defaultdict(list)
    for version, own in by_version(stored).items():
        for label, one in own:
            if version == min(labelled & one.spans.keys() or one.spans):
                labels[version].append(label._replace(verdict="no") if label.verdict == Verdict.NEVER else label)
    return dict(labels)


def labelled_kinds(store: Store) -> list[str]:
    return sorted({one.label.kind for one in load_labels(store, store.manifest(), pc.field("programme") != "")})


def is_lost(one: StoredLabel) -> bool:
    """Whether no stored captions have its text. A `never` holds without any."""
    return not one.spans and one.label.verdict != Verdict.NEVER


def lost_labels(archive: Archive) -> dict[str, int]:
    """By stored programme, how many of its labels and example trailers are out of use since their text is gone."""
    lost = Counter(one.label.programme for one in placed_labels(archive) if is_lost(one))
    if archive.manifest.example_trailers:
        # Imported late: it loads the reader and the trailers' code, which most stores don't need here.
        from orchestration.archive.example_trailers import stored_examples

        lost.update(one.programme for one, is_gone in stored_examples(archive) if is_gone and one.programme)
    return {programme: lost[programme] for programme in current_digests(archive, lost)} if lost else {}


def count_labels(archive: Archive, programme: str) -> int:
    return len(load_labels(archive.store, archive.manifest, pc.field("programme") == programme))


def follow_labels(store: Store) -> dict[str, int]:
    """After an ingest: stores where the labels lie now, which spares each reader the search. Returns `lost_labels`."""

    def change(manifest: Manifest) -> None:
        archive, labels = Archive(store, manifest), load_labels(store, manifest)
        if place_labels(archive, labels):
            complete_labels(archive, labels)
            save_labels(store, manifest, labels)

    return lost_labels(Archive(store, store.commit(change)))


def complete_labels(archive: Archive, labels: Sequence[StoredLabel]) -> None:
    """Gives those that lack them a quote and a signature, by which they outlive their programme."""
    if unsigned := [one for one in labels if one.signature is None and one.label.programme in one.spans]:
        quote_labels(archive, unsigned)
        table = archive.table("signature", only={one.label.programme for one in unsigned})
        signatures = dict(zip(table["programme"].to_pylist(), table["signature"].to_pylist(), strict=True))
        for one in unsigned:
            one.signature = signatures[one.label.programme]


def remove_labels(store: Store, programmes: Collection[str], kind: str | None) -> int:
    """Those that were given on these programmes."""
    doomed, removed = pc.field("programme").isin(pa.array(programmes, pa.string())), 0

    def change(manifest: Manifest) -> None:
        nonlocal removed
        labels = load_labels(store, manifest, doomed, with_replaced=True)
        labels = [one for one in labels if kind in (None, one.label.kind)]
        removed = sum(one.replaced_by is None for one in labels)
        if labels:
            save_labels(store, manifest, [], labels)

    store.commit(change)
    return removed


def _outdates(new: Placed, old: Placed) -> bool:
    return new.label == old.label or (new.stored.added > old.stored.added and same_passage(new.label, old.label))
