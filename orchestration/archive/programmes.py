"""The programmes of a store at one moment."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.history import held_captions, keep_earlier_captions, reserve_ids
from schemas.manifest import Manifest
from schemas.messages import Rows
from schemas.tables import INDEX
from teikei.captions import programme_name
from teikei.errors import Invalid, NotFound
from teikei.spreadsheets import as_retyped
from teikei.versions import group_versions, unpack_signatures
from workers.store import Store, digest
from workers.store.index import append_index, has_file, read_index, read_programmes


class Archive:
    def __init__(self, store: Store, manifest: Manifest | None = None) -> None:
        self.store, self.manifest = store, manifest or store.manifest()

    def table(self, *columns: str, only: Collection[str] | None = None) -> pa.Table:
        """Columns of the index, beside `programme` and `segment`, in order of id."""
        return read_programmes(self.store, self.manifest, columns, **({} if only is None else {"programme": only}))

    def rows(self, only: Collection[str] | None = None) -> list[Rows]:
        return [Rows(**row) for row in self.table("first_row", "sentences", only=only).to_pylist()]

    def index_has_changed(self) -> bool:
        """Whether an ingest or a compaction has committed since, and may have moved programmes to other segments."""
        return self.store.manifest().index != self.manifest.index

    def earlier_captions(self, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], pa.Table]:
        """The text, start and end of each sentence, for those pairs of programme and digest that the store holds."""
        return held_captions(self.store, self.manifest, wanted)

    @cached_property
    def ids(self) -> list[str]:
        return list(self.table()["programme"].to_pylist())

    @cached_property
    def versions(self) -> dict[str, list[str]]:
        """For each programme that has other versions, all of them in order of id."""
        table = self.table("signature")
        if not table.num_rows:
            return {}
        firsts = group_versions(unpack_signatures(table["signature"]))
        members = np.flatnonzero(np.bincount(firsts)[firsts] > 1)
        groups: dict[int, list[str]] = defaultdict(list)
        for first, programme in zip(
            firsts[members].tolist(), table["programme"].take(members).to_pylist(), strict=True
        ):
            groups[first].append(programme)
        return {programme: group for group in groups.values() for programme in group}

    def first_version(self, programme: str) -> str:
        return self.versions.get(programme, [programme])[0]

    def one_version_each(self, programmes: Iterable[str]) -> list[str]:
        """The first of each programme's versions among these."""
        firsts: dict[str, str] = {}
        for programme in sorted(programmes):
            firsts.setdefault(self.first_version(programme), programme)
        return list(firsts.values())

    def marks(self, programmes: Collection[str]) -> dict[str, str]:
        """What a model keeps of each programme that it was trained on: the same under any id or format."""
        rows = self.table("signature", only=programmes).to_pylist()
        return {row["programme"]: digest(row["signature"])[:10] for row in rows}

    def seen_by(self, trained_on: Collection[str], programmes: Collection[str]) -> set[str]:
        """Those of the programmes of which a model has seen any version."""
        groups = {programme: self.versions.get(programme, [programme]) for programme in programmes}
        marks, seen = self.marks({version for group in groups.values() for version in group}), set(trained_on)
        return {programme for programme, group in groups.items() if any(marks[version] in seen for version in group)}

    def resolve(self, text: str) -> str:
        """The programme that a user means: by its id, its file name, or the end of its id if only one has it."""
        if text in self._known:
            return text
        name = unicodedata.normalize("NFC", text.strip()).replace("\\", "/")
        if not name:
            raise Invalid("no programme is named; write its id")
        stem = programme_name(name)
        # A file's name means the programme that is in it now, which may not be the one that it gave its id.
        fits = self._meant_by(name) or (self._in_file(name) if stem else []) or self._meant_by(stem or name)
        fits = fits or self._in_file(stem or name)
        if len(fits) == 1:
            return fits[0]
        if fits:
            raise Invalid(f"{text!r} could be {fits[0]!r} or {fits[1]!r}; write the whole id")
        close = get_close_matches(name, self.ids, 1) if len(self.ids) < 2000 else []
        hint = f"did you mean {close[0]!r}?" if close else "ingest it first, or see `teikei programmes list`"
        raise NotFound(f"there is no programme {text!r}; {hint}")

    def files_meant(self, names: Collection[str]) -> pa.Table:
        """Their `source`, and `programme` if they gave one: by a whole id, a file's or folder's path, or `resolve`."""
        index = read_index(self.store, self.manifest, ("source", "programme", "segment"))
        ids, sources = [], []
        for name in names:
            path = os.path.realpath(name).encode(errors="surrogateescape").decode(errors="backslashreplace")
            below = index["source"].slice(0, 0)
            if name.strip() and unicodedata.normalize("NFC", name) not in self._known:
                inside = pc.starts_with(index["source"], path.rstrip(os.sep) + os.sep)
                below = index["source"].filter(pc.or_(inside, pc.equal(index["source"], path)))
            sources += below.to_pylist()
            ids += [] if len(below) else [self.resolve(name)]
        programmes = pc.if_else(pc.is_valid(index["segment"]), index["programme"], None)
        by_id, by_path = pa.array(ids, pa.string()), pa.array(sources, pa.string())
        meant = pc.or_(pc.is_in(programmes, by_id), pc.is_in(index["source"], by_path))
        return pa.table({"source": index["source"], "programme": programmes}).filter(meant)

    def _meant_by(self, name: str) -> list[str]:
        if name in self._known:
            return [name]
        ending = f"/{_loose(name)}"
        alike = self._by_last_part.get(_last_part(name), [])
        return [one for one in alike if "/" not in name or f"/{_loose(one)}".endswith(ending)]

    def _in_file(self, name: str) -> list[str]:
        """The programmes whose paths end so, with or without their extensions."""
        alike = self._by_file_name.get(name.rpartition("/")[2], [])
        return [one for one, path in alike if f"/{path}".endswith(f"/{name}")]

    @cached_property
    def _by_file_name(self) -> dict[str, list[tuple[str, str]]]:
        programmes, table = defaultdict(list), self.table("source")
        for programme, source in zip(table["programme"].to_pylist(), table["source"].to_pylist(), strict=True):
            path = unicodedata.normalize("NFC", source)
            for spelling in {path, programme_name(path) or path} if has_file(source) else ():
                programmes[spelling.rpartition("/")[2]].append((programme, spelling))
        return programmes

    @cached_property
    def _known(self) -> set[str]:
        return set(self.ids)

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        programmes = defaultdict(list)
        for programme in self.ids:
            programmes[_last_part(programme)].append(programme)
        return programmes


