"""Keeps each learned ranker in step with its gold list or the team's decisions, and with rebuilds."""

import uuid
from dataclasses import asdict, dataclass

import xxhash
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from collocations.databases.builds import seconds_to_settle
from collocations.databases.definitions import existing_database
from collocations.databases.tables import open_tables
from collocations.evaluation.gold_lists import TEAM, gold_of
from collocations.evaluation.learning import Lesson
from collocations.evaluation.lists import gather
from collocations.evaluation.models import GoldList, Ranker
from collocations.models import DEFAULT_DATABASE, Build
from collocations.queries.learned.serving import Stored, Trial
from collocations.saved_views.models import SavedView
from collocations.scoring.measures import LEARNED
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, enqueue
from corpora.jobs.status import Status, status_of
from corpora.models import Corpus, Job
from corpora.store.packing import pack
from corpora.store.vocabulary import UNITS, Unit

# Decisions come in runs, and one training takes in all of a run.
SECONDS_OF_PATIENCE = 120


@dataclass(frozen=True)
class RankerState:
    id: int
    database: str
    unit: str
    source: str
    offered: bool
    served: Trial | None
    latest: Trial | None
    obstacle: str
    due: bool  # Training will start by itself.
    status: Status


def rankers_of(corpus: Corpus) -> QuerySet[Ranker]:
    rankers = Ranker.objects.filter(database__corpus=corpus).select_related("database", "gold")
    return rankers.defer("model", "gold__rows").order_by("pk")


def jobs_of(ranker: Ranker) -> QuerySet[Job]:
    return Job.objects.filter(corpus_id=ranker.database.corpus_id, kind="learn", subject=ranker.pk)


def state_of(ranker: Ranker) -> RankerState:
    later = jobs_of(ranker).filter(run_after__gt=timezone.now())
    return RankerState(
        ranker.pk,
        ranker.database.name,
        ranker.unit,
        ranker.gold.name if ranker.gold else TEAM,
        ranker.key is not None,
        Trial(**ranker.served) if ranker.served else None,
        Trial(**ranker.latest) if ranker.latest else None,
        ranker.obstacle,
        later.exists(),
        status_of(jobs_of(ranker).exclude(pk__in=later)),
    )


def states_of(corpus: Corpus) -> list[RankerState]:
    return list(map(state_of, rankers_of(corpus)))


@transaction.atomic
def teach(corpus: Corpus, database: str, unit: Unit, gold: GoldList | None) -> Ranker:
    """From now on the ranker learns from `gold`, or else from the team's decisions."""
    open_tables(corpus, database)
    ranker, _ = Ranker.objects.update_or_create(
        database=existing_database(corpus, database), unit=unit, defaults={"gold": gold}
    )
    jobs_of(ranker).filter(started=None).delete()
    enqueue("learn", corpus.pk, ranker.pk, essential=False)
    return ranker


@transaction.atomic
def forget(ranker: Ranker) -> None:
    """Views that rank by it go back to the default measure."""
    jobs_of(ranker).delete()
    for view in SavedView.objects.filter(database=ranker.database, settings__measure=LEARNED.key):
        if view.settings.get("unit", "lemma") == ranker.unit:
            view.settings = {
                key: value for key, value in view.settings.items() if key not in ("measure", "min_score")
            }
            view.save(update_fields=["settings"])
    ranker.delete()


def _train_soon(ranker: Ranker, delay: float) -> None:
    if not jobs_of(ranker).filter(state=Job.State.OPEN, started=None).exists():
        enqueue("learn", ranker.database.corpus_id, ranker.pk, essential=False, delay=delay)


def follow_decisions(corpus: Corpus) -> None:
    """The default database learns from the team unasked."""
    rankers = list(rankers_of(corpus))
    if not rankers:
        for database in corpus.databases.filter(name=DEFAULT_DATABASE):
            rankers.append(Ranker.objects.get_or_create(database=database, unit="lemma")[0])
    for ranker in rankers:
        if ranker.gold_id is None:
            _train_soon(ranker, SECONDS_OF_PATIENCE)


def follow_build(build: Build) -> None:
    for ranker in rankers_of(build.corpus).filter(database__build=build):
        _train_soon(ranker, seconds_to_settle(build))


def learn_job(job: Job, progress: Progress) -> None:
    if ranker := rankers_of(job.corpus).filter(pk=job.subject).first():
        try:
            changes = _trained(job.corpus, ranker, progress)
        except UserError as obstacle:
            changes = {"obstacle": str(obstacle), "latest": None, "lesson": ""}
        Ranker.objects.filter(pk=ranker.pk, gold=ranker.gold).update(**changes)


def _trained(corpus: Corpus, ranker: Ranker, progress: Progress) -> dict[str, object]:
    tables, gold = open_tables(corpus, ranker.database.name), gold_of(corpus, ranker.gold)
    checksum = xxhash.xxh3_128_hexdigest(f"{tables.key} {ranker.gold_id}".encode() + gold.packed())
    if checksum == ranker.lesson:
        return {}
    lists = gather(tables, gold, UNITS[UNITS.index(ranker.unit)])
    lesson = Lesson(lists)
    trial = lesson.trial(ranker.gold.name if ranker.gold else TEAM, lambda share: progress(0.9 * share))
    changes: dict[str, object] = {"obstacle": "", "latest": asdict(trial), "lesson": checksum}
    if trial.wins and (model := lesson.model()):
        changes |= {"model": pack(Stored(lesson.terms, model)), "key": uuid.uuid4(), "served": asdict(trial)}
    return changes
