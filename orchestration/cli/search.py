"""teikei search, teikei names, teikei aliases."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestration.cli.options import Format, Genre, Kinds, MinScore, Output, Repeats, Series, Since, Until
from orchestration.cli.output import Record, check_output, chosen_format, counted, existing_store, say, write_records
from orchestration.cli.running import open_store

if TYPE_CHECKING:
    from orchestration.archive.search_index import Index
    from orchestration.services.search.mentions import Mentions

app = typer.Typer()
aliases = typer.Typer(no_args_is_help=True, help="Other names that search takes for the same thing.")
app.add_typer(aliases, name="aliases")

_SHOWN = 50


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(help="A name, or any words.", show_default=False)],
    mentions: Annotated[bool, typer.Option("--mentions", help="Search every sentence, not the passages.")] = False,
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
    """Find stored passages by name or text, best first."""
    from orchestration.services.search import searching
    from orchestration.services.search.filters import Filters

    if mentions and (kind or min_score is not None):
        raise typer.BadParameter("a sentence has no kind or score", param_hint="--mentions")
    check_output(output, format_)
    filters = Filters(kind or (), series or (), since, until, min_score, genre, repeats)
    limit = (_SHOWN if limit is None and not output else limit) or None
    found = searching.search(_index(), searching.SearchSpec(" ".join(text), filters, mentions, limit))
    records = found.hits.to_pylist()
    if chosen_format(format_, output) == "table":
        columns = ["programme", "timecode", *(("sort",) if mentions else ("kind", "name", "score")), "text"]
        write_records(map(_for_table, records), columns, format_, output)
    else:
        write_records(records, found.hits.column_names, format_, output)
    if found.more:
        say(f"The first {limit:,}. There are more: --limit 0 gives all.")
    elif found.mentions:
        _say_mentions(found.mentions)
    else:
        say(f"{counted(len(records), 'mention' if mentions else 'passage')}.")
    if left_out := sum(record.get("repeats", 0) for record in records):
        say(f"Left out, since their series repeats them: {counted(left_out, 'passage')}. --repeats gives them too.")
    if found.unextracted:
        waiting = counted(found.unextracted, "programme")
        say(f"Not yet extracted, and so not searched: {waiting}. Run `teikei extract`.")


@app.command()
def names(
    text: Annotated[str | None, typer.Argument(help="Only the names that hold this.", show_default=False)] = None,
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
    from orchestration.services.search.names import list_names

    check_output(output, format_)
    records = islice(
        list_names(_index(), Filters(kind or (), series or (), since, until, min_score, genre, repeats), text),
        limit or None,
    )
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


def _index() -> "Index":
    from orchestration.archive.search_index import open_index

    return open_index(existing_store(), lambda: say("Indexing, since the store has changed. The next search is quick."))


def _for_table(record: Record) -> Record:
    untimed = f"#{record.get('first_sentence') or record.get('sentence')}"
    return {**record, "timecode": record["start_timecode"] or untimed, "text": record["snippet"]}


def _say_mentions(found: "Mentions") -> None:
    count = f"{counted(found.sentences, 'mention')} in {counted(found.programmes, 'programme')}"
    if found.searched < found.of:
        say(f"No passage. {count}, of the first {found.searched:,}; --mentions searches all {found.of:,}.")
    else:
        say(f"No passage, but {count}; --mentions lists them." if found.sentences else "No passage, and 0 mentions.")
