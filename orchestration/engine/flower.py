"""Shows a job in Flower. Jobs run outside the workers, so their drivers send the events of a task for them."""

import time
from contextlib import suppress
from typing import Any

from orchestration.engine.pools.nodes import BROKER_ERRORS
from schemas.jobs import JobRecord
from workers.celery_app import make_app
from workers.settings import Settings

_SENDER = "jobs@teikei"  # one name for all drivers, or each would add a worker to Flower and series to its metrics


class JobEvents:
    """Called with a job's record whenever it may have changed. Each attempt is a task named `teikei.job.KIND`."""

    def __init__(self, settings: Settings, job_id: str, kind: str) -> None:
        self._app, self._job_id, self._kind = make_app(settings), job_id, kind
        self._shown: str | None = None

    def __call__(self, record: JobRecord) -> None:
        text = _progress_text(record)
        # Every event has them, so that a Flower that starts late learns the whole row.
        row = {"uuid": f"{self._job_id}.{record.attempt}", "name": f"teikei.job.{self._kind}", "args": text}
        row |= {"kwargs": f"job {self._job_id}"}
        if record.state == "done":
            self._send("task-succeeded", record, row | {"runtime": time.time() - record.started})
        elif record.state == "failed":
            self._send("task-failed", record, row | {"exception": record.error})
        elif record.state != "running":
            self._send("task-revoked", record, row | {"result": record.state})
        elif self._shown is None:
            self._shown = text
            self._send("task-received", record, row)
            self._send("task-started", record, row)
        elif text != self._shown:
            self._shown = text
            self._send("task-running", record, row)

    def _send(self, event: str, record: JobRecord, fields: dict[str, Any]) -> None:
        """Nothing depends on Flower, so an event that can't be sent is dropped."""
        for _ in range(2):  # the first try may find a connection that has died since the last event
            with suppress(*BROKER_ERRORS), self._app.events.default_dispatcher(_SENDER) as dispatcher:
                dispatcher.send(event, received=record.started, started=record.started, **fields)
                return


def _progress_text(record: JobRecord) -> str:
    if not record.phase:
        return ""
    if record.unit == "rounds":
        return f"{record.phase}, round {min(record.done + 1, record.total)} of {record.total}"
    return f"{record.phase}, {record.done:,} of {record.total:,} {record.unit}"
