"""Deletes the builds and layers that no longer serve."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from collocations.models import NOT_YET, Build
from corpora.jobs.queue import Progress, enqueue
from corpora.library.versions import enqueue_tidying
from corpora.models import Corpus, Job

# Requests that began just before a swap still read the old tables.
SECONDS_OF_GRACE = 30


def retire(builds: QuerySet[Build], corpus_id: int) -> None:
    if builds.filter(Q(retired=None) | Q(retired=NOT_YET)).update(retired=Now()):
        enqueue_retiring(corpus_id)


def enqueue_retiring(corpus_id: int) -> None:
    enqueue("retire", corpus_id, essential=False, delay=SECONDS_OF_GRACE)


def drop_builds(corpus: Corpus) -> None:
    """At once, with no time for the requests that still read them."""
    corpus.builds.all().delete()
    corpus.layers.all().delete()


def retire_job(job: Job, progress: Progress) -> None:
    job.corpus.builds.filter(retired__lte=Now() - timedelta(seconds=SECONDS_OF_GRACE - 1)).delete()
    # A layer that was still being merged goes after its sources.
    while job.corpus.layers.filter(builds=None, sources=None).delete()[0]:
        pass
    enqueue_tidying(job.corpus_id)
