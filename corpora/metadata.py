"""Choosing texts by their metadata."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corpora import sql
from corpora.errors import UserError
from corpora.store.arrays import Array
from corpora.text import clean

# A text passes if, for every key, it has one of the values. "1990..1999" is a range; either end may be open.
Where = dict[str, list[str]]

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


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


def _passes(value: str, wanted: str) -> bool:
    if value.lower() == wanted.lower():
        return True
    low, dots, high = (part.strip() for part in wanted.partition(".."))
    if not dots or not (low or high):
        return False
    if all(_NUMBER.fullmatch(bound) for bound in (low, high) if bound):
        # A date counts by the year that it begins with.
        number = _NUMBER.match(value)
        return number is not None and float(low or "-inf") <= float(number[0]) <= float(high or "inf")
    return low <= value and value[: len(high)] <= high


def passing_texts(corpus_id: int, where: Where) -> Array:
    """The ids of the texts that pass, sorted. `where` is not empty."""
    query = "SELECT metadata ->> %s, array_agg(id) FROM corpora_text WHERE corpus_id = %s GROUP BY 1"
    passing = None
    for key, wanted in where.items():
        groups = [
            ids
            for value, ids in sql.execute(query, [key, corpus_id])
            if value is not None and any(_passes(value, each) for each in wanted)
        ]
        ids = np.sort(np.concatenate([np.zeros(0, np.int64), *groups]))
        passing = ids if passing is None else np.intersect1d(passing, ids, assume_unique=True)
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
