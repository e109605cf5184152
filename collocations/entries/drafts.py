"""Draft entries for the whole headword list: the best collocates, each with its best example."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
from django.db.models import QuerySet
from django.utils import timezone
from psycopg.types.json import Jsonb

from collocations.counting.blocks import Cells, partners
from collocations.databases.match_index import pair_hits
from collocations.databases.tables import Tables, open_tables
from collocations.entries.changes import changing
from collocations.entries.decisions import rows_of
from collocations.entries.examples import headword_mark
from collocations.entries.headwords import OPEN, Listed, headword_list
from collocations.entries.keys import Key
from collocations.entries.models import Draft
from collocations.entries.naming import grouping, plain_wording
from collocations.entries.quotes import writable
from collocations.queries.examples.preferences import Preferences, preferences_of
from collocations.queries.examples.ranking import RANKED_HITS, merits
from collocations.queries.hits.hits import Hits
from collocations.queries.hits.lines import Line, lines_of
from collocations.queries.sketch.columns import Column
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.wordings.wordings import typical_wordings
from collocations.saved_views.reading import View, team_view
from corpora.base import sql
from corpora.base.arrays import run_starts
from corpora.base.errors import UserError
from corpora.base.parallel import in_threads
from corpora.base.spelling import clean
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.jobs.status import Status, status_of
from corpora.library.corrections import Word, corrected
from corpora.library.withheld import are_readable
from corpora.models import Corpus, Job
from corpora.store.vocabulary import Unit

PER_COLUMN, MOST_PER_COLUMN = 5, 50
_PREPOSITIONAL_COLUMNS = 4  # A common word has a hundred.
_COLLOCATIONS_AT_ONCE, _HITS_AT_ONCE = 2000, 4000
_STORED = {"corpus_id": "int8", "word": "text", "pos": "text", "shown": "text", "created": "timestamptz"}

Items = list[dict[str, Any]]


def _jobs(corpus: Corpus) -> QuerySet[Job]:
    return corpus.jobs.filter(kind="draft")


def start_drafting(corpus: Corpus, per_column: int = PER_COLUMN) -> None:
    """Replaces all earlier drafts. Headwords that are to review or done get none."""
    open_tables(corpus, team_view(corpus).options.database)
    if not any(each.status in OPEN for each in headword_list(corpus)):
        raise UserError("No headword on the list is to do or in progress. Add some first.")
    with changing(corpus):
        stop_drafting(corpus)
        enqueue("draft", corpus.pk, per_column, lease=lease_for(f"draft {corpus.pk}"), essential=False)


def stop_drafting(corpus: Corpus) -> None:
    """The earlier drafts stay."""
    _jobs(corpus).delete()


def discard_drafts(corpus: Corpus, headword: Word | None = None) -> None:
    """What people have accepted or kept of them stays."""
    drafts = Draft.objects.filter(corpus=corpus)
    if headword:
        own = rows_of(Draft, corpus, corrected(corpus), [headword])
        drafts = drafts.filter(pk__in=[row.pk for row in own])
    drafts.delete()


def drafting_status(corpus: Corpus) -> Status:
    return status_of(_jobs(corpus))


def draft_job(job: Job, progress: Progress) -> None:
    """The job's subject is the number of collocations per column."""
    corpus, view = job.corpus, team_view(job.corpus)
    source, preferences = Source.open(corpus, view.options.database), preferences_of(corpus)
    listed = [each for each in headword_list(corpus) if each.status in OPEN]
    earlier = list(Draft.objects.filter(corpus=corpus).values_list("pk", flat=True))
    drafts: list[tuple[Listed, Items]] = []
    cells: list[Cells] = []
    for done, headword in enumerate(listed, start=1):
        if columns := list(_proposals(source, view, headword, job.subject)):
            drafts.append((headword, [item for items, _ in columns for item in items]))
            cells.append(np.concatenate([chosen for _, chosen in columns]))
        if drafts and (done == len(listed) or sum(map(len, cells)) >= _COLLOCATIONS_AT_ONCE):
            items = [item for _, own in drafts for item in own]
            _illustrate(source.tables, items, np.concatenate(cells), view.options.unit, preferences)
            _store(corpus, drafts)
            drafts, cells = [], []
        progress(done / len(listed))
    # Last, since it locks rows that people may want to discard.
    Draft.objects.filter(pk__in=earlier).delete()


