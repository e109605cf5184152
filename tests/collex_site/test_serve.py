"""`collex serve` and `collex worker`, as real processes."""

import os
import re
import signal
import socket
from pathlib import Path

import psutil
import pytest

from collex_site.servers import programs
from tests.support.outside_servers import outside_servers
from tests.support.server import PASSWORD, Collex, Visitor, wait_for

pytestmark = pytest.mark.processes

needs_redis = pytest.mark.skipif(not programs.redis_program(), reason="Redis 6.2 or later is not installed.")

# A command tells nobody of its job, so only a worker's sweep can find it.
RUN_A_JOB = """
import time
from corpora.jobs import queue
from corpora.models import Corpus, Job
job = queue.enqueue("tidy", Corpus.objects.get_or_create(name="empty", language="en")[0].pk)
deadline = time.monotonic() + 120
while Job.objects.filter(pk=job.pk).exists():
    assert time.monotonic() < deadline, "No worker ran the job."
    time.sleep(0.1)
"""

# Holds up the worker's next task, and lets it end just after Redis has died.
KILL_REDIS_DURING_A_TASK = """
import os, sys, time
from django.db import connection, transaction
from django.db.models.functions import Now
from corpora.models import Job

# A running job would wait for the lock with one connection, and hold it up with the other.
while Job.objects.filter(state="open", run_after__lte=Now()).exists():
    time.sleep(0.1)
with transaction.atomic(), connection.cursor() as cursor:
    cursor.execute("SET LOCAL lock_timeout = '60s'")
    cursor.execute("LOCK TABLE corpora_job")
    while not cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall():
        time.sleep(0.1)
    time.sleep(1.5)  # The worker's last wait for a message runs out.
    os.kill(int(sys.argv[1]), 9)
"""


def family(process):
    return psutil.Process(process.process.pid).children(recursive=True)


def has_a_corpus_ready(visitor):
    return any(each["state"] == "ready" and each["tokens"] for each in visitor.get("/api/v1/corpora").json())


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_first_start_in_a_browser_then_ctrl_c(collex, page):
    server = collex.serve()
    page.goto(server.setup_link)
    page.fill("[name=username]", "admin")
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.wait_for_url(f"{server.url}/")
    assert server.get(server.setup_link).status_code == 404
    assert "already running" in collex.run("serve", "--port", "0", check=False).stderr

    collex.python(RUN_A_JOB)
    worker = psutil.Process(collex.pid("worker"))
    assert worker.nice() > psutil.Process(collex.pid("web")).nice()
    started = family(server)
    assert server.stop(signal.SIGINT) == 0
    assert not any(map(is_alive, started))
    assert not re.search("Traceback|WARNING|ERROR", server.output), server.output


def test_busy_port(collex):
    with socket.create_server(("127.0.0.1", 0)) as other:
        done = collex.run("serve", "--port", other.getsockname()[1], check=False)
    assert done.returncode == 1 and "is in use" in done.stderr and "--port" in done.stderr


@needs_redis
def test_every_server_comes_back_after_being_killed(collex):
    server = collex.serve()
    visitor = Visitor(server.url)
    collex.python(RUN_A_JOB)
    assert visitor.get("/healthz").ok

    worker = collex.pid("worker")
    server.process.send_signal(signal.SIGSTOP)  # Or Redis might be back before the task ends.
    try:
        collex.python(KILL_REDIS_DURING_A_TASK, collex.pid("redis"))
    finally:
        server.process.send_signal(signal.SIGCONT)
    server.expect("Redis had stopped")
    os.kill(collex.postgres_pid(), signal.SIGKILL)
    server.expect("PostgreSQL had stopped")
    assert visitor.get("/healthz").ok  # At the first try, though its connection is gone.
    collex.python(RUN_A_JOB)
    assert collex.pid("worker") == worker

    for name in ("web", "worker"):
        os.kill(collex.pid(name), signal.SIGKILL)
    server.expect("The web server had stopped")
    assert server.get("/healthz").ok
    collex.python(RUN_A_JOB)


def test_start_after_kill_takes_over(collex):
    killed = collex.serve()
    killed.create_administrator()
    leftovers = family(killed)
    for process in psutil.Process(collex.pid("web")).children():
        process.suspend()  # So that they cannot end by themselves, and keep the port.
    killed.stop(signal.SIGKILL)

    server = collex.serve("--port", killed.url.rpartition(":")[2])
    server.sign_in()
    assert "setup" not in server.output
    assert server.stop() == 0
    assert not any(map(is_alive, leftovers))


def test_work_is_done_without_redis(collex):
    collex.environment["PATH"] = str(programs.postgres_programs())
    server = collex.serve()
    (collex.data_dir / "messages").mkdir(exist_ok=True)
    (collex.data_dir / "messages/0_half-written.collex.msg").write_text('{"body')
    collex.python(RUN_A_JOB)
    assert not collex.pid("redis") and "had stopped" not in server.output


@needs_redis
def test_worker_joins_a_running_serve(collex):
    collex.serve("--workers", "0")
    worker = collex.start("worker", "--workers", "1")
    collex.python(RUN_A_JOB)
    assert not (collex.data_dir / "messages").exists()
    assert worker.stop() == 0


@needs_redis
def test_the_four_processes_of_docker_compose(tmp_path):
    with (
        outside_servers(tmp_path / "db") as (urls, _),
        Collex(tmp_path / "web", **urls) as web,
        Collex(tmp_path / "w", **urls) as other,
    ):
        other.start("worker", "--workers", "1")
        server = web.serve("--workers", "0")
        administrator = server.create_administrator()
        web.python(RUN_A_JOB)
        wait_for(lambda: has_a_corpus_ready(administrator), what="the demo corpus")
        assert (other.data_dir / "run/heartbeat").exists()
        assert not web.pid("redis") and not web.pid("worker")
        assert not any(Path(each.data_dir, "postgres").exists() for each in (web, other))
