"""teikei demo, teikei extract."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.options import Detach, Fast, Format, MinScore, ModelName, Output, Paths, Prefix
from orchestration.cli.output import Record, check_output, chosen_format, counted, existing_store, say, write_records
from orchestration.cli.running import detach_job, finish, foreground_job, report_ingest
from orchestration.cli.trailers import write_trailers

app = typer.Typer()
COLUMNS = ("programme", "start", "end", "kind", "name", "score", "text")


@app.command()
def demo(
    keep: Annotated[Path | None, typer.Option(help="Keep the demo's store in this new folder.")] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Then serve the web console on it.")] = False,
) -> None:
    """Ingest the sample archive, train, extract and show the results, in a store of its own."""
    import shlex
    import tempfile

    from orchestration.cli.console import serve_store
    from orchestration.services.demo import complete_demo, run_demo
    from workers.store import Store

    if keep and keep.exists() and (keep.is_file() or any(keep.iterdir())):
        raise typer.BadParameter(f"{keep} is not empty; name a new folder", param_hint="--keep")
    say("Training a place model on the sample archive. The first run also compiles Teikei's kernels.")
    with tempfile.TemporaryDirectory(prefix="teikei-demo-") as folder:
        with foreground_job(Store(str(keep or folder)), local=True) as job:
            passages, report, trailers = run_demo(job)
            if keep or serve:
                complete_demo(job)
        write_passages(passages, "table", None)
        write_trailers(trailers, "table", None)
        say(
            f"These {report['programmes']} programmes were not trained on: precision {report['precision']:.2f}, "
            f"recall {report['recall']:.2f}. The sample is model-written and model-labelled.\n"
            "Next, with the bundled models and your own captions: teikei extract FOLDER, then teikei serve"
        )
        if serve:
            return serve_store(job.store)
    command = f"TEIKEI_STORE={shlex.quote(str(keep))} teikei serve" if keep else "teikei demo --serve"
    say(f"To open this sample in the web console: {command}")


@app.command()
def extract(
    paths: Paths = None,
    kind: Annotated[list[str] | None, typer.Option(help="May be repeated. Default: every kind with a model.")] = None,
    model: ModelName = None,
    min_score: MinScore = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the patterns behind each passage.")] = False,
    all_versions: Annotated[bool, typer.Option("--all-versions", help="Repeat a passage for each version.")] = False,
    fast: Fast = False,
    prefix: Prefix = None,
    format_: Format = None,
    output: Output = None,
    detach: Detach = False,
) -> None:
    """Ingest the paths, then find and store their passages. With no path, the whole archive's."""
    from orchestration.services import extraction
    from schemas.jobs import ExtractSpec
    from teikei.labels import read_kind

    kinds = [read_kind(one) for one in kind or []]
    spec = ExtractSpec(paths=paths or [], prefix=prefix, kinds=kinds, model=model, reasons=explain, fast=fast)
    if detach:
        return detach_job(spec, output)
    check_output(output, format_, paths)
    with foreground_job(None if paths else existing_store(), spec=spec) as job:
        done = extraction.extract(job, spec, min_score, all_versions)
    if done.ingested:
        report_ingest(done.ingested)
    say(f"{counted(write_passages(done.passages, format_, output), 'passage')}.")
    for name in done.trials:
        say(f"{name} is not in use, so search and exports are unchanged. `teikei models promote {name}` changes them.")
    finish(job, done.ingested)


def write_passages(passages: Iterable[Record], format_: str | None, output: Path | None) -> int:
    as_table = chosen_format(format_, output) == "table"
    return write_records(map(_for_table, passages) if as_table else passages, COLUMNS, format_, output)


def _for_table(passage: Record) -> Record:
    lines = [passage["text"], *(f"・{sentence}" for sentence in passage.get("why", ()))]
    for reason in passage.get("reasons") or ():
        words = f"「{reason['words']}」" if reason["words"] else ""
        lines.append(f"  {reason['vote']:+.2f} {reason['pattern']}{words}")
    return {**with_positions(passage), "text": "\n".join(lines)}


def with_positions(record: Record) -> Record:
    """For a table: sentence numbers stand in for times where the source has none."""
    untimed = {"start": f"#{record['first_sentence']}", "end": f"#{record['last_sentence']}"}
    return {**record, **untimed} if record["start"] is None else record
