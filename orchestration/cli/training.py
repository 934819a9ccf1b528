"""teikei train, teikei evaluate."""

from pathlib import Path
from typing import Annotated, Any

import typer

from orchestration.cli.options import Detach, Fast, Force, Format, Kind, Method, MinScore, ModelName, Output
from orchestration.cli.output import check_output, chosen_format, existing_store, opened, say, write_records
from orchestration.cli.running import detach_job, foreground_job
from orchestration.cli.trailer_scores import write_trailer_scores

app = typer.Typer()
_Stages = Annotated[
    int | None, typer.Option(min=1, help="Stages of the cascade. Default: 3, or 2 in the paper's method.")
]
_Rounds = Annotated[int | None, typer.Option(min=1, help="At most so many rounds a stage.")]
_Without = Annotated[list[str] | None, typer.Option(help="Leave out a family of patterns. May be repeated.")]
_FromScratch = Annotated[bool, typer.Option("--from-scratch", help="Don't boost on from the bundled model.")]


@app.command()
def train(
    kind: Kind,
    method: Method = "default",
    name: Annotated[str | None, typer.Option(help="Default: the kind and a digest.")] = None,
    promote: Annotated[bool, typer.Option("--promote", help="Use it from now on, unless it is worse.")] = False,
    force: Force = False,
    from_scratch: _FromScratch = False,
    names: Annotated[Path | None, typer.Option(help="A text file of your own names, one a line.")] = None,
    stages: _Stages = None,
    rounds: _Rounds = None,
    min_support: Annotated[int | None, typer.Option(min=1, help="Drop patterns that fewer examples have.")] = None,
    without: _Without = None,
    detach: Detach = False,
) -> None:
    """Train a model on the store's labels, and print its name."""
    from orchestration.services import training
    from schemas.jobs import TrainSpec
    from teikei.captions.decoding import decode

    if force and not promote:
        raise typer.BadParameter("it goes with --promote", param_hint="--force")
    listed = decode(names.read_bytes(), str(names)).splitlines() if names else []
    recipe = training.make_recipe(
        kind,
        method,
        from_scratch,
        stages=stages,
        rounds=rounds,
        min_support=min_support,
        without=without or [],
        names=listed,
    )
    spec = TrainSpec(recipe=recipe, name=name, promote=promote, force=force)
    if detach:
        return detach_job(spec)
    with foreground_job(spec=spec) as job:
        model = training.train(job, spec)
    print(model.name)
    if model.comparison and model.comparison.evidence:
        say(str(model.comparison))
    if model.in_use:
        say(f"It is now the {model.kind} model.")
    else:
        say(f"Try it with --model {model.name}, and keep it with `teikei models promote {model.name}`.")


@app.command()
def evaluate(
    kind: Kind,
    model: ModelName = None,
    cross_validate: Annotated[bool, typer.Option("--cross-validate", help="Train and score in five folds.")] = False,
    by_series: Annotated[
        bool, typer.Option("--by-series", help="Cross-validate with each series in one fold.")
    ] = False,
    method: Method = "default",
    stages: _Stages = None,
    rounds: _Rounds = None,
    without: _Without = None,
    min_score: MinScore = None,
    fast: Fast = False,
    rating_sheet: Annotated[
        Path | None, typer.Option(dir_okay=False, help="For trailers: write a CSV on which people rate them blind.")
    ] = None,
    format_: Format = None,
    output: Output = None,
    detach: Detach = False,
) -> None:
    """Score a model on labelled programmes that it was not trained on. If there are none, cross-validate."""
    from orchestration.services import training
    from schemas.jobs import EvaluateSpec

    recipe = training.make_recipe(kind, method, True, stages=stages, rounds=rounds, without=without or [])
    retrain = cross_validate or by_series or method != "default" or stages or rounds or without
    if model and retrain:
        raise typer.BadParameter("a trained model is scored as it is; drop the training options", param_hint="--model")
    if rating_sheet and (recipe.kind != "trailer" or detach):
        raise typer.BadParameter("it is for trailers, and not for a detached job", param_hint="--rating-sheet")
    spec = EvaluateSpec(
        recipe=recipe, model=model, cross_validate=bool(retrain), by_series=by_series, min_score=min_score, fast=fast
    )
    if detach:
        return detach_job(spec, output)
    check_output(output, format_)
    check_output(rating_sheet, formats={"csv": (".csv",)})
    with foreground_job(existing_store(), spec=spec) as job:
        report, seen_by = training.evaluate(job, spec)
    if seen_by:
        say(f"{seen_by} was trained on every labelled programme, so its method was cross-validated instead.")
    if recipe.kind == "trailer":
        write_trailer_scores(report, format_, output, rating_sheet)
    elif chosen_format(format_, output) == "table":
        with opened(output) as file:
            file.write(_as_text(report))
    else:
        write_records([report], [], format_, output)


def _as_text(report: dict[str, Any]) -> str:
    subject = report.get("model") or f"The {report['method']} method in {report['folds']} folds"
    lines = [f"{subject}: {report['labels']:,} {report['kind']} passages in {report['programmes']:,} unseen programmes"]
    if seen := report.get("seen_by_networks"):
        lines[0] = lines[0].replace(" unseen", "")
        lines.append(f"The bundled networks were trained on {seen:,} of them, so these scores are not held out.")
    for stage in report["stages"]:
        lines += ["", f"{'After stage ' + str(stage['stage']):<20}{'precision':>22}{'recall':>22}"]
        for table in ("keys_in_passages", "keys_outside", "sentences"):
            cells = (f"{part:,}/{whole:,} ({part / max(whole, 1):.1%})" for part, whole in stage[table].values())
            lines.append(f"  {table.replace('_', ' '):<18}" + "".join(f"{cell:>22}" for cell in cells))
        for name, (low, high) in stage["intervals"].items():
            lines.append(f"  {name.replace('_', ' '):<18}{stage[name]:>6.3f}  (95%: {low:.3f} to {high:.3f})")
    if "in_use" in report:
        lines += ["", *_beside(report["in_use"])]
    return "\n".join(lines) + "\n"


def _beside(in_use: dict[str, Any]) -> list[str]:
    if not in_use["scores"]:
        return [f"The model in use, {in_use['model']}, was trained on every labelled programme, so it has no score."]
    lines = [
        f"Beside the model in use: {in_use['labels']:,} passages in {in_use['programmes']:,} unseen programmes",
        f"  {'precision':>9}{'recall':>8}{'f1':>7}",
    ]
    for row in in_use["scores"]:
        note = " (in use)" if row["model"] == in_use["model"] else ""
        lines.append(f"  {row['precision']:>9.3f}{row['recall']:>8.3f}{row['f1']:>7.3f}  {row['model']}{note}")
    return lines
