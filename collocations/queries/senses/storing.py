"""Proposals are made by workers, and kept in PostgreSQL. Nobody else waits for one."""

from dataclasses import dataclass
from typing import Literal

from django.db import transaction

from collocations.databases.tables import open_tables
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.models import ProposedSenses
from collocations.queries.senses.proposing import propose, senses_in
from collocations.queries.senses.samples import Sample, rows_for, stored_sample
from collocations.queries.senses.sorting import Sense
from collocations.queries.words.headword import Headword
from corpora.jobs.queue import Progress, enqueue
from corpora.models import Corpus, Job
from corpora.store.packing import pack, unpack


@dataclass(frozen=True)
class Proposed:
    state: Literal["absent", "waiting", "ready", "failed"]
    senses: tuple[Sense, ...] = ()  # the largest first
    message: str = ""


def proposal_of(headword: Headword) -> Proposed:
    if not (row := rows_for(headword).first()):
        return Proposed("absent")
    if row.sample:
        sample = unpack(Sample, row.sample)
        return Proposed("ready", senses_in(sample), sample.note)
    if not (job := Job.objects.filter(corpus_id=row.corpus_id, kind="senses", subject=row.pk).first()):
        return Proposed("absent")
    return Proposed("waiting") if job.state == Job.State.OPEN else Proposed("failed", message=job.message)


@transaction.atomic
def ask_for_senses(corpus: Corpus, database: str, headword: Headword) -> None:
    if proposal_of(headword).state in ("absent", "failed"):
        enqueue("senses", corpus.pk, _row(corpus, database, headword).pk, essential=False)


def prepared(corpus: Corpus, database: str, headword: Headword) -> tuple[Sense, ...]:
    """For workers."""
    if not (sample := stored_sample(headword)):
        sample = propose(headword)
        _row(corpus, database, headword)
        rows_for(headword).update(sample=pack(sample), uses=headword.uses)
    return senses_in(sample)


def _row(corpus: Corpus, database: str, headword: Headword) -> ProposedSenses:
    named = {"corpus": corpus, "unit": headword.unit, "word": headword.key, "pos": headword.pos}
    return ProposedSenses.objects.update_or_create({"database": database}, **named)[0]


def senses_job(job: Job, progress: Progress) -> None:
    for row in ProposedSenses.objects.filter(pk=job.subject):
        headword = look_up(open_tables(job.corpus, row.database), row.word, row.pos, row.unit)  # type: ignore[arg-type]
        prepared(job.corpus, row.database, headword)
