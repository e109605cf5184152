"""A command runs its jobs itself, in as many processes as fit. Workers that are running share the load."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from collex_site import bootstrap
from collex_site.commands.output import progress_bar, tell
from collex_site.servers import postgres
from corpora.base.errors import UserError

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from corpora.jobs.status import Status
    from corpora.models import Job

T = TypeVar("T")

SECONDS_WITHOUT_DATABASE = 600
_SECONDS_TO_CONNECT = 60
_PASSING_STATES = ("08", "57P", "40")  # a lost connection, a shutdown, a deadlock
_FAILED_STARTS = 3


def finish(corpus_id: int, jobs: "QuerySet[Job]") -> "Status":
    """Works until none of `jobs` is open, and tells how they ended."""
    from collocations.databases.merging import catch_up
    from corpora.base.machine import workers
    from corpora.jobs.queue import CORPUS_DELETED, MAKING_ROOM
    from corpora.jobs.running import excuse_interrupted, run_next
    from corpora.jobs.status import status_of
    from corpora.models import Corpus, Job

    open_jobs, parsers = jobs.filter(state="open"), _Parsers(corpus_id)

    def step() -> bool:
        if unparsed := open_jobs.filter(kind="parse")[: workers()].count():
            parsers.keep(unparsed)
            time.sleep(0.1)
        elif not (kinds := set(open_jobs.values_list("kind", flat=True).distinct())):
            return False
        elif not run_next(corpus_id, list(kinds - {"parse"})):
            time.sleep(0.05)
        return True

    excuse_interrupted()
    with _reporting(lambda: status_of(jobs)), closing(parsers):
        while outlasting_restarts(step):
            pass
    catch_up(corpus_id)
    for whole in Corpus.objects.filter(parts__corpus=corpus_id).values_list("pk", flat=True):
        with suppress(UserError):  # It has been deleted meanwhile.
            finish(whole, Job.objects.filter(corpus=whole, essential=True))
    # Someone who uses only commands has no worker to erase the tables that earlier ones replaced.
    while run_next(corpus_id, MAKING_ROOM):
        pass
    if not Corpus.objects.filter(pk=corpus_id).exists():
        raise UserError(CORPUS_DELETED)
    return status_of(jobs)


def outlasting_restarts(action: Callable[[], T], *, in_charge: bool = True) -> T:
    """Tries again once PostgreSQL is back. The process in charge says so, and restarts the private one."""
    import psycopg
    from django.db import InterfaceError, OperationalError, connection

    deadline, told = 0.0, ""
    while True:
        began = time.monotonic()
        try:
            return action()
        except (psycopg.OperationalError, OperationalError, InterfaceError) as error:
            if not (getattr(error.__cause__, "sqlstate", None) or "08").startswith(_PASSING_STATES):
                raise
            if not deadline or time.monotonic() - began > _SECONDS_TO_CONNECT:  # a new outage
                deadline = time.monotonic() + SECONDS_WITHOUT_DATABASE
            if time.monotonic() > deadline:
                raise
        connection.close()
        news = "PostgreSQL does not answer. The work goes on when it is back."
        try:
            if in_charge and postgres.is_private():
                postgres.join()
        except postgres.DiskFull:
            news, deadline = "The disk is full. The work goes on once there is room.", 0
        if in_charge and news != told:
            tell(f"\n{(told := news)}")
        time.sleep(1)


@contextmanager
def _reporting(status: Callable[[], "Status"]) -> Iterator[None]:
    from django.db import Error, connection

    ended = threading.Event()

    def report() -> None:
        told = ""
        with progress_bar("Starting") as bar:
            while not ended.wait(0.5):
                try:
                    now = status()
                except Error:
                    connection.close()  # The command itself meets the same failure, and explains it.
                    continue
                bar(now.share, now.activity, now.seconds_left)
                if now.busy and now.message not in ("", told):
                    tell(f"\n{(told := now.message)}")
        connection.close()

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


class _Parsers:
    """Processes that parse for a command, which outlives a passage that takes one of them down."""

    def __init__(self, corpus_id: int) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, str(corpus_id)]
        self._processes: list[subprocess.Popen[bytes]] = []
        self._failures = 0

    def keep(self, count: int) -> None:
        for process in [each for each in self._processes if each.poll() is not None]:
            self._processes.remove(process)
            self._failures += process.returncode > 0  # A job that kills one has its own count.
        if self._failures >= _FAILED_STARTS * count:
            raise UserError("Parsing stopped. Put right what is reported above, and run the command again.")
        while len(self._processes) < count:
            self._processes.append(
                subprocess.Popen(self._command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
            )

    def close(self) -> None:
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.wait()


def _parse_for_parent(corpus_id: int) -> None:
    import signal

    parent = os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(postgres.DiskFull):  # The parent says so.
        bootstrap.start(migrate=False)
    from corpora.jobs.running import run_next
    from corpora.models import Job

    unparsed = Job.objects.filter(corpus_id=corpus_id, kind="parse", state=Job.State.OPEN)

    def step() -> bool:
        if os.getppid() != parent:
            return False
        if run_next(corpus_id, ["parse"]):
            return True
        time.sleep(0.25)  # A chunk may be put off, or its parser may die.
        return unparsed.exists()

    while outlasting_restarts(step, in_charge=False):
        pass


if __name__ == "__main__":
    _parse_for_parent(int(sys.argv[1]))
