"""Twenty people browse, first on an idle server and then while a corpus is being parsed."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.harness import Client, heading, percentile, raw_texts, report, settle
from benchmarks.latency import commonest_row, sample_words, wording_paths
from tests.support.server import Server, wait_for

PEOPLE = 20
SECONDS = 30
PAUSE = 0.5  # between one person's requests, on average; real readers are far slower


def _browse(url: str, paths: list[str], seed: int) -> tuple[list[float], int]:
    client, draw, times, errors = Client(url), random.Random(seed), [], 0
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        time.sleep(draw.expovariate(1 / PAUSE))
        try:
            times.append(client.seconds(draw.choice(paths)))
        except (RuntimeError, OSError):
            client, errors = Client(url), errors + 1
    return times, errors


def _crowd(url: str, paths: list[str]) -> tuple[float, int]:
    with ThreadPoolExecutor(PEOPLE) as pool:
        results = list(pool.map(partial(_browse, url, paths), range(PEOPLE)))
    return percentile([each for times, _ in results for each in times], 95), sum(
        errors for _, errors in results
    )


def measure(server: Server, corpus: str, work: Path) -> None:
    heading(f"{PEOPLE} people browsing {corpus}")
    client, editor = Client(server.url), server.sign_in()
    words = sample_words(client, corpus, 200, 3)
    rows = [row for word in words if (row := commonest_row(client, corpus, word))]
    kinds = [
        ("sketch", words),
        ("concordance/examples", rows),
        ("thesaurus", words),
    ]
    paths = [f"/corpora/{corpus}/{kind}?{urlencode(query)}" for kind, queries in kinds for query in queries]
    paths += wording_paths(client, corpus, words)
    _crowd(server.url, paths)  # so that both timed rounds find the same caches
    idle, idle_errors = _crowd(server.url, paths)

    editor.post("/api/v1/corpora", json={"name": "meanwhile", "language": "en"}).raise_for_status()
    with raw_texts(work, 1_500_000)[0].open("rb") as file:
        editor.post("/api/v1/corpora/meanwhile/files", files={"files": file}).raise_for_status()

    def parsing() -> bool:
        return editor.get("/api/v1/corpora/meanwhile").json()["state"] == "parsing"

    wait_for(parsing)
    busy, busy_errors = _crowd(server.url, paths)
    if not parsing():
        raise RuntimeError("Parsing ended before the browsing did.")
    editor.delete("/api/v1/corpora/meanwhile").raise_for_status()
    settle(server.collex)
    detail = f"{1000 * busy:.0f} ms, {1000 * idle:.0f} ms"
    report("95th percentile while parsing / idle", busy / idle, detail, most=3)
    report("errors", idle_errors + busy_errors)
