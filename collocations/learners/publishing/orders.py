"""A large dictionary is published by a worker, so that no page waits for it."""

from dataclasses import dataclass

from django.db import transaction

from collocations.learners.publishing import editions
from collocations.learners.publishing.compiling import finished
from collocations.learners.publishing.editions import Front, Outcome
from collocations.learners.publishing.models import Order
from corpora.jobs.queue import Progress, enqueue
from corpora.jobs.status import Status, status_of
from corpora.models import Corpus, Job

MOST_AT_ONCE = 200  # headwords, which take a second or two


@dataclass(frozen=True)
class Ordered:
    front: Front
    status: Status
    outcome: str


def publish_or_order(corpus: Corpus, front: Front) -> Outcome | None:
    """What is wrong with `front` is refused at once, in either case."""
    if len(finished(corpus)) <= MOST_AT_ONCE:
        return editions.publish(corpus, front)
    with transaction.atomic():
        editions.call_off(corpus)
        order = Order.objects.create(corpus=corpus, front=editions.checked(corpus, front).model_dump())
        enqueue("edition", corpus.pk, order.pk, essential=False)
        corpus.jobs.filter(kind="edition").update(turn=0)  # The owner is waiting for it.
    return None


def edition_job(job: Job, progress: Progress) -> None:
    """Whoever calls the order off deletes the job, which undoes its work."""
    if order := (orders := Order.objects.filter(pk=job.subject)).first():
        outcome = editions.publish(job.corpus, Front.of(order.front), progress)
        orders.update(outcome=outcome.message)


def ordered(corpus: Corpus) -> Ordered | None:
    status = status_of(corpus.jobs.filter(kind="edition"))  # first, since the job may end meanwhile
    order = Order.objects.filter(corpus=corpus).first()
    return Ordered(Front.of(order.front), status, order.outcome) if order else None
