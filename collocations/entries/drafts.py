"""Stores draft entries: those of the whole headword list by a job, and a single one at once."""

from typing import Any

import orjson
from django.db.models import QuerySet
from django.utils import timezone
from psycopg.types.json import Jsonb

from collocations.databases.tables import open_tables
from collocations.entries import models
from collocations.entries.changes import changing
from collocations.entries.decisions import rows_of
from collocations.entries.examples import headword_mark
from collocations.entries.headwords import OPEN, headword_list
from collocations.entries.naming import grouping
from collocations.entries.quotes import writable
from collocations.queries.drafting.draft import PER_COLUMN, Draft, Proposal, draft
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.options import SketchOptions
from collocations.queries.phrases.lookup import look_up
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import UnknownWord
from collocations.saved_views.reading import team_view
from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.jobs.status import Status, status_of
from corpora.library.corrections import Word, corrected
from corpora.models import Corpus, Job

_STORED_AT_ONCE = 50
_STORED = {"corpus_id": "int8", "word": "text", "pos": "text", "shown": "text", "created": "timestamptz"}

Items = list[dict[str, Any]]


class Drafter:
    """Drafts under the team's view and example settings."""

    def __init__(self, corpus: Corpus, per_column: int = PER_COLUMN) -> None:
        self._view, self._preferences, self._per_column = (
            team_view(corpus),
            preferences_of(corpus),
            per_column,
        )
        self._tables = open_tables(corpus, self._view.options.database)

    def look_up(self, word: str, pos: str) -> Headword:
        named = SketchOptions.of({"word": word, "pos": pos})
        return look_up(self._tables, named.word, named.pos, self._view.options.unit)

    def draft(self, headword: Headword) -> Draft:
        columns = self._view.layout.get(headword.pos, ())
        return draft(headword, self._view.options, self._preferences, columns, self._per_column)

    def items(self, word: Word) -> Items:
        """As they are stored. A listed word that the corpus lacks has none."""
        try:
            headword = self.look_up(*word)
        except UnknownWord:
            return []
        if (headword.key, headword.pos) != word:
            return []
        return [self._item(headword, each) for each in self.draft(headword).proposals]

    def _item(self, headword: Headword, proposal: Proposal) -> dict[str, Any]:
        column, line = proposal.column, proposal.example
        item = grouping(self._tables, column.type, column.role, column.preposition, headword) | {
            "key": [
                headword.key,
                headword.pos,
                column.type.key,
                column.role,
                column.preposition or "",
                proposal.key,
                proposal.pos,
                [],
            ],
            "collocate": proposal.word,
            "wording": clean(proposal.citation),
            "cofreq": proposal.cofreq,
            "labels": proposal.labels,
            "examples": [],
        }
        if line:
            example = [writable(line.text), line.marks, headword_mark(line, column.role), clean(line.source)]
            item |= {"examples": [example], "text_id": line.text_id}
        return item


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
    drafts = models.Draft.objects.filter(corpus=corpus)
    if headword:
        own = rows_of(models.Draft, corpus, corrected(corpus), [headword])
        drafts = drafts.filter(pk__in=[row.pk for row in own])
    drafts.delete()


def drafting_status(corpus: Corpus) -> Status:
    return status_of(_jobs(corpus))


def draft_one(corpus: Corpus, headword: Word, shown: str) -> None:
    """Replaces its earlier draft."""
    items = Drafter(corpus).items(headword)
    if not items:
        raise UserError(
            f"The corpus has too little evidence for a draft of “{shown}”. Choose from its sketch."
        )
    with changing(corpus):
        discard_drafts(corpus, headword)
        _store(corpus, [(headword, shown, items)])


def draft_job(job: Job, progress: Progress) -> None:
    """The job's subject is the most collocations per column."""
    corpus, drafter = job.corpus, Drafter(job.corpus, job.subject)
    listed = [each for each in headword_list(corpus) if each.status in OPEN]
    earlier = list(models.Draft.objects.filter(corpus=corpus).values_list("pk", flat=True))
    for first in range(0, len(listed), _STORED_AT_ONCE):
        words = [((each.word, each.pos), each.headword) for each in listed[first : first + _STORED_AT_ONCE]]
        _store(corpus, [(word, shown, items) for word, shown in words if (items := drafter.items(word))])
        progress((first + len(words)) / len(listed))
    # Last, since it locks rows that people may want to discard.
    models.Draft.objects.filter(pk__in=earlier).delete()


def _store(corpus: Corpus, drafts: list[tuple[Word, str, Items]]) -> None:
    now = timezone.now()
    rows = ((corpus.pk, *word, shown, now, Jsonb(items, orjson.dumps)) for word, shown, items in drafts)
    sql.copy_rows("entries_draft", _STORED | {"collocations": "jsonb"}, rows)
