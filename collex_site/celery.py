"""The Celery app. Its messages only wake workers; PostgreSQL is the record of the work."""

import os

from celery import Celery

from collex_site.servers import broker

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "collex_site.settings")

app = Celery("collex")
app.conf.update(
    broker.celery_settings(),
    broker_connection_timeout=1,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,
    task_publish_retry=False,
    task_default_queue="collex",
    task_serializer="json",
    accept_content=["json"],
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_hijack_root_logger=False,
)
app.set_default()  # For threads, which do not inherit the current app.
app.autodiscover_tasks(["collex_site"])
