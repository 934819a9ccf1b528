"""Decides what an ingest has to do: which files are new or changed, and which programmes they are."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow.compute as pc

from orchestration.engine.context import Job
from orchestration.pipelines.ingest.identity import Arrival, Contents, Matcher, Tracker
from orchestration.pipelines.ingest.naming import IdTaken, Namer
from orchestration.pipelines.ingest.scanning import Found, found_at, programme_id, resolve_paths, walk, with_roots
from workers.store import Store
from workers.store.index import DERIVATION, Row, has_file, read_index

_FILES_AT_ONCE = 50_000
_STATUS = ("size", "modified", "changed")
_KNOWN = (
    "source",
    "programme",
    *_STATUS,
    "derivation",
    "digest",
    "segment",
    "first_row",
    "sentences",
    "cause",
    "media",
)


@dataclass
class Plan:
    roots: dict[str, str]  # the new ones
    seen: int  # see `schemas.tables.INDEX`
    contents: Contents = field(default_factory=Contents)
    sources: list[str] = field(default_factory=list)  # every file that was found
    changed: list[tuple[Found, str]] = field(default_factory=list)  # to be parsed, with their programme ids
    rows: list[Row] = field(default_factory=list)  # for `settling`, needing no worker

    def row(self, file: Found, **columns: object) -> Row:
        return file._asdict() | {"seen": self.seen} | columns


def plan_ingest(
    store: Store, paths: Sequence[Path], prefix: str | None = None, track: Tracker = iter, given: Iterable[Found] = ()
) -> Plan:
    """Changes nothing. `given` are files that come with their bytes."""
    planner = _Planner(store, resolve_paths(paths), prefix, track)
    planner.scan(walk(planner.paths, store.address))
    planner.scan(given)
    return planner.finish()


def plan_job(job: Job, paths: Sequence[Path], prefix: str | None, given: Iterable[Found] = ()) -> Plan:
    """As `plan_ingest`, showing progress. The store remembers the new roots."""

    def track(files: Sequence[Found]) -> Iterator[Found]:
        if files:
            job.begin("Comparing with the archive", len(files), "files")
        for file in files:
            yield file
            job.advance()

    plan = plan_ingest(job.store, paths, prefix, track, given)
    job.store.commit(lambda manifest: manifest.roots.update(plan.roots))
    return plan


class _Planner:
    def __init__(self, store: Store, paths: Sequence[Path], prefix: str | None, track: Tracker) -> None:
        self._store, self._manifest, self.paths, self._prefix, self._track = (
            store,
            store.manifest(),
            paths,
            prefix,
            track,
        )
        self._roots = with_roots(self._manifest.roots, paths, prefix)
        new_roots = {root: prefix for root, prefix in self._roots.items() if self._manifest.roots.get(root) != prefix}
        # Later than every ingest before it, whatever their machines' clocks said.
        latest = pc.max(read_index(store, self._manifest, ["seen"])["seen"]).as_py() or 0
        self._plan = Plan(new_roots, max(time.time_ns(), latest + 1))
        self._arrivals: list[Arrival] = []

    def scan(self, found: Iterable[Found]) -> None:
        """Some files at a time, so that only their part of the index is ever in memory."""
        plan, found = self._plan, iter(found)
        while files := list(islice(found, _FILES_AT_ONCE)):
            plan.sources += (file.source for file in files)
            index = read_index(self._store, self._manifest, _KNOWN, source=(file.source for file in files))
            known = {row["source"]: row for row in index.to_pylist()}
            for file in self._track([file for file in files if self._needs_a_look(file, known.get(file.source))]):
                row = known.get(file.source)
                earlier = row if row and row["segment"] else None
                if fault := file.skip or file.refusal:
                    plan.rows.append(plan.row(file, skipped=bool(file.skip), cause=fault[0], detail=fault[1]))
                elif earlier and earlier["digest"] == plan.contents.digest(file):
                    self._assign(file, earlier)
                else:
                    self._arrivals.append(Arrival(file, programme_id(file, self._roots, self._prefix), earlier))

    def finish(self) -> Plan:
        plan, (gone, forgotten) = self._plan, self._missing()
        plan.rows += ({"source": source} for source in forgotten)
        if not self._arrivals and not gone:
            return plan
        matcher = Matcher(self._store, self._manifest, plan.contents, self._track)
        matcher.match(self._arrivals)
        for row, copy in matcher.successors(gone) if gone else ():
            plan.rows.append({"source": copy["source"], "digest": copy["digest"]})
            plan.changed.append((found_at(Path(copy["source"])), row["programme"]))
        moves = {row["programme"]: source for source, row in matcher.matches.items()}
        namer = Namer(self._store, self._manifest, plan.contents, moves)
        for file, plain_id, _ in self._arrivals:
            if match := matcher.matches.get(file.source):
                self._assign(file, match)
                continue
            try:
                longer = partial(programme_id, file, self._roots, self._prefix, keep_extension=True)
                plan.changed.append((file, namer.name(file, plain_id, longer)))
            except IdTaken as taken:
                plan.rows.append(plan.row(file, size=-1, skipped=False, cause=taken.cause, detail=str(taken)))
        return plan

    def _assign(self, file: Found, programme: Row) -> None:
        """A file with its programme's very bytes needs no parse."""
        if programme["segment"] and programme["digest"] == self._plan.contents.digest(file):
            self._plan.rows.append(self._plan.row(file, programme=programme["programme"], digest=programme["digest"]))
        else:
            self._plan.changed.append((file, programme["programme"]))

    @staticmethod
    def _needs_a_look(file: Found, row: Row | None) -> bool:
        if row is None or file.data is not None:
            return True
        if fault := file.skip or file.refusal:
            return bool(row["cause"] != fault[0] and not (file.skip and row["segment"]))
        if (row["size"], row["modified"], row["changed"]) != (file.size, file.modified, file.changed):
            return True
        # Another reader may accept a file that was refused.
        retried = row["cause"] and (file.named or row["derivation"] != DERIVATION)
        return bool(retried or file.media not in (row["media"], None))

    def _missing(self) -> tuple[list[str], list[str]]:
        """The files that are no longer in these folders: those of programmes, and the skipped and refused ones."""
        if not (folders := tuple(str(path).rstrip(os.sep) + os.sep for path in self.paths if path.is_dir())):
            return [], []
        index, found = read_index(self._store, self._manifest, ["source", "segment"]), set(self._plan.sources)
        gone, forgotten = list[str](), list[str]()
        for source, stored in zip(index["source"].to_pylist(), pc.is_valid(index["segment"]).to_pylist(), strict=True):
            if source not in found and has_file(source) and f"{source}{os.sep}".startswith(folders):
                (gone if stored else forgotten).append(source)
        return gone, sorted(forgotten)
