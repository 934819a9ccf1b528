"""teikei labels."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import counted, existing_store, say, write_records
from orchestration.cli.running import open_store

app = typer.Typer()
labels = typer.Typer(no_args_is_help=True, help="What models are trained on.")
app.add_typer(labels, name="labels")
_Kind = Annotated[str | None, typer.Option(help="Only this kind.")]


@labels.command()
def add(
    files: Annotated[
        list[Path], typer.Argument(help="CSV: programme,start,end,kind,name,verdict. Or example trailers, as .jsonl.")
    ],
) -> None:
    """Add labels: every row, or none if any is faulty."""
    from orchestration.archive.example_trailers import add_examples, holds_examples, read_example_files
    from orchestration.archive.labels import add_label_files
    from orchestration.archive.search_index import prepare_index

    store, tables = open_store(), [file for file in files if not holds_examples(file)]
    examples = read_example_files(store, [file for file in files if holds_examples(file)])
    added = Counter(f"{label.kind} {label.verdict}" for label in (add_label_files(store, tables) if tables else ()))
    add_examples(store, examples)
    added.update("trailer" for _ in examples)
    details = ", ".join(f"{count:,} {what}" for what, count in sorted(added.items()))
    say(f"Added {counted(added.total(), 'label')}{': ' * bool(added)}{details}.")
    prepare_index(store)


@labels.command("list")
def list_labels(kind: _Kind = None, format_: Format = None, output: Output = None) -> None:
    """List the labels. One is flagged, and unused, if its programme has changed since it was added."""
    from orchestration.archive.example_trailers import list_examples
    from orchestration.archive.labels import flagged, stored_labels
    from orchestration.archive.programmes import Archive

    archive = Archive(existing_store())
    if kind == "trailer":
        write_records(list_examples(archive), ["programme", "text", "flagged"], format_, output)
        return
    table = stored_labels(archive.store, archive.manifest)
    table = table.append_column("flagged", flagged(archive, table)).drop_columns("digest")
    columns = [name for name in table.column_names if name != "found"]
    write_records((row for row in table.to_pylist() if kind in (None, row["kind"])), columns, format_, output)


@labels.command()
def remove(programmes: list[str], kind: _Kind = None) -> None:
    """Remove the labels of these programmes."""
    from orchestration.archive.example_trailers import remove_examples
    from orchestration.archive.labels import remove_labels

    store = open_store()
    examples = remove_examples(store, programmes) if kind in (None, "trailer") else 0
    say(f"Removed {counted(remove_labels(store, programmes, kind) + examples, 'label')}.")
