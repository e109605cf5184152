"""Long work on a database's tables is divided among all workers.

A *leading* job cuts it into pieces, which are rows, and queues *helping* jobs of its own kind. A helper takes
whichever pieces are free, and deletes them in the transaction that stores its result. So a kill frees them
again. It then queues a leader, which finishes the work once no piece is left.
"""

from collections.abc import Iterator
from typing import TypeVar

from django.db.models import Model, QuerySet

from corpora.jobs.queue import enqueue, lease_for
from corpora.models import Job

M = TypeVar("M", bound=Model)

_MOST_HELPERS = 64


def _leading_lease(corpus_id: int, database_id: int) -> int:
    """It is the same for building and merging, so only one job at a time changes a database's layers."""
    return lease_for(f"build {corpus_id} {database_id}")


def call_leader(kind: str, corpus_id: int, database_id: int, *, essential: bool, delay: float = 0) -> None:
    lease = _leading_lease(corpus_id, database_id)
    enqueue(kind, corpus_id, database_id, lease=lease, essential=essential, delay=delay)


def is_helper(job: Job) -> bool:
    return job.lease != _leading_lease(job.corpus_id, job.subject)


def _team(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(corpus_id=job.corpus_id, kind=job.kind, subject=job.subject)


def call_helpers(leader: Job, pieces: int) -> None:
    """At least one, since those that are there may be just giving up."""
    helpers = _team(leader).filter(state=Job.State.OPEN).exclude(lease=leader.lease)
    if leader.essential:
        helpers.filter(essential=False).update(essential=True, turn=0)
    for number in range(max(1, min(pieces, _MOST_HELPERS) - helpers.count())):
        lease = lease_for(f"help {leader.pk} {number}")
        enqueue(leader.kind, leader.corpus_id, leader.subject, lease=lease, essential=leader.essential)


def is_halted(helper: Job) -> bool:
    """The others would only meet the same obstacle."""
    return _team(helper).filter(state__in=[Job.State.FAILED, Job.State.WAITING]).exists()


def report_back(helper: Job) -> None:
    essential = _team(helper).filter(pk=helper.pk, essential=True).exists()
    call_leader(helper.kind, helper.corpus_id, helper.subject, essential=essential)


def take(pieces: QuerySet[M]) -> Iterator[M]:
    """One after another, as they are drawn."""
    while piece := pieces.order_by("pk").select_for_update(skip_locked=True).first():
        pieces.filter(pk=piece.pk).delete()
        yield piece
