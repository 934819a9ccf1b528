"""teikei chapters."""

import typer

from orchestration.cli.options import Detach, Format, Output, Paths, Prefix
from orchestration.cli.output import check_output, chosen_format, counted, existing_store, say, write_records
from orchestration.cli.passages import with_positions
from orchestration.cli.running import detach_job, finish, foreground_job, report_ingest

app = typer.Typer()
COLUMNS = ("programme", "start", "end", "sort", "title")


@app.command()
def chapters(
    paths: Paths = None, prefix: Prefix = None, format_: Format = None, output: Output = None, detach: Detach = False
) -> None:
    """Ingest the paths, then find and store their chapters. With no path, the whole archive's."""
    from orchestration.services.chapters import find_chapters
    from schemas.jobs import ChaptersSpec

    spec = ChaptersSpec(paths=paths or [], prefix=prefix)
    if detach:
        return detach_job(spec, output)
    check_output(output, format_, paths)
    with foreground_job(None if paths else existing_store(), spec=spec) as job:
        done = find_chapters(job, spec)
    if done.ingested:
        report_ingest(done.ingested)
    records = map(with_positions, done.chapters) if chosen_format(format_, output) == "table" else done.chapters
    say(f"{counted(write_records(records, COLUMNS, format_, output), 'chapter')}.")
    finish(job, done.ingested)
