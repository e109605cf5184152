"""The Celery task. It names no job: whoever receives it takes the most urgent one from PostgreSQL."""

import logging
import time
from functools import lru_cache

import psycopg
from celery import shared_task
from django.db import OperationalError, connection
from django.dispatch import receiver

from collex_site.servers import postgres
from corpora.harvest.access import forget_hosts
from corpora.intake.arrivals import delete_abandoned
from corpora.jobs.queue import queued
from corpora.jobs.running import DISK_FULL, run_next

logger = logging.getLogger(__name__)

# Workers nudge themselves every few seconds, so a message that waits longer is of no use.
_SECONDS_TO_LIVE = 10


@shared_task(acks_late=True)
def work() -> None:
    try:
        # One nudge brings in an idle process, and the other keeps this one going.
        if run_next(on_claim=nudge):
            nudge()
        else:
            _clean_up(hour=int(time.time() // 3600))
    except (psycopg.OperationalError, OperationalError) as error:
        connection.close()
        # On a full disk it may start, and then refuse everyone without saying why.
        reason = DISK_FULL if postgres.lacks_room() else str(error).partition("\n")[0]
        _warn(reason, minute=int(time.time() // 60))


@lru_cache(maxsize=8)
def _warn(reason: str, minute: int) -> None:
    logger.warning("Waiting for PostgreSQL: %s", reason)


@lru_cache(maxsize=1)
def _clean_up(hour: int) -> None:
    delete_abandoned()
    forget_hosts()


@receiver(queued)
def nudge(**_: object) -> None:
    """A lost nudge only delays the work until the workers' next sweep."""
    try:
        work.apply_async(expires=_SECONDS_TO_LIVE)
    except Exception as error:
        logger.info("The broker is out of reach: %s", error)
