"""teikei models."""

from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import chosen_format, opened, printable, say, write_records
from orchestration.cli.running import open_store

app = typer.Typer()
models = typer.Typer(no_args_is_help=True, help="The trained and bundled models.")
app.add_typer(models, name="models")


@models.command("list")
def list_models(format_: Format = None, output: Output = None) -> None:
    """List the models, oldest first."""
    from orchestration.archive.models import list_models

    write_records(
        list_models(open_store().manifest()), ["name", "kind", "method", "created", "in_use"], format_, output
    )


@models.command()
def show(
    name: str,
    patterns: Annotated[int, typer.Option(min=0, help="How many patterns of each part.")] = 15,
    format_: Format = None,
) -> None:
    """Show a model's data, scores and strongest patterns."""
    from orchestration.archive.models import describe_model

    record = describe_model(open_store(), name, patterns)
    if chosen_format(format_, None) != "table":
        write_records([record], [], format_, None)
        return
    lines = [f"{record['name']}: {record['kind']}, by the {record['method']} method"]
    for title, field in (("Trained on", "data"), ("Held out", "scores")):
        lines += [f"{title}: " + ", ".join(f"{key} {value:,g}" for key, value in record[field].items())] * bool(
            record[field]
        )
    for part in record["parts"]:
        lines += ["", f"{part['name']}: {part['stumps']:,} stumps from {part['rounds']} rounds"]
        lines += [f"  {stump['vote']:+.2f}  {stump['pattern']}" for stump in part["strongest"]]
    print(printable("\n".join(lines)))


@models.command()
def promote(name: str) -> None:
    """Use this model from now on. Promoting an earlier one rolls back."""
    from orchestration.archive.publishing import promote

    model = promote(open_store(), name)
    say(f"{model.name} is now the {model.kind} model.")


@models.command()
def export(name: str, output: Output = None) -> None:
    """Print the model itself, as JSON."""
    from orchestration.archive.models import named_model

    store = open_store()
    with opened(output) as file:
        file.write(named_model(store.manifest(), name).load(store).to_bytes().decode())


@models.command("import")
def import_model(
    file: Path, name: Annotated[str | None, typer.Option(help="Default: the kind and a digest.")] = None
) -> None:
    """Add a model that was exported from another store, and print its name."""
    from orchestration.archive.models import save_model
    from teikei.models import read_model

    print(save_model(open_store(), read_model(file.read_bytes(), str(file)), name).name)
