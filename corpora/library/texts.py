"""Finding, listing and reading a corpus's texts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import JSONField, QuerySet
from django.db.models.expressions import RawSQL

from corpora.base import sql
from corpora.base.errors import NotFound
from corpora.base.sheets import Sheet
from corpora.base.spelling import clean
from corpora.library.field_types import FieldNames
from corpora.library.parts import TEXTS, check_own_texts, metadata_column, parts_of, texts_of
from corpora.library.revisions import revision_of
from corpora.library.versions import text_places, token_index
from corpora.models import Corpus, Text
from corpora.store.sentences import written

PAGE = 50
MOST_COUNTED = 10_000
# No field of metadata is likely to have these names, so an edited table can be uploaded again.
OWN_COLUMNS = ["collex id", "text name", "size in sentences", "size in tokens"]
REVISION_COLUMN = "collex revision"


@dataclass(frozen=True)
class TextRow:
    """A text has no size until it is parsed and indexed."""

    id: int
    name: str
    metadata: dict[str, str]
    sentences: int | None
    tokens: int | None


@dataclass(frozen=True)
class TextPage:
    """`before` and `after` lead to the neighbouring pages. `count` stops at 10,000."""

    texts: list[TextRow]
    count: int
    before: int | None
    after: int | None


def matching(corpus: Corpus, query: str = "") -> QuerySet[Text]:
    """The texts with `query` in their name or in a value, or with the field that KEY=VALUE names.

    A file's whole name finds its texts too, and so does file=NAME.
    """
    texts, query = texts_of(corpus), clean(query)[:500]
    if not query:
        return texts
    test, pattern = _whatever_the_case(query, whole=False)
    metadata = metadata_column(corpus)
    in_values = f"EXISTS (SELECT FROM jsonb_each_text({metadata}) WHERE value {test} %s)"
    parameters = [pattern] * 2
    if not set(query) & set('"\\'):  # What JSON does not escape is ruled out three times as fast in its text.
        in_values, parameters = f"{metadata}::text {test} %s AND {in_values}", [pattern] * 3
    of_file, named = _of_file(corpus, query, anywhere=True)
    condition, parameters = f"name {test} %s OR {in_values} OR {of_file}", [*parameters, *named]
    key, _, value = (part.strip() for part in query.partition("="))
    if key and value:
        value_test, value_pattern = _whatever_the_case(value, whole=True)
        condition = f"name {test} %s OR {metadata} ->> %s {value_test} %s"
        parameters = [pattern, FieldNames(corpus.pk)(key), value_pattern]
        if key == "file":
            of_file, named = _of_file(corpus, value)
            condition, parameters = f"{condition} OR {of_file}", [*parameters, *named]
    return texts.extra(where=[condition], params=parameters)


def from_file(corpus: Corpus, name: str) -> QuerySet[Text]:
    """`name` may also be that of a folder or an archive."""
    condition, parameters = _of_file(corpus, clean(name))
    return matching(corpus).extra(where=[condition], params=parameters)


def _of_file(corpus: Corpus, name: str, *, anywhere: bool = False) -> tuple[str, list[Any]]:
    """A condition and its parameters. With `anywhere`, the file may lie in any folder."""
    place = "strpos('/' || file.name || '/', %s)"
    return (
        "file_id IN (SELECT file.id FROM corpora_file file JOIN corpora_upload up ON up.id = upload_id "
        f"WHERE up.corpus_id = ANY(%s::bigint[]) AND {place} {'>=' if anywhere else '='} 1)",
        [[corpus.pk, *(part.corpus_id for part in parts_of(corpus))], f"/{name.strip('/')}/"],
    )


def _whatever_the_case(text: str, *, whole: bool) -> tuple[str, str]:
    """An operator and its pattern. PostgreSQL's own folding may know nothing but ASCII."""
    if text.isascii():
        pattern = re.sub(r"[%_\\]", r"\\\g<0>", text)
        return "ILIKE", pattern if whole else f"%{pattern}%"
    cases = ({c for c in (letter, letter.lower(), letter.upper()) if len(c) == 1} for letter in text)
    pattern = "".join(f"[{''.join(map(re.escape, sorted(each)))}]" for each in cases)
    return "~", f"^{pattern}$" if whole else pattern


