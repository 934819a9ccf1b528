"""Starts Flower. It only watches: jobs are steered with `teikei jobs`."""

import ipaddress
import logging

from flower.app import Flower
from flower.options import options
from flower.urls import settings as web_settings

from teikei.errors import TeikeiError
from workers.broker import parse_address
from workers.celery_app import make_app
from workers.settings import Settings


def run_flower(settings: Settings, address: str, port: int) -> None:
    """Serves until interrupted. Flower's own command is not used: its variables and files could undo the login."""
    app, login = make_app(settings), settings.flower_login
    if not login and not _is_loopback(address):
        raise TeikeiError(
            f"Flower on {address!r} would be open to the network. Set TEIKEI_FLOWER_LOGIN to user:password, "
            "or leave out --address."
        )
    options.address, options.port, options.basic_auth = address, port, [login] if login else []
    options.read_only = True
    # Job, stage, round and shard are in `args`. In the name, they would give Prometheus a series for every task.
    options.tasks_columns = "name,kwargs,args,state,exception,received,runtime,worker,uuid"
    options.max_tasks, options.purge_offline_workers = 20_000, 600
    flower = Flower(capp=app, options=options, **web_settings)
    try:
        flower.start_http_server()
    except OSError as error:
        raise TeikeiError(
            f"Flower can't listen on {address}, port {port}: {error.strerror}. Choose another --address or --port."
        ) from None
    broker = parse_address(settings.needed_broker_url()).shown
    logging.getLogger(__name__).info("Listening on %s, port %d, for %s", address, port, broker)
    try:
        flower.start()
    except KeyboardInterrupt:
        flower.stop()


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"
