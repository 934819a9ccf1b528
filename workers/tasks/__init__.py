"""The one routine that every pool runs, and the tasks behind it."""

import gc
import logging
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, get_type_hints

from schemas.messages import Message, Task
from teikei.errors import TeikeiError
from workers.store import Store

# Each is a module here with `run(store, task)`, and has a Celery task in `workers.celery_tasks`.
TASKS = tuple(module.name for module in iter_modules(__path__))

_open_store = lru_cache(maxsize=4)(Store)


class TaskCrashed(Exception):
    """A task met a bug, ran out of memory or lost its process. It may succeed elsewhere, or in smaller parts."""


def run_task(store: str, task: Task[Any], job: str, label: str) -> Message:
    """Raises TeikeiError, OSError or TaskCrashed."""
    try:
        return _function(task.name)(_open_store(store), task)
    except (TeikeiError, OSError):
        raise
    except MemoryError:
        raise TaskCrashed("its process ran out of memory") from None
    except Exception as error:
        logging.getLogger(__name__).exception("%s crashed", label, extra={"job": job})
        raise TaskCrashed(repr(error)) from None
    finally:
        gc.collect(0)  # the collector counts objects, not bytes, so it would leave a task's arrays lying for long


@cache
def task_class(name: str) -> type[Task[Any]]:
    found: type[Task[Any]] = get_type_hints(_function(name))["task"]
    return found


def _function(name: str) -> Callable[[Store, Any], Message]:
    """Imported when first needed, to keep start-up quick."""
    run: Callable[[Store, Any], Message] = import_module(f"{__name__}.{name}").run
    return run
