"""The Celery app that workers, drivers and Flower share, and its settings."""

from celery import Celery
from celery.backends.redis import RedisBackend, ResultConsumer

from workers.broker import bulk_queue, parse_address
from workers.settings import Settings

KEPT_SECONDS = 3600  # how long Redis keeps what a dead driver or worker has left
_TASK_SECONDS = 3600  # a task that takes longer is stuck, and its process is killed


class PolledBackend(RedisBackend):  # type: ignore[misc]
    """Redis's result backend, without subscriptions. Drivers poll it: a subscriber can't tell a dead connection."""

    class ResultConsumer(ResultConsumer):  # type: ignore[misc]
        def consume_from(self, task_id: str) -> None:
            pass


def make_app(settings: Settings) -> Celery:
    address = parse_address(settings.needed_broker_url())
    # Short enough that a silent connection is replaced before its owner is taken for dead.
    patience = settings.lapse_seconds * 0.3
    timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout", "health_check_interval"), patience)
    sockets = timeouts | address.socket_options
    app = Celery("teikei", include=["workers.celery_tasks"], set_as_current=False)
    app.backend_cls = f"{__name__}:PolledBackend+{address.backend_url}"
    app.conf.update(
        accept_content=["json"],
        timezone=settings.time_zone.key,
        control_exchange="teikei",
        broker_url=address.broker_url,
        broker_use_ssl=address.tls_options,
        # No visibility timeout suits both a task of minutes and a dead worker, so the driver resends what is lost.
        broker_transport_options=sockets | {"ack_emulation": False, "priority_steps": [0], "max_retries": 0},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        redis_backend_use_ssl=address.tls_options,
        redis_socket_timeout=sockets["socket_timeout"],
        redis_socket_connect_timeout=sockets["socket_connect_timeout"],
        result_expires=KEPT_SECONDS,
        task_default_queue=bulk_queue(),
        task_publish_retry=False,
        task_time_limit=_TASK_SECONDS,
        # Together: a node takes a task only when it has a free process.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_lost_wait=0.1,
        worker_proc_alive_timeout=60,
        worker_send_task_events=True,
    )
    return app
