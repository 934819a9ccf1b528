"""teikei export, teikei report."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from orchestration.cli.options import (
    Areas,
    Genre,
    Handles,
    Kinds,
    Mentions,
    MinLength,
    MinScore,
    Output,
    PlaceTypes,
    Repeats,
    Series,
    Since,
    Speaker,
    Until,
)
from orchestration.cli.output import check_output, chosen_format, counted, existing_store, opened, output_file, say
from teikei.exports import HANDLES, MIN_LENGTH

if TYPE_CHECKING:
    from orchestration.services.exports import Content, Exported
    from orchestration.services.search.filters import Filters
    from orchestration.services.selection import Selection

app = typer.Typer()
_REPORT_AT_A_TERMINAL = Path("teikei-report.html")
_Programmes = Annotated[list[str] | None, typer.Argument(help="Stored programmes. Default: all.", show_default=False)]


@app.command()
def export(
    programmes: _Programmes = None,
    format_: Annotated[
        Literal["jsonl", "parquet", "csv", "xlsx", "vtt", "pbcore", "geojson", "otio", "edl", "script"] | None,
        typer.Option("--format", help="Default: by the output's extension, else jsonl."),
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="A file, or a folder/ for a file of each programme.")
    ] = None,
    trailers: Annotated[bool, typer.Option("--trailers", "--trailer", help="Trailers' lines, not passages.")] = False,
    chapters: Annotated[bool, typer.Option("--chapters", help="Chapters, not passages.")] = False,
    search: Annotated[str | None, typer.Option(help="Only what `teikei search` finds, best first.")] = None,
    in_: Areas = None,
    type_: PlaceTypes = None,
    speaker: Speaker = None,
    mentions: Mentions = False,
    kind: Kinds = None,
    series: Series = None,
    since: Since = None,
    until: Until = None,
    min_score: MinScore = None,
    genre: Genre = None,
    repeats: Repeats = False,
    limit: Annotated[int, typer.Option(min=0, help="Only the first so many; 0 for all.")] = 0,
    handles: Handles = HANDLES,
    min_length: MinLength = MIN_LENGTH,
) -> None:
    """Write stored passages, chapters or trailers for spreadsheets, databases, players, archives and editors."""
    from orchestration.services.exports import ExportSpec, export_file, export_folder, formats_of
    from orchestration.services.search.filters import Filters
    from teikei.exports.formats import Settings

    if trailers and chapters:
        raise typer.BadParameter("export trailers or chapters, but not both", param_hint="--chapters")
    content: Content = "trailer" if trailers else "chapters" if chapters else "passages"
    path = output_file(output)
    folder = path if path and (str(output).endswith(("/", os.sep)) or path.is_dir()) else None
    extensions = {name: [one.extension] for name, one in formats_of(content).items()}
    if format_ and format_ not in extensions:
        raise typer.BadParameter(f"only trailers have a {format_}; add --trailers", param_hint="--format")
    chosen = (format_ or "jsonl") if folder else chosen_format(format_, path, extensions)
    spec = ExportSpec(chosen, Settings(handles=handles, min_length=min_length), content, limit or None)
    filters = Filters(kind or (), series or (), since, until, min_score, genre, repeats, in_ or (), type_ or ())
    selection = _selection(programmes, search, replace(filters, speaker=speaker, mentions=mentions))
    if folder:
        exported = export_folder(selection, spec, folder)
    else:
        with opened(path) as file:
            exported = export_file(selection, spec, file.buffer)
    _say_outcome(exported, content, selection.search is not None)


@app.command()
def report(
    programmes: _Programmes = None,
    output: Output = None,
    model: Annotated[list[str] | None, typer.Option(help="Report on this model alone. May be repeated.")] = None,
    search: Annotated[str | None, typer.Option(help="Only programmes in which `teikei search` finds this.")] = None,
    kind: Kinds = None,
    series: Series = None,
    since: Since = None,
    until: Until = None,
    min_score: MinScore = None,
    genre: Genre = None,
    repeats: Repeats = False,
    transcripts: Annotated[int, typer.Option(min=0, help="How many programmes are there in full.")] = 200,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
) -> None:
    """Write one HTML page, which needs no network, of the stored results and their models."""
    from orchestration.services.report.pages import model_report, programme_report
    from orchestration.services.search.filters import Filters

    check_output(output, formats={"html": (".html", ".htm")})
    if model and (
        programmes or search or kind or series or since or until or genre or repeats or min_score is not None
    ):
        raise typer.BadParameter("a model's report has no programmes to choose among", param_hint="--model")
    if model:
        page = model_report(existing_store(), model, title)
    else:
        filters = Filters(kind or (), series or (), since, until, min_score, genre, repeats)
        selection = _selection(programmes, search, filters)
        page = programme_report(selection, title, transcripts, say, output.parent if output else Path())
        _say_unread(len(selection.unread()))
    output = output or (_REPORT_AT_A_TERMINAL if sys.stdout.isatty() else None)
    with opened(output) as file:
        file.writelines(page)
    if output and output.is_file():
        say(f"Open {output} in a browser ({output.stat().st_size / 1e6:.1f} MB).")


def _selection(programmes: list[str] | None, search: str | None, filters: "Filters") -> "Selection":
    from orchestration.services.exports import select

    if programmes and (search is not None or filters.choose_programmes or filters.need_search):
        raise typer.BadParameter("name programmes, or choose them by --search and its filters, but not both")
    return select(existing_store(), programmes or (), filters, search)


def _say_outcome(exported: "Exported", content: "Content", searched: bool) -> None:
    noun = {"passages": "hit" if searched else "passage", "chapters": "chapter", "trailer": "trailer line"}[content]
    say(f"{counted(exported.written, noun)}.")
    if exported.repeats:
        repeats = counted(exported.repeats, "passage")
        say(f"Left out, since their series repeats them: {repeats}. --repeats gives them too.")
    if exported.untimed:
        say(f"Left out, since their captions have no times: {counted(exported.untimed, noun)}.")
    if exported.before_footage:
        say(f"Left out, since their offset puts them before the footage: {counted(exported.before_footage, noun)}.")
    if exported.unlocated:
        say(f"Left out, since they have no coordinates: {counted(exported.unlocated, 'place passage')}.")
    if exported.lost_labels:
        unused = counted(exported.lost_labels, "label")
        say(f"Not applied, since their text is gone: {unused}. See `teikei labels list --flagged`.")
    if content == "passages":
        _say_unread(exported.waiting)
    elif exported.waiting:
        missing = counted(exported.waiting, "programme")
        remedy = "`teikei chapters` finds them" if content == "chapters" else "`teikei trailer` composes new ones"
        say(f"No {noun} is stored for {missing}. {remedy}.")


def _say_unread(programmes: int) -> None:
    if programmes:
        say(f"Not yet extracted, and so with no passages: {counted(programmes, 'programme')}. Run `teikei extract`.")
