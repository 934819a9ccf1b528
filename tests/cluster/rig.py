"""The command line, with faults that a test switches on by writing files into the working folder.

gate    a regular expression: a task whose label matches writes it to `held-PID`, and waits until the gate changes
poison  text: a task whose request holds it kills its process
slow    a regular expression: a task whose label matches takes a second longer
twice   every task is sent twice; if it says "run", workers also run both deliveries

Each task that a worker finishes adds its label to `finished.log`.
"""

import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path

from celery import Celery

from orchestration.cli.app import main
from workers import celery_app

execute, send_task = celery_app.execute, Celery.send_task


def switch(name):
    with suppress(FileNotFoundError):
        return Path(name).read_text()


def rigged_execute(request):
    if (poison := switch("poison")) and poison.encode() in request.data:
        os.kill(os.getpid(), signal.SIGKILL)
    while (gate := switch("gate")) and re.search(gate, request.label):
        (draft := Path(f"draft-{os.getpid()}")).write_text(request.label)
        draft.replace(f"held-{os.getpid()}")
        time.sleep(0.05)
    if (slow := switch("slow")) and re.search(slow, request.label):
        time.sleep(1)
    outcome = execute(request)
    with suppress(OSError), Path("finished.log").open("a") as log:
        log.write(f"{request.label}\n")
    return outcome


def rigged_send_task(*arguments, **options):
    for _ in range(2 if switch("twice") else 1):
        send_task(*arguments, **options)


if __name__ == "__main__":
    celery_app.execute, Celery.send_task = rigged_execute, rigged_send_task
    if switch("twice") == "run":
        celery_app._CLAIM = "return true"
    main()
