"""Queries that move many bytes or run on every request, past Django's text-only cursor."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model
from psycopg.copy import QueuedLibpqWriter

# For one statement. In a binary COPY, the server gathers a thousand rows in memory, whatever their size.
COPY_BYTES = 64 << 20

M = TypeVar("M", bound=Model)


def _cursor() -> psycopg.Cursor[Any]:
    connection.ensure_connection()
    return psycopg.Cursor(connection.connection)


def execute(
    query: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, prepare: bool = False
) -> list[Any]:
    """`prepare` is for the small queries of every request."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.wrap_database_errors:
        # A cursor that repeats its query need not look up its types' adapters again.
        kept = vars(database).setdefault("prepared_cursors", {}) if prepare else {}
        if query not in kept or kept[query].connection is not database.connection:
            kept[query] = _cursor()
        cursor = kept[query].execute(query, parameters, binary=True, prepare=prepare)
        return cursor.fetchall() if cursor.rownumber is not None else []


@cache
def _select(model: type[Model], condition: str) -> tuple[list[str], str]:
    fields = [field.attname for field in model._meta.fields]
    return fields, f"SELECT {', '.join(fields)} FROM {model._meta.db_table} WHERE {condition}"


def first(model: type[M], condition: str, parameters: Sequence[Any]) -> M | None:
    """One object, in a third of the time that the ORM would take."""
    fields, query = _select(model, condition)
    rows = execute(query, parameters, prepare=True)
    return model.from_db(DEFAULT_DB_ALIAS, fields, rows[0]) if rows else None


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
