"""Draft entries for the whole headword list: the best collocates, each with its best example."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import orjson
from django.db.models import QuerySet
from django.utils import timezone
from psycopg.types.json import Jsonb

from collocations.entries.changes import changing
from collocations.entries.examples import headword_mark
from collocations.entries.headwords import OPEN, Listed, headword_list
from collocations.entries.models import Draft
from collocations.entries.naming import heading, plain_wording
from collocations.entries.quotes import writable
from collocations.entries.team_view import TeamView, team_view
from collocations.evidence.batches import best_lines
from collocations.evidence.examples import taste_of
from collocations.sketches.lookup import readings
from collocations.sketches.sketch import Column, word_sketch
from collocations.tables import Tables, open_tables
from corpora import sql
from collocations.entries.decisions import rows_of
from corpora.corrections import Word, corrected
from corpora.errors import UserError
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.jobs.status import Status, status_of
from corpora.models import Corpus, Job
from corpora.store.arrays import Array
from corpora.text import clean

PER_COLUMN, MOST_PER_COLUMN = 5, 50
_COLLOCATIONS_AT_ONCE = 200_000  # bounds the memory; each such batch takes one pass over the corpus
_SKETCHING = 0.2  # its share of the time

Items = list[dict[str, Any]]


def _jobs(corpus: Corpus) -> QuerySet[Job]:
    return corpus.jobs.filter(kind="draft")


def start_drafting(corpus: Corpus, per_column: int = PER_COLUMN) -> None:
    """Replaces all earlier drafts. Headwords that are to review or done get none."""
    open_tables(corpus, team_view(corpus).options.database)
    if not any(each.status in OPEN for each in headword_list(corpus)):
        raise UserError("No headword on the list is to do or in progress. Add some first.")
    with changing(corpus):
        _jobs(corpus).delete()
        enqueue("draft", corpus.pk, per_column, lease=lease_for(f"draft {corpus.pk}"), essential=False)


def stop_drafting(corpus: Corpus) -> None:
    """The earlier drafts stay."""
    _jobs(corpus).delete()


def discard_drafts(corpus: Corpus, headword: Word | None = None) -> None:
    """What people have accepted or kept of them stays."""
    drafts = Draft.objects.filter(corpus=corpus)
    if headword:
        drafts = drafts.filter(pk__in=[row.pk for row in rows_of(Draft, corpus, corrected(corpus), [headword])])
    drafts.delete()


def drafting_status(corpus: Corpus) -> Status:
    return status_of(_jobs(corpus))


def draft_job(job: Job, progress: Progress) -> None:
    """The job's subject is the number of collocations per column."""
    corpus, view = job.corpus, team_view(job.corpus)
    tables, taste = open_tables(corpus, view.options.database), taste_of(corpus)
    listed = [each for each in headword_list(corpus) if each.status in OPEN]
    size = max(1, _COLLOCATIONS_AT_ONCE // (12 * job.subject))  # A sketch has about a dozen columns.
    earlier = list(Draft.objects.filter(corpus=corpus).values_list("pk", flat=True))
    for start in range(0, len(listed), size):
        batch = listed[start : start + size]

        def report(share: float, start: int = start, count: int = len(batch)) -> None:
            progress((start + share * count) / len(listed))

        drafts: list[Items] = []
        cells = []
        for done, headword in enumerate(batch):
            report(_SKETCHING * done / len(batch))
            drafts.append([])
            for items, chosen in _proposals(tables, view, headword, job.subject):
                drafts[-1] += items
                cells.append(chosen)
        if cells:
            lines = best_lines(
                tables,
                np.concatenate(cells),
                view.options.unit,
                taste,
                lambda share: report(_SKETCHING + (1 - _SKETCHING) * share),
            )
            for item, line in zip((item for items in drafts for item in items), lines, strict=True):
                if line:
                    mark = headword_mark(line, item["key"][3])
                    item["examples"].append([writable(line.text), line.marks, mark, clean(line.source)])
        _store(corpus, batch, drafts)
    # Last, since it locks rows that people may want to discard.
    Draft.objects.filter(pk__in=earlier).delete()


def _proposals(
    tables: Tables, view: TeamView, headword: Listed, per_column: int
) -> Iterator[tuple[Items, Array]]:
    """Per column, its collocations and their cells."""
    vocabulary, unit = tables.vocabulary, view.options.unit
    known = readings(tables, headword.word, unit)
    if (headword.word, headword.pos) not in zip(vocabulary.keys(known), vocabulary.tags(known), strict=True):
        return
    chosen = {"word": headword.word, "pos": headword.pos, "top": min(per_column, view.options.top)}
    sketch = word_sketch(tables, view.options.model_copy(update=chosen))
    for column in view.columns(sketch):
        yield [_item(tables, headword, sketch.word, column, at) for at in range(len(column.items))], column.cells


def _item(tables: Tables, headword: Listed, shown: str, column: Column, at: int) -> dict[str, Any]:
    kind, item = tables.types[column.type], column.items[at]
    base, collocate = (shown, item.word) if column.role == "base" else (item.word, shown)
    other = tables.vocabulary.key(item.word)
    return {
        "key": [headword.word, headword.pos, column.type, column.role, column.preposition or "", other, item.pos, []],
        "collocate": item.word,
        "heading": heading(kind, column.role, column.preposition),
        "rank": list(tables.types).index(column.type),
        "wording": plain_wording(base, collocate, kind, column.preposition, column.cells[at]),
        "cofreq": item.cofreq,
        "examples": [],
    }


def _store(corpus: Corpus, listed: list[Listed], drafts: list[Items]) -> None:
    now = timezone.now()
    columns = {"corpus_id": "int8", "word": "text", "pos": "text", "shown": "text", "created": "timestamptz"}
    rows = (
        (corpus.pk, each.word, each.pos, each.headword, now, Jsonb(items, orjson.dumps))
        for each, items in zip(listed, drafts, strict=True)
        if items
    )
    sql.copy_rows("entries_draft", columns | {"collocations": "jsonb"}, rows)
