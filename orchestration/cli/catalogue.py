"""teikei catalogue."""

from pathlib import Path

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import counted, say, write_records
from orchestration.cli.running import open_store

app = typer.Typer()
catalogue = typer.Typer(no_args_is_help=True, help="Titles, series, dates, media files, blurbs and timecode settings.")
app.add_typer(catalogue, name="catalogue")


@catalogue.command()
def export(format_: Format = "csv", output: Output = None) -> None:
    """Write the catalogue, to edit in a spreadsheet."""
    from orchestration.archive.catalogue import COLUMNS, read_catalogue
    from orchestration.archive.programmes import Archive

    write_records(read_catalogue(Archive(open_store())).values(), list(COLUMNS), format_, output)


@catalogue.command()
def attach(file: Path) -> None:
    """Take the columns that a CSV file has. Results show them at once, with no new ingest."""
    from orchestration.archive.catalogue import attach_catalogue

    attached = attach_catalogue(open_store(), file)
    say(f"Updated {counted(attached.programmes, 'programme')}.")
    if attached.other_headers:
        say(f"Not catalogue columns, so left out: {', '.join(attached.other_headers)}.")
