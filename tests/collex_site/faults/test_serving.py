"""Faults while `collex serve` works on an upload."""

import os
import signal

import psutil
import pytest
import redis

from collex_site.servers import programs
from corpora.jobs.running import ATTEMPTS, DISK_FULL, RESERVE_BYTES
from tests.collex_site.faults.conftest import TREES, Site
from tests.collex_site.faults.support import TEXT, Gated, fill, kill, kill_worker, small_disk
from tests.support import tiny_model
from tests.support.server import wait_for

pytestmark = pytest.mark.processes


def begin(site, name, content, gate):
    """Returns the backend of the job that stands at the gate."""
    if gate == "thesaurus":  # Those of earlier tests would stop there first.
        query = "SELECT id FROM corpora_job WHERE kind = 'prepare'"
        wait_for(lambda: not site.collex.sql(query), what="earlier jobs")
    site.collex.shut(gate)
    site.upload(name, content)
    return site.collex.held(gate)


def test_a_small_upload_overtakes_a_large_one(site, undisturbed):
    begin(site, "large", TEXT, "parsing")
    site.upload("small", tiny_model.TEXT)
    site.collex.shut("building")
    site.collex.held("building")
    assert site.collex.jobs("small", "kind") == [("build",)] and len(site.collex.parsed("large")) == 2
    site.collex.shut()
    assert site.collex.tables("large") == undisturbed[TEXT]


def test_cancel_and_retry(site, undisturbed):
    begin(site, "cancelled", TEXT, "parsing")
    finished = site.collex.parsed("cancelled")
    site.call("post", "/cancelled/cancel")
    site.collex.shut()
    wait_for(lambda: site.status("cancelled")["state"] == "cancelled")
    assert site.collex.parsed("cancelled") == finished
    site.call("post", "/cancelled/retry")
    assert site.collex.tables("cancelled") == undisturbed[TEXT]
    assert site.collex.parsed("cancelled") > finished


@pytest.mark.skipif(not programs.redis_program(), reason="Redis 6.2 or later is not installed.")
def test_redis_is_emptied_and_restarted(site, undisturbed, monkeypatch):
    begin(site, "redis", TEXT, "parsing")
    monkeypatch.chdir(site.collex.data_dir / "run")  # A socket's path must be short.
    with redis.Redis(unix_socket_path="redis.sock") as client:
        assert client.keys() and client.flushall()
    site.collex.shut("indexing")
    site.collex.held("indexing")
    os.kill(site.collex.pid("redis"), signal.SIGKILL)
    site.collex.shut()
    assert site.collex.tables("redis") == undisturbed[TEXT]
    site.server.expect("Redis had stopped")


def test_postgresql_is_restarted_more_often_than_a_job_has_attempts(site, undisturbed):
    begin(site, "postgres", TEXT, "parsing")
    finished = site.collex.parsed("postgres")

    def restart(number):
        old = site.collex.postgres_pid()
        os.kill(old, number)
        wait_for(lambda: site.collex.postgres_pid() not in (old, None), what="a new PostgreSQL")

    restart(signal.SIGINT)
    site.collex.shut("building")
    for _ in range(ATTEMPTS):
        site.collex.held("building")
        restart(signal.SIGQUIT)  # without a checkpoint, as in a crash
    site.collex.shut()
    assert site.collex.tables("postgres") == undisturbed[TEXT]
    assert site.collex.parsed("postgres") > finished


def test_a_corpus_is_deleted_during_its_build(site, undisturbed):
    begin(site, "deleted", TREES, "building")
    query = (
        "SELECT key FROM corpora_corpus JOIN corpora_version v ON v.id = version_id WHERE name = 'deleted'"
    )
    cached = site.collex.data_dir / "cache/versions" / site.collex.sql(query)[0][0].hex
    assert cached.exists()
    site.call("delete", "/deleted")  # It does not wait for the build, which the gate still holds.
    site.collex.shut()
    site.upload("deleted", TREES)
    assert site.collex.tables("deleted") == undisturbed[TREES]
    assert not cached.exists() and "Traceback" not in site.server.output


def test_the_disk_of_the_cache_is_full(site, undisturbed):
    with small_disk(cache := site.collex.data_dir / "cache", 20):
        filler = fill(cache, leaving=8192)
        site.upload("no-cache", TREES)
        wait_for(lambda: site.status("no-cache")["message"] == DISK_FULL)
        filler.unlink()
        assert site.collex.tables("no-cache") == undisturbed[TREES]
        wait_for(lambda: not site.collex.sql("SELECT id FROM corpora_job WHERE state = 'open'"))


