"""teikei review."""

from typing import Annotated

import typer

from orchestration.cli.options import Genre, Kinds, Output, Series, SheetFormat, Since, Until
from orchestration.cli.output import chosen_format, counted, existing_store, output_file, say, write_records

app = typer.Typer()


@app.command()
def review(
    count: Annotated[int, typer.Option(min=1, help="How many passages.")] = 100,
    kind: Kinds = None,
    series: Series = None,
    since: Since = None,
    until: Until = None,
    genre: Genre = None,
    format_: SheetFormat = None,
    output: Output = None,
) -> None:
    """Write doubtful passages and the commonest results as a spreadsheet, for `teikei labels add`."""
    from orchestration.services.review import VERDICTS, ReviewRow, review_sheet
    from orchestration.services.search.filters import Filters

    chosen, path = chosen_format(format_, output, default="csv"), output_file(output)
    if path and path.is_file() and path.stat().st_size:
        raise typer.BadParameter(f"{path} exists, and may hold verdicts; name a new file", param_hint="--output")
    rows = review_sheet(existing_store(), Filters(kind or (), series or (), since, until, genre=genre), count).rows
    write_records((row._asdict() for row in rows), ReviewRow._fields, chosen, output, {"verdict": VERDICTS})
    say(
        f"{counted(len(rows), 'passage')}. Write yes, no or never under verdict, or mend a name or times; "
        f"then run `teikei labels add {path or 'FILE'}`."
        if rows
        else "Nothing to review: every timed passage here has a verdict or lies in a completely labelled range."
    )
