"""teikei serve, teikei users."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import say, write_records
from orchestration.cli.running import open_store

if TYPE_CHECKING:
    from workers.store import Store

CONSOLE_PORT = 8420
app = typer.Typer()
users = typer.Typer(no_args_is_help=True, help="Who may log in to the console.")
app.add_typer(users, name="users")


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535)] = CONSOLE_PORT,
    address: Annotated[str, typer.Option("--address", "--host", help="Any but loopback needs users.")] = "127.0.0.1",
    host_name: Annotated[
        list[str] | None,
        typer.Option(envvar="TEIKEI_HOST_NAMES", help="A name by which browsers reach it. May be repeated."),
    ] = None,
    flower_url: Annotated[str | None, typer.Option(envvar="TEIKEI_FLOWER_URL", help="Where to link to.")] = None,
    jobs: Annotated[bool, typer.Option(help="Run waiting jobs, if no orchestrator does.")] = True,
) -> None:
    """Search, watch, review and run jobs in a browser, and serve the HTTP API."""
    serve_store(open_store(), port, address, host_name or [], flower_url, jobs)


def serve_store(
    store: "Store",
    port: int = CONSOLE_PORT,
    address: str = "127.0.0.1",
    names: Sequence[str] = (),
    flower_url: str | None = None,
    jobs: bool = True,
) -> None:
    from orchestration.daemons.console import open_site, run_console
    from workers.logs import start_logs
    from workers.settings import read_settings

    site = open_site(store, read_settings(), address, names, flower_url, jobs)
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    start_logs("console")
    run_console(site, address, port, lambda: say(f"The console of {site.store.address} is at {url}. Ctrl-C stops it."))


@users.command("add")
def add_user(
    name: str,
    role: Annotated[Literal["viewer", "reviewer", "operator"], typer.Option(help="What they may do.")] = "viewer",
) -> None:
    """Add a user, or change one's role and password. The password is asked for, or read from standard input."""
    from orchestration.services.users import add_user

    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    add_user(open_store(), name, role, password)
    say(f"{name} can log in as {role}. The console now asks everyone to log in.")


@users.command("list")
def list_users(format_: Format = None, output: Output = None) -> None:
    """List the users and their roles."""
    from orchestration.services.users import list_users

    if not write_records((user._asdict() for user in list_users(open_store())), ["name", "role"], format_, output):
        say("None.")


@users.command("remove")
def remove_user(name: str) -> None:
    """Remove a user, who is logged out at once."""
    from orchestration.services.users import remove_user

    remove_user(open_store(), name)
    say(f"Removed {name}.")
