"""Stores draft entries: those of the whole headword list by a job, and a single one at once.

A draft appears whole, and is divided as soon as its word's senses are ready.
"""

from typing import Any

import numpy as np
import orjson
from django.db.models import QuerySet
from django.utils import timezone
from psycopg.types.json import Jsonb

from collocations.databases.tables import open_tables
from collocations.entries import models
from collocations.entries.changes import changing
from collocations.entries.decisions import rows_of
from collocations.entries.drafted_translations import Translator
from collocations.entries.entry import entry_of, forget_translations
from collocations.entries.examples import headword_mark
from collocations.entries.headwords import OPEN, headword_list
from collocations.entries.keys import Key
from collocations.entries.listed_senses import list_lease
from collocations.entries.naming import grouping
from collocations.entries.quotes import writable
from collocations.entries.sense_uses import adopted, collocate_of, drop_drafted_senses
from collocations.entries.translations import Translations
from collocations.queries.drafting.dividing import divide
from collocations.queries.drafting.draft import PER_COLUMN, Draft, Proposal, draft
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.hits.lines import Line
from collocations.queries.options import SketchOptions
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import division_of
from collocations.queries.senses.storing import prepared
from collocations.queries.sources import Source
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

_STORED_AT_ONCE, _DIVIDED_AT_ONCE = 50, 5
_STORED = {"corpus_id": "int8", "word": "text", "pos": "text", "shown": "text", "created": "timestamptz"}

Items = list[dict[str, Any]]


class Drafter:
    """Drafts under the team's view and example settings."""

    def __init__(self, corpus: Corpus, per_column: int = PER_COLUMN) -> None:
        self._view, self.preferences, self._per_column = (
            team_view(corpus),
            preferences_of(corpus),
            per_column,
        )
        source = Source.open(corpus, self._view.options.database)
        self._tables, self.translator = source.tables, Translator(source)

    def look_up(self, word: str, pos: str) -> Headword:
        named = SketchOptions.of({"word": word, "pos": pos})
        return look_up(self._tables, named.word, named.pos, self._view.options.unit)

    def draft(self, headword: Headword) -> Draft:
        columns = self._view.layout.get(headword.pos, ())
        made = draft(headword, self._view.options, self.preferences, columns, self._per_column)
        if self.translator.sources and made.proposals:
            found = self.translator.rows(headword, np.stack([each.cell for each in made.proposals]))
            for proposal, translations in zip(made.proposals, found, strict=True):
                proposal.translations = translations
        return made

    def translations(self, word: Word) -> dict[str, Translations]:
        """The headword's own, as they are stored."""
        headword = self.headword(word) if self.translator.sources else None
        return {"": self.translator.headword(headword)} if headword else {}

    def quoted(self, line: Line | None, role: str) -> dict[str, Any]:
        if not line:
            return {"examples": []}
        example = [writable(line.text), line.marks, headword_mark(line, role), clean(line.source)]
        return {"examples": [example], "text_id": line.text_id} | self.translator.example(line)

    def headword(self, word: Word) -> Headword | None:
        """A listed word need not be in the corpus."""
        try:
            found = self.look_up(*word)
        except UnknownWord:
            return None
        return found if (found.key, found.pos) == word else None

    def items(self, word: Word) -> Items:
        """As they are stored."""
        if not (headword := self.headword(word)):
            return []
        proposals = self.draft(headword).proposals
        last = {each.heading: each.group for each in proposals if each.group}
        # What fits none of a column's groups is numbered after them.
        return [
            self._item(headword, each, each.group or last.get(each.heading, -1) + 1) for each in proposals
        ]

    def _item(self, headword: Headword, proposal: Proposal, group: int) -> dict[str, Any]:
        column = proposal.column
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
        }
        if group:  # named as a group that someone splits off, which prints as a bar
            item["group"] = f"{item['heading']} ({group})"
        if proposal.translations:
            item["translations"] = proposal.translations
        return item | self.quoted(proposal.example, column.role)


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
    drop_drafted_senses(corpus, headword)


def drafting_status(corpus: Corpus) -> Status:
    return status_of(_jobs(corpus))


def draft_one(corpus: Corpus, headword: Word, shown: str) -> None:
    """Replaces its earlier draft."""
    items = (drafter := Drafter(corpus)).items(headword)
    if not items:
        raise UserError(
            f"The corpus has too little evidence for a draft of “{shown}”. Choose from its sketch."
        )
    with changing(corpus):
        discard_drafts(corpus, headword)
        _store(corpus, drafter, [(headword, shown, items)])
        divide_draft(corpus, headword)
        hasten_division(corpus, headword)


