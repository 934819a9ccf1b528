"""Decides, by their content, which stored programmes the new and changed files are."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.dates import date_in
from orchestration.archive.history import described_programmes, reserved_ids
from orchestration.pipelines.ingest.scanning import Found
from schemas.manifest import Manifest
from teikei.captions import Refusal, load, read_captions
from teikei.revisions import Revision, compare_texts
from teikei.versions import group_versions, text_signature, unpack_signatures
from workers.store import Store, digest
from workers.store.index import Row, has_file, read_programmes
from workers.store.segments import read_texts

Tracker = Callable[[Sequence[Found]], Iterable[Found]]  # shows progress as the files are drawn
_COLUMNS = ("source", "size", "modified", "digest", "signature", "first_row", "sentences")
_LOOKUPS_A_READ = 200  # reading a file costs as much as looking whether so many are there
_MOST_COMPARED = 8  # of the versions that a file might be


class Contents:
    """Reads files for comparison. A file that can't be read has no digest and no text."""

    def __init__(self) -> None:
        # A recording takes too long to go through twice.
        self._extracted: dict[str, bytes] = {}
        self._refused: dict[str, Refusal] = {}
        self.digest, self.texts = cache(self._digest), lru_cache(_MOST_COMPARED)(self._texts)

    def load(self, file: Found) -> bytes:
        if file.data is not None:
            return file.data
        if file.source in self._refused:
            raise self._refused[file.source]
        try:
            data = self._extracted.get(file.source) or load(Path(file.source))
        except Refusal as refusal:
            self._refused[file.source] = refusal
            raise
        if len(data) < file.size:
            self._extracted[file.source] = data
        return data

    def _digest(self, file: Found) -> str | None:
        try:
            return digest(self.load(file))
        except Refusal:
            return None

    def _texts(self, file: Found) -> list[str]:
        try:
            return read_captions(self.load(file), file.source).texts
        except Refusal:
            return []


class Arrival(NamedTuple):
    """A file that is new, or has other bytes than its programme."""

    file: Found
    plain_id: str  # what its path would name it
    earlier: Row | None  # the programme that was last at its path


