"""teikei labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import configured_store, counted, existing_store, say, write_records
from teikei.timecodes import format_time

if TYPE_CHECKING:
    from orchestration.services.labels import Added

app = typer.Typer()
labels = typer.Typer(no_args_is_help=True, help="Verdicts, and what models are trained on.")
app.add_typer(labels, name="labels")
_Kind = Annotated[str | None, typer.Option(help="Only this kind.")]
_LOST_SHOWN = 10


@labels.command()
def add(
    files: Annotated[
        list[Path],
        typer.Argument(help="CSV or .xlsx: programme,start,end,kind,name,verdict. Or example trailers, as .jsonl."),
    ],
) -> None:
    """Add labels: every row, or none if any is faulty."""
    from orchestration.services.labels import add_files

    _say_added(add_files(configured_store(), files))


@labels.command()
def undo(addition: Annotated[int, typer.Argument(min=1, max=2**62, help="As `labels add` printed it.")]) -> None:
    """Take back one addition, and bring back the labels that it replaced."""
    from orchestration.services.labels import undo

    say(f"Took back {counted(undo(existing_store(), addition), 'label')}.")


@labels.command()
def never(
    names: list[str],
    kind: _Kind = None,
    undo: Annotated[bool, typer.Option("--undo", help="Show these names again.")] = False,
) -> None:
    """Hide names from the results of the whole archive."""
    from orchestration.services.labels import hide, unhide

    if undo:
        say(f"Removed {counted(unhide(existing_store(), names, kind), 'label')}.")
    else:
        _say_added(hide(existing_store(), names, kind))


@labels.command("list")
def list_labels(
    kind: _Kind = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="Only those whose text is gone.")] = False,
    format_: Format = None,
    output: Output = None,
) -> None:
    """List the labels, in the captions' current times. One is flagged, and unused, if its text is gone."""
    from orchestration.services.labels import TRAILER, LabelRecord, list_examples, list_labels

    if kind == TRAILER:
        columns = ["programme", "text", "flagged"]
        records = [
            {"programme": one.programme, "text": " ".join(line.text for line in one.trailer), "flagged": is_flagged}
            | one.model_dump()
            for one, is_flagged in list_examples(existing_store())
        ]
    else:
        columns = list(LabelRecord._fields)
        records = [one._asdict() for one in list_labels(existing_store(), kind)]
    lost = [record for record in records if record["flagged"]]
    write_records(lost if flagged else records, columns, format_, output)
    if lost:
        say(f"Flagged and unused, since no stored captions have their text: {counted(len(lost), 'label')}.")


@labels.command()
def remove(programmes: list[str], kind: _Kind = None) -> None:
    """Remove the labels of these programmes."""
    from orchestration.services.labels import remove

    say(f"Removed {counted(remove(existing_store(), programmes, kind), 'label')}.")


def _say_added(added: "Added") -> None:
    details = ", ".join(f"{count:,} {what}" for what, count in sorted(added.counts.items()))
    say(f"Added {counted(added.counts.total(), 'label')}{': ' if details else ''}{details}.")
    if added.moved:
        say(f"Moved to where their text is now: {counted(added.moved, 'label')}.")
    if added.lost:
        say(f"Flagged and unused, since the captions no longer have their text: {counted(len(added.lost), 'label')}.")
    for label in added.lost[:_LOST_SHOWN]:
        say(f"  {label.programme} {format_time(label.start)} {label.kind} {label.name}")
    if added.hidden:
        say(f"Judged right, but still hidden: {', '.join(added.hidden)}. See `teikei labels never --undo`.")
    if added.addition:
        say(f"To take this back: `teikei labels undo {added.addition}`.")
