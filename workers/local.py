"""A process of the local pool. It answers requests until its driver closes the pipe or dies."""

import ctypes
import gc
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from schemas.messages import Outcome, Request
from teikei.errors import TeikeiError, explained
from workers.tasks import TaskCrashed, run_task, task_class

_SET_PARENT_DEATH_SIGNAL = 1


def end_with_parent(by: signal.Signals) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, by)


def answer(request: Request) -> Outcome:
    try:
        reply = run_task(request.store, task_class(request.task).decode(request.data), request.job, request.label)
    except (TeikeiError, OSError) as error:
        return Outcome(state="failed", error=explained(error))
    except TaskCrashed as error:
        return Outcome(state="crashed", error=str(error))
    return Outcome(state="done", data=reply.encode())


def serve(pipe: Connection) -> None:
    end_with_parent(signal.SIGKILL)
    gc.set_threshold(100_000)  # or collections slow the loading of numba by a fifth
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send_bytes(answer(Request.decode(pipe.recv_bytes())).encode())


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
