"""Every service on one machine, with a Redis of their own."""

import logging
import os
import re
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from orchestration.engine.pools.nodes import live_nodes
from teikei.errors import TeikeiError
from workers.local import end_with_parent
from workers.settings import Settings
from workers.store import Store

LOOPBACK = "127.0.0.1"
_START_SECONDS = 180
_STOP_SECONDS = 10
_RESTART_SECONDS = 5
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Service:
    def __init__(self, name: str, command: Sequence[str], env: dict[str, str], stdin: str = "") -> None:
        self.name, self._command, self._env, self._stdin = name, command, env, stdin
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        # In a session of its own, so that Ctrl-C reaches only this process, which stops the services in order.
        self.process = subprocess.Popen(
            self._command,
            env=self._env,
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            start_new_session=True,
            preexec_fn=partial(end_with_parent, signal.SIGTERM),
        )
        assert self.process.stdin
        with suppress(BrokenPipeError), self.process.stdin as pipe:
            pipe.write(self._stdin.encode())

    def keep_running(self) -> None:
        if time.monotonic() > self._started + _RESTART_SECONDS and (status := self.process.poll()) is not None:
            logging.getLogger(__name__).warning("%s ended with status %d; starting it again", self.name, status)
            self.stop()
            self._start()

    def stop(self) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)  # a worker's pool too
        self.process.wait()


def run_services(
    settings: Settings, redis_port: int, flower_port: int, console_port: int, ready: Callable[[Path], None]
) -> None:
    """Until interrupted. `ready` gets the file of settings with which other shells reach these services."""
    if not shutil.which("redis-server"):
        raise TeikeiError("redis-server is not installed. Run `apt install redis-server` or `brew install redis`.")
    _check_free({"--redis-port": redis_port, "--flower-port": flower_port, "--console-port": console_port})
    store = Store(settings.store)
    store.manifest()  # a store that can't be read is reported once, not by every service
    file = settings.cache / f"up-{redis_port}.env"
    password = _earlier_password(file) or secrets.token_hex(16)
    shared = {"TEIKEI_STORE": store.address, "TEIKEI_BROKER_URL": f"redis://:{password}@{LOOPBACK}:{redis_port}/0"}
    _write_private(file, "".join(f"export {name}={shlex.quote(value)}\n" for name, value in shared.items()))
    # On standard input, since any user can read a command line. Nothing in Redis is worth saving.
    configuration = f'bind {LOOPBACK}\nport {redis_port}\nrequirepass {password}\nsave ""\nlogfile {os.devnull}\n'

    signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGHUP) or signal.default_int_handler)  # unless under nohup
    with ExitStack() as stack:
        services: list[Service] = []

        def start(name: str, command: Sequence[str], stdin: str = "") -> None:
            services.append(Service(name, command, os.environ | shared, stdin))
            stack.callback(services[-1].stop)

        try:
            start("Redis", ["redis-server", "-"], configuration)
            _wait_until(partial(_listens, redis_port), services)
            flower = ["flower", f"--port={flower_port}"]
            console = ["serve", f"--port={console_port}", f"--flower-url=http://{LOOPBACK}:{flower_port}", "--no-jobs"]
            for name, *options in (flower, console, ["worker"], ["orchestrator"], ["beat"]):
                start(name, [sys.executable, "-P", "-m", "orchestration", name, *options])
            own = settings.model_copy(update={"broker_url": shared["TEIKEI_BROKER_URL"]})
            _wait_until(
                lambda: _listens(flower_port) and _listens(console_port) and not live_nodes(own).fault(), services
            )
            ready(file)
            while True:
                time.sleep(0.5)
                for service in services:
                    service.keep_running()
        except KeyboardInterrupt:
            logging.getLogger(__name__).info("Stopping")
        finally:
            for stop_signal in _STOP_SIGNALS:  # a second Ctrl-C must not leave half of them running
                signal.signal(stop_signal, signal.SIG_IGN)


def _check_free(ports: dict[str, int]) -> None:
    with ExitStack() as stack:
        for option, port in ports.items():
            try:
                stack.enter_context(socket.create_server((LOOPBACK, port)))
            except OSError as error:
                raise TeikeiError(
                    f"Port {port}: {os.strerror(error.errno or 0)}. Stop what is using it, or give another {option}."
                ) from None


def _earlier_password(file: Path) -> str | None:
    """The last run's password, so that open shells still reach Redis after a restart."""
    found = file.exists() and re.search(r"redis://:([0-9a-f]{32})@", file.read_text())
    return found[1] if found else None


def _write_private(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    file.touch(0o600, exist_ok=False)
    file.write_text(text)


def _wait_until(condition: Callable[[], bool], services: Sequence[Service]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while True:
        met = condition()
        if ended := [service.name for service in services if service.process.poll() is not None]:
            raise TeikeiError(f"{ended[0]} could not start. See its message above.")
        if met:
            return
        if time.monotonic() > deadline:
            raise TeikeiError(f"The services were not ready in {_START_SECONDS} s. See their messages above.")
        time.sleep(0.25)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
