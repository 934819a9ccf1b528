"""teikei render."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.options import (
    Areas,
    Detach,
    Genre,
    Handles,
    Kinds,
    Mentions,
    MinLength,
    MinScore,
    PlaceTypes,
    Repeats,
    Series,
    Since,
    Speaker,
    Until,
)
from orchestration.cli.output import counted, existing_store, say
from orchestration.cli.running import SOME_REFUSED, detach_job, foreground_job
from teikei.exports import HANDLES, MIN_LENGTH

app = typer.Typer()
_CLIPS = 20


@app.command()
def render(
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The .mp4 file to write.")],
    programme: Annotated[str | None, typer.Argument(help="A stored programme.", show_default=False)] = None,
    search: Annotated[str | None, typer.Option(help="A reel of what `teikei search` finds, best first.")] = None,
    kind: Kinds = None,
    in_: Areas = None,
    type_: PlaceTypes = None,
    speaker: Speaker = None,
    mentions: Mentions = False,
    series: Series = None,
    since: Since = None,
    until: Until = None,
    min_score: MinScore = None,
    genre: Genre = None,
    repeats: Repeats = False,
    limit: Annotated[int, typer.Option(min=1, help="Only the first so many hits.")] = _CLIPS,
    handles: Handles = HANDLES,
    min_length: MinLength = MIN_LENGTH,
    height: Annotated[
        int | None, typer.Option(min=90, max=2160, help="In pixels. Default: the footage's, up to 1080.")
    ] = None,
    subtitles: Annotated[bool, typer.Option(help="Draw the lines, and a reel's labels, on the picture.")] = True,
    detach: Detach = False,
) -> None:
    """Cut a programme's trailer, or a reel of search results, from the catalogue's media."""
    from orchestration.services.rendering import reel_spec, render_job, spot_spec
    from orchestration.services.search import searching
    from orchestration.services.search.filters import Filters

    if output.suffix.lower() != ".mp4":
        raise typer.BadParameter("this command writes MP4; end its name in .mp4", param_hint="--output")
    filters = Filters(kind or (), series or (), since, until, min_score, genre, repeats, in_ or (), type_ or ())
    filters = replace(filters, speaker=speaker, mentions=mentions)
    if (programme is None) == (search is None and filters == Filters()):
        raise typer.BadParameter("name a programme for its trailer, or give --search for a reel, but not both")
    if programme is not None and (limit, handles, min_length) != (_CLIPS, HANDLES, MIN_LENGTH):
        raise typer.BadParameter("--limit, --handles and --min-length are for reels; `teikei spot` sets a length")
    store = existing_store()
    if programme is not None:
        spec = spot_spec(store, programme, output, height, subtitles)
    else:
        hits = searching.search(store, searching.SearchSpec(search or "", filters, limit)).hits.to_pylist()
        spec = reel_spec(store, hits, output, height, subtitles, handles, min_length)
    if detach:
        notes = spec.left_out
        detach_job(spec)
    else:
        with foreground_job(store, spec=spec) as job:
            seconds, frames, clips, notes = render_job(job, spec)
        say(f"Wrote {output}: {counted(clips, 'clip')}, {seconds:.1f} seconds, {counted(frames, 'frame')}.")
    for note in notes:
        say(note)
    if spec.left_out:
        raise typer.Exit(SOME_REFUSED)
