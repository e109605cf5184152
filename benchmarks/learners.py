"""A crowd reads a published dictionary and looks up words, while the team opens sketches."""

import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from http.client import HTTPException
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import urlencode

import click

from benchmarks.harness import Client, heading, percentile, report, settle, shared_folder
from benchmarks.latency import Word, sample_words
from tests.support.server import Collex, Visitor

VISITORS, HEADWORDS, SECONDS = 200, 100, 15
# Between one visitor's pages, on average. Real readers are slower than either.
PAUSES = {"reading": 3.0, "never pausing": 0.0}
_TEAM_PAUSE = 0.1


def _visit(url: str, paths: list[str], pause: float, end: float, seed: int) -> tuple[list[float], int]:
    client, draw, times, errors = Client(url), random.Random(seed), [], 0
    while time.time() + (waited := pause * draw.expovariate(1)) < end:
        time.sleep(waited)
        try:
            times.append(client.seconds(draw.choice(paths)))
        except (RuntimeError, OSError, HTTPException):
            client, errors = Client(url), errors + 1
    return times, errors


def _crowd(url: str, paths: list[str], pause: float, end: float) -> tuple[list[float], int]:
    with ThreadPoolExecutor(VISITORS) as pool:
        results = list(pool.map(partial(_visit, url, paths, pause, end), range(VISITORS)))
    return [each for times, _ in results for each in times], sum(errors for _, errors in results)


def _sketches(team: Client, paths: list[str], end: float) -> list[float]:
    times: list[float] = []
    while time.time() < end:
        time.sleep(_TEAM_PAUSE)
        times.append(team.seconds(paths[len(times) % len(paths)]))
    return times


def _publish(owner: Visitor, corpus: str, words: list[Word]) -> None:
    """Drafts, accepted as they come."""
    api = f"/api/v1/corpora/{corpus}"
    owner.post(f"{api}/headwords", json={"words": words}).raise_for_status()
    for word in words:
        owner.post(f"{api}/drafts", json=word)  # A rare word is refused.
    for entry in owner.get(f"{api}/entries").json():
        groups = (group for sense in entry["senses"] for group in sense["groups"])
        if keys := [each["key"] for group in groups for each in group["collocations"]]:
            owner.post(
                f"{api}/acceptances", json={"candidates": keys, "with_examples": True}
            ).raise_for_status()
        owner.post(f"{api}/headwords/finished", json={"word": entry["word"], "pos": entry["pos"]})
    owner.post(f"{api}/dictionary/editions", json={"title": corpus, "slug": corpus}).raise_for_status()


def measure(url: str, corpus: str, cookie: str, words: list[Word]) -> None:
    """All visitors come from one address, as a school's do, and the corpus has its budget for visitors."""
    team = Client(url, {"Cookie": cookie})
    sketches = [f"/corpora/{corpus}/sketch?{urlencode(word)}" for word in words[::4]]
    typed = [text for each in words for text in (each["word"], each["word"], each["word"][:-1] + "q")]
    paths = [f"/dictionaries/{corpus}/?{urlencode({'word': text})}" for text in typed]
    paths += [f"/look-up/{corpus}/?{urlencode(word)}" for word in words]
    for path in 2 * sketches:
        team.get(path)
    # The crowd has a process of its own, or it would slow the team's stopwatch.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(percentile, [0], 0).result()
        for name, pause in PAUSES.items():
            heading(f"{VISITORS} visitors, {name}")
            alone = _sketches(team, sketches, time.time() + SECONDS / 2)
            crowd = pool.submit(_crowd, url, paths, pause, end := time.time() + SECONDS)
            amid, (pages, errors) = _sketches(team, sketches, end), crowd.result()
            for rank in (50, 95):
                busy, idle = percentile(amid, rank), percentile(alone, rank)
                detail = f"{1000 * busy:.0f} ms, {1000 * idle:.0f} ms"
                report(
                    f"the team's sketches, percentile {rank}: amid them / alone", busy / idle, detail, most=3
                )
            detail = (
                f"{errors:,} errors, {len(pages):,} pages, median {1000 * statistics.median(pages):.0f} ms"
            )
            report(
                "percent of their requests answered",
                100 * len(pages) / (len(pages) + errors),
                detail,
                least=100,
            )


@click.command(help=__doc__)
def main() -> None:
    with (
        tempfile.TemporaryDirectory() as work,
        Collex(Path(work) / "collex", COLLEX_ENCODER="none") as collex,
    ):
        Path(work).chmod(0o755)  # PostgreSQL's own user must get in.
        collex.run(
            "add", "academic", shared_folder() / "data/academic.conllu.xz", "--language", "en", "--public"
        )
        preparing = collex.serve()
        settle(collex)
        preparing.stop()
        server = collex.serve("--workers", "0")  # A worker would propose senses amid the timings.
        owner, words = (
            server.create_administrator(),
            sample_words(Client(server.url), "academic", HEADWORDS, 3),
        )
        _publish(owner, "academic", words)
        measure(server.url, "academic", f"sessionid={owner.cookies['sessionid']}", words)


if __name__ == "__main__":
    main()