def draft_job(job: Job, progress: Progress) -> None:
    """The job's subject is the most collocations per column."""
    corpus, drafter = job.corpus, Drafter(job.corpus, job.subject)
    listed = [each for each in headword_list(corpus) if each.status in OPEN]
    earlier = list(models.Draft.objects.filter(corpus=corpus).values_list("pk", flat=True))
    for first in range(0, len(listed), _STORED_AT_ONCE):
        words = [((each.word, each.pos), each.headword) for each in listed[first : first + _STORED_AT_ONCE]]
        _store(
            corpus, drafter, [(word, shown, items) for word, shown in words if (items := drafter.items(word))]
        )
        progress((first + len(words)) / len(listed))
    # Last, since it locks rows that people may want to discard.
    models.Draft.objects.filter(pk__in=earlier).delete()
    drop_drafted_senses(corpus)
    _queue_division(corpus)


def _queue_division(corpus: Corpus) -> None:
    enqueue("divide", corpus.pk, lease=list_lease(corpus), essential=False)


def hasten_division(corpus: Corpus, headword: Word) -> bool:
    """For a draft that somebody is looking at. Tells whether its senses are yet to come."""
    waiting = models.Draft.objects.filter(corpus=corpus, word=headword[0], pos=headword[1], undivided=True)
    if not (number := waiting.values_list("pk", flat=True).first()):
        return False
    job = corpus.jobs.filter(kind="divide", subject=number).first()
    return (job or enqueue("divide", corpus.pk, number, essential=False)).state == Job.State.OPEN


def divide_job(job: Job, progress: Progress) -> None:
    """The subject is a draft. With 0, it takes the next few and queues its successor."""
    corpus, waiting = job.corpus, models.Draft.objects.filter(corpus=job.corpus, undivided=True)
    rows = waiting.filter(pk=job.subject) if job.subject else waiting.order_by("pk")
    if not (words := list(rows.values_list("word", "pos")[:_DIVIDED_AT_ONCE])):
        return
    drafter, correct = Drafter(corpus), corrected(corpus)
    for at, word in enumerate(words):
        if (headword := drafter.headword(correct(word))) and division_of(headword).state != "ready":
            prepared(corpus, team_view(corpus).options.database, headword)
            del words[at + 1 :]
    with changing(corpus):
        for word in words:
            if waiting.filter(word=word[0], pos=word[1]).update(undivided=False):
                drop_drafted_senses(corpus, word)
                divide_draft(corpus, correct(word))
    if not job.subject and not corpus.jobs.filter(kind="divide", subject=0, pk__gt=job.pk).exists():
        _queue_division(corpus)


def divide_draft(corpus: Corpus, word: Word) -> None:
    """Sorts it into the senses as they are now, if they are ready."""
    correct = corrected(corpus)
    if not (drafts := rows_of(models.Draft, corpus, correct, [word])):
        return
    drafter = Drafter(corpus)
    if not (headword := drafter.headword(word)) or (division := division_of(headword)).state != "ready":
        return
    entry, found = entry_of(corpus, word), {}
    is_new = len(division.senses) > 1 and any(each.unchecked for each in entry.collocations)
    if division.can_sort and (division.ids or is_new):
        division = adopted(corpus, division, drafted=True)
        placed = {
            collocate_of(each.key): division.ids.index(sense.id)
            for sense in entry.senses
            for each in sense.collocations
            if each.id and sense.id in division.ids
        }
        keys = [Key.of(item["key"]).corrected(correct) for row in drafts for item in row.collocations]
        found = divide(division, [*map(collocate_of, keys)], drafter.preferences, placed)
    senses = enumerate(division.ids if found and drafter.translator.sources else (), 1)
    by_sense = {
        str(sense): drafter.translator.headword(division.narrowed(number)) for number, sense in senses
    }
    for row in drafts:
        # A language is taken from one corpus alone, so that it can be withheld with it.
        sources = drafter.translator.sources
        forget_translations(
            row, [each for each, pk in row.translated_from.items() if pk and sources.get(each, pk) != pk]
        )
        row.translations, row.translated_from = by_sense or row.translations, row.translated_from | sources
        for item in row.collocations:
            item.pop("sense", None)
            if (collocate := collocate_of(Key.of(item["key"]).corrected(correct))) in found:
                index, line = found[collocate]
                item.pop("example_translations", None)
                item |= {"sense": division.ids[index]} | drafter.quoted(line, collocate.role)
        changed = {name: getattr(row, name) for name in ("collocations", "translations", "translated_from")}
        models.Draft.objects.filter(pk=row.pk).update(**changed, undivided=False)


def _store(corpus: Corpus, drafter: Drafter, drafts: list[tuple[Word, str, Items]]) -> None:
    now = timezone.now()
    rows = []
    for word, shown, items in drafts:
        content = items, drafter.translations(word), drafter.translator.sources
        rows.append((corpus.pk, *word, shown, now, True, *(Jsonb(each, orjson.dumps) for each in content)))
    in_json = dict.fromkeys(("collocations", "translations", "translated_from"), "jsonb")
    sql.copy_rows("entries_draft", _STORED | {"undivided": "bool"} | in_json, rows)
