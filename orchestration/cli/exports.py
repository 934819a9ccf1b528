"""teikei export, teikei report."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from orchestration.cli.options import Kinds, MinScore, Output, Series, Since, Until
from orchestration.cli.output import counted, opened, say
from orchestration.cli.running import open_store
from teikei.exports import HANDLES, MIN_LENGTH

if TYPE_CHECKING:
    from orchestration.services.exports import Export
    from orchestration.services.selection import Selection

app = typer.Typer()
_REPORT_AT_A_TERMINAL = Path("teikei-report.html")
_Programmes = Annotated[list[str] | None, typer.Argument(help="Stored programmes. Default: all.", show_default=False)]


def _number(value: float) -> float:
    if isnan(value):
        raise typer.BadParameter("give a number of seconds")
    return value


@app.command()
def export(
    programmes: _Programmes = None,
    format_: Annotated[
        Literal["jsonl", "parquet", "csv", "vtt", "pbcore", "otio", "edl"] | None,
        typer.Option("--format", help="Default: by the output's extension, else jsonl."),
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="A file, or a folder/ for a file of each programme.")
    ] = None,
    trailers: Annotated[bool, typer.Option("--trailers", "--trailer", help="Trailers' lines, not passages.")] = False,
    search: Annotated[str | None, typer.Option(help="Only what `teikei search` finds, best first.")] = None,
    kind: Kinds = None,
    series: Series = None,
    since: Since = None,
    until: Until = None,
    min_score: MinScore = None,
    limit: Annotated[int, typer.Option(min=0, help="Only the first so many; 0 for all.")] = 0,
    handles: Annotated[
        float, typer.Option(min=0, max=600, callback=_number, help="Seconds more on each side of a clip.")
    ] = HANDLES,
    min_length: Annotated[
        float, typer.Option(min=0, max=600, callback=_number, help="Seconds that a clip lasts at least.")
    ] = MIN_LENGTH,
) -> None:
    """Write stored passages or trailers for spreadsheets, databases, players, archives and editing systems."""
    from orchestration.services.exports import Export
    from teikei.exports.formats import Settings

    path = None if output in (None, "-", "/dev/stdout") else Path(str(output))
    folder = path if path and (str(output).endswith(("/", "\\")) or path.is_dir()) else None
    selection = _selection(programmes, search, kind, series, since, until, min_score)
    settings = Settings(handles=handles, min_length=min_length)
    job = Export(selection, _format(format_, path, folder), settings, trailers, limit or None)
    if folder:
        job.to_folder(folder, _opened_for_bytes)
    else:
        job.to_file(path, _opened_for_bytes)
    _say_outcome(job)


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
    transcripts: Annotated[int, typer.Option(min=0, help="How many programmes are there in full.")] = 200,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
) -> None:
    """Write one HTML page, which needs no network, of the stored results and their models."""
    from orchestration.archive.programmes import Archive
    from orchestration.services.report.pages import model_report, programme_report

    if model and (programmes or search or kind or series or since or until or min_score is not None):
        raise typer.BadParameter("a model's report has no programmes to choose among", param_hint="--model")
    if model:
        page = model_report(Archive(open_store()), model, title)
    else:
        selection = _selection(programmes, search, kind, series, since, until, min_score)
        page = programme_report(selection, title, transcripts, say)
        _say_unread(selection)
    output = output or (_REPORT_AT_A_TERMINAL if sys.stdout.isatty() else None)
    with opened(output) as file:
        file.writelines(page)
    if output and output.is_file():
        say(f"Open {output} in a browser ({output.stat().st_size / 1e6:.1f} MB).")


def _selection(
    programmes: list[str] | None,
    search: str | None,
    kinds: list[str] | None,
    series: list[str] | None,
    since: str | None,
    until: str | None,
    min_score: float | None,
) -> "Selection":
    from orchestration.archive.programmes import Archive
    from orchestration.services.search.filters import Filters
    from orchestration.services.selection import Selection

    if programmes and (search is not None or series or since or until):
        raise typer.BadParameter("name programmes, or choose them by --search, --series and dates, but not both")
    filters = Filters(kinds or (), series or (), since, until, min_score)
    return Selection(Archive(open_store()), programmes or (), filters, search)


def _format(asked: str | None, path: Path | None, folder: Path | None) -> str:
    from teikei.exports.formats import FORMATS

    by_extension = {format_.extension: name for name, format_ in FORMATS.items()}
    if asked == "parquet" and not path and sys.stdout.isatty():
        raise typer.BadParameter("Parquet is not text; give --output FILE", param_hint="--format")
    if asked or not path or folder:
        return asked or "jsonl"
    if path.suffix.lower() not in by_extension:
        raise typer.BadParameter(f"add --format, or end it in one of {' '.join(by_extension)}", param_hint="--output")
    return by_extension[path.suffix.lower()]


@contextmanager
def _opened_for_bytes(path: Path | None) -> Iterator[BinaryIO]:
    with opened(path) as file:
        yield file.buffer


def _say_outcome(job: "Export") -> None:
    noun = "trailer line" if job.trailers else "passage"
    say(f"{counted(job.written, noun)}.")
    if job.untimed:
        say(f"Left out, since their captions have no times: {counted(job.untimed, noun)}.")
    if job.before_footage:
        say(f"Left out, since their offset puts them before the footage: {counted(job.before_footage, noun)}.")
    if not job.trailers:
        _say_unread(job.selection)
    elif job.written != job.limit and (missing := len(job.selection.programmes) - len(job.programmes)):
        say(f"No trailer line is stored for {counted(missing, 'programme')}. `teikei trailer` composes new ones.")


def _say_unread(selection: "Selection") -> None:
    if unread := selection.unread():
        say(f"Not yet extracted, and so with no passages: {counted(len(unread), 'programme')}. Run `teikei extract`.")
