"""Orders of events that real processes seldom meet."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from uuid import uuid4

import numpy as np
import pytest
from django.db import connection, transaction

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.jobs import queue, running
from corpora.jobs.running import excuse_interrupted, run_next
from corpora.library import versions
from corpora.library.removal import remove_texts
from corpora.models import Corpus, Job
from corpora.store import cache
from corpora.store.cache_folders import allocate
from tests.support.corpus import conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)

handler = None


def elsewhere(function):
    """Runs it on another connection."""

    def run():
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


@pytest.fixture
def job_that(monkeypatch):
    monkeypatch.setitem(queue.KINDS, "test", queue.Kind(f"{__name__}:handler", "Testing"))
    monkeypatch.setattr(running, "_SECONDS_BETWEEN_REPORTS", -1)
    corpus = Corpus.objects.create(name="test", language="en")

    def enqueue(function):
        monkeypatch.setattr(f"{__name__}.handler", function)
        return queue.enqueue("test", corpus.pk, lease=1)

    return enqueue


def test_a_lease_lasts_as_long_as_its_transaction(job_that):
    rivals = []

    def lose_the_control_connection(job, progress):
        if not rivals:
            rivals.append("begun")
            query = "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory'"
            assert sql.execute(f"{query} AND pid <> pg_backend_pid()") == [(True,)]
            rivals.append(elsewhere(run_next))
            progress(0.5)

    job_that(lose_the_control_connection)
    with pytest.raises(running.psycopg.OperationalError):
        run_next()
    assert rivals == ["begun", False]
    assert run_next() and not Job.objects.exists()


def test_progress_does_not_wait_for_whoever_has_locked_the_job(job_that):
    locked, reported = threading.Event(), threading.Event()

    @transaction.atomic
    def lock():
        list(Job.objects.select_for_update())
        locked.set()
        return reported.wait(20)

    def report(job, progress):
        outcomes.append(other.submit(elsewhere, lock))
        locked.wait()
        progress(0.5)
        reported.set()

    outcomes = []
    job_that(report)
    with ThreadPoolExecutor(1) as other:
        run_next()
    assert outcomes[0].result() and not Job.objects.exists()


@pytest.mark.parametrize(("code", "attempts"), [("deadlock_detected", 0), ("disk_full", 0), ("P0001", 1)])
def test_only_a_jobs_own_failure_counts_against_it(job_that, code, attempts):
    job = job_that(lambda *_: sql.execute(f"DO $$ BEGIN RAISE USING errcode = '{code}'; END $$"))
    run_next()
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("open", attempts)
    assert (job.message == running.DISK_FULL) == (code == "disk_full")


def test_a_job_that_ends_collex_each_time_is_set_aside_at_last(job_that):
    job, starts = job_that(lambda *_: None), 0
    while job.attempts < running.ATTEMPTS:
        sql.execute("UPDATE corpora_job SET attempts = attempts + 1, started = now()")
        excuse_interrupted()
        job.refresh_from_db()
        assert (starts := starts + 1) < 100
    run_next()
    assert Job.objects.get().state == "failed" and starts == running.ATTEMPTS + running.EXCUSED_RESTARTS


def test_tidying_overtakes_an_index_on_another_host(monkeypatch):
    monkeypatch.setattr("collocations.databases.builds.announce", lambda build: None)
    monkeypatch.setattr("collocations.databases.retiring.SECONDS_OF_GRACE", 0)
    corpus = make_corpus(conllu("tea/NOUN/0/root", text="a") + conllu("rain/NOUN/0/root", text="b"))
    key, read_chunks = corpus.version.key, versions.read_chunks
    cache.drop(key)

    def overtaken(*arguments):
        monkeypatch.setattr(versions, "read_chunks", read_chunks)
        monkeypatch.setattr(cache, "drop", lambda key: None)  # The other host has its own cache.
        remove_texts(corpus, corpus.texts.filter(name="a"))
        run_jobs(delayed=True)
        return read_chunks(*arguments)

    monkeypatch.setattr(versions, "read_chunks", overtaken)
    with pytest.raises(UserError, match="changed or deleted meanwhile"):
        versions.token_index(key)
    assert not versions.segment_index.is_ready(key)


@dataclass(frozen=True)
class Column:
    values: np.ndarray


def test_what_killed_processes_leave_in_the_cache_goes_and_work_in_progress_stays(settings, tmp_path):
    settings.CACHE_DIR = tmp_path
    key, root = uuid4(), tmp_path / "versions"
    abandoned = root / uuid4().hex
    for leftover in (abandoned / "index", root / "x.waste/index", root / key.hex / "other.draft"):
        leftover.mkdir(parents=True)
        (leftover / "values.npy").touch()
    os.utime(abandoned, (0, 0))

    @cache.stored("column", format=1)
    def column(key) -> Column:
        (values := allocate("values", np.int32, 2))[:] = 7
        os.utime(root / key.hex, (0, 0))  # It takes long, and its version is not committed yet.
        cache.drop_stale()
        return Column(values)

    assert column(key).values.tolist() == [7, 7]
    assert [path.parent.name for path in root.rglob("*.npy")] == ["column"]
