"""What the benchmarks share: grown corpora, timed commands, a plain HTTP client and the report."""

import http.client
import json
import lzma
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil

from tests.support.server import Collex, Visitor


def shared_folder() -> Path:
    if not (folder := os.environ.get("COLLEX_TEST_DATA")):
        sys.exit("Set COLLEX_TEST_DATA to the folder with the test corpora and the Stanza model.")
    return Path(folder).resolve()


def grown(work: Path, source: str, tokens: int, seed: int) -> Path:
    """It is kept in `work` for the next run, since growing takes longer than importing."""
    path, shared = work / f"{source}-{tokens}-{seed}.conllu", shared_folder()
    if not path.exists():
        command = [sys.executable, shared / "tools/grow_corpus.py", shared / f"data/{source}.conllu.xz"]
        with (draft := path.with_suffix(".draft")).open("wb") as file:
            subprocess.run([*command, str(tokens), "--seed", str(seed)], stdout=file, check=True)
        draft.rename(path)
    return path


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def report(name: str, value: float, detail: str = "", *, least: float = 0, most: float = 0) -> None:
    target = f"≥ {least:g}" if least else f"≤ {most:g}" if most else ""
    missed = "MISSED" if value < least or (most and value > most) else ""
    print(f"  {name:<62}{value:9.2f}  {target:<7}{missed:<7}{detail}", flush=True)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the largest process, without mapped files


class MemoryWatch(threading.Thread):
    """Finds the most bytes that any process started by this one has had, without mapped files."""

    def __init__(self) -> None:
        super().__init__()
        self.most, self._ended = 0, threading.Event()

    def run(self) -> None:
        while not self._ended.wait(0.1):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    memory = process.memory_info()
                    self.most = max(self.most, memory.rss - getattr(memory, "shared", 0))

    def __enter__(self) -> "MemoryWatch":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self.join()


def timed(collex: Collex, *arguments: object) -> Run:
    """The whole command, from the start of Python to its exit."""
    with MemoryWatch() as memory:
        start = time.perf_counter()
        command = collex.start(*arguments)
        if command.process.wait():
            raise RuntimeError(command.output)
        return Run(time.perf_counter() - start, memory.most / 2**20)


def cpu_seconds(pid: int) -> float:
    """Of a server and all its children, also those that have ended."""
    server = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children(recursive=True)))


def median_seconds(collex: Collex, *arguments: object, times: int = 5) -> float:
    return statistics.median(timed(collex, *arguments).seconds for _ in range(times))


class Client:
    """One kept connection. A heavier client would lengthen the yardstick, and flatter the ratios."""

    def __init__(self, url: str, headers: dict[str, str] | None = None) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)
        self._headers = headers or {}

    def get(self, path: str) -> bytes:
        self._connection.request("GET", path, headers=self._headers)
        response = self._connection.getresponse()
        body = response.read()
        if response.status == 409 and response.getheader("Retry-After"):  # It is being prepared.
            return self.get(path)
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {body[:300]!r}")
        return body

    def json(self, path: str) -> Any:
        return json.loads(self.get(path))

    def seconds(self, path: str) -> float:
        start = time.perf_counter()
        self.get(path)
        return time.perf_counter() - start

    def against_healthz(self, paths: Iterable[str]) -> tuple[list[float], float]:
        """Each path's time, and the median of /healthz before and after. Asked in between, it is slower."""
        yardstick = [self.seconds("/healthz") for _ in range(200)]
        times = list(map(self.seconds, paths))
        return times, statistics.median(yardstick + [self.seconds("/healthz") for _ in range(200)])


def percentile(times: Sequence[float], rank: float) -> float:
    return float(np.percentile(times, rank))


def settle(collex: Collex) -> None:
    """Waits for the work that follows a build, so that it disturbs no measurement."""
    code = (
        "import time; from corpora.models import Job\n"
        "while Job.objects.filter(state='open').exclude(kind='retire').exists(): time.sleep(0.2)"
    )
    collex.python(code, timeout=None)


def await_ready(visitor: Visitor, corpus: str) -> None:
    while (state := visitor.get(f"/api/v1/corpora/{corpus}").json()["state"]) != "ready":
        if state not in ("reading", "parsing", "building"):
            raise RuntimeError(f"{corpus} is {state}")
        time.sleep(0.1)


def raw_texts(work: Path, words: int) -> tuple[Path, int]:
    """Whole texts from all over the academic corpus, as JSON Lines, and their number of words."""
    with lzma.open(shared_folder() / "data/academic.jsonl.xz", "rt", encoding="utf-8") as file:
        lines = file.readlines()
    chosen, count = [], 0
    for line in (line for offset in range(60) for line in lines[offset::60]):
        if count < words:
            chosen.append(line)
            count += len(json.loads(line)["text"].split())
    (path := work / f"raw-{words}.jsonl").write_text("".join(chosen), "utf-8")
    return path, count
