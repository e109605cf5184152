"""Queries that move many bytes or run on every request, past Django's text-only cursor."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import psycopg
from django.db import connection


def _cursor() -> psycopg.Cursor[Any]:
    connection.ensure_connection()
    return psycopg.Cursor(connection.connection)


def execute(
    query: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, prepare: bool = False
) -> list[Any]:
    with connection.wrap_database_errors, _cursor() as cursor:
        cursor.execute(query, parameters, binary=True, prepare=prepare)
        return cursor.fetchall() if cursor.rownumber is not None else []


def copy_rows(table: str, columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
    """`columns` maps names to PostgreSQL types. `rows` must not query the database."""
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
    with connection.wrap_database_errors, _cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)
