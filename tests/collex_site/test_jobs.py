"""The site's table of jobs, and the jobs that an earlier release left in the queue."""

import importlib
import pkgutil

import pytest
from django.apps import apps

from collex_site.apps import FOLLOWERS, JOBS
from collocations.databases.tables import open_tables
from collocations.evaluation.models import Ranker
from collocations.queries.thesaurus.models import Thesaurus
from corpora.jobs.queue import enqueue
from corpora.store import cache
from tests.support.corpus import conllu, make_corpus, run_jobs


def test_every_handler_and_follower_exists():
    names = [handler for handler, _ in JOBS.values()] + [follower for _, follower in FOLLOWERS]
    assert all(callable(pkgutil.resolve_name(name)) for name in names)


@pytest.mark.django_db(transaction=True)
def test_queued_jobs_of_earlier_kinds_are_still_done():
    corpus = make_corpus(conllu("heavy/ADJ/2/amod rain/NOUN/0/root"), prepared=True)
    build = open_tables(corpus, "default").build_id
    assert Thesaurus.objects.all().delete()[0] == 1
    cache.clear()
    ranker = Ranker.objects.create(database=corpus.databases.get(), unit="lemma")
    for kind in ("postings", "usage", "thesaurus", "lists", "relearn"):
        enqueue(kind, corpus.pk, build, essential=False)

    importlib.import_module("collocations.migrations.0005_one_preparing_job").merge_jobs(apps, None)
    assert sorted(corpus.jobs.values_list("kind", "subject")) == [("learn", ranker.pk), ("prepare", build)]
    run_jobs()
    assert not corpus.jobs.exists() and Thesaurus.objects.filter(build=build).exists()
