"""teikei catalogue."""

from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.options import Output, SheetFormat
from orchestration.cli.output import chosen_format, configured_store, counted, say, write_records

app = typer.Typer()
catalogue = typer.Typer(
    no_args_is_help=True, help="Titles, series, dates, genres, media files, blurbs and timecode settings."
)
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


@catalogue.command()
def genre(
    genre: Annotated[str, typer.Argument(help="factual, fiction, or auto to undo a correction.")],
    programmes: Annotated[list[str] | None, typer.Argument(help="Stored programmes.", show_default=False)] = None,
    series: Annotated[list[str] | None, typer.Option(help="A whole series, with its later programmes.")] = None,
) -> None:
    """Correct whether programmes, or whole series, are factual or fiction."""
    from orchestration.services.catalogue import set_genre

    done = set_genre(configured_store(), genre, programmes or (), series or ())
    say(f"Updated {counted(done.programmes, 'programme')}{''.join(f', series {title}' for title in done.series)}.")
    if done.exceptions:
        kept = counted(len(done.exceptions), "programme")
        say(f"Corrected singly before, and so left as they are: {kept}, such as {done.exceptions[0]}.")
