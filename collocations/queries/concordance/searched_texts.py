"""The metadata of the index's texts, and which of them meet a query's condition on it."""

from functools import cache, reduce

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.cql.expressions import Budget, matching
from collocations.queries.cql.syntax import All, Condition, Either, Not, Test
from collocations.queries.hits.texts import BY_TEXT, field_names, text_values
from corpora.base.arrays import Array, strings_of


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
