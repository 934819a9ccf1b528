"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
import os
import signal
import sys
from typing import Annotated

import typer

from orchestration.cli import (
    archive,
    catalogue,
    chapters,
    console,
    daemons,
    exports,
    jobs,
    labels,
    models,
    passages,
    places,
    rendering,
    review,
    search,
    spots,
    text,
    trailers,
    training,
)
from teikei.errors import TeikeiError, explained

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for commands in (
    passages,
    chapters,
    search,
    review,
    exports,
    trailers,
    spots,
    rendering,
    archive,
    labels,
    catalogue,
    places,
    training,
    models,
    jobs,
    console,
    daemons,
    text,
):
    app.add_typer(commands.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        from workers.version import code_version

        print(f"teikei {version('teikei')} ({code_version()})")
        raise typer.Exit


@app.callback()
def teikei(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find the passages of Japanese captions that present a place or a person, and compose trailers.

    TEIKEI_STORE says where everything is kept (default ./teikei-store). With TEIKEI_BROKER_URL set, work runs on
    Celery; without it, in TEIKEI_WORKERS local processes. Start with `teikei demo`.
    """


def run(arguments: list[str]) -> None:
    """Runs one command. It always ends in SystemExit, with the command's status."""
    try:
        app(arguments, prog_name="teikei")
    except (TeikeiError, OSError, MemoryError) as error:
        from orchestration.cli.output import say

        say(f"Error: {explained(error)}")
        sys.exit(1)


def main() -> None:
    """Sets the process up for a command, and runs it."""
    # One process to a core: a library's own threads would only compete with the other processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] == ["extract"]:
        # Arrow's own allocator would hold on to 100 MB that numpy and the networks can't use.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Searching the libraries' objects for garbage, as they load and again at exit, is a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    run(sys.argv[1:])
