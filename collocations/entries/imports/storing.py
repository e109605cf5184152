"""Many new rows of the team's work at once. All bear the import's time, by which they can be taken back."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from typing import Any

import orjson
from django.db import connection
from django.db.models import Model
from psycopg.types.json import Jsonb

from corpora.base import sql

_IDS = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, 500) ORDER BY 1"


class NewRows:
    """`shared` has values for whichever models have those fields. Without `for_real`, nothing is stored."""

    def __init__(self, for_real: bool, **shared: int | datetime | None) -> None:
        self.for_real, self._shared = for_real, shared
        self._rows: defaultdict[type[Model], list[dict[str, Any]]] = defaultdict(list)
        self._ids: dict[type[Model], Iterator[int]] = {}

    def add(self, model: type[Model], **values: Any) -> int:
        """Gives the row's id."""
        if model not in self._ids:
            self._ids[model] = _fresh_ids(model) if self.for_real else count(1)
        values["id"] = next(self._ids[model])
        self._rows[model].append(values)
        return values["id"]

    def save(self) -> None:
        for model, rows in self._rows.items() if self.for_real else ():
            fields = model._meta.concrete_fields
            kinds = {each.attname: str(each.db_type(connection)) for each in fields}
            usual = {each.attname: self._shared.get(each.attname, each.get_default()) for each in fields}
            json = [name for name, kind in kinds.items() if kind == "jsonb"]
            columns = {f'"{name}"': kind for name, kind in kinds.items()}
            sql.copy_rows(model._meta.db_table, columns, [_values(usual | row, json) for row in rows])
        self._rows.clear()


def _values(row: dict[str, Any], json: list[str]) -> list[Any]:
    for name in json:
        row[name] = None if row[name] is None else Jsonb(row[name], _as_json)
    return list(row.values())


def _as_json(value: Any) -> bytes:
    return orjson.dumps(value, default=list)


def _fresh_ids(model: type[Model]) -> Iterator[int]:
    while True:
        yield from (number for (number,) in sql.execute(_IDS, [model._meta.db_table]))
