"""Choosing texts by their metadata."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from corpora.base import sql
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.ranges import within_ranges
from corpora.base.spelling import clean

# A text passes if, for every key, it has one of the values. "1990..1999" is a range; either end may be open.
Where = dict[str, list[str]]


@dataclass(frozen=True)
class Field:
    key: str
    values: list[tuple[str, int]]  # with their numbers of texts, the commonest first
    distinct: int


def fields(corpus_id: int, most: int = 200) -> list[Field]:
    rows = sql.execute(
        """
        SELECT key, (array_agg(value ORDER BY texts DESC, value))[:%(most)s],
               (array_agg(texts ORDER BY texts DESC, value))[:%(most)s], count(*)
        FROM (SELECT key, value, count(*) AS texts FROM corpora_text, jsonb_each_text(metadata)
              WHERE corpus_id = %(corpus)s AND NOT removed GROUP BY key, value) counted
        GROUP BY key ORDER BY key
        """,
        {"corpus": corpus_id, "most": most},
    )
    return [
        Field(key, list(zip(values, texts, strict=True)), distinct) for key, values, texts, distinct in rows
    ]


def parse_where(conditions: Iterable[str]) -> Where:
    where: Where = {}
    for condition in conditions:
        key, _, value = (part.strip() for part in clean(condition).partition("="))
        if not key or not value:
            raise UserError(
                f"“{clean(condition)}” is no condition. Write KEY=VALUE, as in genre=news or year=1990..1999."
            )
        where.setdefault(key, []).append(value)
    return where


def describe(where: Where) -> str:
    return "; ".join(f"{key}: {' or '.join(values)}" for key, values in where.items())


def _passing_values(values: list[str], wanted: list[str]) -> Array:
    """A value that some text has means itself alone. Any other may be a range, or typed in another case."""
    exact = set(wanted).intersection(values)
    loose = [each for each in wanted if each not in exact]
    lower = {each.lower() for each in loose}
    named = np.array([value in exact or value.lower() in lower for value in values], dtype=bool)
    found = {value.lower() for value in compress(values, named)}
    return named | within_ranges(values, (each for each in loose if each.lower() not in found))


def passing_texts(corpus_id: int, where: Where) -> Array:
    """The ids of the texts that pass, sorted. `where` is not empty."""
    query = (
        "SELECT metadata ->> %(key)s, string_agg(int8send(id), '') FROM corpora_text "
        "WHERE corpus_id = %(corpus)s AND NOT removed AND metadata ->> %(key)s IS NOT NULL GROUP BY 1"
    )
    passing = None
    for key, wanted in where.items():
        groups = sql.execute(query, {"key": key, "corpus": corpus_id})
        chosen = compress(groups, _passing_values([value for value, _ in groups], wanted))
        ids = np.sort(np.frombuffer(b"".join(packed for _, packed in chosen), ">i8").astype(np.int64))
        passing = ids if passing is None else np.intersect1d(passing, ids, assume_unique=True)
        if not len(passing):
            break
    assert passing is not None
    return passing


def check_where(corpus_id: int, where: Where) -> None:
    if not where or len(passing_texts(corpus_id, where)):
        return
    known = {field.key: field for field in fields(corpus_id, 12)}
    for key in where:
        if key not in known:
            remedy = f"The fields are: {', '.join(known)}." if known else "These texts have no metadata."
            raise UserError(f"No text has the field “{key}”. {remedy}")
    examples = "; ".join(f"{key}: {', '.join(value for value, _ in known[key].values)}" for key in where)
    raise UserError(f"No text has {describe(where)}. The commonest values are {examples}.")
