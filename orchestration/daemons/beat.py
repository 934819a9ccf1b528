"""Celery beat, whose crontab entry submits one nightly run for each date."""

import logging
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from time import sleep
from typing import Any

from celery import Celery, shared_task
from celery.beat import BeatLazyFunc, Scheduler, Service
from celery.schedules import crontab

from orchestration.services.jobs import submit_once
from schemas.jobs import NightlySpec
from teikei.errors import TeikeiError, explained
from workers.health import report_health
from workers.settings import Settings
from workers.store import Store

Clock = Callable[[], datetime]
_TICK_SECONDS = 5
_LONGEST_RETRY_SECONDS = 60
_log = logging.getLogger(__name__)


def last_due(now: datetime, at: time) -> date:
    """The date of the latest run, by the wall clock, so that summer time costs no run and adds none."""
    return now.date() - timedelta(days=now.time() < at)


@shared_task(name="teikei.submit_nightly")
def submit_nightly(store: str, spec: dict[str, Any], day: str) -> None:
    """Tries until the store takes the job. The date is in its id, so restarts and a second beat add no run."""
    job_id, pause = f"nightly-{day}", 1
    while True:
        try:
            submit_once(Store(store), job_id, NightlySpec.model_validate(spec))
        except (TeikeiError, OSError) as error:
            _log.warning("%s", explained(error), extra={"job": job_id})
            report_health()  # a restart would not mend the store, and might lose the date
            sleep(pause)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
        else:
            _log.info("The nightly run is submitted", extra={"job": job_id})
            return


class _HealthReportingScheduler(Scheduler):  # type: ignore[misc]
    def tick(self, *arguments: Any, **options: Any) -> Any:
        report_health()
        return super().tick(*arguments, **options)


def make_beat(store: Store, settings: Settings, clock: Clock = lambda: datetime.now(UTC)) -> Service:
    """Its task runs in beat's own process and writes to the store, so the night depends on no broker or worker."""
    at, zone = settings.nightly_at, settings.time_zone

    def crontab_clock() -> datetime:
        return (clock() - timedelta(seconds=at.second)).astimezone(zone)  # a crontab has no seconds

    app = Celery("teikei", broker="memory://", set_as_current=False)
    app.conf.update(task_always_eager=True, timezone=zone.key, result_expires=None)
    app.conf.beat_schedule = {
        "nightly": {
            "task": submit_nightly.name,
            "schedule": crontab(hour=at.hour, minute=at.minute, nowfun=crontab_clock, app=app),
            "kwargs": {
                "store": store.address,
                "spec": NightlySpec(inbox=settings.inbox, fast=settings.nightly_fast).model_dump(mode="json"),
                "day": BeatLazyFunc(lambda: str(last_due(clock().astimezone(zone), at))),
            },
            # As if it had last run yesterday, so that a beat that starts after the set time submits today's run.
            "last_run_at": datetime.combine(clock().astimezone(zone).date(), time(), zone) - timedelta(microseconds=1),
        }
    }
    return Service(app, max_interval=_TICK_SECONDS, scheduler_cls=_HealthReportingScheduler)


def run_beat(store: Store, settings: Settings) -> None:
    """Until interrupted."""
    store.manifest()  # a wrong address is an error at the start, and only a warning later
    _log.info("The nightly run is at %s, %s; its inbox is %s", settings.nightly_at, settings.time_zone, settings.inbox)
    make_beat(store, settings).start()
