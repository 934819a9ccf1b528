"""Names with the verdict `never`, which no result shows."""

from collections import defaultdict
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from orchestration.archive.stored_labels import StoredLabel, load_labels, save_labels
from schemas.manifest import Manifest
from teikei.labels import Verdict, name_key
from workers.store import Store


class HiddenNames:
    def __init__(self, archive: Archive) -> None:
        self._labels: dict[str, list[StoredLabel]] = defaultdict(list)
        for one in load_labels(archive.store, archive.manifest, pc.field("verdict") == Verdict.NEVER.value):
            self._labels[name_key(one.label.name)[1]].append(one)

    def hiding(self, name: str, kind: str | None) -> list[StoredLabel]:
        """The labels that hide the name, as this kind or as any. 東京都府中市 hides 府中市, but not 広島県府中市."""
        prefecture, rest = name_key(name)
        return [
            one
            for one in self._labels.get(rest, ())
            if (not kind or one.label.kind in ("", kind))
            and (not prefecture or name_key(one.label.name)[0] in ("", prefecture))
        ]

    def left_of(self, passages: pa.Table) -> pa.Table:
        """The passages whose names are not hidden."""
        for kind in pc.unique(passages["kind"]).to_pylist() if self._labels else ():
            own = pc.equal(passages["kind"], kind)
            hidden = [name for name in pc.unique(passages["name"].filter(own)).to_pylist() if self.hiding(name, kind)]
            passages = passages.filter(
                pc.invert(pc.and_(own, pc.is_in(passages["name"], pa.array(hidden, pa.string()))))
            )
        return passages


def unhide_names(store: Store, names: Collection[str], kind: str | None) -> int:
    """Removes the verdict `never` from these names, wherever it was given. Returns how many labels that were."""
    labels: dict[int, StoredLabel] = {}

    def change(manifest: Manifest) -> None:
        hidden = HiddenNames(Archive(store, manifest))
        labels.clear()
        labels.update((one.row, one) for name in names for one in hidden.hiding(name, kind))
        if labels:
            save_labels(store, manifest, [], labels.values())

    store.commit(change)
    return len(labels)
