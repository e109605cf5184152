"""Proposals are made by workers, and kept in PostgreSQL. Nobody else waits for one."""

from dataclasses import dataclass
from typing import Literal, cast

from django.db import transaction

from collocations.databases.tables import open_tables
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.models import StoredSample
from collocations.queries.senses.proposing import propose, senses_in
from collocations.queries.senses.samples import Sample, sample_and_job, stored_sample
from collocations.queries.senses.sorting import Sense
from collocations.queries.words.headword import Headword
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, enqueue
from corpora.library.budget import surcharge
from corpora.models import Corpus, Job
from corpora.store.packing import pack
from corpora.store.vocabulary import Unit

State = Literal["absent", "waiting", "ready", "failed"]
_WORKER_SECONDS = 5


@dataclass(frozen=True)
class Proposed:
    state: State
    senses: tuple[Sense, ...] = ()  # the largest first
    message: str = ""

    @classmethod
    def of(cls, sample: Sample) -> "Proposed":
        return cls("ready", senses_in(sample), sample.note)


def proposal_of(headword: Headword) -> Proposed:
    sample, state, message = sample_and_job(headword)
    if sample or not state:
        return Proposed.of(sample) if sample else Proposed("absent")
    return Proposed("waiting") if state == Job.State.OPEN else Proposed("failed", message=message)


@transaction.atomic
def ask_for_senses(corpus: Corpus, database: str, headword: Headword) -> None:
    if proposal_of(headword).state in ("absent", "failed"):
        surcharge(_WORKER_SECONDS)
        enqueue("senses", corpus.pk, _row(corpus, database, headword).pk, essential=False)


def prepared(corpus: Corpus, database: str, headword: Headword) -> tuple[Sense, ...]:
    """For workers."""
    if not (sample := stored_sample(headword)):
        sample = propose(headword)
        StoredSample.objects.filter(pk=_row(corpus, database, headword).pk).update(sample=pack(sample))
    return senses_in(sample)


def _row(corpus: Corpus, database: str, headword: Headword) -> StoredSample:
    if not (found := corpus.databases.filter(name=database).first()):
        raise UserError("The database was deleted meanwhile.")
    rows = StoredSample.objects.defer("sample")
    return rows.get_or_create(database=found, unit=headword.unit, word=headword.key, pos=headword.pos)[0]


def senses_job(job: Job, progress: Progress) -> None:
    for row in StoredSample.objects.filter(pk=job.subject).select_related("database"):
        try:
            tables = open_tables(job.corpus, row.database.name)
            headword = look_up(tables, row.word, row.pos, cast(Unit, row.unit))
        except UserError:
            return  # The word has left the corpus meanwhile.
        prepared(job.corpus, row.database.name, headword)
