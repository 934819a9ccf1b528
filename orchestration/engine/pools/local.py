"""A pool of processes on this machine."""

import subprocess
import sys
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Pipe, wait

from orchestration.engine.pools import LOST
from schemas.messages import Outcome, Request
from workers.tasks import execute


class _Process:
    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        # -P keeps a user's own schemas.py out of the path. Its own session keeps Ctrl-C for the driver alone.
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", "workers.local", str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        theirs.close()
        self.ticket: str | None = None

    def end(self) -> None:
        self.child.kill()
        self.child.wait()
        self.pipe.close()


class LocalPool:
    """Processes start when they are first needed. Work that would use only one is done in the driver's own."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self.trouble: str | None = None
        self._processes: dict[int, _Process] = {}
        self._waiting: dict[str, tuple[Request, int | None]] = {}
        self._done: list[tuple[str, Outcome]] = []
        self._numbers = count()

    def has_room(self, urgent: bool) -> bool:
        return not self._done and (urgent or not self._waiting)

    def send(self, request: Request, affinity: int | None, alone: bool) -> str:
        ticket = str(next(self._numbers))
        if self.slots == 1 or (alone and not self._processes):
            self._done.append((ticket, execute(request)))
        else:
            self._waiting[ticket] = request, affinity
            self._hand_out()
        return ticket

    def receive(self) -> list[tuple[str, Outcome]]:
        done, self._done = self._done, []
        busy = {slot: process for slot, process in self._processes.items() if process.ticket is not None}
        ready = wait([process.pipe for process in busy.values()], 0 if done else 0.25)
        for slot, process in busy.items():
            if process.pipe in ready:
                ticket, process.ticket = str(process.ticket), None
                try:
                    done.append((ticket, Outcome.decode(process.pipe.recv_bytes())))
                except (EOFError, OSError):
                    done.append((ticket, LOST))
                    self._processes.pop(slot).end()
        self._hand_out()
        return done

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].end()

    def _hand_out(self) -> None:
        for ticket, (request, affinity) in list(self._waiting.items()):
            slots = range(self.slots) if affinity is None else [affinity % self.slots]
            slot = next((s for s in slots if s not in self._processes or self._processes[s].ticket is None), None)
            if slot is not None:
                if slot not in self._processes:
                    self._processes[slot] = _Process()
                del self._waiting[ticket]
                self._processes[slot].ticket = ticket
                with suppress(ConnectionError):  # `receive` finds that it has died
                    self._processes[slot].pipe.send_bytes(request.encode())
