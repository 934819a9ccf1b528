"""teikei catalogue."""

from pathlib import Path

import typer

from orchestration.cli.options import Output, SheetFormat
from orchestration.cli.output import chosen_format, counted, existing_store, say, write_records

app = typer.Typer()
catalogue = typer.Typer(no_args_is_help=True, help="Titles, series, dates, media files, blurbs and timecode settings.")
app.add_typer(catalogue, name="catalogue")


@catalogue.command()
def export(format_: SheetFormat = None, output: Output = None) -> None:
    """Write the catalogue, to edit in a spreadsheet."""
    from orchestration.archive.catalogue import COLUMNS, read_catalogue
    from orchestration.archive.programmes import Archive

    chosen = chosen_format(format_, output, default="csv")
    write_records(read_catalogue(Archive(existing_store())).values(), list(COLUMNS), chosen, output)


@catalogue.command()
def attach(file: Path) -> None:
    """Take the columns that a CSV file has. Results show them at once, with no new ingest."""
    from orchestration.archive.catalogue import attach_catalogue

    attached = attach_catalogue(existing_store(), file)
    say(f"Updated {counted(attached.programmes, 'programme')}.")
    if attached.other_headers:
        say(f"Not catalogue columns, so left out: {', '.join(attached.other_headers)}.")
