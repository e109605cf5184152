"""The metadata of the index's texts, and which of them meet a query's condition on it."""

from functools import cache, reduce

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.cql.expressions import Budget, matching
from collocations.queries.cql.syntax import All, Condition, Either, Not, Test
from corpora.base import sql
from corpora.base.arrays import Array, strings_of
from corpora.base.errors import UserError

BY_TEXT = "(text)"  # Every corpus has this field: the texts' names.


def field_names(corpus_id: int) -> list[str]:
    query = "SELECT DISTINCT jsonb_object_keys(metadata) FROM corpora_text WHERE corpus_id = %s ORDER BY 1"
    return [name for (name,) in sql.execute(query, [corpus_id], prepare=True)] + [BY_TEXT]


def text_values(tables: Tables, field: str) -> tuple[list[str], Array]:
    """The field's values, and which of them each text of the index has."""
    rows = sql.execute(
        "SELECT CASE WHEN %s THEN name ELSE coalesce(metadata ->> %s, '') END, string_agg(int8send(id), '')"
        " FROM corpora_text WHERE corpus_id = %s GROUP BY 1",
        [field == BY_TEXT, field, tables.corpus_id],
        prepare=True,
    )
    names = [name for name, _ in rows]
    if not any(names):
        known = ", ".join(field_names(tables.corpus_id))
        raise UserError(f"No text has the field “{field}”. The fields are: {known}.")
    ids = np.frombuffer(b"".join(packed for _, packed in rows), ">i8").astype(np.int64)
    value, order = np.arange(len(rows)).repeat([len(packed) // 8 for _, packed in rows]), ids.argsort()
    return names, value[order].take(ids[order].searchsorted(tables.index.text_ids), mode="clip")


def texts_meeting(tables: Tables, condition: Condition) -> Array:
    """A boolean for each text. Unless there is a field `id`, that is a text's name."""
    budget = Budget()

    @cache
    def values(field: str) -> tuple[list[str], Array]:
        named = field == "id" and field not in field_names(tables.corpus_id)
        return text_values(tables, BY_TEXT if named else field)

    def holds(part: Condition) -> Array:
        if isinstance(part, Test):
            names, value = values(part.attribute)
            return matching(part, strings_of(names), budget)[value]
        if isinstance(part, Not):
            return ~holds(part.part)
        assert isinstance(part, All | Either)
        return reduce(np.logical_and if isinstance(part, All) else np.logical_or, map(holds, part.parts))

    return holds(condition)
