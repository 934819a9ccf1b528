"""teikei spot."""

import re
import unicodedata
from typing import Annotated, Any

import typer

from orchestration.cli.options import AirTime, Format, Output, Title
from orchestration.cli.output import Record, check_output, chosen_format, existing_store, say, write_records
from teikei.errors import TeikeiError

app = typer.Typer()
_COLUMNS = ("line", "role", "at", "length", "sound", "start", "text")
_NUMBERED = re.compile(r"\s*(\d{1,3})\s*[=＝](.*)", re.S)


@app.command()
def spot(
    programme: Annotated[str, typer.Argument(help="A stored programme.", show_default=False)],
    text: Annotated[list[str] | None, typer.Option(help="LINE=WORDS: your own words. May be repeated.")] = None,
    swap: Annotated[list[str] | None, typer.Option(help="LINE=TIME or LINE=WORDS: use that sentence.")] = None,
    order: Annotated[str | None, typer.Option(help="The lines to keep, in their new order: 1,3,2,6.")] = None,
    seconds: Annotated[float | None, typer.Option(help="The spot's exact length, with the same lines.")] = None,
    title: Title = None,
    air_time: AirTime = None,
    no_end_tag: Annotated[bool, typer.Option("--no-end-tag", help="Remove the end tag.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Drop every change and option.")] = False,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Show a programme's trailer on its timeline, and change it. No later run undoes the changes."""
    from pydantic import ValidationError

    from orchestration.services.trailers import Changes, edit_spot, read_spot, reset_spot
    from teikei.trailers.options import read_pointer

    check_output(output, format_)
    store, tag = existing_store(), _given(title=title, air_time=air_time)
    try:
        swaps = {number: read_pointer(pointer) for number, pointer in _by_line(swap, "--swap").items()}
    except TeikeiError as error:
        raise typer.BadParameter(str(error), param_hint="--swap") from None
    asked = _given(texts=_by_line(text, "--text") or None, swap=swaps or None, order=_numbers(order), seconds=seconds)
    if (reset and (asked or tag)) or (no_end_tag and tag):
        raise typer.BadParameter("remove or change, but not both", param_hint="--reset" if reset else "--no-end-tag")
    if tag or no_end_tag:
        asked["end_tag"] = (read_spot(store, programme)["end_tag"] or {}) | tag if tag else None
    try:
        changes = Changes.model_validate(asked)
    except ValidationError as error:
        fault = error.errors()[0]
        name = {"texts": "text", "end_tag": fault["loc"][-1]}.get(str(fault["loc"][0]), fault["loc"][0])
        cause = fault["msg"].removeprefix("Value error, ")
        raise typer.BadParameter(cause, param_hint=f"--{name}".replace("_", "-")) from None
    if reset:
        record = reset_spot(store, programme)
    else:
        record = edit_spot(store, programme, changes) if asked else read_spot(store, programme)
    whole = chosen_format(format_, output) in ("jsonl", "json")
    write_records([record] if whole else _rows(record), _COLUMNS, format_, output)
    if record["lines"]:
        say(f"A spot of {record['seconds']:g} seconds{', changed by an editor' if record['edited'] else ''}.")
    else:
        say(f"This trailer has no line. {record.get('reason') or ''}".strip())


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _by_line(values: list[str] | None, option: str) -> dict[int, str]:
    found = {}
    for value in values or ():
        if not (match := _NUMBERED.fullmatch(value)) or int(match[1]) in found:
            raise typer.BadParameter(f"write each line's number once, as 2=…, not {value!r}", param_hint=option)
        found[int(match[1])] = match[2].strip()
    return found


def _numbers(order: str | None) -> list[str] | None:
    return None if order is None else re.findall(r"[^,、\s]+", unicodedata.normalize("NFKC", order))


def _rows(record: Record) -> list[Record]:
    return [
        {
            "line": None if row["sentence"] is None else number,
            "role": row["role"],
            "at": row["spot_start"],
            "length": round(row["spot_end"] - row["spot_start"], 3),
            "sound": "voice-over" if row["voice_over"] else "footage",
            "start": row["start"],
            "text": row["text"],
        }
        for number, row in enumerate(record["timeline"], 1)
    ]