def by_segment(programmes: pa.Table) -> Iterator[tuple[str, list[str]]]:
    """Each segment of a table of the index, with those of its programmes that are in the table."""
    groups = programmes.group_by("segment", use_threads=False).aggregate([("programme", "list")])
    return zip(groups["segment"].to_pylist(), groups["programme_list"].to_pylist(), strict=True)


def live_rows(table: pa.Table, programmes: Collection[str]) -> pa.Table:
    """The rows of these programmes. A segment and its results may still hold some that were replaced or removed."""
    return table.filter(pc.is_in(table["programme"], pa.array(programmes, pa.string())))


def remove_programmes(store: Store, names: Collection[str]) -> list[str | None]:
    """Returns their ids; None for a file that gave no programme.

    Their labels and catalogue rows are kept, and count again if they come back.
    """
    removed: list[str | None] = []

    def change(manifest: Manifest) -> None:
        files = Archive(store, manifest).files_meant(names)
        removed[:] = files["programme"].to_pylist()
        columns = ("first_row", "sentences", "digest", "signature")
        rows = read_programmes(store, manifest, columns, source=files["source"].to_pylist()).to_pylist()
        keep_earlier_captions(store, manifest, rows)
        reserve_ids(store, manifest, rows)
        append_index(store, manifest, pa.Table.from_pylist(files.select(["source"]).to_pylist(), INDEX))

    store.commit(change)
    return removed


def _loose(name: str) -> str:
    """Spreadsheets respell numbers and dates, and people type either width."""
    return as_retyped(unicodedata.normalize("NFKC", name))


def _last_part(name: str) -> str:
    return _loose(_loose(name).rpartition("/")[2])
