"""A pool of processes on this machine."""

import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Pipe, wait

from orchestration.engine.pools import PROCESS_DIED, Call, Finished
from schemas.messages import Message, Outcome, Request
from teikei.errors import TeikeiError
from workers.local import answer
from workers.tasks import TaskCrashed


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
        self.call: Call | None = None

    def end(self) -> None:
        self.child.kill()
        self.child.wait()
        self.pipe.close()


class LocalPool:
    """Processes start when they are first needed. Work that would use only one is done in the driver's own."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self.waiting: str | None = None
        self._processes: dict[int, _Process] = {}
        self._unsent: list[Call] = []
        self._finished: list[Finished] = []

    def has_room(self, pinned: bool) -> bool:
        return not self._finished and (pinned or not self._unsent)

    def send(self, call: Call, alone: bool) -> None:
        if self.slots == 1 or (alone and not self._processes):
            self._finished.append((call, _reply_or_error(call, answer(_request(call)))))
        else:
            self._unsent.append(call)
            self._hand_out()

    def receive(self) -> list[Finished]:
        finished, self._finished = self._finished, []
        busy = [(slot, process, process.call) for slot, process in self._processes.items() if process.call]
        ready = wait([process.pipe for _, process, _ in busy], 0 if finished else 0.25)
        for slot, process, call in busy:
            if process.pipe in ready:
                process.call = None
                try:
                    finished.append((call, _reply_or_error(call, Outcome.decode(process.pipe.recv_bytes()))))
                except (EOFError, OSError):
                    finished.append((call, TaskCrashed(PROCESS_DIED)))
                    self._processes.pop(slot).end()
        self._hand_out()
        return finished

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].end()

    def _hand_out(self) -> None:
        for call in list(self._unsent):
            affinity = call.task.affinity()
            slots = range(self.slots) if affinity is None else [affinity % self.slots]
            slot = next((s for s in slots if s not in self._processes or self._processes[s].call is None), None)
            if slot is not None:
                if slot not in self._processes:
                    self._processes[slot] = _Process()
                self._unsent.remove(call)
                self._processes[slot].call = call
                with suppress(ConnectionError):  # `receive` finds that it has died
                    self._processes[slot].pipe.send_bytes(_request(call).encode())


def _request(call: Call) -> Request:
    return Request(task=call.task.name, store=call.store, job=call.job, label=call.label, data=call.task.encode())


def _reply_or_error(call: Call, outcome: Outcome) -> Message | Exception:
    if outcome.state == "done":
        return call.task.reply.decode(outcome.data)
    return TeikeiError(outcome.error) if outcome.state == "failed" else TaskCrashed(outcome.error)