def test_the_disk_of_postgresql_is_full(tmp_path, undisturbed):
    with small_disk(tmp_path / "data", 220), Gated(tmp_path) as collex:
        site = Site(collex)
        # With little room, the work stops and the pages stay.
        collex.shut("reading")
        site.upload("full", TREES)
        collex.held("reading")
        filler = fill(collex.data_dir, leaving=RESERVE_BYTES // 2)
        collex.shut()
        wait_for(lambda: site.status("full")["message"] == DISK_FULL)
        refused = site.visitor.post("/api/v1/corpora/full/files", files={"files": ("more.conllu", TREES)})
        assert "too little room" in refused.json()["detail"]
        (tmp_path / "texts.conllu").write_text(TREES)
        assert "The disk is full" in collex.run("add", "full", "texts.conllu", check=False).stderr
        collex.shut("building")
        filler.unlink()
        collex.held("building")

        # With none at all, PostgreSQL may go down too.
        filler = fill(collex.data_dir)
        os.kill(collex.postgres_pid(), signal.SIGQUIT)
        said = "SELECT id FROM corpora_job WHERE message = %s"
        wait_for(lambda: "The disk is full" in site.server.output or collex.ask(said, DISK_FULL))
        filler.unlink()
        collex.shut()
        assert collex.tables("full") == undisturbed[TREES]
        assert site.status("full")["state"] == "ready"


def test_a_worker_is_killed_at_every_stage(site, undisturbed):
    site.collex.shut("parsing")
    site.upload("killed", TEXT)
    finished = None
    for gate, following in [("parsing", "indexing"), ("indexing", "building"), ("building", None)]:
        site.collex.held(gate)
        finished = finished or site.collex.parsed("killed")
        kill_worker(site.collex)
        site.collex.shut(following)
    assert site.collex.tables("killed") == undisturbed[TEXT]
    assert site.collex.parsed("killed") > finished


def test_jobs_that_nothing_waits_for_do_no_harm_by_dying(site, undisturbed):
    backend = begin(site, "extras", TREES, "thesaurus")
    site.collex.sql("UPDATE corpora_job SET attempts = %s WHERE kind = 'prepare'", ATTEMPTS)
    kill_worker(site.collex)
    site.collex.hang_up(backend)
    wait_for(lambda: site.collex.jobs("extras", "kind", "state = 'failed'") == [("prepare",)])
    site.collex.shut()
    assert site.status("extras")["state"] == "ready" and site.collex.tables("extras") == undisturbed[TREES]
    similar = [site.call("get", f"/{name}/thesaurus?word=decision") for name in ("extras", "trees")]
    assert similar[0] == similar[1]


def test_a_chunk_that_keeps_killing_its_worker_is_set_aside(site, undisturbed):
    begin(site, "poison", TEXT, "parsing")
    [(job,)] = site.collex.jobs("poison", "id", "started IS NOT NULL")
    for attempt in range(1, ATTEMPTS + 1):
        wait_for(lambda n=attempt: site.collex.jobs("poison", "attempts", f"id = {job}") == [(n,)])
        kill_worker(site.collex)
        for (backend,) in site.collex.sql("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"):
            site.collex.hang_up(backend)
    wait_for(lambda: site.status("poison")["state"] == "failed")
    assert "The worker stopped each time" in site.status("poison")["message"]
    assert len(site.collex.parsed("poison")) == 2
    assert site.call("get", "/poison/sketch?word=decision")["frequency"] > 0
    site.collex.shut()
    site.call("post", "/poison/retry")
    assert site.collex.tables("poison") == undisturbed[TEXT]


def test_serve_is_killed_and_started_again(site, undisturbed):
    def kill_and_serve(backend):
        family = psutil.Process(site.server.process.pid).children(recursive=True)
        site.server.stop(signal.SIGKILL)
        kill(*(each for each in family if each.is_running() and each.nice()))  # the workers
        site.collex.hang_up(backend)
        site.serve_again()

    backend = begin(site, "restarted", TEXT, "parsing")
    finished = site.collex.parsed("restarted")
    # A restart is not the job's fault, so it does not use up even its last attempt.
    site.collex.sql("UPDATE corpora_job SET attempts = %s WHERE started IS NOT NULL", ATTEMPTS)
    kill_and_serve(backend)
    site.collex.shut()
    assert site.collex.tables("restarted") == undisturbed[TEXT]
    assert site.collex.parsed("restarted") > finished
