"""Which fields of metadata are dates or numbers. Whatever changes metadata calls `understand` afterwards.

A text's `metadata` holds the standard spellings. Its `written` keeps, by field, the value as it came and
what became of it, which counts only while the text still has that value.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count

from django.db.models import QuerySet
from psycopg.types.json import Jsonb

from corpora.base import sql
from corpora.base.values import READINGS, Column, read_column
from corpora.models import MetadataField

_IS_REWRITTEN = "written -> %(key)s::text ->> 1 = metadata ->> %(key)s"


@dataclass(frozen=True)
class Question:
    """Until it is answered, the doubtful values stay as they were written."""

    field: str
    example: str
    answers: dict[str, str]  # by reading, what the example would mean

    @classmethod
    def of(cls, field: str, doubts: Mapping[str, Mapping[str, str]]) -> "Question":
        example = min(sorted(doubts.values(), key=len)[0])
        return cls(field, example, {way: doubts[way].get(example, "") for way in READINGS if way in doubts})

    def __str__(self) -> str:
        answers = " or ".join(f"{meant} ({way})" for way, meant in self.answers.items() if meant)
        return (
            f"In the field “{self.field}”, “{self.example}” may mean {answers}. "
            "Say which under Metadata, or with `collex metadata CORPUS --read FIELD TYPE`."
        )


def questions(corpus_id: int) -> list[Question]:
    doubtful = _fields(corpus_id).exclude(doubts={}).order_by("name")
    return [Question.of(*row) for row in doubtful.values_list("name", "doubts")]


def _fields(corpus_id: int) -> QuerySet[MetadataField]:
    return MetadataField.objects.filter(corpus_id=corpus_id)


class FieldNames:
    """Gives each field the one spelling that it has in the corpus: “Genre” and “genre” are one field."""

    def __init__(self, corpus_id: int, *, former: bool = False) -> None:
        """With `former`, what files call a field that has been renamed leads to its new name."""
        rows = _fields(corpus_id).values_list("name", "former_names")
        self._names = {old.casefold(): name for name, olds in rows for old in olds if former}
        self._names |= {name.casefold(): name for name, _ in rows}

    def __call__(self, key: str) -> str:
        return self._names.setdefault(key.casefold(), key)

    def respelled(self, metadata: Mapping[str, str]) -> dict[str, str]:
        """A second value for one field gets a field of its own."""
        found: dict[str, str] = {}
        for key, value in metadata.items():
            if found.setdefault(name := self(key), value) != value:
                found[next(other for n in count(2) if (other := f"{name} {n}") not in found)] = value
        return found


def understand(corpus_id: int, keys: Collection[str] | None = None, answer: str = "") -> None:
    """Reads the values that are new in these fields, or in all. `answer` is a user's reading of them.

    Call it in a transaction that locked the corpus before any of its texts.
    """
    [(language,)] = sql.execute("SELECT language FROM corpora_corpus WHERE id = %s", [corpus_id])
    readings = dict(_fields(corpus_id).values_list("name", "reading"))
    rows = sql.execute(
        "SELECT key, CASE WHEN length(value) < 100 THEN value ELSE '' END, written -> key ->> 1 = value, "
        "count(*) FROM corpora_text, jsonb_each_text(metadata) WHERE corpus_id = %(corpus)s AND NOT removed "
        "AND (%(keys)s::text[] IS NULL OR key = ANY(%(keys)s)) GROUP BY 1, 2, 3",
        {"corpus": corpus_id, "keys": None if keys is None else list(keys)},
    )
    columns = defaultdict[str, Counter[str]](Counter)
    for key, value, is_rewritten, texts in rows:
        column = columns[key]
        # Read again, the 1.234 that was made of 1,234 would become 1234.
        if not (is_rewritten and (answer or readings.get(key))):
            column[value] += texts
    for key, values in columns.items():
        reading = answer or readings.get(key, "")
        _store(corpus_id, key, read_column(key, values, language, reading, insist=bool(answer)))
    gone = set(readings if keys is None else keys) - columns.keys()
    _fields(corpus_id).filter(name__in=gone).delete()


def _store(corpus_id: int, key: str, column: Column) -> None:
    """In SQL, since a migration runs it too, when the models may have columns that the tables lack."""
    named = {"corpus": corpus_id, "key": key}
    sql.execute(
        "INSERT INTO corpora_metadatafield (corpus_id, name, kind, reading, doubts, former_names) "
        "VALUES (%(corpus)s, %(key)s, %(kind)s, %(reading)s, %(doubts)s, '[]') ON CONFLICT (corpus_id, name) "
        "DO UPDATE SET kind = excluded.kind, reading = excluded.reading, doubts = excluded.doubts",
        named | {"kind": column.kind, "reading": column.reading, "doubts": Jsonb(column.doubts)},
    )
    # A number such as 1.234 is marked even where it stays, so that nobody is asked about it again.
    changes = {old: new for old, new in column.standard.items() if old != new or old[-4:-3] == "."}
    if changes:
        value = "(%(changes)s::jsonb ->> (metadata ->> %(key)s))"
        new = f"jsonb_build_object(%(key)s::text, {value})"
        sql.execute(
            f"UPDATE corpora_text SET metadata = metadata || {new}, "
            f"edits = CASE WHEN edits ? %(key)s THEN edits || {new} ELSE edits END, written = written || "
            f"jsonb_build_object(%(key)s::text, jsonb_build_array(metadata ->> %(key)s, {value})) "
            f"WHERE corpus_id = %(corpus)s AND {value} IS NOT NULL AND ({_IS_REWRITTEN}) IS NOT TRUE",
            named | {"changes": Jsonb(changes)},
        )


def restore_written(corpus_id: int, key: str) -> None:
    """The field's values become what they were when they came."""
    old = "jsonb_build_object(%(key)s::text, written -> %(key)s::text -> 0)"
    sql.execute(
        f"UPDATE corpora_text SET metadata = metadata || {old}, written = written - %(key)s::text, "
        f"edits = CASE WHEN edits ? %(key)s THEN edits || {old} ELSE edits END "
        f"WHERE corpus_id = %(corpus)s AND {_IS_REWRITTEN}",
        {"corpus": corpus_id, "key": key},
    )
