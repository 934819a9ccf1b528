"""Beat's schedule, on a clock that the test sets."""

from datetime import UTC, datetime, time, timedelta

import pytest

from orchestration.daemons import beat
from orchestration.engine.records import job_ids
from workers.settings import Settings
from workers.store import Store


def submissions(store, start, at, zone, hours):
    """Ticks every ten minutes. Returns when each job appeared."""
    now, seen = start, {}
    scheduler = beat.make_beat(store, Settings(nightly_at=at, time_zone=zone), lambda: now).scheduler
    while now < start + timedelta(hours=hours):
        scheduler.tick()
        seen = dict.fromkeys(job_ids(store), now) | seen
        now += timedelta(minutes=10)
    return seen


@pytest.mark.parametrize("start", [datetime(2026, 3, 7, 12, tzinfo=UTC), datetime(2026, 10, 31, 12, tzinfo=UTC)])
@pytest.mark.parametrize("at", [time(0), time(1, 30), time(2, 30)])
def test_summer_time_costs_no_date_its_run(tmp_path, start, at):
    seen = submissions(Store(str(tmp_path)), start, at, "America/New_York", 48)
    assert set(seen) == {f"nightly-{start.date() + timedelta(days)}" for days in range(3)}


def test_a_run_is_submitted_at_its_time_and_no_sooner(tmp_path):
    midnight = datetime(2026, 5, 1, 15, tzinfo=UTC)  # in Tokyo
    assert submissions(Store(str(tmp_path)), midnight, time(2), "Asia/Tokyo", 30) == {
        "nightly-2026-05-02": midnight + timedelta(hours=2),
        "nightly-2026-05-03": midnight + timedelta(hours=26),
    }


def test_a_store_that_is_away_for_a_moment_does_not_cost_the_night(tmp_path, monkeypatch):
    (obstacle := tmp_path / "jobs").touch()
    monkeypatch.setattr(beat, "sleep", lambda _: obstacle.unlink())
    seen = submissions(Store(str(tmp_path)), datetime(2026, 5, 1, 12, tzinfo=UTC), time(2), "UTC", 0.1)
    assert list(seen) == ["nightly-2026-05-01"]
