"""The Celery app as workers load it: with a sweep for work that no message announced."""

import logging
import warnings
from contextlib import suppress
from typing import Any

from celery import bootsteps, signals
from celery.exceptions import CPendingDeprecationWarning

from collex_site import folders, process
from collex_site.celery import app

SWEEP_SECONDS = 3

process.tune()


def _sweep() -> None:
    from collex_site.tasks import nudge

    nudge()
    with suppress(OSError):
        (folders.private_folder("run") / "heartbeat").touch()  # For health checks.


class Sweep(bootsteps.StartStopStep):
    """Starts again with the consumer, after each loss of the broker."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer = None

    def start(self, consumer: Any) -> None:
        _sweep()
        self.timer = consumer.timer.call_repeatedly(SWEEP_SECONDS, _sweep)

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()

    shutdown = stop


app.steps["consumer"].add(Sweep)


@signals.worker_process_init.connect
def _let_go_of_old_caches(**_: object) -> None:
    from corpora.store.cache import start_sweeping

    start_sweeping()


@signals.setup_logging.connect
def _keep_djangos_logging(**_: object) -> None:
    # Celery logs a traceback for each loss of the broker, which mends itself.
    logging.getLogger("celery.worker.consumer.consumer").addFilter(_without_traceback)


def _without_traceback(record: logging.LogRecord) -> bool:
    if record.levelno == logging.WARNING:
        record.exc_info = None
    return True


@signals.worker_ready.connect
def _hide_notes_for_programmers(**_: object) -> None:
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)
