"""Tables that give metadata to many texts."""

import re
from collections import defaultdict
from collections.abc import Sequence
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
from corpora.library.field_types import FieldNames, Question, questions, understand
from corpora.library.parts import check_own_texts
from corpora.library.revisions import has_changed, take_turn
from corpora.library.texts import OWN_COLUMNS, REVISION_COLUMN, matching
from corpora.models import Corpus
from corpora.readers import FORMATS, Table, read_table
from corpora.readers.items import clean_metadata

# The column that says which text a row is about. Without any of these, it is the one that names most texts.
_NAMING = [*OWN_COLUMNS[:2], "file", "filename", "file name", "file_name", "path"]
_NAMING += ["text", "name", "document", "id"]
# Downloads put an apostrophe before whatever a spreadsheet would take for a formula.
_GUARD = re.compile(r"^'(?=[=+@-])")
_ARCHIVE = re.compile(r".*\.(zip|tar|tgz|gz|bz2|xz)/")
_DAY = re.compile(r"\d+([-/.]\d+){2}")
_SUFFIXES = tuple(suffix for format in FORMATS.values() for suffix in format.suffixes)
_Index = defaultdict[str, list[int]]
_SHOWN, _ROWS_PROBED = 5, 1000


@dataclass(frozen=True)
class ColumnResult:
    field: str
    kind: str
    added: int  # texts that had no value for it
    replaced: int  # texts that had another


@dataclass(frozen=True)
class TableResult:
    texts: int  # how many the table named
    fields: list[str]
    unmatched: int  # rows that named no text
    examples: list[str]  # the first of those
    kept: int  # values that were changed after the table was downloaded, and stay
    kept_examples: list[str]
    has_header: bool  # or else its columns are called “column 2” and so on
    columns: list[ColumnResult]
    first_texts: list[tuple[str, dict[str, str]]]  # with their metadata as it is afterwards
    questions: list[Question]

    def warnings(self) -> list[str]:
        told = []
        if not self.has_header:
            told.append("The table has no header: its first row is about a text like the others.")
        if self.unmatched:
            rows = f"{self.unmatched:,} row{'s' * (self.unmatched > 1)}"
            told.append(f"{rows} named no text of this corpus: {', '.join(self.examples)}.")
        if self.kept:
            told.append(
                f"Collex kept {self.kept:,} value{'s' * (self.kept > 1)} that had been changed since this "
                f"table was downloaded: {'; '.join(self.kept_examples)}. To replace such values too, delete "
                f"the column “{REVISION_COLUMN}” and upload the table again."
            )
        return told


class _Names:
    """Finds texts by their own names, and by the ends of their files' paths."""

    def __init__(self, corpus: Corpus, folder: str) -> None:
        texts = matching(corpus).values_list("pk", "name", "file__name")
        self._folder, self.ids = folder.lower(), dict[str, list[int]]()
        self._exact, self._loose, self._paths, self._ends = (_Index(list) for _ in range(4))
        for pk, name, file in texts.filter(file__name__startswith=folder).iterator(5000):
            self.ids[str(pk)] = [pk]
            self._exact[name].append(pk)
            self._loose[name.lower()].append(pk)
            self._paths[file.lower()].append(pk)
        for file, text_ids in list(self._paths.items()):
            for path in {file, file.removesuffix(PurePosixPath(file).suffix)}:
                for end in _ends(path):
                    self._ends[end] += text_ids
                # A row knows the folders that the file lay in, but not the archive that it came in.
                for whole in {path, _ARCHIVE.sub("", path), path.removeprefix(self._folder)} - {file}:
                    self._paths[whole] += text_ids

    def __call__(self, cell: str) -> list[int]:
        name = _GUARD.sub("", cell)
        path = name.lower().replace("\\", "/").removeprefix("./")
        places = [(self._paths, self._folder + path)] if self._folder else []
        places += [(self._exact, name), (self._loose, name.lower()), (self._ends, path)]
        places += [(self._paths, end) for end in _ends(path)]
        return next((known[key] for known, key in places if key in known), [])


def _ends(path: str) -> list[str]:
    """The longest first."""
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]


