"""A corpus that grows every day: what a change costs, and what many leave behind."""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Client, await_ready, heading, report
from tests.support.server import Server

_NEW_TEXT = b"# newdoc id = "
_REMOVALS = 5
# Merges wait some minutes for more changes, and old tables for their last readers.
_SKIP_THE_WAITING = """
import time
from django.db.models.functions import Now
from corpora.models import Job
while (jobs := Job.objects.filter(state="open")).exists():
    jobs.filter(started=None).exclude(kind="retire").update(run_after=Now())
    time.sleep(1)
"""


def days(corpus: Path, count: int) -> Iterator[bytes]:
    """Its texts in so many files, under names that no other grown corpus has."""
    texts = corpus.read_bytes().split(_NEW_TEXT)[1:]
    for some in np.array_split(np.arange(len(texts)), min(count, len(texts))):
        yield b"".join(_NEW_TEXT + b"later-" + texts[at] for at in some)


def _time(
    server: Server, corpus: str, name: str, changes: Iterable[Callable[[], object]], whole: float
) -> None:
    heading("Through the API, until a sketch and a concordance show it: median / the import's time")
    client, editor, api = Client(server.url), server.sign_in(), f"/api/v1/corpora/{corpus}"
    sketch, concordance = (f"{api}/{view}?word=time&pos=NOUN" for view in ("sketch", "concordance"))
    times = []
    for change in changes:
        was, start = client.json(sketch)["frequency"], time.perf_counter()
        change()
        await_ready(editor, corpus)
        now, hits = client.json(sketch)["frequency"], client.json(concordance)["hits"]
        times.append(time.perf_counter() - start)
        if not was != now == hits:
            raise RuntimeError(f"{was} before, {now} in the sketch, {hits} in the concordance")
    detail = f"{statistics.median(times):.1f} s, at worst {max(times):.1f}"
    report(f"each of {len(times)} {name}", statistics.median(times) / whole, detail, most=0.05)


def add(server: Server, corpus: str, files: Iterable[bytes], import_seconds: float) -> None:
    post = partial(server.sign_in().post, f"/api/v1/corpora/{corpus}/files")
    changes = (partial(post, files={"files": (f"{day}.conllu", file)}) for day, file in enumerate(files))
    _time(server, corpus, "additions", changes, import_seconds)
    start = time.perf_counter()
    server.collex.python(_SKIP_THE_WAITING)
    report("seconds of merging and preparing that remained", time.perf_counter() - start)


def remove(server: Server, corpus: str, share: float, import_seconds: float) -> None:
    """The oldest texts."""
    editor, api = server.sign_in(), f"/api/v1/corpora/{corpus}"
    count = max(1, round(share * editor.get(api).json()["texts"]))
    ids = [text["id"] for text in editor.get(f"{api}/texts").json()["texts"]]
    changes = (
        partial(editor.post, f"{api}/texts/remove", json={"ids": ids[at * count : (at + 1) * count]})
        for at in range(_REMOVALS)
    )
    _time(server, corpus, "removals", changes, import_seconds)


def compare(before: dict[str, float], after: dict[str, float]) -> None:
    heading("Look-ups after the additions: 95th percentile / that before")
    slower = {name: seconds / before[name] for name, seconds in after.items()}
    report("sketch API", slower["sketch API"], most=1.5)
    report("geometric mean of all", statistics.geometric_mean(slower.values()), most=1.5)
    report(worst := max(slower, key=slower.__getitem__), slower[worst], "the worst", most=1.5)
