"""Options that several commands share."""

from math import isnan
from pathlib import Path
from typing import Annotated, Literal

import typer


def _number(value: float) -> float:
    if isnan(value):
        raise typer.BadParameter("give a number of seconds")
    return value


Paths = Annotated[list[Path] | None, typer.Argument(help="Caption files or folders.", show_default=False)]
Prefix = Annotated[str | None, typer.Option(help="Put this before the ids of these programmes.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", dir_okay=False, help="Write to this file.")]
Format = Annotated[
    Literal["table", "jsonl", "json", "csv", "xlsx"] | None,
    typer.Option("--format", help="Default: by the output's extension, a table at a terminal, else jsonl."),
]
SheetFormat = Annotated[
    Literal["table", "jsonl", "json", "csv", "xlsx"] | None,
    typer.Option("--format", help="Default: by the output's extension, else csv."),
]
Detach = Annotated[bool, typer.Option("--detach", help="Leave the job to the orchestrator, and print its id.")]
Fast = Annotated[bool, typer.Option("--fast", help="Leave out the encoder stage: quicker, and less accurate.")]
Force = Annotated[bool, typer.Option("--force", help="Promote it with no comparison, even if it is worse.")]
Kind = Annotated[str, typer.Argument(help="place, person, trailer, or a kind of your own.")]
ModelName = Annotated[str | None, typer.Option("--model", help="Default: the promoted model, else the bundled one.")]
MinScore = Annotated[
    float | None, typer.Option(min=0, max=1, help="Lower finds more, higher is surer. Default: the model's own.")
]
Method = Annotated[Literal["default", "paper"], typer.Option(help="paper is the published method, unchanged.")]
Kinds = Annotated[list[str] | None, typer.Option("--kind", help="Only this kind. May be repeated.")]
Series = Annotated[list[str] | None, typer.Option(help="Only this series, or part of its title. May be repeated.")]
Genre = Annotated[Literal["factual", "fiction"] | None, typer.Option(help="Only programmes of this genre.")]
Repeats = Annotated[bool, typer.Option("--repeats", help="Every occurrence of what a series repeats, not one.")]
Since = Annotated[str | None, typer.Option(help="From this date: 2024, 2024-03 or 2024-03-31.")]
Until = Annotated[str | None, typer.Option(help="Up to the end of this year, month or day.")]
Handles = Annotated[float, typer.Option(min=0, max=600, callback=_number, help="Seconds more on each side of a clip.")]
MinLength = Annotated[float, typer.Option(min=0, max=600, callback=_number, help="Seconds that a clip lasts at least.")]
Title = Annotated[str | None, typer.Option(help="Add an end tag with this title. Default: the catalogue's.")]
AirTime = Annotated[str | None, typer.Option(help="Add an end tag with this air time, as it is to be shown.")]
Areas = Annotated[
    list[str] | None, typer.Option("--in", help="Only places in this country, prefecture or town. May be repeated.")
]
PlaceTypes = Annotated[
    list[str] | None, typer.Option("--type", help="Only this sort of place: temple, castle, shop… May be repeated.")
]
Speaker = Annotated[str | None, typer.Option(help="The scenes in which this person speaks, in place of passages.")]
Mentions = Annotated[bool, typer.Option("--mentions", help="Also every sentence that holds the text.")]
