"""A corpus's fields of metadata, and choosing texts by them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import compress

import numpy as np

from corpora.base import sql
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.ranges import within_ranges
from corpora.base.spelling import clean
from corpora.base.values import STANDARD_DATE, STANDARD_NUMBER, Kind, read_column
from corpora.library.field_types import FieldNames, Question
from corpora.library.parts import TEXTS
from corpora.models import MetadataField

# A text passes if, for every key, it has one of the values. "1990..1999" is a range; either end may be open.
Where = dict[str, list[str]]


@dataclass(frozen=True)
class Field:
    key: str
    values: list[tuple[str, int]]  # with their numbers of texts, the commonest first
    distinct: int
    texts: int
    kind: Kind
    reading: str  # a key of READINGS


def field_kinds(corpus_id: int) -> set[Kind]:
    query = "SELECT kind FROM corpora_metadatafield WHERE corpus_id = %s"
    return {kind for (kind,) in sql.execute(query, [corpus_id], prepare=True)}


def fields(corpus_id: int, most: int = 200) -> list[Field]:
    rows = sql.execute(
        f"""
        SELECT key, (array_agg(value ORDER BY texts DESC, value))[:%(most)s],
               (array_agg(texts ORDER BY texts DESC, value))[:%(most)s], count(*), sum(texts)::bigint,
               coalesce(kind, 'text'), coalesce(nullif(reading, ''), kind, 'text')
        FROM (SELECT key, value, count(*) AS texts FROM {TEXTS}, jsonb_each_text(metadata)
              WHERE NOT removed GROUP BY key, value) counted
        LEFT JOIN corpora_metadatafield ON corpus_id = %(corpus)s AND name = key
        GROUP BY key, kind, reading ORDER BY key
        """,
        {"corpus": corpus_id, "most": most},
    )
    return [Field(key, list(zip(values, texts, strict=True)), *rest) for key, values, texts, *rest in rows]


@dataclass(frozen=True)
class TypedField:
    """The texts that have a date or a number in this field, by ascending id."""

    key: str
    kind: Kind
    text_ids: Array
    values: Array  # float64, or datetime64[D], where a year or a month stands as its first day
    precision: Array  # of a date: "Y", "M" or "D"
    others: int  # texts whose value is something else, or waits for the answer to a question

    @property
    def span(self) -> list[str]:
        """The lowest and the highest value, if there are any."""
        ends = (self.values.argmin(), self.values.argmax()) if len(self.values) else ()
        if self.kind == "number":
            return [f"{self.values[at]:.15g}" for at in ends]
        return [str(np.datetime_as_string(self.values[at], self.precision[at])) for at in ends]


def typed_fields(corpus_id: int, key: str | None = None) -> list[TypedField]:
    """The fields that are dates or numbers, or only the one called `key`, with each text's value."""
    typed = MetadataField.objects.filter(corpus_id=corpus_id).exclude(kind="text").order_by("name")
    return [_typed(each) for each in (typed.filter(name=FieldNames(corpus_id)(key)) if key else typed)]


def _typed(field: MetadataField) -> TypedField:
    is_date, groups = field.kind == "date", _texts_by_value(field.corpus_id, field.name)
    standard = STANDARD_DATE if is_date else STANDARD_NUMBER
    doubtful = set[str]().union(*field.doubts.values())
    known = [group for group in groups if standard.fullmatch(group[0]) and group[0] not in doubtful]
    values = np.array([value[:10] if is_date else value for value, _ in known], "M8[D]" if is_date else float)
    precision = np.array([{4: "Y", 7: "M"}.get(len(value), "D") * is_date for value, _ in known], "U1")
    order = (ids := _ids(known)).argsort()
    of_text = np.arange(len(known)).repeat([len(packed) // 8 for _, packed in known])[order]
    kind: Kind = "date" if is_date else "number"
    others = len(_ids(groups)) - len(ids)
    return TypedField(field.name, kind, ids[order], values[of_text], precision[of_text], others)


def _texts_by_value(corpus_id: int, key: str) -> list[tuple[str, bytes]]:
    query = (
        f"SELECT metadata ->> %(key)s, string_agg(int8send(id), '') FROM {TEXTS} "
        "WHERE NOT removed AND metadata ->> %(key)s IS NOT NULL GROUP BY 1"
    )
    return sql.execute(query, {"key": key, "corpus": corpus_id})


def _ids(groups: Iterable[tuple[str, bytes]]) -> Array:
    return np.frombuffer(b"".join(packed for _, packed in groups), ">i8").astype(np.int64)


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


def _passing_values(values: Sequence[str], wanted: list[str], language: str, reading: str) -> Array:
    """A value that some text has means itself alone. Any other may be a range, or spelled another way."""
    exact = set(wanted).intersection(values)
    loose = [each for each in wanted if each not in exact]
    standard = read_column("", dict.fromkeys(loose, 1), language, reading).standard
    lower = {each.lower() for each in (*loose, *standard.values())}
    named = np.array([value in exact or value.lower() in lower for value in values], dtype=bool)
    found = {value.lower() for value in compress(values, named)}
    ranges = (each for each in loose if each.lower() not in found and each not in standard)
    return named | within_ranges(values, ranges, language, reading)


def _passing_in(corpus_id: int, key: str, wanted: list[str]) -> Array:
    groups = _texts_by_value(corpus_id, key)
    values = [value for value, _ in groups]
    field = MetadataField.objects.filter(corpus_id=corpus_id, name=key).select_related("corpus").first()
    language, reading = (field.corpus.language, field.reading or field.kind) if field else ("", "text")
    # An open question matters only if its answer would change which texts pass.
    passing, *others = (
        _passing_values(
            [each if each in wanted else meant.get(each, each) for each in values], wanted, language, way
        )
        for way, meant in ((field and field.doubts) or {reading: {}}).items()
    )
    if field and any((other != passing).any() for other in others):
        raise UserError(str(Question.of(key, field.doubts)))
    return np.sort(_ids(compress(groups, passing)))


def passing_texts(corpus_id: int, where: Where) -> Array:
    """The ids of the texts that pass, sorted. `where` is not empty."""
    name, merged = FieldNames(corpus_id), Where()
    for key, wanted in where.items():
        merged.setdefault(name(key), []).extend(wanted)
    passing = (_passing_in(corpus_id, key, wanted) for key, wanted in merged.items())
    return reduce(partial(np.intersect1d, assume_unique=True), passing)


def check_where(corpus_id: int, where: Where) -> None:
    if not where or len(passing_texts(corpus_id, where)):
        return
    known = {field.key: field for field in fields(corpus_id, 12)}
    keys = list(map(FieldNames(corpus_id), where))
    for key in keys:
        if key not in known:
            remedy = f"The fields are: {', '.join(known)}." if known else "These texts have no metadata."
            raise UserError(f"No text has the field “{key}”. {remedy}")
    examples = "; ".join(f"{key}: {', '.join(value for value, _ in known[key].values)}" for key in keys)
    raise UserError(f"No text has {describe(where)}. The commonest values are {examples}.")
