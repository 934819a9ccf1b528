"""teikei worker, beat, nightly, flower, up and health."""

from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.console import CONSOLE_PORT
from orchestration.cli.options import Detach
from orchestration.cli.output import counted, say
from orchestration.cli.running import detach_job, finish, foreground_job, open_store, report_ingest

app = typer.Typer()
_Concurrency = Annotated[
    int | None, typer.Option(min=1, help="Processes for bulk work, and as many for rounds. Default: TEIKEI_WORKERS.")
]
_Port = Annotated[int, typer.Option(min=1, max=65535)]


@app.command()
def worker(concurrency: _Concurrency = None) -> None:
    """Run tasks from the broker at TEIKEI_BROKER_URL."""
    from workers.logs import start_logs
    from workers.service import run_worker
    from workers.settings import read_settings

    settings = read_settings()
    start_logs("worker")
    run_worker(settings, concurrency or settings.workers)


@app.command()
def beat() -> None:
    """Submit the nightly run once for each date, at TEIKEI_NIGHTLY_AT in TEIKEI_TIME_ZONE."""
    from orchestration.daemons.beat import run_beat
    from workers.logs import start_logs
    from workers.settings import read_settings

    start_logs("beat")
    run_beat(open_store(), read_settings())


@app.command()
def nightly(detach: Detach = False) -> None:
    """Do the nightly run now: ingest TEIKEI_INBOX, re-train, promote what is no worse, and extract."""
    from orchestration.services.nightly import run_nightly
    from schemas.jobs import NightlySpec
    from workers.settings import read_settings

    settings = read_settings()
    spec = NightlySpec(inbox=settings.inbox, fast=settings.nightly_fast)
    if detach:
        return detach_job(spec)
    with foreground_job(spec=spec) as job:
        ingested, retrainings, extracted = run_nightly(job, spec)
    if ingested:
        report_ingest(ingested)
    for retraining in retrainings:
        print(retraining)
    say(f"Extracted the passages of {counted(extracted, 'programme')}.")
    finish(job, ingested)


@app.command()
def flower(
    address: Annotated[str, typer.Option(help="Any but loopback needs TEIKEI_FLOWER_LOGIN.")] = "127.0.0.1",
    port: _Port = 5555,
) -> None:
    """Watch workers and tasks in a browser, and serve Prometheus metrics at /metrics."""
    from workers.logs import start_logs
    from workers.monitor import run_flower
    from workers.settings import read_settings

    start_logs("flower")
    run_flower(read_settings(), address, port)


@app.command()
def up(redis_port: _Port = 6390, flower_port: _Port = 5555, console_port: _Port = CONSOLE_PORT) -> None:
    """Run Redis, a worker, the orchestrator, beat, Flower and the console on this machine, until Ctrl-C."""
    import shlex

    from orchestration.daemons.up import LOOPBACK, run_services
    from workers.logs import start_logs
    from workers.settings import read_settings

    def ready(settings_file: Path) -> None:
        say(
            "\nTeikei is up. Ctrl-C stops it.\n"
            f"  The console:       http://{LOOPBACK}:{console_port}\n"
            f"  Flower:            http://{LOOPBACK}:{flower_port}\n"
            f"  In another shell:  source {shlex.quote(str(settings_file.resolve()))}\n"
            "                     teikei extract FOLDER --detach\n"
        )

    start_logs("up")
    run_services(read_settings(), redis_port, flower_port, console_port, ready)


@app.command()
def health() -> None:
    """For a container's probe: fail unless its service has lately touched TEIKEI_HEALTH_FILE."""
    from workers.health import check_health

    check_health()
