"""Claims a job, runs it, and records what became of it.

A lease is an advisory lock on a connection of its own. It ends the moment its holder dies, so nobody
waits for a time-out. That connection also reports progress, outside the job's transaction.
"""

import errno
import logging
import pkgutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import InterfaceError, OperationalError, connection, transaction

from corpora.errors import UserError
from corpora.jobs.queue import INTAKE, KINDS
from corpora.models import Job

logger = logging.getLogger(__name__)

ATTEMPTS = 3
DISK_FULL = "The disk is full. Collex goes on by itself once there is room."
_LEASES = 0x4A6F6273  # The first half of the lock's key spells "Jobs".
_SECONDS_BETWEEN_REPORTS = 0.3
_SECONDS_BETWEEN_DISK_CHECKS = 5

_CLAIMABLE = """
    SELECT id, lease FROM corpora_job job
    WHERE state = 'open' AND run_after <= now()
      AND (%(corpus)s::bigint IS NULL OR corpus_id = %(corpus)s)
      AND (%(kinds)s::text[] IS NULL OR kind = ANY(%(kinds)s))
      AND lease <> ALL(ARRAY(
          SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND classid = %(leases)s
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())))
      AND NOT (after_intake AND EXISTS (
          SELECT FROM corpora_job
          WHERE corpus_id = job.corpus_id AND state = 'open' AND kind = ANY(%(intake)s)))
    ORDER BY turn, id LIMIT 16
"""

Control = psycopg.Connection[Any]


class _Withdrawn(Exception):
    """The job was cancelled, or deleted with its corpus."""


@contextmanager
def _control() -> Iterator[Control]:
    # The server must notice a machine that vanishes, or its leases would last for hours.
    keepalives = "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4"
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as control:
        control.execute(f"{keepalives}; SET synchronous_commit = off")
        yield control
        # Closing frees the lease too, but only after the next claim may have looked.
        control.execute("SELECT pg_advisory_unlock_all()")


@contextmanager
def holding(lease: int) -> Iterator[None]:
    """Waits for a lease, for work that a command does outside any job."""
    with _control() as control:
        control.execute("SELECT pg_advisory_lock(%s, %s)", [_LEASES, lease])
        yield


def run_next(
    corpus_id: int | None = None, kinds: list[str] | None = None, on_claim: Callable[[], None] = lambda: None
) -> bool:
    """Runs the most urgent job that nobody else is running. Tells whether there was one."""
    with _control() as control:
        parameters = {"corpus": corpus_id, "kinds": kinds, "leases": _LEASES, "intake": INTAKE}
        for job_id, lease in control.execute(_CLAIMABLE, parameters).fetchall():
            if control.execute("SELECT pg_try_advisory_lock(%s, %s)", [_LEASES, lease]).fetchone() == (
                False,
            ):
                continue
            # The attempt is counted first, since a job may take its worker down.
            counted = control.execute(
                "UPDATE corpora_job SET attempts = attempts + 1, started = now(), progress = 0 "
                "WHERE id = %s AND state = 'open' AND run_after <= now()",
                [job_id],
            )
            if counted.rowcount:
                on_claim()
                _run(job_id, control)
                return True
            control.execute("SELECT pg_advisory_unlock(%s, %s)", [_LEASES, lease])
    return False


def _run(job_id: int, control: Control) -> None:
    reported = time.monotonic()

    def update(assignments: str, *values: Any) -> int:
        statement = f"UPDATE corpora_job SET {assignments} WHERE id = %s AND state = 'open'"
        return control.execute(statement, [*values, job_id]).rowcount

    def postpone(seconds: float, message: str = "") -> None:
        """For causes outside the job, which do not count against it."""
        later = "attempts = attempts - 1, started = NULL, run_after = now() + make_interval(secs => %s)"
        update(f"{later}, message = %s", seconds, message)

    def progress(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            if not update("progress = %s, message = ''", float(share)):
                raise _Withdrawn

    try:
        job = Job.objects.filter(pk=job_id).first()
        if job is None:
            return
        if job.attempts > ATTEMPTS:
            stopped = "The worker stopped each time that it tried, perhaps for lack of memory."
            update("state = 'failed', message = %s", job.message or stopped)
            return
        with transaction.atomic():
            pkgutil.resolve_name(KINDS[job.kind].handler)(job, progress)
            if not Job.objects.filter(pk=job_id, state=Job.State.OPEN).delete()[0]:
                raise _Withdrawn
    except _Withdrawn:
        pass
    except UserError as error:
        # The other chunks of an upload would meet the same obstacle.
        control.execute(
            "UPDATE corpora_job SET state = 'waiting', message = %s, started = NULL WHERE state = 'open' "
            "AND (id = %s OR kind = 'parse' AND (kind, corpus_id) = "
            "(SELECT kind, corpus_id FROM corpora_job WHERE id = %s))",
            [str(error), job_id, job_id],
        )
    except Exception as error:
        if _is_disk_full(error):
            postpone(_SECONDS_BETWEEN_DISK_CHECKS, DISK_FULL)
        elif isinstance(error, OperationalError | InterfaceError) and not connection.is_usable():
            connection.close()
            postpone(1)
        else:
            failure = (
                f"An unexpected error occurred ({type(error).__name__}). The worker's log has the details."
            )
            if update("message = %s, started = NULL", failure):  # else its corpus was deleted under it
                logger.exception("Job %s failed", job_id)
    except BaseException:
        with suppress(psycopg.Error):
            postpone(0)  # Collex is being stopped.
        raise


def _is_disk_full(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return isinstance(error.__cause__ or error, psycopg.errors.DiskFull)
