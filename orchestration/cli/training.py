"""teikei train, teikei evaluate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from orchestration.cli.options import Detach, Fast, Format, Kind, Method, MinScore, ModelName, Output
from orchestration.cli.output import chosen_format, opened, say, write_records
from orchestration.cli.running import detach_job, foreground_job
from orchestration.cli.trailer_scores import write_trailer_scores

if TYPE_CHECKING:
    from schemas.jobs import Recipe

app = typer.Typer()
_Stages = Annotated[int | None, typer.Option(min=1, help="Stages of the cascade. Default: 2.")]
_Rounds = Annotated[int | None, typer.Option(min=1, help="At most so many rounds a stage.")]
_Without = Annotated[list[str] | None, typer.Option(help="Leave out a family of patterns. May be repeated.")]
_FromScratch = Annotated[bool, typer.Option("--from-scratch", help="Don't boost on from the bundled model.")]


@app.command()
def train(
    kind: Kind,
    method: Method = "default",
    name: Annotated[str | None, typer.Option(help="Default: the kind and a digest.")] = None,
    promote: Annotated[bool, typer.Option("--promote", help="Use it from now on.")] = False,
    from_scratch: _FromScratch = False,
    names: Annotated[Path | None, typer.Option(help="A text file of your own names, one a line.")] = None,
    stages: _Stages = None,
    rounds: _Rounds = None,
    min_support: Annotated[int | None, typer.Option(min=1, help="Drop patterns that fewer examples have.")] = None,
    without: _Without = None,
    detach: Detach = False,
) -> None:
    """Train a model on the store's labels, and print its name."""
    from orchestration.pipelines.standard_jobs import train_job
    from schemas.jobs import TrainSpec
    from teikei.captions.decoding import decode

    listed = decode(names.read_bytes(), str(names)).splitlines() if names else []
    recipe = _recipe(
        kind,
        method,
        from_scratch,
        stages=stages,
        rounds=rounds,
        min_support=min_support,
        without=without or [],
        names=listed,
    )
    spec = TrainSpec(recipe=recipe, name=name, promote=promote)
    if detach:
        return detach_job(spec)
    with foreground_job(spec=spec) as job:
        model = train_job(job, spec)
    print(model.name)
    in_use = job.store.manifest().promoted.get(model.kind) == model.name
    say(
        f"It is now the {model.kind} model."
        if in_use
        else f"Try it with --model {model.name}, and keep it with `teikei models promote {model.name}`."
    )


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
    from orchestration.pipelines.standard_jobs import evaluate_job
    from schemas.jobs import EvaluateSpec

    recipe = _recipe(kind, method, True, stages=stages, rounds=rounds, without=without or [])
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
    with foreground_job(spec=spec) as job:
        report = evaluate_job(job, spec)
    if seen_by := job.result.get("seen_by"):
        say(f"{seen_by} was trained on every labelled programme, so its method was cross-validated instead.")
    if recipe.kind == "trailer":
        write_trailer_scores(report, format_, output, rating_sheet)
    elif chosen_format(format_, output) == "table":
        with opened(output) as file:
            file.write(_as_text(report))
    else:
        write_records([report], [], format_, output)


def _recipe(kind: str, method: str, from_scratch: bool, **settings: Any) -> "Recipe":
    from schemas.jobs import Recipe
    from teikei.labels import read_kind
    from teikei.models import bundled_kinds

    kind = read_kind(kind)
    base = "bundled" if kind in bundled_kinds() and method == "default" and not from_scratch else None
    return Recipe.model_validate({"kind": kind, "method": method, "base": base, **settings})


def _as_text(report: dict[str, Any]) -> str:
    subject = report.get("model") or f"The {report['method']} method in {report['folds']} folds"
    lines = [f"{subject}: {report['labels']:,} {report['kind']} passages in {report['programmes']:,} unseen programmes"]
    for stage in report["stages"]:
        lines += ["", f"{'After stage ' + str(stage['stage']):<20}{'precision':>22}{'recall':>22}"]
        for table in ("keys_in_passages", "keys_outside", "sentences"):
            cells = (f"{part:,}/{whole:,} ({part / max(whole, 1):.1%})" for part, whole in stage[table].values())
            lines.append(f"  {table.replace('_', ' '):<18}" + "".join(f"{cell:>22}" for cell in cells))
        for name, (low, high) in stage["intervals"].items():
            lines.append(f"  {name.replace('_', ' '):<18}{stage[name]:>6.3f}  (95%: {low:.3f} to {high:.3f})")
    return "\n".join(lines) + "\n"
