"""teikei catalogue."""

from pathlib import Path

import typer

from orchestration.cli.options import Output, SheetFormat
from orchestration.cli.output import chosen_format, configured_store, counted, say, write_records

app = typer.Typer()
catalogue = typer.Typer(no_args_is_help=True, help="Titles, series, dates, media files, blurbs and timecode settings.")
app.add_typer(catalogue, name="catalogue")


@catalogue.command()
def export(format_: SheetFormat = None, output: Output = None) -> None:
    """Write the catalogue, to edit in a spreadsheet."""
    from orchestration.services.catalogue import HEADER, list_entries

    chosen = chosen_format(format_, output, default="csv")
    write_records(list_entries(configured_store()), HEADER, chosen, output)


@catalogue.command()
def attach(file: Path) -> None:
    """Take the columns that a CSV or .xlsx file has. Results show them at once, with no new ingest."""
    from orchestration.services.catalogue import attach

    attached = attach(configured_store(), file)
    say(f"Updated {counted(attached.programmes, 'programme')}.")
    if attached.other_headers:
        say(f"Not catalogue columns, so left out: {', '.join(attached.other_headers)}.")
