"""From parsed CoNLL-U to a queryable `default`, against the `conllu` package merely reading the file."""

import shutil
import time
from pathlib import Path

import conllu
from playwright.sync_api import sync_playwright

from benchmarks.harness import Run, heading, report, settle, timed
from tests.support.server import Collex, Server

DATABASE_BYTES = (
    "from corpora import sql; print(sql.execute('SELECT pg_database_size(current_database())')[0][0])"
)


def reading_seconds(path: Path) -> float:
    start = time.perf_counter()
    with path.open(encoding="utf-8") as file:
        for _ in conllu.parse_incr(file):
            pass
    return time.perf_counter() - start


def database_bytes(collex: Collex) -> int:
    return int(collex.python(DATABASE_BYTES))


def add(collex: Collex, name: str, path: Path) -> Run:
    return timed(collex, "add", name, path, "--language", "en", "--public")


def by_command(collex: Collex, name: str, path: Path, tokens: int, reading: float) -> Run:
    heading(f"Importing {path.name}")
    before = database_bytes(collex)
    run = add(collex, name, path)
    report(
        "collex add: rate / that of parse_incr",
        reading / run.seconds,
        f"{run.seconds:.1f} s, {reading:.1f} s",
        least=7,
    )
    _size_and_classic(collex, name, run, (database_bytes(collex) - before) / tokens)
    return run


def at_scale(collex: Collex, name: str, path: Path, tokens: int, tenth: Run) -> Run:
    heading(f"Importing {path.name}")
    before = database_bytes(collex)
    run = add(collex, name, path)
    report(
        "collex add: time / that of a tenth of the tokens",
        run.seconds / tenth.seconds,
        f"{run.seconds:.1f} s",
        most=11,
    )
    report("its memory without mapped files, GB", run.megabytes / 1024, most=2)
    _size_and_classic(collex, name, run, (database_bytes(collex) - before) / tokens)
    return run


def _size_and_classic(collex: Collex, name: str, run: Run, bytes_per_token: float) -> None:
    report("bytes per token in PostgreSQL", bytes_per_token, most=25)
    seconds = timed(collex, "build", name, "classic", "--grammar", "classic").seconds
    report(
        "collex build classic: time / that of the import", seconds / run.seconds, f"{seconds:.2f} s", most=0.2
    )


def by_upload(server: Server, name: str, path: Path, reading: float) -> None:
    """In Chromium, which shares the cores with the server: from the click to the word "Ready"."""
    heading(f"Uploading {path.name}")
    before = database_bytes(server.collex)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        server.sign_in_page(page)
        page.click("text=New corpus")
        page.fill("#name", name)
        start = time.perf_counter()
        page.set_input_files("#files", path)
        page.click("#start")
        page.wait_for_selector("#corpus .badge:text-is('Ready')")
        seconds = time.perf_counter() - start
    report("upload in Chromium: rate / that of parse_incr", reading / seconds, f"{seconds:.1f} s", least=7)
    settle(server.collex)
    server.collex.python("from corpora import sql; sql.execute('VACUUM FULL corpora_originalblock')")
    tokens = server.sign_in().get(f"/api/v1/corpora/{name}").json()["tokens"]
    report(
        "bytes per token, with all that workers add later",
        (database_bytes(server.collex) - before) / tokens,
        most=25,
    )
