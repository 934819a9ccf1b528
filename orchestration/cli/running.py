"""Runs a job in the foreground, and shows how it goes."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from orchestration.cli.output import counted, say

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

    from orchestration.engine.context import Job, Progress
    from orchestration.pipelines.ingest.parsing import Ingested
    from orchestration.services.jobs import Queued
    from schemas.jobs import Spec
    from workers.store import Store

SOME_REFUSED = 3
_QUIET_SECONDS = 0.5  # work that takes less needs no bar
_LINE_SECONDS = 10
_REFUSALS_SHOWN = 10


def open_store() -> "Store":
    from workers.settings import read_settings
    from workers.store import Store

    return Store(read_settings().store)


@contextmanager
def foreground_job(store: "Store | None" = None, local: bool = False, spec: "Spec | None" = None) -> Iterator["Job"]:
    """Starts a job, and shows its progress. With a spec, `teikei jobs` can show, cancel and resume it."""
    from orchestration.services import jobs
    from workers.settings import read_settings

    settings = read_settings()
    if local:
        settings.broker_url = None
    with closing(ProgressDisplay()) as display, jobs.start(store or open_store(), settings, spec, [display]) as job:
        try:
            yield job
        except KeyboardInterrupt:
            display.close()
            say_stopped(job.id if spec else None)
            raise


def say_stopped(job_id: str | None) -> None:
    again = f"`teikei jobs resume {job_id}` goes on" if job_id else "run the command again to go on"
    say(f"Stopped. What was finished is in the store; {again}.")


def detach_job(spec: "Spec", output: Path | None = None) -> None:
    from orchestration.services import jobs
    from workers.settings import read_settings

    if output:
        raise typer.BadParameter("a detached job leaves its results in the store", param_hint="--output")
    with closing(ProgressDisplay()) as display:
        queued = jobs.submit(open_store(), read_settings(), spec, [display])
    announce_queued(queued)


def announce_queued(queued: "Queued") -> None:
    print(queued.id)
    say(f"Queued. Follow it with `teikei jobs watch {queued.id}`.")
    for lack in queued.waiting:
        say(f"It has to wait. {lack}")


class ProgressDisplay:
    """A bar at a terminal; a line now and then in a log."""

    def __init__(self) -> None:
        self._bars: Bars | None = None
        self._waiting: str | None = None
        self._due = time.monotonic() + (_QUIET_SECONDS if sys.stderr.isatty() else _LINE_SECONDS)

    def __call__(self, progress: "Progress") -> None:
        now = time.monotonic()
        if progress.waiting and progress.waiting != self._waiting:
            say(f"Waiting. {progress.waiting}")
        self._waiting = progress.waiting
        if now < self._due or not progress.total:
            return
        text = f"{progress.done:,}/{progress.total:,} {progress.unit}"
        if left := progress.seconds_left:
            text += f", about {timedelta(seconds=round(left))} left"
        if sys.stderr.isatty():
            bars = self._bars or self._start()
            bars.update(
                bars.task_ids[0], description=progress.phase, completed=progress.done, total=progress.total, text=text
            )
            self._due = now + 0.1
        else:
            say(f"{progress.phase}: {text}")
            self._due = now + _LINE_SECONDS

    def close(self) -> None:
        if self._bars:
            self._bars.stop()

    def _start(self) -> "Bars":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

        columns = (
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[text]}"),
        )
        self._bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bars.add_task("", text="")
        self._bars.start()
        return self._bars


def report_ingest(ingested: "Ingested", dry_run: bool = False) -> None:
    """Short for any number of files."""
    parts = [f"{'Would read' if dry_run else 'Read'} {counted(ingested.read, 'programme')}"]
    counts = {"unchanged": ingested.unchanged, "renamed or moved": ingested.moved, "with warnings": ingested.warned}
    say(", ".join(parts + [f"{count:,} {what}" for what, count in counts.items() if count]) + ".")
    for path, programme, earlier in ingested.displaced[:_REFUSALS_SHOWN]:
        say(f"{path} now holds another programme, {programme}. The earlier one, {earlier}, is kept.")
    if (more := len(ingested.displaced) - _REFUSALS_SHOWN) > 0:
        say(f"The same goes for {counted(more, 'more file')}.")
    if lost := ingested.lost_labels:
        where = next(iter(lost)) if len(lost) == 1 else counted(len(lost), "programme")
        labels = counted(sum(lost.values()), "label")
        say(f"The text of {labels} is gone from {where}. `teikei labels list --flagged` shows what is out of use.")
    if not ingested.programmes and not ingested.refused:
        say("No Japanese captions were found there.")
    if ingested.unprefixed:
        kept = counted(ingested.unprefixed, "programme")
        say(f"The prefix was not given to {kept} already stored: an id lasts until `teikei programmes remove`.")
    for verb, causes in (
        ("Skipped", ingested.skipped),
        ("Refused", Counter(cause for _, cause, _ in ingested.refused)),
    ):
        if causes:
            say(
                f"{verb} {counted(causes.total(), 'file')}: "
                + ", ".join(f"{n:,} {cause}" for cause, n in causes.most_common())
                + "."
            )
    for refusal in ingested.refused[:_REFUSALS_SHOWN]:
        say("  " + ": ".join(refusal))
    if not dry_run and (len(ingested.refused) > _REFUSALS_SHOWN or ingested.warned):
        say("`teikei programmes list --problems` lists every refusal and warning.")


def report_failures(failures: list[str]) -> None:
    for failure in failures[:_REFUSALS_SHOWN]:
        say(f"Set aside {failure}")


def finish(job: "Job | None", ingested: "Ingested | None" = None) -> None:
    """Sets the exit status."""
    failures = job.progress.failures if job else []
    report_failures(failures)
    if failures or (ingested and ingested.refused):
        raise typer.Exit(SOME_REFUSED)
