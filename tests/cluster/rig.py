"""The command line, with faults that a test switches on by writing files into the working folder.

gate    a regular expression: a task whose label matches writes it to `held-PID`, and waits until the gate changes
poison  text: a task that holds it kills its process
slow    a regular expression: a task whose label matches takes a second longer
flaky   a regular expression: a task whose label matches meets an I/O error, the first time that it runs
twice   every task is delivered twice
spawn   a worker's processes are spawned, as on macOS

Each task that a worker runs adds its label to `finished.log`.
"""

import errno
import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path

from celery import Celery

from orchestration.cli.app import main
from teikei.passages import cascade
from teikei.passages.methods import span_learning
from workers import celery_tasks, service

run_task, send_task = celery_tasks.run_task, Celery.send_task


def switch(name):
    with suppress(FileNotFoundError):
        return Path(name).read_text()


def matches(name, label):
    return (pattern := switch(name)) and re.search(pattern, label)


def short_spans():
    """`--rounds` limits only the stages. The spans' hundreds of rounds would be most of every test's time."""
    return span_learning()._replace(rounds=5)


def rigged_run_task(store, task, job, label):
    if (poison := switch("poison")) and poison.encode() in task.encode():
        os.kill(os.getpid(), signal.SIGKILL)
    while matches("gate", label):
        (draft := Path(f"draft-{os.getpid()}")).write_text(label)
        draft.replace(f"held-{os.getpid()}")
        time.sleep(0.05)
    if matches("slow", label):
        time.sleep(1)
    if matches("flaky", label) and not (mark := Path(f"failed-{label}")).exists():
        mark.touch()
        raise OSError(errno.ESTALE, os.strerror(errno.ESTALE), store)
    try:
        return run_task(store, task, job, label)
    finally:
        with suppress(OSError), Path("finished.log").open("a") as log:
            log.write(f"{label}\n")


def rigged_send_task(*arguments, **options):
    if switch("twice"):
        send_task(*arguments, **options)
    return send_task(*arguments, **options)


if __name__ == "__main__":
    celery_tasks.run_task, Celery.send_task = rigged_run_task, rigged_send_task
    cascade.span_learning = short_spans
    if switch("spawn"):
        service.START_METHOD = "spawn"
    main()
