"""Claims a job, runs it, and records what became of it."""

import errno
import logging
import pkgutil
import shutil
import time
from collections.abc import Callable
from contextlib import suppress

import psycopg
from django.conf import settings
from django.db import Error, connection

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.jobs import leases
from corpora.jobs.leases import Control
from corpora.jobs.queue import INTAKE, KINDS, MAKING_ROOM, Progress
from corpora.models import Job

logger = logging.getLogger(__name__)

ATTEMPTS = 3
# A job that takes the whole machine down looks like a restart of Collex, so these have a limit too.
EXCUSED_RESTARTS = 10
DISK_FULL = "The disk is full. Collex goes on by itself once there is room."
# PostgreSQL shuts down on a disk with no room at all, and nobody could then delete a corpus.
RESERVE_BYTES = 64 << 20
_SECONDS_BETWEEN_REPORTS = 0.3
_SECONDS_BETWEEN_DISK_CHECKS = 5

_CLAIMABLE = f"""
    SELECT id, lease FROM corpora_job job
    WHERE state = 'open' AND run_after <= statement_timestamp() -- A running job asks too, in its transaction.
      AND (%(corpus)s::bigint IS NULL OR corpus_id = %(corpus)s)
      AND (%(kinds)s::text[] IS NULL OR kind = ANY(%(kinds)s))
      AND lease <> ALL({leases.TAKEN})
      AND NOT (after_intake AND EXISTS (
          SELECT FROM corpora_job
          WHERE corpus_id = job.corpus_id AND state = 'open' AND kind = ANY(%(intake)s)))
    ORDER BY turn, id LIMIT 16
"""
# It never waits for the row: whoever has locked it may be waiting for the job's transaction, and
# PostgreSQL sees no deadlock that passes through two connections.
_REPORT = """
    WITH reported AS (
        UPDATE corpora_job SET progress = %(share)s, message = '' WHERE id = (
            SELECT id FROM corpora_job WHERE id = %(job)s AND state = 'open' FOR NO KEY UPDATE SKIP LOCKED))
    SELECT FROM corpora_job WHERE id = %(job)s AND state = 'open'
"""
_UNCOUNTED = "attempts = greatest(attempts - 1, 0)"

# Jobs whose attempt this process could not take back, since PostgreSQL was gone.
_cut_off: set[int] = set()


class _Withdrawn(Exception):
    """The job was cancelled, or deleted with its corpus."""


def run_next(
    corpus_id: int | None = None, kinds: list[str] | None = None, on_claim: Callable[[], None] = lambda: None
) -> bool:
    """Runs the most urgent job that nobody else is running. Tells whether there was one."""
    with leases.control_connection() as control:
        if _cut_off:
            control.execute(f"UPDATE corpora_job SET {_UNCOUNTED} WHERE id = ANY(%s)", [list(_cut_off)])
            _cut_off.clear()
        parameters = {"corpus": corpus_id, "kinds": kinds, "intake": INTAKE}
        for job_id, lease in control.execute(_CLAIMABLE, parameters).fetchall():
            if not leases.claim(control, lease):
                continue
            # The attempt is counted first, since a job may take its worker down.
            counted = control.execute(
                "UPDATE corpora_job SET attempts = attempts + 1, started = now(), progress = 0 "
                "WHERE id = %s AND state = 'open' AND run_after <= now()",
                [job_id],
            )
            if counted.rowcount:
                try:
                    _Attempt(job_id, lease, control).run(on_claim)
                except psycopg.OperationalError:
                    _cut_off.add(job_id)
                    raise
                return True
            leases.release(control)
    return False


def others_wait() -> bool:
    """Whether there is a job that a free worker would take."""
    return bool(sql.execute(_CLAIMABLE, {"corpus": None, "kinds": None, "intake": INTAKE}))


