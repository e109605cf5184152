"""The texts of a database: where they lie, how much of each was counted, and their metadata."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.tables import Tables
from corpora.base import sql
from corpora.base.arrays import Array, offsets
from corpora.base.errors import UserError
from corpora.library.field_types import FieldNames
from corpora.library.parts import TEXTS
from corpora.store.cache import derived

BY_TEXT = "(text)"  # Every corpus has this field: the texts' names.


@dataclass(slots=True)
class Share:
    """The hits in the texts with one value."""

    value: str  # empty for the texts without the field
    hits: int
    tokens: int
    texts: int
    per_million: float


def field_names(corpus_id: int) -> list[str]:
    query = f"SELECT DISTINCT jsonb_object_keys(metadata) FROM {TEXTS} ORDER BY 1"
    return [name for (name,) in sql.execute(query, {"corpus": corpus_id}, prepare=True)] + [BY_TEXT]


def text_values(tables: Tables, field: str) -> tuple[list[str], Array]:
    """The field's values, and which of them each text of the index has."""
    rows = sql.execute(
        "SELECT CASE WHEN %(named)s THEN name ELSE coalesce(metadata ->> %(key)s, '') END, "
        f"string_agg(int8send(id), '') FROM {TEXTS} GROUP BY 1",
        {"named": field == BY_TEXT, "key": FieldNames(tables.corpus_id)(field), "corpus": tables.corpus_id},
        prepare=True,
    )
    names = [name for name, _ in rows]
    if not any(names):
        known = ", ".join(field_names(tables.corpus_id))
        raise UserError(f"No text has the field “{field}”. The fields are: {known}.")
    ids = np.frombuffer(b"".join(packed for _, packed in rows), ">i8").astype(np.int64)
    value, order = np.arange(len(rows)).repeat([len(packed) // 8 for _, packed in rows]), ids.argsort()
    return names, value[order].take(ids[order].searchsorted(tables.index.text_ids), mode="clip")


@derived
def text_bounds(tables: Tables) -> Array:
    return tables.index.tokens.sentence_starts[tables.index.text_starts]


@derived
def counted_tokens(tables: Tables) -> Array:
    if tables.chosen is None:
        return np.diff(text_bounds(tables))
    lengths = np.diff(tables.index.tokens.sentence_starts) * tables.chosen
    return np.diff(offsets(lengths)[tables.index.text_starts])
