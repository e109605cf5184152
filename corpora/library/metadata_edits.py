"""Changing the texts' metadata: one text at a time, or many from a table."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import IO

from django.db import transaction
from psycopg.types.json import Jsonb

from corpora.base import limits, sql
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.jobs.queue import published
from corpora.library.revisions import check_revision, has_changed
from corpora.library.texts import OWN_COLUMNS, REVISION_COLUMN, matching
from corpora.models import Corpus
from corpora.readers import read_table
from corpora.readers.items import clean_metadata

# The column that says which text a row is about. Without any of these, it is the first.
_NAMING = [*OWN_COLUMNS[:2], "file", "filename", "file name", "text", "name", "document", "id"]
# Downloads put an apostrophe before whatever a spreadsheet would take for a formula.
_GUARD = re.compile(r"^'(?=[=+@-])")
_SHOWN = 5


@dataclass(frozen=True)
class TableResult:
    texts: int  # how many the table named
    fields: list[str]
    unmatched: int  # rows that named no text
    examples: list[str]  # the first of those
    kept: int  # values that were changed after the table was downloaded, and stay
    kept_examples: list[str]


@transaction.atomic
def set_metadata(
    corpus: Corpus, text_id: int, fields: Iterable[tuple[str, str]], revision: str | None = None
) -> None:
    """Replaces all of the text's metadata. A field without a value is dropped."""
    given = [(clean(key), clean(value)) for key, value in fields if clean(value)]
    metadata = clean_metadata(given)
    if list(metadata.items()) != given:
        raise UserError(
            "Each value needs a field name of its own, without “=”. A text may have "
            f"{limits.METADATA_FIELDS} fields of {limits.METADATA_CHARACTERS} characters each."
        )
    text = matching(corpus).filter(pk=text_id)
    for now, edits in text.select_for_update(no_key=True).values_list("metadata", "edits"):
        check_revision(revision, "this text's metadata", now, metadata)
        if changed := {key: metadata.get(key, "") for key, _ in now.items() ^ metadata.items()}:
            text.update(metadata=metadata, edits=(now if edits is None else edits) | changed)
            published.send(Corpus, corpus=corpus)


@transaction.atomic
def apply_table(corpus: Corpus, name: str, file: IO[bytes]) -> TableResult:
    """Adds each row's cells to the texts that it names. An empty cell changes nothing."""
    table = read_table(name, file, expected=_NAMING, language=corpus.language)
    header = [column.lower() for column in table.header]
    naming = next((header.index(column) for column in _NAMING if column in header), 0)
    own = [*OWN_COLUMNS, REVISION_COLUMN]
    columns = [at for at, column in enumerate(header) if at != naming and column not in own]
    if not 0 < len(columns) <= limits.METADATA_FIELDS:
        raise UserError(
            f"The table needs a column with the texts' names, and 1 to {limits.METADATA_FIELDS} columns of "
            "metadata. Its first row names the columns."
        )
    known = _texts_by_name(corpus, by_id=header[naming] == OWN_COLUMNS[0])
    changes: dict[int, dict[str, str]] = {}
    unmatched, seen = [], {}
    for line, row in zip(table.lines, table.rows, strict=True):
        key = _GUARD.sub("", row[naming]).replace("\\", "/")
        text_ids = next((names[each] for names in known for each in (key, key.lower()) if each in names), [])
        if not text_ids:
            unmatched.append(f"“{key[:60]}” (line {line})")
        fields = clean_metadata((table.header[at], _GUARD.sub("", row[at])) for at in columns)
        for text_id in text_ids:
            changes[text_id] = changes.get(text_id, {}) | fields
            if REVISION_COLUMN in header and (revision := row[header.index(REVISION_COLUMN)]):
                seen[text_id] = revision
    if not changes:
        example = matching(corpus).values_list("name", flat=True).first() or ""
        raise UserError(
            f"Nothing in the column “{table.header[naming]}” names a text of this corpus. Call the column "
            f"with the names “text name”, and write them as in the list of texts, such as “{example}”."
        )
    kept = _spare_later_changes(corpus, changes, seen)
    sql.execute("CREATE TEMPORARY TABLE new_metadata (id bigint, fields jsonb) ON COMMIT DROP")
    sql.copy_rows(
        "new_metadata", {"id": "int8", "fields": "jsonb"}, ((i, Jsonb(f)) for i, f in changes.items())
    )
    sql.execute(
        "UPDATE corpora_text text SET metadata = metadata || fields, edits = edits || fields "
        "FROM new_metadata new WHERE text.id = new.id AND NOT metadata @> fields"
    )
    published.send(Corpus, corpus=corpus)
    fields_given = [table.header[at] for at in columns]
    return TableResult(
        len(changes), fields_given, len(unmatched), unmatched[:_SHOWN], len(kept), kept[:_SHOWN]
    )


def _spare_later_changes(
    corpus: Corpus, changes: dict[int, dict[str, str]], seen: dict[int, str]
) -> list[str]:
    """Takes out of `changes` what would undo an edit that the downloaded table lacks, and names it."""
    kept = []
    query = (
        "SELECT id, name, metadata FROM corpora_text WHERE corpus_id = %s AND id = ANY(%s::bigint[]) "
        "ORDER BY id FOR NO KEY UPDATE"
    )
    ids = iter(sorted(seen))
    while some := list(islice(ids, 5000)):
        for text_id, name, now in sql.execute(query, [corpus.pk, some]):
            for key, value in list(changes[text_id].items()):
                if has_changed(seen[text_id], key, now, value):
                    del changes[text_id][key]
                    state = f"“{now[key][:60]}”" if key in now else "empty"
                    kept.append(f"{key} of “{name[:60]}” is {state}")
    return kept


def _texts_by_name(corpus: Corpus, *, by_id: bool) -> list[dict[str, list[int]]]:
    """From the exact to the loose: the text's name, its file's, and that without folder and suffix."""
    if by_id:
        return [{str(pk): [pk] for pk in matching(corpus).values_list("pk", flat=True).iterator(5000)}]
    exact, loose, by_file, by_short_name = (defaultdict[str, list[int]](list) for _ in range(4))
    for pk, name, file in matching(corpus).values_list("pk", "name", "file__name").iterator(5000):
        exact[name].append(pk)
        loose[name.lower()].append(pk)
        by_file[file.lower()].append(pk)
    for file, text_ids in by_file.items():
        path = PurePosixPath(file)
        for short in {path.name, path.stem}:
            by_short_name[short] += text_ids
    return [exact, loose, by_file, by_short_name]
