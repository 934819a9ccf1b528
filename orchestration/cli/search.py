"""teikei search, teikei names, teikei aliases."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestration.cli.options import (
    Areas,
    Format,
    Genre,
    Kinds,
    Mentions,
    MinScore,
    Output,
    PlaceTypes,
    Repeats,
    Series,
    Since,
    Speaker,
    Until,
)
from orchestration.cli.output import Record, check_output, chosen_format, counted, existing_store, say, write_records
from orchestration.cli.running import open_store

if TYPE_CHECKING:
    from orchestration.services.search.searching import Elsewhere, Searched

app = typer.Typer()
aliases = typer.Typer(no_args_is_help=True, help="Other names that search takes for the same thing.")
app.add_typer(aliases, name="aliases")

_SHOWN = 50


@app.command()
def search(
    text: Annotated[list[str] | None, typer.Argument(help="A name, words, or 京都の寺.", show_default=False)] = None,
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
    limit: Annotated[int | None, typer.Option(min=0, help=f"0 for all. Default: {_SHOWN}; all with --output.")] = None,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Find stored passages and chapters by name, text, area or type, best first; or the scenes of a speaker."""
    from orchestration.services.search import searching
    from orchestration.services.search.filters import Filters

    filters = Filters(kind or (), series or (), since, until, min_score, genre, repeats, in_ or (), type_ or ())
    filters = replace(filters, speaker=speaker, mentions=mentions)
    if not text and filters == Filters():
        raise typer.BadParameter("say what to look for, or give a filter such as --in or --speaker", param_hint="TEXT")
    check_output(output, format_)
    limit = (_SHOWN if limit is None and not output else limit) or None
    store, spec = existing_store(), searching.SearchSpec(" ".join(text or ()), filters, limit)
    found = searching.search(store, spec, _say_indexing)
    if found.understood:
        say(f"Understood as: {found.understood}.")
    records = found.hits.to_pylist()
    if chosen_format(format_, output) == "table":
        rows = list(map(_for_table, records))
        filled = [name for name in ("where", "score", "sort") if any(row[name] is not None for row in rows)]
        write_records(rows, ["programme", "timecode", "kind", "name", *filled, "text"], format_, output)
    else:
        write_records(records, found.hits.column_names, format_, output)
    _say_count(found, searching.look_elsewhere(store, spec, found))
    if left_out := sum(record["repeats"] or 0 for record in records):
        say(f"Left out, since their series repeats them: {counted(left_out, 'passage')}. --repeats gives them too.")
    if found.unextracted:
        waiting = counted(found.unextracted, "programme")
        say(f"Not yet extracted, and so not searched: {waiting}. Run `teikei extract`.")


@app.command()
def names(
    text: Annotated[str | None, typer.Argument(help="Only the names that hold this.", show_default=False)] = None,
    programme: Annotated[list[str] | None, typer.Option(help="Only this programme's. May be repeated.")] = None,
    in_: Areas = None,
    type_: PlaceTypes = None,
    kind: Kinds = None,
    series: Series = None,
    since: Since = None,
    until: Until = None,
    min_score: MinScore = None,
    genre: Genre = None,
    repeats: Repeats = False,
    limit: Annotated[int, typer.Option(min=0, help="Only the first so many; 0 for all.")] = 0,
    format_: Format = None,
    output: Output = None,
) -> None:
    """List the names of the stored passages, with their counts."""
    from orchestration.services.search.filters import Filters
    from orchestration.services.search.names import in_programmes, list_names

    check_output(output, format_)
    store = existing_store()
    filters = Filters(kind or (), series or (), since, until, min_score, genre, repeats, in_ or (), type_ or ())
    filters = in_programmes(store, filters, programme or ())
    records = islice(list_names(filters.open_index(store, _say_indexing), filters, text), limit or None)
    if not write_records(records, ["name", "kind", "passages", "programmes", "spellings"], format_, output):
        say("None.")


@aliases.command("add")
def add_aliases(
    file: Annotated[Path, typer.Argument(help="CSV: name,alias.")],
    replace: Annotated[bool, typer.Option("--replace", help="Keep only this file's aliases.")] = False,
) -> None:
    """Add aliases: every row, or none if any is faulty."""
    from orchestration.archive.aliases import add_aliases

    say(f"Aliases added: {add_aliases(open_store(), file, replace):,}.")


@aliases.command("list")
def list_aliases(format_: Format = None, output: Output = None) -> None:
    """List the aliases. Edit the CSV, and give it to `teikei aliases add --replace`."""
    from orchestration.archive.aliases import read_aliases

    pairs = read_aliases(store := existing_store(), store.manifest()).values()
    write_records(({"name": name, "alias": alias} for name, alias in pairs), ["name", "alias"], format_, output)


@aliases.command("remove")
def remove_aliases(names: Annotated[list[str], typer.Argument(help="Aliases, or names with all theirs.")]) -> None:
    """Remove aliases."""
    from orchestration.archive.aliases import remove_aliases

    say(f"Aliases removed: {remove_aliases(existing_store(), names):,}.")


def _say_indexing(programmes: int) -> None:
    say(f"Indexing {counted(programmes, 'programme')}. The next search is quick.")


def _for_table(record: Record) -> Record:
    where = (record["prefecture"] or "") + (record["municipality"] or "") or record["country"]
    timecode = record["start_timecode"] or f"#{record['first_sentence']}"
    return {**record, "timecode": timecode, "where": where, "text": record["snippet"]}


def _say_count(found: "Searched", elsewhere: "Elsewhere | None") -> None:
    if found.more:
        say(f"The first {len(found.hits):,} of {'' if found.exact else 'about '}{found.total:,}. --limit 0 gives all.")
    elif found.total:
        kinds = found.hits["kind"].to_pylist()
        nouns = Counter(kind if kind in ("chapter", "mention", "scene") else "passage" for kind in kinds)
        say(f"{', '.join(counted(count, noun) for noun, count in nouns.items())}.")
    elif elsewhere and (mentions := elsewhere.mentions) and mentions.total:
        about = "" if mentions.exact else "about "
        say(f"No passage, but {about}{counted(mentions.total, 'mention')}; --mentions lists them.")
    else:
        say("No passage, and 0 mentions." if elsewhere else "None.")
    if elsewhere and elsewhere.speaks_in:
        say(f"Someone of this name speaks in {counted(elsewhere.speaks_in, 'programme')}; --speaker gives the scenes.")