class Matcher:
    """A file takes only a programme that no other file holds, so a copy is a version and not a move."""

    def __init__(self, store: Store, manifest: Manifest, contents: Contents, track: Tracker) -> None:
        self._store, self._manifest, self._contents, self._track = store, manifest, contents, track
        stored = read_programmes(store, manifest, _COLUMNS)
        removed = reserved_ids(store, manifest)
        removed = removed.filter(pc.invert(pc.is_in(removed["programme"], stored["programme"])))
        self._table = pa.concat_tables([stored, removed], promote_options="default").combine_chunks()
        self._held: dict[str, bool] = {}  # by programme
        self.matches: dict[str, Row] = {}  # by source

    def match(self, arrivals: Sequence[Arrival]) -> None:
        """The surest evidence comes first."""
        revisions, earlier = {}, {one.file.source: one.earlier for one in arrivals if one.earlier}
        for file in self._track([one.file for one in arrivals if one.earlier]):
            row = earlier[file.source]
            self._held[row["programme"]] = False
            revisions[file.source] = self._revision(row, file)
            if revisions[file.source] == Revision.CORRECTED:
                self._take(file, row)
        for step in (self._match_bytes, self._match_texts):
            left = [one for one in arrivals if one.file.source not in self.matches]
            if left and self._any_may_be_free(len(left)):
                step(left)
        for file, _, own in arrivals:
            # A file that has gone bad stays with its programme too, which keeps its last good captions.
            unmatched = own is not None and file.source not in self.matches and self._is_free(own)
            if own and unmatched and revisions[file.source] != Revision.OTHER:
                self._take(file, own)

    def successors(self, gone: Iterable[str]) -> list[tuple[Row, Row]]:
        """Pairs of a programme whose file is gone, and a later corrected copy that was stored while both were there.

        A copy on which users have worked stays a programme of its own.
        """
        groups = group_versions(unpack_signatures(self._table["signature"]))
        missing = pc.is_in(self._table["source"], pa.array(gone, pa.string())).to_numpy()
        copies = self._grouped(groups, np.isin(groups, groups[missing]) & ~missing)
        described, pairs = described_programmes(self._store, self._manifest), []
        for place in np.flatnonzero(missing & np.isin(groups, list(copies))).tolist():
            row = self._row(place)
            for copy in sorted(copies[groups[place]], key=lambda copy: -(copy["modified"] or 0))[:_MOST_COMPARED]:
                if copy["programme"] in described or copy["programme"] in self._held or not self._is_later(copy, row):
                    continue
                if self._is_free(row) and self._is_on_disk(copy) and self._is_corrected(row, copy):
                    self._held[row["programme"]] = self._held[copy["programme"]] = True
                    pairs.append((row, copy))
        return pairs

    def _match_bytes(self, arrivals: list[Arrival]) -> None:
        digests = {file.source: self._contents.digest(file) for file in self._track([one.file for one in arrivals])}
        same = self._table.filter(pc.is_in(self._table["digest"], pa.array(digests.values(), pa.string())))
        free = [row for row in same.drop_columns("signature").to_pylist() if self._is_free(row)]
        # Of several copies that were moved together, each keeps its own id.
        for name in (lambda programme: programme, lambda programme: programme.rpartition("/")[2], lambda _: None):
            waiting = defaultdict(list)
            for row in reversed(free):
                if not self._held[row["programme"]]:
                    waiting[row["digest"], name(row["programme"])].append(row)
            for file, plain_id, _ in arrivals:
                if file.source not in self.matches and (rows := waiting.get((digests[file.source], name(plain_id)))):
                    self._take(file, rows.pop())

    def _match_texts(self, arrivals: list[Arrival]) -> None:
        sketches = [text_signature(self._contents.texts(file)) for file in self._track([one.file for one in arrivals])]
        groups = group_versions(np.vstack([unpack_signatures(self._table["signature"]), *sketches]))
        stored, arrived = groups[: len(self._table)], groups[len(self._table) :]
        versions = self._grouped(stored, np.isin(stored, arrived))
        free = {group: list(filter(self._is_free, rows)) for group, rows in versions.items()}
        ids = pa.array([one.plain_id for one in arrivals], pa.string())
        namesakes = {
            row["programme"]: row for row in self._table.filter(pc.is_in(self._table["programme"], ids)).to_pylist()
        }
        # Files with their programmes' names go first, so that another version does not take their ids.
        for file, plain_id, _ in arrivals:
            if (row := namesakes.get(plain_id)) and self._is_free(row) and self._continues(row, file, plain_id):
                self._take(file, row)
        for (file, plain_id, _), sketch, group in zip(arrivals, sketches, arrived, strict=True):
            if file.source in self.matches:
                continue
            rows = [row for row in free.get(group, ()) if self._is_free(row)]
            rows.sort(key=lambda row: int((np.frombuffer(row["signature"], np.uint16) != sketch).sum()))
            if row := next((row for row in rows[:_MOST_COMPARED] if self._continues(row, file, plain_id)), None):
                self._take(file, row)

    def _continues(self, row: Row, file: Found, plain_id: str) -> bool:
        if _dates_differ(row["programme"], plain_id):
            return False
        if row["segment"]:
            return self._revision(row, file) == Revision.CORRECTED
        # Of a removed programme only the sketch is left.
        sketches = [np.frombuffer(row["signature"], np.uint16), text_signature(self._contents.texts(file))]
        return bool(group_versions(np.vstack(sketches))[1] == 0)

    def _revision(self, row: Row, file: Found) -> Revision | None:
        texts = self._contents.texts(file)
        return compare_texts(read_texts(self._store, row), texts) if texts else None

    def _is_corrected(self, row: Row, copy: Row) -> bool:
        return compare_texts(read_texts(self._store, row), read_texts(self._store, copy)) == Revision.CORRECTED

    @staticmethod
    def _is_later(copy: Row, row: Row) -> bool:
        if copy["digest"] == row["digest"] or _dates_differ(row["programme"], copy["programme"]):
            return False
        return bool((copy["modified"] or 0) > (row["modified"] or 0))

    def _take(self, file: Found, row: Row) -> None:
        self.matches[file.source], self._held[row["programme"]] = row, True

    def _any_may_be_free(self, files: int) -> bool:
        """Spares a large ingest from reading its files twice, when every stored programme's file is in its place."""
        if files * _LOOKUPS_A_READ < len(self._table):
            return True
        return any(self._is_free(row) for batch in self._table.to_batches(10_000) for row in batch.to_pylist())

    def _is_free(self, row: Row) -> bool:
        if row["programme"] not in self._held:
            self._held[row["programme"]] = self._is_on_disk(row)
        return not self._held[row["programme"]]

    def _is_on_disk(self, row: Row) -> bool:
        """Whether the programme's file still holds it. The file may lie outside the folders of this ingest."""
        if not has_file(source := row["source"]) or os.path.realpath(source) != source:
            return False
        try:
            status = Path(source).stat()
        except OSError as error:
            return not isinstance(error, FileNotFoundError | NotADirectoryError)
        if (status.st_size, status.st_mtime_ns) == (row["size"], row["modified"]):
            return True
        return self._revision(row, Found(source)) != Revision.OTHER

    def _grouped(self, groups: np.ndarray, wanted: np.ndarray) -> dict[int, list[Row]]:
        rows = defaultdict(list)
        for group, row in zip(groups[wanted].tolist(), self._table.filter(wanted).to_pylist(), strict=True):
            rows[group].append(row)
        return rows

    def _row(self, place: int) -> Row:
        return dict(self._table.slice(place, 1).to_pylist()[0])


def _dates_differ(one: str, other: str) -> bool:
    """Then they name two broadcasts, however alike."""
    return len({date_in(one), date_in(other)} - {None}) == 2