@transaction.atomic
def apply_table(
    corpus: Corpus,
    name: str,
    file: IO[bytes],
    *,
    preview: bool = False,
    headings: Sequence[str] = (),
    beside_files: bool = False,
) -> TableResult:
    """Adds each row's cells to the texts that it names. An empty cell changes nothing.

    A `preview` gives the same result, and keeps nothing. `headings` name the fields in place of the header.
    A table that came `beside_files` is about the texts in its own folder, and leaves users' edits alone.
    """
    check_own_texts(take_turn(corpus))
    names = _Names(corpus, name[: name.rfind("/") + 1] if beside_files else "")

    def is_data(cell: str) -> bool:
        return bool(names(cell) or _DAY.fullmatch(cell)) or cell.lower().endswith(_SUFFIXES)

    table = read_table(name, file, expected=_NAMING, language=corpus.language, is_data=is_data)
    header = [column.lower() for column in table.header]
    naming = _naming_column(table, names)
    own = [*OWN_COLUMNS, REVISION_COLUMN]
    places = [at for at, column in enumerate(header) if at != naming and column not in own]
    places = [at for at in places if any(row[at] for row in table.rows)] or places
    if not 0 < len(places) <= limits.METADATA_FIELDS:
        raise UserError(
            f"The table needs a column with the texts' names, and 1 to {limits.METADATA_FIELDS} columns of "
            "metadata. Its first row names the columns."
        )
    typed = dict(zip(places, map(clean, headings), strict=False))
    titles = [typed.get(at) or table.header[at] for at in places]
    if len(named := clean_metadata(zip(titles, map(str, places), strict=True))) < len(places):
        raise UserError("Two columns have the same name. Give each one of its own.")
    columns = {
        key: int(at) for key, at in FieldNames(corpus.pk, former=beside_files).respelled(named).items()
    }

    changes: dict[int, dict[str, str]] = {}
    unmatched, seen = [], {}
    for line, row in zip(table.lines, table.rows, strict=True):
        text_ids = names.ids.get(row[naming], []) if header[naming] == OWN_COLUMNS[0] else names(row[naming])
        if not text_ids:
            unmatched.append(f"“{row[naming][:60]}” (line {line})")
        fields = clean_metadata((key, _GUARD.sub("", row[at])) for key, at in columns.items())
        for text_id in text_ids:
            changes[text_id] = changes.get(text_id, {}) | fields
            if REVISION_COLUMN in header and (revision := row[header.index(REVISION_COLUMN)]):
                seen[text_id] = revision
    if not changes:
        example = matching(corpus).values_list("name", flat=True).first()
        remedy = f"Write the names as in the list of texts, such as “{example}”."
        raise UserError(
            f"Nothing in the column “{table.header[naming]}”, or in another, names a text of this corpus. "
            + (remedy if example else "Add the table with its texts, or after them.")
        )
    kept = _spare_later_changes(corpus, changes, seen)
    results = _store(corpus, changes, list(columns), as_edits=not beside_files)
    first = corpus.texts.filter(pk__in=islice(changes, _SHOWN)).order_by("pk").values_list("name", "metadata")
    asked = [question for question in questions(corpus.pk) if question.field in columns]
    result = TableResult(
        *(len(changes), list(columns), len(unmatched), unmatched[:_SHOWN], len(kept), kept[:_SHOWN]),
        *(table.has_header, results, list(first), asked),
    )
    if preview:
        transaction.set_rollback(True)
    else:
        published.send(Corpus, corpus=corpus)
    return result


def _naming_column(table: Table, names: _Names) -> int:
    header = [column.lower() for column in table.header]
    rows = table.rows[:: 1 + len(table.rows) // _ROWS_PROBED]
    if OWN_COLUMNS[0] in header:
        return header.index(OWN_COLUMNS[0])
    found = [sum(bool(names(cell)) for cell in {row[at] for row in rows}) for at in range(len(header))]
    expected = [header.index(column) for column in _NAMING if column in header]
    if named := [at for at in expected if found[at]]:
        return named[0]
    return max([*expected, *range(len(header))], key=found.__getitem__)


def _store(
    corpus: Corpus, changes: dict[int, dict[str, str]], keys: list[str], *, as_edits: bool
) -> list[ColumnResult]:
    sql.execute("CREATE TEMPORARY TABLE new_metadata (id bigint, fields jsonb, before jsonb)")
    sql.copy_rows(
        "new_metadata", {"id": "int8", "fields": "jsonb"}, ((i, Jsonb(f)) for i, f in changes.items())
    )
    edited = "'{}'::text[]" if as_edits else "ARRAY(SELECT jsonb_object_keys(edits))"
    sql.execute(
        f"UPDATE new_metadata new SET before = metadata, fields = fields - {edited} "
        "FROM corpora_text text WHERE text.id = new.id"
    )
    sql.execute(
        f"UPDATE corpora_text text SET metadata = metadata || fields{', edits = edits || fields' * as_edits} "
        "FROM new_metadata new WHERE text.id = new.id AND NOT metadata @> fields"
    )
    understand(corpus.pk, keys)
    counts = sql.execute(
        "SELECT key, count(*) FILTER (WHERE NOT before ? key), "
        "count(*) FILTER (WHERE before -> key <> metadata -> key) "
        "FROM new_metadata JOIN corpora_text USING (id), jsonb_object_keys(fields) key GROUP BY key"
    )
    sql.execute("DROP TABLE new_metadata")
    kinds = dict(corpus.metadata_fields.values_list("name", "kind"))
    counted = {key: rest for key, *rest in counts}
    return [ColumnResult(key, kinds.get(key, "text"), *counted.get(key, (0, 0))) for key in keys]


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
