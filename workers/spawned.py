"""Celery imports this in each spawned process of a worker, which has inherited nothing from its node."""

from workers.logs import start_logs

start_logs("worker")
