"""teikei ingest, teikei programmes."""

from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.options import Detach, Format, Genre, Output, Prefix
from orchestration.cli.output import cell, chosen_format, counted, printable, say, write_records
from orchestration.cli.running import detach_job, finish, foreground_job, open_store, report_ingest

_NAMES_SHOWN = 5

app = typer.Typer()
programmes = typer.Typer(no_args_is_help=True, help="What the archive holds, with versions, refusals and warnings.")
app.add_typer(programmes, name="programmes")


@app.command()
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Caption files or folders.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be read, and store nothing.")] = False,
    prefix: Prefix = None,
    detach: Detach = False,
) -> None:
    """Read, parse and store caption files. Unchanged files are passed over."""
    from orchestration.services import ingest as service
    from schemas.jobs import IngestSpec

    spec = IngestSpec(paths=paths, prefix=prefix)
    if dry_run:
        job, ingested = None, service.preview_ingest(open_store(), spec)
    elif detach:
        return detach_job(spec)
    else:
        with foreground_job(spec=spec) as job:
            ingested = service.ingest(job, spec)
    report_ingest(ingested, dry_run)
    finish(job, ingested)


@programmes.command("list")
def list_programmes(
    problems: Annotated[bool, typer.Option("--problems", help="Only refusals and warnings.")] = False,
    skipped: Annotated[bool, typer.Option("--skipped", help="Only the files that were skipped.")] = False,
    genre: Genre = None,
    format_: Format = None,
    output: Output = None,
) -> None:
    """List the programmes, and the files that were refused."""
    from orchestration.services.programmes import list_files

    records = (record._asdict() for record in list_files(open_store(), problems, skipped, genre))
    columns = ["programme", "status", "genre", "format", "sentences", "end", "versions", "detail"]
    if chosen_format(format_, output) == "table":
        records = (
            record | {"programme": record["programme"] or record["source"], "detail": _notes(record)}
            for record in records
        )
    if not write_records(records, columns, format_, output):
        say("None.")


@programmes.command()
def show(programme: Annotated[str, typer.Argument(help="Its id, or its file's path.")], format_: Format = None) -> None:
    """Show all that is known of one programme."""
    from orchestration.services.programmes import describe_file

    file, catalogue, labels = describe_file(open_store(), programme)
    record = file._asdict() | (catalogue | {"labels": labels} if catalogue else {})
    if chosen_format(format_, None) == "table":
        print("\n".join(printable(f"{name:<15}{cell(name, value)}") for name, value in record.items() if value))
    else:
        write_records([record], [], format_, None)


@programmes.command()
def remove(ids: Annotated[list[str], typer.Argument(help="Programme ids, or paths of files or folders.")]) -> None:
    """Remove programmes, with their results. Their files and labels are left alone."""
    from orchestration.services.programmes import remove_files

    removed, others = remove_files(open_store(), ids)
    names = f": {', '.join(removed)}" if 0 < len(removed) <= _NAMES_SHOWN else ""
    say(f"Removed {counted(len(removed), 'programme')}{names}.")
    if others:
        say(f"Forgot {counted(others, 'refused or skipped file')}.")


def _notes(record: dict[str, str]) -> list[str]:
    return [*([f"{record['cause']}: {record['detail']}"] if record["cause"] else []), *record["warnings"]]
