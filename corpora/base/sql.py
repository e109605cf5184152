"""Queries that move many bytes or run on every request, past Django's text-only cursor."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import psycopg
from django.db import connection
from psycopg.copy import QueuedLibpqWriter

# For one statement. In a binary COPY, the server gathers a thousand rows in memory, whatever their size.
COPY_BYTES = 64 << 20


def _cursor() -> psycopg.Cursor[Any]:
    connection.ensure_connection()
    return psycopg.Cursor(connection.connection)


def execute(
    query: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, prepare: bool = False
) -> list[Any]:
    """With `prepare`, PostgreSQL plans the query once: that is for those of every sketch."""
    with connection.wrap_database_errors, _cursor() as cursor:
        # Without a threshold, psycopg prepares nothing. With one, it keeps the text of Django's queries too.
        cursor.connection.prepare_threshold = 0 if prepare else None
        try:
            cursor.execute(query, parameters, binary=True)
        finally:
            cursor.connection.prepare_threshold = None
        return cursor.fetchall() if cursor.rownumber is not None else []


def copy_rows(table: str, columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
    """`columns` maps names to PostgreSQL types. `rows` must not query the database."""
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
    binary = [at for at, kind in enumerate(columns.values()) if kind == "bytea"]
    rows, room = iter(rows), 0
    while room <= 0:
        room = COPY_BYTES
        with (
            connection.wrap_database_errors,
            _cursor() as cursor,
            # The server takes no rows while it stores those it has gathered. With a queue, more are made.
            cursor.copy(statement, writer=QueuedLibpqWriter(cursor)) as copy,
        ):
            copy.set_types(list(columns.values()))
            for row in rows:
                copy.write_row(row)
                if binary and (room := room - sum(len(row[at]) for at in binary)) <= 0:
                    break
