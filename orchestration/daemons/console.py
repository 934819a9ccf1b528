"""Serves the console, and runs its jobs where no orchestrator does."""

import logging
import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Collection

import uvicorn

from orchestration.daemons.up import Service
from orchestration.engine.records import has_orchestrator, queued_ids
from orchestration.services.users import has_users
from orchestration.web.app import create_app
from orchestration.web.guard import is_loopback
from orchestration.web.site import Site
from teikei.errors import Invalid, TeikeiError, explained
from workers.settings import Settings
from workers.store import Store

_IDLE_SECONDS = 60
_STOP_SECONDS = 3  # a player keeps its connection open for as long as it likes


def open_site(
    store: Store, settings: Settings, address: str, names: Collection[str], flower_url: str | None, runs_jobs: bool
) -> Site:
    """A name of its own means that a proxy stands before it, which exposes even a server on loopback."""
    store.manifest()  # a store that can't be read is reported now, not by every request
    exposed = not all(map(is_loopback, [address, *names]))
    if exposed and not has_users(store):
        raise Invalid(
            "The console would be open to the network, and it has no login yet. "
            "Run `teikei users add NAME --role operator`, or leave out --address and --host-name."
        )
    if flower_url and not flower_url.startswith(("http://", "https://")):
        raise Invalid(f"{flower_url!r} is no address for Flower. Write it as http://HOST:5555.")
    hosts = frozenset(name.lower() for name in [address, socket.gethostname(), *names]) if exposed else frozenset()
    return Site(store, settings, exposed, hosts, flower_url, runs_jobs)


def run_console(site: Site, address: str, port: int, ready: Callable[[], None]) -> None:
    """Until interrupted."""
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise Invalid(f"The console can't listen on {address}, port {port}: {cause}. Choose another --port.") from None
    # Accepted connections inherit it. Without it, a response's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        create_app(site), log_config=None, log_level="warning", timeout_graceful_shutdown=_STOP_SECONDS
    )
    stopping = threading.Event()
    keeper = threading.Thread(target=_run_waiting_jobs, args=(site, stopping))
    keeper.start()
    try:
        ready()
        uvicorn.Server(config).run([listener])
    except KeyboardInterrupt:
        logging.getLogger(__name__).info("Stopping")
    finally:
        stopping.set()
        keeper.join()


def _run_waiting_jobs(site: Site, stopping: threading.Event) -> None:
    """The orchestrator is stopped when idle, so that its lease is free for one that has workers behind it."""
    store, orchestrator, busy = site.store, None, 0.0
    command = [sys.executable, "-P", "-m", "orchestration", "orchestrator"]
    while site.runs_jobs and not stopping.wait(0.5):
        try:
            if queued_ids(store):
                busy = time.monotonic()
                if orchestrator:
                    orchestrator.keep_running()
                elif not has_orchestrator(store):
                    orchestrator = Service("orchestrator", command, os.environ | {"TEIKEI_STORE": store.address})
            elif orchestrator and time.monotonic() > busy + _IDLE_SECONDS:
                orchestrator.stop()
                orchestrator = None
        except (TeikeiError, OSError) as error:
            logging.getLogger(__name__).warning("%s", explained(error))
            stopping.wait(10)
    if orchestrator:
        orchestrator.stop()
