"""Imports 100 million tokens and a billion, looks words up in both, and lets the smaller corpus grow."""

import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks import growth, latency
from benchmarks.harness import Client, MemoryWatch, grown, heading, report, settle, shared_folder
from corpora.base.machine import cores
from tests.support.server import Collex, Server

CORPUS = "grown"
_WORKERS = ("--workers", str(cores()))


@dataclass
class Imported:
    server: Server
    seconds: float  # until it can be queried
    prepared: float  # until all that follows is done too
    bytes_per_token: float


def packed(work: Path, tokens: int, seed: int) -> Path:
    """Grown beforehand, so that the generator's time does not count. Unpacked, it might not fit."""
    path, shared = work / f"academic-{tokens}-{seed}.conllu.zst", shared_folder()
    if not path.exists():
        grow = [sys.executable, shared / "tools/grow_corpus.py", shared / "data/academic.conllu.xz"]
        with subprocess.Popen([*grow, str(tokens), "--seed", str(seed)], stdout=subprocess.PIPE) as grower:
            draft = path.with_suffix(".draft")
            subprocess.run(["zstd", "-1qfo", draft], stdin=grower.stdout, check=True)
        if grower.returncode:
            sys.exit("The corpus could not be grown.")
        draft.rename(path)
    return path


def imported(collex: Collex, path: Path, tokens: int) -> Imported:
    heading(f"Importing {tokens:,} tokens")
    collex.run("corpora")
    start = time.perf_counter()
    with MemoryWatch() as memory:
        with subprocess.Popen(["zstd", "-dc", path], stdout=subprocess.PIPE) as text:
            add = ("add", CORPUS, "/dev/stdin", "--language", "en", "--public")
            collex.run(*add, stdin=text.stdout, timeout=None)
        report("seconds until it can be queried", seconds := time.perf_counter() - start)
        server = collex.serve(*_WORKERS)
        settle(collex)
    report("seconds until all is prepared", prepared := time.perf_counter() - start)
    report("memory of the largest process without mapped files, GB", memory.most / 2**30, most=3)
    server.create_administrator()
    collex.run("limits", CORPUS, "--lines", "all", "--no-budget")
    return Imported(server, seconds, prepared, bytes_per_token(server))


def bytes_per_token(server: Server) -> float:
    """It returns them without PostgreSQL's log, which does not grow with the corpus."""
    tokens = Client(server.url).json(f"/api/v1/corpora/{CORPUS}")["tokens"]
    whole, cache, log = (
        sum(file.stat().st_blocks * 512 for file in (server.collex.data_dir / folder).rglob("*")) / tokens
        for folder in ("", "cache", "postgres/pg_wal")
    )
    report("bytes per token on disk", whole, f"cache {cache:.1f}, PostgreSQL's log {log:.1f}")
    return whole - log


def look_up(corpus: Imported) -> dict[str, float]:
    corpus.server = latency.restarted(corpus.server, *_WORKERS)
    latency.first_visit(corpus.server.url, CORPUS)
    return latency.sketches(corpus.server, CORPUS) | latency.views(corpus.server.url, CORPUS, most=100)


@click.command(help=f"{__doc__} It needs the program zstd and 60 GB. Nothing else should run meanwhile.")
@click.argument("parts", nargs=-1, type=click.Choice(["growth", "billion"]))
@click.option("--tokens", default=100_000_000, help="The smaller size. The larger is ten times it.")
@click.option("--seed", default=9)
@click.option("--work", type=click.Path(path_type=Path), help="Keep the grown corpora here for the next run.")
def main(parts: tuple[str, ...], tokens: int, seed: int, work: Path | None) -> None:
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        folder = Path(scratch).resolve()
        work = work.resolve() if work else folder
        with Collex(folder / "tenth", COLLEX_ENCODER="none") as collex:
            tenth = imported(collex, packed(work, tokens, seed), tokens)
            before = look_up(tenth)
            if parts != ("billion",):
                days = growth.days(grown(work, "academic", tokens // 10, seed + 1), 100)
                growth.add(tenth.server, CORPUS, days, tenth.seconds)
                size = bytes_per_token(tenth.server) / tenth.bytes_per_token
                report("bytes per token / those after the import", size, most=1.3)
                growth.compare(before, look_up(tenth))
                growth.remove(tenth.server, CORPUS, 1 / 1000, tenth.seconds)
        shutil.rmtree(collex.folder)
        if parts != ("growth",):
            with Collex(folder / "whole", COLLEX_ENCODER="none") as collex:
                whole = imported(collex, packed(work, 10 * tokens, seed), 10 * tokens)
                report("time / that of a tenth, until it can be queried", whole.seconds / tenth.seconds)
                report("time / that of a tenth, with all prepared", whole.prepared / tenth.prepared, most=12)
                slower = look_up(whole)["sketch API"] / before["sketch API"]
                report("sketch API: 95th percentile / that of a tenth", slower, most=2)


if __name__ == "__main__":
    main()
