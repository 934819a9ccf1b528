"""Adds label files, review sheets and single verdicts to the store's labels, and takes an addition back."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pyarrow.compute as pc

from orchestration.archive.label_rows import Judgement, read_judgements, read_label_sheet
from orchestration.archive.labels import complete_labels, placed_labels
from orchestration.archive.placing import current_digests, place_labels
from orchestration.archive.programmes import Archive
from orchestration.archive.search.kept_archive import quick_archive
from orchestration.archive.sheets import GivenFile
from orchestration.archive.stored_labels import StoredLabel, load_labels, save_labels
from schemas.manifest import Manifest
from teikei.errors import Conflict, NotFound
from teikei.labels import Label, Verdict, name_key, same_passage
from workers.store import Store

Reader = Callable[[Archive, Sequence[StoredLabel]], list[Judgement]]


class Addition(NamedTuple):
    judgements: list[Judgement]
    number: int | None  # of its commit; None if the store already said the same


def add_label_files(store: Store, files: Sequence[GivenFile]) -> Addition:
    """Adds every row, or none."""
    sheets = [read_label_sheet(file) for file in files]
    return add_judgements(
        store, lambda archive, stored: [one for sheet in sheets for one in read_judgements(archive, sheet, stored)]
    )


def add_judgements(store: Store, read: Reader, seen: int | None = None) -> Addition:
    """A later word on a passage is the last, but for labels that were added after the commit `seen`.

    They are read inside the commit, so that no ingest comes between checking their times and storing them.
    """
    addition = Addition([], None)

    def change(manifest: Manifest) -> None:
        nonlocal addition
        archive, number = quick_archive(store, manifest), manifest.number + 1
        stored = placed_labels(archive)
        judgements = read(archive, stored)
        added, replaced = _merged(archive, stored, judgements)
        for old in replaced:
            if seen is not None and old.added > seen:
                said = f"{old.label.verdict} on {old.given_name or old.label.name!r}"
                raise Conflict(f"Another verdict came first: {said}. Look at the passage again, then save yours.")
            old.replaced_by = number
        for new in added:
            new.added = number
        addition = Addition(judgements, number if added or replaced else None)
        if addition.number:
            place_labels(archive, added)
            complete_labels(archive, added)
            save_labels(store, manifest, [*added, *replaced])

    store.commit(change)
    return addition


def undo_addition(store: Store, number: int) -> int:
    """Removes the labels that it added, and brings back those that it replaced. Returns how many it had added."""
    added: list[StoredLabel] = []

    def change(manifest: Manifest) -> None:
        touched = (pc.field("added") == number) | (pc.field("replaced_by") == number)
        labels = load_labels(store, manifest, touched, with_replaced=True)
        if not labels:
            raise NotFound(f"There is no addition {number} to undo. `teikei labels list` shows each label's.")
        added[:] = [one for one in labels if one.added == number]
        if later := [one.replaced_by for one in added if one.replaced_by]:
            raise Conflict(f"Addition {max(later)} has since replaced labels of addition {number}. Undo that first.")
        restored = [one for one in labels if one.replaced_by == number]
        for one in restored:
            one.replaced_by = None
        save_labels(store, manifest, restored, added)

    store.commit(change)
    return len(added)


def _merged(
    archive: Archive, stored: Sequence[StoredLabel], judgements: Sequence[Judgement]
) -> tuple[list[StoredLabel], list[StoredLabel]]:
    """The new labels, and the stored ones that they replace."""
    digests = current_digests(archive, {one.label.programme for one in judgements})
    near, ranges = defaultdict(list), defaultdict[str, list[Label]](list)
    for old in stored:
        for programme in {old.label.programme, *old.spans}:
            near[programme].append(old)
            ranges[programme] += [one for one in old.labels_in(programme) if one.verdict == Verdict.COMPLETE]
    for new in judgements:
        if new.label.verdict == Verdict.COMPLETE and not new.lost:
            ranges[new.label.programme].append(new.label)
    added, replaced, repeated = [], dict[int, StoredLabel](), set[int]()
    for new in {one.identity(): one for one in judgements if not one.stored}.values():
        label = new.label
        earlier = [old for old in near[label.programme] if _replaces(new, old)]
        replaced |= {old.row: old for old in earlier}
        corrects = _corrects(new, ranges[label.programme])
        if same := [old for old in earlier if _repeats(new, corrects, old)]:
            repeated.add(same[0].row)
            continue
        # Its predecessors' times stay known, for the day when the file that gave them is added again.
        places = [place for old in earlier if _is_same(label, old) for place in old.every_place()]
        places = list(dict.fromkeys(place._replace(digest=None) for place in places if place.start is not None))
        digest = None if new.lost else digests.get(label.programme)
        added.append(StoredLabel(label, digest, corrects, new.given_name, new.found, places=places, quote=new.quote))
    return added, [old for row, old in replaced.items() if row not in repeated]


def _replaces(new: Judgement, old: StoredLabel) -> bool:
    if not new.label.programme:
        return new.label.kind == old.label.kind and name_key(new.label.name) == name_key(old.label.name)
    if new.lost and old.spans:
        return False
    return bool(new.found and new.found == old.found) or _is_same(new.label, old)


def _repeats(new: Judgement, corrects: bool, old: StoredLabel) -> bool:
    """Whether it says nothing new. A row of `labels list` can't tell that it came from a review."""
    if old.spans:
        same = new.label in old.labels_in(new.label.programme)
    else:
        same = new.label == old.label and (new.lost or not new.label.programme)
    if old.found:
        return same and new.given_name == old.given_name
    return same and (new.given_name, new.found, corrects) == (old.given_name, None, old.corrects)


def _is_same(label: Label, old: StoredLabel) -> bool:
    """A lost label is compared in the times that it was given in."""
    places = old.labels_in(label.programme) if old.spans else [old.label]
    return any(same_passage(label, other) for other in places)


def _corrects(judgement: Judgement, ranges: Sequence[Label]) -> bool:
    """The passages of a completely labelled range are for training and scoring: there, results stay the model's."""
    label = judgement.label
    if label.verdict != Verdict.YES:
        return label.verdict != Verdict.COMPLETE
    listed = any(one.kind == label.kind and one.start <= (label.start + label.end) / 2 <= one.end for one in ranges)
    return judgement.reviewed or bool(judgement.given_name) or not listed
