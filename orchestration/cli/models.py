"""teikei models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestration.cli.options import Force, Format, Kind, Output
from orchestration.cli.output import (
    check_output,
    chosen_format,
    configured_store,
    existing_store,
    opened,
    printable,
    say,
    write_records,
)
from orchestration.cli.running import foreground_job

if TYPE_CHECKING:
    from workers.store import Store

app = typer.Typer()
models = typer.Typer(no_args_is_help=True, help="The trained and bundled models.")
app.add_typer(models, name="models")


@models.command("list")
def list_models(format_: Format = None, output: Output = None) -> None:
    """List the models, oldest first."""
    from orchestration.services.models import ListedModel, list_models

    write_records((one._asdict() for one in list_models(_store(output))), ListedModel._fields, format_, output)


@models.command()
def show(
    name: str,
    patterns: Annotated[int, typer.Option(min=0, help="How many patterns of each part.")] = 15,
    format_: Format = None,
) -> None:
    """Show a model's data, scores and strongest patterns."""
    from orchestration.services.models import describe_model

    model = describe_model(configured_store(), name, patterns)
    if chosen_format(format_, None) != "table":
        parts = [part._asdict() | {"strongest": [one._asdict() for one in part.strongest]} for part in model.parts]
        write_records([model._asdict() | {"parts": parts}], [], format_, None)
        return
    lines = [f"{model.name}: {model.kind}, by the {model.method} method"]
    for title, figures in (("Trained on", model.data), ("Held out", model.scores)):
        if figures:
            lines.append(f"{title}: " + ", ".join(f"{key} {value:,g}" for key, value in figures.items()))
    for part in model.parts:
        lines += ["", f"{part.name}: {part.stumps:,} stumps from {part.rounds} rounds"]
        lines += [f"  {stump.vote:+.2f}  {stump.pattern}" for stump in part.strongest]
    print(printable("\n".join(lines)))


@models.command()
def compare(name: str, format_: Format = None) -> None:
    """Compare a model with the one in use, as promoting it would, and change nothing."""
    from orchestration.services.models import compare_model

    with foreground_job(existing_store()) as job:
        comparison = compare_model(job, name)
    if chosen_format(format_, None) != "table":
        write_records([comparison.model_dump()], [], format_, None)
    elif comparison.refusal:
        print(f"{comparison} It would not be promoted, since {comparison.refusal}.")
    else:
        print(f"{comparison} It may be promoted.")


@models.command()
def promote(name: str, force: Force = False) -> None:
    """Use this model from now on, unless it is worse than the one in use."""
    from orchestration.services.models import promote_model
    from schemas.jobs import PromoteSpec

    spec = PromoteSpec(model=name, force=force)
    with foreground_job(existing_store(), spec=spec) as job:
        comparison = promote_model(job, spec)
    if comparison.evidence:
        say(str(comparison))
    _say_in_use(comparison.model, comparison.kind)


@models.command()
def rollback(kind: Kind) -> None:
    """Go back to the model that was in use before the last promotion."""
    from orchestration.services.models import roll_back

    model = roll_back(existing_store(), kind)
    _say_in_use(model.name, model.kind)


@models.command()
def export(name: str, output: Output = None) -> None:
    """Print the model itself, as JSON."""
    from orchestration.services.models import export_model

    check_output(output, formats={"json": (".json",)})
    data = export_model(configured_store() if name.startswith("bundled-") else _store(output), name)
    with opened(output) as file:
        file.write(data.decode())


@models.command("import")
def import_model(
    file: Path, name: Annotated[str | None, typer.Option(help="Default: the kind and a digest.")] = None
) -> None:
    """Add a model that was exported from another store, and print its name."""
    from orchestration.services.models import import_model

    print(import_model(configured_store(), file.read_bytes(), str(file), name))


def _store(output: Path | None) -> "Store":
    """The bundled models can be seen with no store. But they must not replace a file because of a mistyped address."""
    return existing_store() if output and output.exists() else configured_store()


def _say_in_use(name: str, kind: str) -> None:
    command = "trailer" if kind == "trailer" else "extract"
    say(f"{name} is now the {kind} model. `teikei {command}` runs it on the programmes that it has not read.")
