"""A command runs its jobs itself, on all cores. Workers that are running share the load."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from collex_site import bootstrap
from collex_site.commands.output import progress_bar

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from corpora.jobs.status import Status
    from corpora.models import Job


def finish(corpus_id: int, jobs: "QuerySet[Job]") -> "Status":
    """Works until none of `jobs` is open, and tells how they ended."""
    from corpora.jobs.running import run_next
    from corpora.jobs.status import status_of
    from corpora.parallel import cores

    open_jobs = jobs.filter(state="open")
    parsing = open_jobs.filter(kind="parse").count()
    with _reporting(lambda: status_of(jobs)), _parsing_processes(corpus_id, min(cores(), parsing) - 1):
        while kinds := list(open_jobs.values_list("kind", flat=True).distinct()):
            if not run_next(corpus_id, kinds):
                time.sleep(0.05)
    # Someone who uses only commands has no worker to erase the tables that earlier ones replaced.
    while run_next(corpus_id, ["retire", "tidy"]):
        pass
    return status_of(jobs)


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
                    break  # The command itself meets the same failure, and explains it.
                bar(now.share, now.activity, now.seconds_left)
                if now.busy and now.message not in ("", told):
                    print(f"\n{(told := now.message)}", file=sys.stderr)
        connection.close()

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def _parsing_processes(corpus_id: int, count: int) -> Iterator[None]:
    command = [sys.executable, "-P", "-m", __name__, str(corpus_id)]
    processes = [subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.wait()


def _parse_for_parent(corpus_id: int) -> None:
    import signal

    parent = os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    bootstrap.start()
    from corpora.jobs.running import run_next

    while os.getppid() == parent and run_next(corpus_id, ["parse"]):
        pass


if __name__ == "__main__":
    _parse_for_parent(int(sys.argv[1]))
