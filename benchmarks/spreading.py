"""Builds one database with one worker and with two. Each has one core, and a cache of its own."""

import json
import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks.harness import cpu_seconds, grown, heading, report
from tests.support.outside_servers import outside_servers
from tests.support.server import Collex, Process

_SECONDS_TO_START = 15
# A host makes its index once, and not for each build. What follows a build would disturb the next.
_SETTLE = """
from corpora.library.versions import token_index
from corpora.models import Corpus, Job
Job.objects.filter(essential=False).delete()
token_index(Corpus.objects.get().version.key)
"""
_BUILD = """
import time
from collocations.databases.definitions import delete_database, preset_for, save_database
from corpora.models import Corpus, Job

def await_end(jobs):
    while jobs.exists():
        time.sleep(0.1)
    return time.perf_counter()

corpus = Corpus.objects.get()
database = save_database(corpus, "timed", preset_for(corpus, "default"))
start = await_end(Job.objects.filter(kind="build", started=None, pk=Job.objects.latest("pk").pk))
served = await_end(Job.objects.filter(kind="build"))
merged = await_end(Job.objects.filter(kind="merge layers"))
delete_database(database)
print([served - start, merged - start])
"""


def _start_worker(host: Collex, core: int) -> Process:
    own = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        return host.start("worker", "--workers", "1")
    finally:
        os.sched_setaffinity(0, own)


def measure(folder: Path, corpus: Path) -> None:
    heading("Building with workers that share only PostgreSQL and Redis")
    with outside_servers(folder / "servers") as (urls, _), ExitStack() as stack:
        hosts = [stack.enter_context(Collex(folder / name, COLLEX_ENCODER="none", **urls)) for name in "ab"]
        hosts[0].run("add", "grown", corpus, "--language", "en", timeout=None)
        runs = []
        for count in (1, 2):
            for host in hosts:
                host.python(_SETTLE)
            workers = list(map(_start_worker, hosts[:count], sorted(os.sched_getaffinity(0))))
            time.sleep(_SECONDS_TO_START)
            before = [cpu_seconds(worker.process.pid) for worker in workers]
            runs.append(json.loads(hosts[0].python(_BUILD)))
            busy = [cpu_seconds(each.process.pid) - was for each, was in zip(workers, before, strict=True)]
            report(f"{count} of them: processor seconds", sum(busy), " + ".join(f"{s:.1f}" for s in busy))
            for worker in workers:
                worker.stop()
    (alone, _), (served, merged) = runs
    report(
        "rate of two / that of one, until it serves",
        alone / served,
        f"{served:.1f} s, {alone:.1f} s",
        least=1.7,
    )
    report("  until their layers are merged too, in the background", alone / merged, f"{merged:.1f} s")


@click.command(help=f"{__doc__} Nothing else should run meanwhile.")
@click.option("--tokens", default=100_000_000)
@click.option("--corpus", type=click.Path(exists=True, path_type=Path), help="Use this file, and grow none.")
def main(tokens: int, corpus: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), corpus.resolve() if corpus else grown(Path(scratch), "academic", tokens, 7))


if __name__ == "__main__":
    main()
