"""teikei jobs, orchestrator and compact."""

from contextlib import closing
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import cell, chosen_format, counted, printable, say, to_json, write_records
from orchestration.cli.running import (
    SOME_REFUSED,
    ProgressDisplay,
    announce_queued,
    open_store,
    report_failures,
    say_stopped,
)

if TYPE_CHECKING:
    from schemas.jobs import JobStatus

app = typer.Typer()
jobs_app = typer.Typer(no_args_is_help=True, help="Follow, cancel and resume jobs, detached or not.")
app.add_typer(jobs_app, name="jobs")
_JobId = Annotated[str, typer.Argument(metavar="JOB", help="A job's id.")]


@jobs_app.command("list")
def list_(format_: Format = None, output: Output = None) -> None:
    """List the jobs, newest first."""
    from orchestration.services.job_status import list_jobs

    table = chosen_format(format_, output) == "table"
    records = [
        _for_people(job) | {"failures": len(job.failures) or None} if table else job.model_dump()
        for job in list_jobs(open_store())
    ]
    if not write_records(records, ["id", "kind", "state", "progress", "failures", "detail"], format_, output):
        say("None.")


@jobs_app.command()
def show(job_id: _JobId, format_: Format = None) -> None:
    """Show a job's phase, counts, rate, estimate, failures and result."""
    from orchestration.services.job_status import describe_job

    _write_job(describe_job(open_store(), job_id), format_)


@jobs_app.command()
def watch(job_id: _JobId, format_: Format = None) -> None:
    """Follow a job to its end, and exit as it did. As jsonl, print a line for each change."""
    from orchestration.engine.context import Progress
    from orchestration.engine.records import LIVE
    from orchestration.services.job_status import follow_job

    try:
        with closing(ProgressDisplay()) as display:
            for job in follow_job(open_store(), job_id):
                display(Progress(job.phase, job.unit, job.done, job.total, job.failures, job.waiting, job.rate))
                if format_ == "jsonl" and job.state in LIVE:
                    print(to_json(job.model_dump()), flush=True)
    except KeyboardInterrupt:
        say(f"The job goes on. `teikei jobs cancel {job_id}` stops it.")
        raise
    _finish(job, format_)


@jobs_app.command()
def cancel(job_id: _JobId) -> None:
    """Stop a job. What it has finished stays, and it can be resumed."""
    from orchestration.services import jobs

    jobs.cancel(open_store(), job_id)
    say(f"Cancelled. `teikei jobs resume {job_id}` goes on with it.")


@jobs_app.command()
def resume(
    job_id: _JobId,
    detach: Annotated[
        bool | None,
        typer.Option("--detach/--foreground", help="Where it goes on. Default: as before.", show_default=False),
    ] = None,
    format_: Format = None,
) -> None:
    """Go on with a failed, cancelled or interrupted job, from its last finished shard or round."""
    from orchestration.services import jobs
    from orchestration.services.job_status import describe_job
    from workers.settings import read_settings

    store = open_store()
    try:
        with closing(ProgressDisplay()) as display:
            resumed = jobs.resume(store, read_settings(), job_id, detach, [display])
    except KeyboardInterrupt:
        say_stopped(job_id)
        raise
    if resumed.queued:
        announce_queued(resumed.queued)
    elif resumed.outcome == "ran":
        _finish(describe_job(store, job_id), format_)
    else:
        say(f"Job {job_id} is {resumed.outcome}. See `teikei jobs show {job_id}`.")


@app.command()
def orchestrator(most_jobs: Annotated[int, typer.Option("--jobs", min=1, help="How many run at once.")] = 4) -> None:
    """Run detached jobs. A second orchestrator stands by, and takes over if the first dies."""
    from orchestration.daemons.orchestrator import run_orchestrator
    from workers.logs import start_logs
    from workers.settings import read_settings

    start_logs("orchestrator")
    run_orchestrator(open_store(), read_settings(), most_jobs)


@app.command()
def compact(
    grace_minutes: Annotated[
        float, typer.Option(min=0, help="Spare what a reader that began so long ago may need.")
    ] = 60,
    old_results: Annotated[
        bool, typer.Option("--old-results", help="Also drop all results but the latest of each kind.")
    ] = False,
) -> None:
    """Free the space of removed programmes, old indexes and scratch files. Safe while jobs run."""
    from orchestration.services import compaction

    done = compaction.compact(open_store(), grace_minutes, old_results)
    forgotten = f", and the records of {counted(done.forgotten, 'old job')}" if done.forgotten else ""
    say(f"Rewrote {counted(done.repacked, 'file')}. Deleted {counted(done.deleted, 'file')}{forgotten}.")
    if done.spared:
        say(f"Spared {counted(done.spared, 'file')} that a reader or a running job may need. Compact again later.")


def _finish(job: "JobStatus", format_: str | None) -> None:
    """Prints an ended job, and exits as it did."""
    from teikei.errors import TeikeiError

    _write_job(job, format_)
    if job.state != "done":
        ending = f"failed: {job.error}" if job.error else f"was {job.state}."
        raise TeikeiError(f"Job {job.id} {ending}\n`teikei jobs resume {job.id}` goes on with it.")
    report_failures(job.failures)
    if job.failures or job.result.get("refused"):
        raise typer.Exit(SOME_REFUSED)


def _write_job(job: "JobStatus", format_: str | None) -> None:
    if format_ == "json":
        print(to_json(job.model_dump()))
    elif chosen_format(format_, None) != "table":
        write_records([job.model_dump()], [], format_, None)
    else:
        fields = _for_people(job)
        names = ("id", "kind", "state", "progress", "detail", "failures", "holder", "submitted", "updated")
        for name, value in [*((name, fields[name]) for name in names), *job.result.items()]:
            if value:
                print(printable(f"{name:<12} {to_json(value) if isinstance(value, dict) else cell(name, value)}"))


def _for_people(job: "JobStatus") -> dict[str, Any]:
    """The job's fields, and two more that sum them up."""
    parts = [f"{job.phase}: {job.done:,}/{job.total:,} {job.unit}"] if job.phase else []
    parts += [f"{job.rate:,.1f} a second"] if job.rate else []
    parts += [f"about {timedelta(seconds=round(job.seconds_left))} left"] if job.seconds_left else []
    progress = None if job.state == "done" else ", ".join(parts)
    return job.model_dump() | {"progress": progress, "detail": job.error or job.waiting}