def excuse_interrupted() -> None:
    """For a start of Collex: the attempts that its last end cut short do not count against their jobs."""
    sql.execute(
        f"UPDATE corpora_job SET {_UNCOUNTED}, restarts = restarts + 1, started = NULL, progress = 0 "
        f"WHERE state = 'open' AND started IS NOT NULL AND restarts < %s AND lease <> ALL({leases.TAKEN})",
        [EXCUSED_RESTARTS],
    )


def has_room(size: int = 0) -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free - size >= RESERVE_BYTES


def require_room() -> None:
    if not has_room():
        raise OSError(errno.ENOSPC, "No space left on device")


class _Attempt:
    """The job runs in one transaction. All that is said about it goes through `control`."""

    def __init__(self, job_id: int, lease: int, control: Control) -> None:
        self._id, self._lease, self._control = job_id, lease, control

    def run(self, on_claim: Callable[[], None]) -> None:
        try:
            on_claim()
            self._work()
        except _Withdrawn:
            pass
        except UserError as error:
            self._wait_for_user(str(error))
        except Exception as error:
            self._record(error)
        except BaseException:
            with suppress(psycopg.Error):
                self._postpone(0)  # Collex is being stopped.
            raise

    def _work(self) -> None:
        with leases.holding(self._lease):
            open_job = Job.objects.filter(pk=self._id, state=Job.State.OPEN)
            if (job := open_job.first()) is None:
                return
            if job.attempts > ATTEMPTS:
                stopped = "The worker stopped each time that it tried, perhaps for lack of memory."
                open_job.update(state=Job.State.FAILED, message=job.message or stopped, started=None)
                return
            if job.kind not in MAKING_ROOM:
                require_room()
            if job.message == DISK_FULL:
                self._update("message = ''")
            pkgutil.resolve_name(KINDS[job.kind].handler)(job, self._reporter(job))
            if not open_job.delete()[0]:
                raise _Withdrawn

    def _reporter(self, job: Job) -> Progress:
        reported = time.monotonic()

        def progress(share: float) -> None:
            nonlocal reported
            if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                if not self._control.execute(_REPORT, {"share": float(share), "job": self._id}).rowcount:
                    raise _Withdrawn
                if job.kind not in MAKING_ROOM:
                    require_room()

        return progress

    def _record(self, error: Exception) -> None:
        cause = error.__cause__ if isinstance(error, Error) else error
        if is_lost := connection.connection is None or not connection.is_usable():
            connection.close()
        if isinstance(cause, psycopg.errors.DiskFull) or (
            isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT)
        ):
            self._postpone(_SECONDS_BETWEEN_DISK_CHECKS, DISK_FULL)
        elif isinstance(cause, psycopg.errors.DeadlockDetected):
            self._postpone(0)
        elif is_lost and isinstance(error, Error | psycopg.Error):
            self._postpone(1)
        else:
            kind = type(error).__name__
            failure = f"An unexpected error occurred ({kind}). The worker's log has the details."
            if isinstance(error, MemoryError):
                failure = "There was not enough memory. Use fewer workers, or close other programs."
            if self._update("message = %s, started = NULL", failure):  # else its corpus was deleted under it
                logger.error("Job %s failed", self._id, exc_info=error)

    def _wait_for_user(self, message: str) -> None:
        # The other chunks of an upload would meet the same obstacle.
        self._control.execute(
            "UPDATE corpora_job SET state = 'waiting', message = %s, started = NULL WHERE state = 'open' "
            "AND (id = %s OR kind = 'parse' AND (kind, corpus_id) = "
            "(SELECT kind, corpus_id FROM corpora_job WHERE id = %s))",
            [message, self._id, self._id],
        )

    def _postpone(self, seconds: float, message: str = "") -> None:
        """For causes outside the job, which do not count against it."""
        later = f"{_UNCOUNTED}, started = NULL, run_after = now() + make_interval(secs => %s)"
        self._update(f"{later}, message = %s", seconds, message)

    def _update(self, assignments: str, *values: object) -> int:
        statement = f"UPDATE corpora_job SET {assignments} WHERE id = %s AND state = 'open'"
        return self._control.execute(statement, [*values, self._id]).rowcount
