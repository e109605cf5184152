"""Kinds of job, and how jobs are queued, cancelled and resumed."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.dispatch import Signal

from corpora.models import Job

# Tells how much of a job is done, from 0 to 1. It raises once the job has been cancelled.
Progress = Callable[[float], None]

INTAKE = ["read", "parse"]
MAKING_ROOM = ["retire", "tidy"]
CORPUS_DELETED = "Somebody has deleted the corpus meanwhile. Add its texts again if it is needed."

# Sent once there may be new work. In a command nobody listens: it runs its own jobs, and needs no broker.
queued = Signal()
# Sent with `corpus` inside the transaction that makes a new version current, so that more jobs can follow.
published = Signal()
# Sent with `segment` when the background has made one, so that its caches are there before it serves.
merged = Signal()
# Sent with `corpus` inside the transaction in which later texts give it another label scheme.
scheme_changed = Signal()


@dataclass(frozen=True)
class Kind:
    """`handler` names a function of a job and its `Progress`, which runs in one transaction."""

    handler: str
    activity: str


KINDS: dict[str, Kind] = {}  # The site names them, since most handlers lie in higher layers.


def lease_for(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


def corpus_lease(corpus_id: int) -> int:
    """Held by whatever changes which texts and chunks a corpus has."""
    return lease_for(f"corpus {corpus_id}")


def enqueue(
    kind: str,
    corpus_id: int,
    subject: int = 0,
    *,
    lease: int | None = None,
    essential: bool = True,
    after_intake: bool = False,
    delay: float = 0,
) -> Job:
    """A job that has become needless must end quickly: an equal one may be queued already."""
    Job.objects.filter(corpus_id=corpus_id, kind=kind, subject=subject).exclude(state=Job.State.OPEN).delete()
    wake_workers()
    return Job.objects.create(
        corpus_id=corpus_id,
        kind=kind,
        subject=subject,
        lease=lease_for(f"{kind} {corpus_id} {subject}") if lease is None else lease,
        turn=0 if essential else 1,
        essential=essential,
        after_intake=after_intake,
        run_after=Now() + timedelta(seconds=delay),
    )


def enqueue_publishing(corpus_id: int, *, after_intake: bool = True) -> None:
    enqueue("publish", corpus_id, lease=corpus_lease(corpus_id), after_intake=after_intake)


def wake_workers() -> None:
    transaction.on_commit(lambda: queued.send(Job))


def cancel(jobs: QuerySet[Job]) -> None:
    jobs.filter(state__in=[Job.State.OPEN, Job.State.WAITING]).update(state=Job.State.CANCELLED, message="")
    wake_workers()


def resume(jobs: QuerySet[Job]) -> int:
    wake_workers()
    return jobs.exclude(state=Job.State.OPEN).update(
        state=Job.State.OPEN, attempts=0, restarts=0, started=None, progress=0, message="", run_after=Now()
    )