def text_page(corpus: Corpus, query: str = "", after: int = 0, before: int = 0, size: int = PAGE) -> TextPage:
    """Pages are found by id, so the last of a million texts comes as quickly as the first."""
    texts = matching(corpus, query)
    ids = list(texts.order_by("pk").values_list("pk", flat=True)[:MOST_COUNTED])
    if len(ids) < MOST_COUNTED:  # A rare word takes a look at every text, and once is enough.
        near = [pk for pk in ids if pk < before][::-1] if before else [pk for pk in ids if pk > after]
        texts = Text.objects.filter(pk__in=near[: size + 1])
    side = (
        texts.filter(pk__lt=before).order_by("-pk") if before else texts.filter(pk__gt=after).order_by("pk")
    )
    found = list(_rows(corpus, side)[: size + 1])
    if ids and not found and (after or before):
        return text_page(corpus, query, size=size)
    rows = _with_sizes(corpus, sorted(found[:size]))
    earlier = rows[0].id if rows and rows[0].id > ids[0] else None
    return TextPage(rows, len(ids), earlier, rows[-1].id if rows and (before or found[size:]) else None)


def text_row(corpus: Corpus, text_id: int) -> TextRow:
    if found := list(_rows(corpus, matching(corpus).filter(pk=text_id))):
        return _with_sizes(corpus, found)[0]
    raise NotFound("This corpus has no such text.")


def _rows(corpus: Corpus, texts: QuerySet[Text]) -> QuerySet[Text, tuple[int, str, dict[str, str]]]:
    return texts.values_list("pk", "name", RawSQL(metadata_column(corpus), (), JSONField()))


def _with_sizes(corpus: Corpus, rows: Sequence[tuple[int, str, dict[str, str]]]) -> list[TextRow]:
    sizes = {}
    if rows and corpus.version:
        index, ids = token_index(corpus.version.key), np.array([row[0] for row in rows])
        at = text_places(corpus.version.key, ids)
        ids, at = ids[at >= 0], at[at >= 0]
        first, end, starts = index.text_starts[at], index.text_starts[at + 1], index.tokens.sentence_starts
        counts = np.column_stack([end - first, starts[end] - starts[first]])
        sizes = dict(zip(ids.tolist(), counts.tolist(), strict=True))
    return [TextRow(*row, *sizes.get(row[0], (None, None))) for row in rows]


def sentences_of(corpus: Corpus, text: TextRow, start: int, count: int) -> list[str]:
    check_own_texts(corpus)
    if not (corpus.version and text.sentences):
        return []
    index = token_index(corpus.version.key)
    first = int(index.text_starts[text_places(corpus.version.key, np.array([text.id]))[0]])
    numbers = np.arange(min(start, text.sentences), min(start + count, text.sentences))
    return [sentence.text for sentence in written(index, first + numbers)] if len(numbers) else []


def texts_sheet(corpus: Corpus, query: str) -> Sheet:
    query_keys = f"SELECT DISTINCT jsonb_object_keys(metadata) FROM {TEXTS} WHERE NOT removed"
    keys = sorted(key for (key,) in sql.execute(query_keys, {"corpus": corpus.pk}))

    def rows() -> Iterator[list[Any]]:
        texts = _rows(corpus, matching(corpus, query).order_by("pk")).iterator(5000)
        while some := list(islice(texts, 5000)):
            for text in _with_sizes(corpus, some):
                own = [text.id, text.name, text.sentences, text.tokens]
                yield [*own, *map(text.metadata.get, keys), revision_of(text.metadata)]

    return Sheet(f"{corpus.title} texts", [*OWN_COLUMNS, *keys, REVISION_COLUMN], rows())
