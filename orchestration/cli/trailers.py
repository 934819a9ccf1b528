"""teikei trailer."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from orchestration.cli.options import AirTime, Detach, Format, ModelName, Output, Paths, Prefix, Title
from orchestration.cli.output import Record, chosen_format, counted, say, write_records
from orchestration.cli.running import detach_job, finish, foreground_job, report_ingest
from teikei.errors import TeikeiError

app = typer.Typer()
COLUMNS = ("programme", "role", "start", "end", "text")


@app.command()
def trailer(
    paths: Paths = None,
    programme: Annotated[list[str] | None, typer.Option(help="A stored programme. May be repeated.")] = None,
    seconds: Annotated[float | None, typer.Option(help="The spot's exact length.")] = None,
    title: Title = None,
    air_time: AirTime = None,
    alternatives: Annotated[int, typer.Option(help="Offer so many other lines for each role.")] = 0,
    pin: Annotated[list[str] | None, typer.Option(help="ROLE=TIME or ROLE=WORDS: use this line.")] = None,
    reject: Annotated[list[str] | None, typer.Option(help="TIME or WORDS: never use this line.")] = None,
    cut_off: Annotated[str | None, typer.Option(help="Use nothing after this: a time, or a share as 70%.")] = None,
    closing: Annotated[Literal["generated", "extracted"], typer.Option(help="Which is tried first.")] = "generated",
    model: ModelName = None,
    method: Annotated[
        Literal["default", "paper"] | None, typer.Option(help="paper is the published method, unchanged.")
    ] = None,
    discard_edits: Annotated[
        bool, typer.Option("--discard-edits", help="Replace what an editor has changed with `teikei spot`.")
    ] = False,
    prefix: Prefix = None,
    format_: Format = None,
    output: Output = None,
    detach: Detach = False,
) -> None:
    """Ingest the paths, then compose and store their trailers. With no path, the whole archive's."""
    from orchestration.pipelines.trailers.composing import trailer_job
    from schemas.jobs import TrailerSpec
    from teikei.trailers.options import read_options

    end_tag = None if title is None and air_time is None else {"title": title, "air_time": air_time or ""}
    try:
        options = read_options(
            pin or [],
            reject or [],
            cut_off,
            seconds=seconds,
            alternatives=alternatives,
            closing=closing,
            end_tag=end_tag,
        )
    except TeikeiError as error:
        raise typer.BadParameter(str(error)) from None
    spec = TrailerSpec(
        paths=paths or [],
        prefix=prefix,
        programmes=programme or [],
        model=model,
        method=method,
        options=options.model_dump(mode="json"),
        discard_edits=discard_edits,
    )
    if detach:
        return detach_job(spec, output)
    with foreground_job(spec=spec) as job:
        trailers, ingested = trailer_job(job, spec)
    if ingested:
        report_ingest(ingested)
    write_trailers(trailers, format_, output)
    finish(job, ingested)


def write_trailers(trailers: Iterable[Record], format_: str | None, output: Path | None) -> None:
    """A table or CSV has a row for each line."""
    count = short = edited = 0

    def counting() -> Iterator[Record]:
        nonlocal count, short, edited
        for record in trailers:
            count, short = count + 1, short + bool(record["missing"])
            edited += bool(record.get("edited"))
            yield record

    rows = {"table": _for_table, "csv": _for_csv}.get(chosen_format(format_, output), lambda record: [record])
    write_records((row for record in counting() for row in rows(record)), COLUMNS, format_, output)
    say(f"{counted(count, 'trailer')}{f', {short:,} with a line left out' if short else ''}.")
    if edited:
        say(f"Kept as an editor changed them: {counted(edited, 'trailer')}. --discard-edits composes them anew.")


def _for_csv(record: Record) -> Iterator[Record]:
    for kind, lines in (("line", record["lines"]), ("alternative", record.get("alternatives", ()))):
        for line in lines:
            fields = {name: line[name] for name in (*COLUMNS[1:], "generated", "sentence", "seconds")}
            yield {"programme": record["programme"], **fields, "use": kind}


def _for_table(record: Record) -> Iterator[Record]:
    rows = [
        {
            **row,
            "role": f"or {row['role']}" if row["use"] == "alternative" else row["role"],
            "text": f"{row['text']} (generated)" if row["generated"] else row["text"],
            **({"start": f"#{row['sentence']}"} if row["start"] is None else {}),
        }
        for row in _for_csv(record)
    ]
    rows += [{"role": gap["role"], "text": f"({gap['count']} left out: {gap['reason']})"} for gap in record["missing"]]
    if record.get("reason"):
        rows.append({"text": f"({record['reason']})"})
    return (row | {"programme": None if number else record["programme"]} for number, row in enumerate(rows))
