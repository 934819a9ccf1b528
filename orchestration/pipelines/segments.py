"""Runs tasks over whole segments, so that a result is stored for all of a segment or for none of it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, TypeVar

import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.committing import periodic_commits
from schemas.manifest import Manifest
from schemas.messages import ProgrammesTask, Rows
from workers.store.index import read_index

SomeTask = TypeVar("SomeTask", bound=ProgrammesTask[Any])


def segments_of(archive: Archive, only: Collection[str] | None) -> set[str]:
    """Those that hold these programmes, or any."""
    among = {} if only is None else {"programme": only}
    segments = read_index(archive.store, archive.manifest, ["segment"], **among)["segment"]
    return set(pc.unique(segments.drop_null()).to_pylist())


def run_over_segments(
    job: Job,
    archive: Archive,
    segments: Collection[str],
    phase: str,
    label: str,
    tasks_of: Callable[[list[Rows]], Iterable[SomeTask]],
    record: Callable[[Manifest, list[tuple[SomeTask, Any]]], None],
) -> int:
    """Returns how many programmes were read. `tasks_of` is given those of one segment.

    Every few seconds `record` is given the tasks of the segments that are finished, each with its reply, or with None
    if its programme was set aside.
    """
    table = read_index(job.store, archive.manifest, list(Rows.model_fields), segment=segments)
    table = table.sort_by([("segment", "ascending"), ("first_row", "ascending")])
    sizes = {count["values"]: count["counts"] for count in pc.value_counts(table["segment"]).to_pylist()}
    left = dict(sizes)
    partial: dict[str, list[tuple[SomeTask, Any]]] = defaultdict(list)  # by segment
    finished: list[tuple[SomeTask, Any]] = []

    def tasks() -> Iterator[SomeTask]:
        first = 0
        for size in sizes.values():
            yield from tasks_of([Rows(**row) for row in table.slice(first, size).to_pylist()])
            first += size

    def note(task: SomeTask, reply: Any) -> None:
        partial[task.segment].append((task, reply))
        left[task.segment] -= len(task.programmes)
        if not left[task.segment]:
            finished.extend(sorted(partial.pop(task.segment), key=lambda done: done[0].programmes[0].first_row))
        job.advance(len(task.programmes))

    def set_aside(task: SomeTask, error: str) -> None:
        job.progress.failures.append(f"{task.programmes[0].programme}: {error}")
        note(task, None)

    def commit() -> None:
        job.store.commit(lambda manifest: record(manifest, finished))
        finished.clear()

    if sizes:
        job.begin(phase, len(table), "programmes")
    with periodic_commits(commit) as commit_if_due:
        for task, reply in job.run(tasks(), label, set_aside):
            note(task, reply)
            commit_if_due()
    return len(table)