def _main_columns(columns: list[Column]) -> list[Column]:
    split = sorted((each for each in columns if each.preposition is not None), key=lambda each: -each.cofreq)
    minor = set(map(id, split[_PREPOSITIONAL_COLUMNS:]))
    return [column for column in columns if id(column) not in minor]


def _proposals(source: Source, view: View, headword: Listed, top: int) -> Iterator[tuple[Items, Cells]]:
    """Per column, its collocations and their cells."""
    tables, vocabulary = source.tables, source.tables.vocabulary
    spelled = np.array(vocabulary.find(headword.word), np.int64)
    if headword.pos not in vocabulary.tags(spelled[tables.frequency(view.options.unit)[spelled] > 0]):
        return
    chosen = {"word": headword.word, "pos": headword.pos, "top": min(top, view.options.top)}
    sketch = word_sketch(source, view.options.but(**chosen, group=False, wordings=False), view.layout)
    for column in _main_columns(sketch.columns):
        kind, items = tables.types[column.type], []
        start = [headword.word, headword.pos, column.type, column.role, column.preposition or ""]
        about = grouping(tables, kind, column.role, column.preposition)
        others = vocabulary.keys(partners(column.cells))
        for item, other, cell in zip(column.items, others, column.cells, strict=True):
            base, collocate = (sketch.word, item.word) if column.role == "base" else (item.word, sketch.word)
            wording = plain_wording(base, collocate, kind, column.preposition, cell)
            named = {"key": [*start, other, item.pos, []], "collocate": item.word, "wording": wording}
            items.append(named | about | {"cofreq": item.cofreq, "examples": []})
        yield items, column.cells


def _illustrate(tables: Tables, items: Items, cells: Cells, unit: Unit, preferences: Preferences) -> None:
    for item, wording in zip(items, typical_wordings(tables, cells, unit), strict=True):
        item["wording"] = clean(wording or item["wording"])
    for number, line in _best_lines(tables, cells, unit, preferences):
        mark = headword_mark(line, Key.of(items[number]["key"]).role)
        items[number]["examples"].append([writable(line.text), line.marks, mark, clean(line.source)])
        items[number]["text_id"] = line.text_id


def _best_lines(
    tables: Tables, cells: Cells, unit: Unit, preferences: Preferences
) -> Iterator[tuple[int, Line]]:
    """Per cell, the line that its concordance offers first. Of a frequent pair, each ranks a sample."""
    positions, cell = pair_hits(tables, cells, unit, RANKED_HITS)
    readable = are_readable(tables.corpus_id, tables.index, positions[:, 0])
    positions, cell = positions[readable], cell[readable]
    hits = Hits(*np.ascontiguousarray(positions.T))
    parts = (hits[at : at + _HITS_AT_ONCE] for at in range(0, len(hits), _HITS_AT_ONCE))
    merit = np.concatenate([[], *in_threads(lambda part: merits(tables, part, preferences), parts)])
    order = np.lexsort((hits.base, hits.last, hits.first, -merit, cell))
    best = order[run_starts(cell[order])]
    return zip(cell[best].tolist(), lines_of(tables, hits[best]), strict=True)


def _store(corpus: Corpus, drafts: list[tuple[Listed, Items]]) -> None:
    now = timezone.now()
    rows = (
        (corpus.pk, each.word, each.pos, each.headword, now, Jsonb(items, orjson.dumps))
        for each, items in drafts
    )
    sql.copy_rows("entries_draft", _STORED | {"collocations": "jsonb"}, rows)
