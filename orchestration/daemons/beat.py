"""Celery beat, which submits one nightly run for each date."""

import logging
from datetime import date, datetime, time, timedelta

from celery import Celery
from celery.beat import ScheduleEntry, Scheduler, Service

from orchestration.services.jobs import submit
from schemas.jobs import NightlySpec
from teikei.errors import TeikeiError, explained
from workers.health import report_health
from workers.settings import Settings
from workers.store import Store

_LOOK_SECONDS = 5
_log = logging.getLogger(__name__)


def last_due(now: datetime, at: time) -> date:
    """By the wall clock, so an hour that summer time skips or repeats costs no run and adds none."""
    return now.date() - timedelta(days=now.time() < at)


def run_beat(store: Store, settings: Settings) -> None:
    """Until interrupted. It looks every few seconds: a crontab entry would lose the night to a moment's outage."""
    store.manifest()  # a wrong address is an error at the start, and only a warning later
    submitted = datetime.now(settings.time_zone).date() - timedelta(days=1)

    class StoreScheduler(Scheduler):  # type: ignore[misc]
        """Writes to the store, not to Redis. The date is in the job's id, so restarts and twins add no run."""

        producer = None

        def apply_entry(self, entry: ScheduleEntry, producer: None = None) -> None:
            nonlocal submitted
            report_health()
            if (due := last_due(datetime.now(settings.time_zone), settings.nightly_at)) > submitted:
                job_id = f"nightly-{due}"
                try:
                    submit(store, NightlySpec(inbox=settings.inbox, fast=settings.nightly_fast), job_id)
                    submitted = due
                    _log.info("The nightly run is submitted", extra={"job": job_id})
                except (TeikeiError, OSError) as error:
                    _log.warning("%s", explained(error), extra={"job": job_id})

    app = Celery("teikei", set_as_current=False)
    app.conf.update(beat_schedule={"nightly": {"task": "nightly", "schedule": _LOOK_SECONDS}}, result_expires=None)
    _log.info("The nightly run is at %s, %s; its inbox is %s", settings.nightly_at, settings.time_zone, settings.inbox)
    Service(app, scheduler_cls=StoreScheduler).start()
