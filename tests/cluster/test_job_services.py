"""The job services, called as a server would: from threads, with no terminal and no broker."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestration.services import jobs
from orchestration.services.demo import SAMPLE
from orchestration.services.job_status import NO_ORCHESTRATOR, describe_job, follow_job, list_jobs
from schemas.jobs import IngestSpec
from teikei.errors import Conflict, NotFound
from workers import celery_tasks
from workers.settings import Settings
from workers.store import Store
from workers.tasks import TASKS, task_class


def test_submit_cancel_resume_and_follow(tmp_path, capfd):
    store, settings = Store(str(tmp_path)), Settings(broker_url=None, workers=1)
    queued = jobs.submit(store, settings, IngestSpec(paths=[SAMPLE / "travel/travel01.srt"]))
    assert queued.waiting == [NO_ORCHESTRATOR]
    assert jobs.cancel(store, queued.id).state == "cancelled"
    assert jobs.resume(store, settings, queued.id).outcome == "queued"
    with ThreadPoolExecutor() as threads:
        running = threads.submit(jobs.resume, store, settings, queued.id, detach=False)
        *_, last = follow_job(store, queued.id)
    assert (running.result().outcome, last.state, last.result["read"]) == ("ran", "done", 1)
    assert list_jobs(store) == [last]
    with pytest.raises(Conflict):
        jobs.cancel(store, queued.id)
    with pytest.raises(NotFound):
        describe_job(store, "none")
    assert capfd.readouterr() == ("", "")


def test_each_task_has_its_celery_task():
    names = {one.name for one in vars(celery_tasks).values() if isinstance(one, celery_tasks.JobTask)}
    assert names == {f"teikei.{name}" for name in TASKS}
    assert all(task_class(name).name == name for name in TASKS)
