"""Leases keep two jobs from working on the same thing.

A lease is an advisory lock. It ends the moment its holder dies, so nobody waits for a time-out. A job
takes it twice: on a control connection, which claims the job and reports on it, and in its own
transaction. Either connection may be lost alone, and the lease lasts until both have ended.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import connection, transaction

from corpora.base import sql

Control = psycopg.Connection[Any]

# The first halves of the locks' keys spell "Jobs" and "Work".
_CLAIMED, _WORKING = 0x4A6F6273, 0x576F726B

_LOCKS = """
    pg_locks WHERE locktype = 'advisory'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
TAKEN = f"ARRAY(SELECT objid::bigint FROM {_LOCKS} AND classid IN ({_CLAIMED}, {_WORKING}))"

# The server must notice a machine that vanishes, or its locks would last for hours. It must not
# mistake a job that computes for a while for one that has.
_SESSION = """
    SELECT set_config(name, value, %s) FROM (VALUES
        ('tcp_keepalives_idle', '20'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '4'),
        ('idle_session_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
        ('statement_timeout', '0')
    ) settings (name, value)
"""


@contextmanager
def control_connection() -> Iterator[Control]:
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as control:
        control.execute(_SESSION, [False])
        control.execute("SET synchronous_commit = off")
        yield control
        # Closing frees the lease too, but only after the next claim may have looked.
        release(control)


def claim(control: Control, lease: int) -> bool:
    return control.execute("SELECT pg_try_advisory_lock(%s, %s)", [_CLAIMED, lease]).fetchone() == (True,)


def release(control: Control) -> None:
    control.execute("SELECT pg_advisory_unlock_all()")


@contextmanager
def holding(lease: int) -> Iterator[None]:
    """A transaction that begins by waiting for the lease."""
    with transaction.atomic():
        sql.execute(_SESSION, [True])
        sql.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_WORKING, lease])
        yield


def seize(leases: Iterable[int]) -> None:
    """Breaks off the transactions that hold these leases, and keeps them until this one ends."""
    for lease in leases:
        while sql.execute("SELECT pg_try_advisory_xact_lock(%s, %s)", [_WORKING, lease]) == [(False,)]:
            sql.execute(
                f"SELECT pg_terminate_backend(pid, 1000) FROM {_LOCKS} "
                "AND classid = %s AND objid = %s AND granted",
                [_WORKING, lease],
            )
