"""Decides which files are new or changed, and copies them into the store for the workers."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.pipelines.ingest.scanning import Found, programme_id, resolve_paths, walk, with_roots
from schemas.manifest import Manifest
from schemas.messages import Ingest
from schemas.tables import BUNDLE
from teikei.captions import Refusal, is_japanese, load, read_file
from workers.store import Store, digest
from workers.store.index import DERIVATION, read_index, read_programmes

Row = dict[str, Any]
# A bundle is a second or two of work. A small ingest gets smaller ones, so that every process has some.
_MOST_BYTES, _LEAST_BYTES, _MOST_FILES = 2**22, 2**19, 500
_FILES_AT_ONCE = 50_000


@dataclass
class Plan:
    roots: dict[str, str]  # the new ones
    sources: list[str] = field(default_factory=list)  # every file that was found
    changed: list[tuple[Found, str]] = field(default_factory=list)  # with their programme ids
    digests: dict[str, str] = field(default_factory=dict)  # of changed files whose stored parse is current
    rows: list[Row] = field(default_factory=list)  # for the index, needing no worker
    unread: set[str] = field(default_factory=set)  # new files that hold an id, though they may give no programme


def clash(programme: str, owner: str) -> Row:
    detail = f"its id {programme!r} belongs to {owner}; give this file or its folder a prefix with --prefix NAME"
    if not os.path.lexists(owner):
        detail += ", or, if that file was moved here, run `teikei programmes remove` on its old path or folder first"
    return {"skipped": False, "cause": "id taken", "detail": detail}


def plan_ingest(store: Store, paths: Sequence[Path], prefix: str | None = None) -> Plan:
    """Changes nothing, and reads a file only to settle a clash of ids."""
    paths, manifest = resolve_paths(paths), store.manifest()
    roots = with_roots(manifest.roots, paths, prefix)
    plan = Plan({root: prefix for root, prefix in roots.items() if manifest.roots.get(root) != prefix})
    found, owners = walk(paths, store.address), dict[str, str]()
    # Some files at a time, so that only their part of the index is ever in memory.
    while files := list(islice(found, _FILES_AT_ONCE)):
        columns = ("source", "programme", "size", "modified", "derivation", "digest", "segment", "cause", "media")
        index = read_index(store, manifest, columns, source=(file.source for file in files))
        known = {source: row for source, *row in zip(*index.to_pydict().values(), strict=True)}
        stored = set(index.filter(pc.is_valid(index["segment"]))["source"].to_pylist())
        new = (file for file in files if file.walked and file.source not in stored)
        if ids := [programme_id(file, roots, prefix, whole) for file in new for whole in (False, True)]:
            rivals = read_programmes(store, manifest, ["source"], programme=ids)
            owners.update(zip(rivals["programme"].to_pylist(), rivals["source"].to_pylist(), strict=True))
        _plan_files(plan, files, known, owners, roots, prefix)
    plan.rows += _gone(store, manifest, paths, plan.sources)
    return plan


def _gone(store: Store, manifest: Manifest, paths: Sequence[Path], found: list[str]) -> list[Row]:
    """Removals of the skipped and refused files that are no longer in these folders. A programme outlives its file."""
    if not (folders := tuple(str(path).rstrip(os.sep) + os.sep for path in paths if path.is_dir())):
        return []
    listed = read_index(store, manifest, ["source"], segment=[None])["source"]
    missing = set(listed.to_pylist()).difference(found)
    return [{"source": source} for source in sorted(missing) if f"{source}{os.sep}".startswith(folders)]


def _plan_files(
    plan: Plan,
    files: list[Found],
    known: dict[str, list[Any]],
    owners: dict[str, str],
    roots: dict[str, str],
    prefix: str | None,
) -> None:
    for file in files:
        plan.sources.append(file.source)
        programme, size, modified, derivation, content, segment, cause, media = known.get(file.source) or [None] * 8
        if fault := file.skip or file.refusal:
            if cause != fault[0] and not (file.skip and segment):
                plan.rows.append(
                    {"source": file.source, "skipped": bool(file.skip), "cause": fault[0], "detail": fault[1]}
                )
            continue
        unchanged = (size, modified, derivation) == (file.size, file.modified, DERIVATION)
        if unchanged and file.media in (media, None) and not (cause and file.named):
            continue
        if not segment:
            programme = programme_id(file, roots, prefix)
            if programme in owners and os.path.dirname(owners[programme]) == os.path.dirname(file.source):  # noqa: PTH120
                programme = programme_id(file, roots, prefix, keep_extension=True)
            if programme in owners and (owners[programme] not in plan.unread or _readable(plan, owners[programme])):
                plan.rows.append({"source": file.source} | clash(programme, owners[programme]))
                continue
            owners[programme] = file.source
            plan.unread.add(file.source)
        elif derivation == DERIVATION:
            plan.digests[file.source] = content
        plan.changed.append((file._replace(walked=""), programme))  # a path less to keep for each file


def _readable(plan: Plan, source: str) -> bool:
    """A README or an empty file must not keep a programme from its id."""
    plan.unread.remove(source)
    try:
        return is_japanese(read_file(Path(source)))
    except Refusal:
        return False


def read_changed(plan: Plan) -> Iterator[Row]:
    """Rows of a bundle. A file that can't be read, or whose content is as it was, goes to the plan's rows."""
    for file, programme in plan.changed:
        row = file._asdict() | {"programme": programme}
        try:
            data = load(Path(file.source))
        except Refusal as refusal:
            # With no size it is tried again next time, when its permissions or the extras may be mended.
            skipped = refusal.cause == "no caption stream" and not file.named
            plan.rows.append(row | {"size": -1, "skipped": skipped, "cause": refusal.cause, "detail": refusal.detail})
            continue
        row["digest"] = digest(data)
        if row["digest"] == plan.digests.get(file.source):
            plan.rows.append(row | {"derivation": DERIVATION})
        else:
            yield row | {"data": data}


def stage(store: Store, plan: Plan, slots: int) -> Iterator[Ingest]:
    """Copies a bundle at a time, as the tasks are drawn."""
    left = sum(file.size for file, _ in plan.changed)
    files: list[Row] = []
    size = 0
    for row in read_changed(plan):
        files.append(row)
        size += len(row["data"])
        # The last bundles shrink, so that the processes finish together.
        if size >= min(_MOST_BYTES, max(_LEAST_BYTES, left // (2 * slots - 1))) or len(files) == _MOST_FILES:
            yield _bundled(store, files)
            files, size, left = [], 0, left - sum(file["size"] for file in files)
    if files:
        yield _bundled(store, files)


def write_bundle(store: Store, table: pa.Table) -> str:
    return store.put_table("bundles", table, use_dictionary=False, write_statistics=False)


def _bundled(store: Store, files: list[Row]) -> Ingest:
    bundle = write_bundle(store, pa.Table.from_pylist(files, BUNDLE))
    return Ingest(bundle=bundle, sources=[file["source"] for file in files])
