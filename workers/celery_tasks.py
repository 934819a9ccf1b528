"""A named Celery task for each module of `workers.tasks`, and the inspect command that drivers ask workers."""

import errno
import logging
from typing import Any

import celery
from celery import shared_task
from celery.worker import state
from celery.worker.control import inspect_command

from schemas.messages import (
    BestStumps,
    Collect,
    CollectRole,
    CountWords,
    Enumerate,
    Extract,
    FindChapters,
    Ingest,
    NodeStatus,
    Render,
    Task,
)
from teikei.errors import TeikeiError, Unavailable, explained
from workers.tasks import TaskCrashed, run_task
from workers.version import code_version

Fields = dict[str, Any]
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # these wait for an operator, so a retry would only delay the news


class JobTask(celery.Task):  # type: ignore[misc]
    autoretry_for = (Unavailable,)
    max_retries = 4
    retry_backoff = True  # 1, 2, 4 and 8 s
    retry_jitter = False
    throws = (TeikeiError, TaskCrashed)  # logged without a traceback
    resultrepr_maxsize = 1  # replies hold captions' words, which stay out of Flower

    def apply_async(self, args: Any = None, kwargs: Any = None, **options: Any) -> Any:
        """Has Flower show the job and the label, on retries too, in place of kilobytes of weights."""
        shown = {"argsrepr": kwargs["label"], "kwargsrepr": f"job {kwargs['job']}"}
        return super().apply_async(args, kwargs, **options | shown)


@shared_task(name="teikei.ingest", base=JobTask, pydantic=True)
def ingest(store: str, task: Ingest, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.extract", base=JobTask, pydantic=True)
def extract(store: str, task: Extract, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.chapters", base=JobTask, pydantic=True)
def chapters(store: str, task: FindChapters, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.render", base=JobTask, pydantic=True)
def render(store: str, task: Render, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.collect", base=JobTask, pydantic=True)
def collect(store: str, task: Collect, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.collect_role", base=JobTask, pydantic=True)
def collect_role(store: str, task: CollectRole, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.count_words", base=JobTask, pydantic=True)
def count_words(store: str, task: CountWords, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.enumerate", base=JobTask, pydantic=True)
def enumerate_patterns(store: str, task: Enumerate, job: str, label: str) -> Fields:
    return _run(store, task, job, label)


@shared_task(name="teikei.best_stumps", base=JobTask, pydantic=True)
def best_stumps(store: str, task: BestStumps, job: str, label: str) -> Fields:
    return _run(store, task, job, label, logging.DEBUG)  # a training has thousands


def _run(store: str, task: Task[Any], job: str, label: str, level: int = logging.INFO) -> Fields:
    log = logging.LoggerAdapter(logging.getLogger(__name__), {"job": job})
    try:
        reply = run_task(store, task, job, label)
    except (OSError, TeikeiError) as error:
        log.warning("%s: %s", label, explained(error))
        # Only its message reaches the driver, where an OSError would have lost its file name.
        passing = error.errno not in _NO_ROOM if isinstance(error, OSError) else isinstance(error, Unavailable)
        raise (Unavailable if passing else TeikeiError)(explained(error)) from None
    log.log(level, "%s: done", label)
    return reply.to_fields()


@inspect_command()
def teikei_status(node: Any) -> Fields:
    """This node's code, its number of processes, and the tasks that it holds."""
    held = [*state.active_requests, *state.reserved_requests, *state.scheduled_requests]
    return NodeStatus(
        version=code_version(), processes=node.consumer.pool.num_processes, tasks={request.id for request in held}
    ).model_dump(mode="json")
