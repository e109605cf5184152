"""From parsed CoNLL-U to a queryable `default`, against the `conllu` package merely reading the file."""

import shutil
import subprocess
import time
from pathlib import Path

import conllu
from playwright.sync_api import sync_playwright

from benchmarks.harness import Run, await_ready, heading, report, settle, timed
from tests.support.server import Collex, Server

DATABASE_BYTES = (
    "from corpora.base import sql; print(sql.execute('SELECT pg_database_size(current_database())')[0][0])"
)
# Playwright's own waiting looks only twice a second.
UNTIL_READY = """new Promise((ready) => {
  const look = () => document.querySelector("#corpus .badge")?.textContent === "Ready" && ready();
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
  look();
})"""


def reading_seconds(path: Path) -> float:
    start = time.perf_counter()
    with path.open(encoding="utf-8") as file:
        for _ in conllu.parse_incr(file):
            pass
    return time.perf_counter() - start


def database_bytes(collex: Collex) -> int:
    return int(collex.python(DATABASE_BYTES))


def add(collex: Collex, name: str, path: Path) -> Run:
    run = timed(collex, "add", name, path, "--language", "en", "--public")
    collex.run("limits", name, "--lines", "all", "--no-budget")  # The look-ups come from one address.
    return run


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


def by_api(server: Server, name: str, path: Path, reading: float) -> None:
    """In one request, as `curl -F` sends it."""
    editor = server.sign_in()
    editor.post("/api/v1/corpora", json={"name": name, "language": "en"}).raise_for_status()
    cookies = "; ".join(f"{key}={value}" for key, value in editor.cookies.items())
    headers = ["--cookie", cookies, "--header", f"X-CSRFToken: {editor.cookies['csrftoken']}"]
    address = f"{server.url}/api/v1/corpora/{name}/files"
    start = time.perf_counter()
    command = ["curl", "--fail", "--silent", "--noproxy", "*", *headers, "--form", f"files=@{path}", address]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    sending = time.perf_counter() - start
    await_ready(editor, name)
    seconds = time.perf_counter() - start
    detail = f"{seconds:.1f} s, of which sending {sending:.1f}"
    report("upload through the API: rate / that of parse_incr", reading / seconds, detail, least=7)
    settle(server.collex)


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
        page.wait_for_url(f"**/{name}/", wait_until="commit")
        sending = time.perf_counter() - start
        page.evaluate(UNTIL_READY)
        seconds = time.perf_counter() - start
    detail = f"{seconds:.1f} s, of which sending {sending:.1f}"
    report("upload in Chromium: rate / that of parse_incr", reading / seconds, detail, least=7)
    settle(server.collex)
    server.collex.python("from corpora.base import sql; sql.execute('VACUUM FULL corpora_originalblock')")
    tokens = server.sign_in().get(f"/api/v1/corpora/{name}").json()["tokens"]
    report(
        "bytes per token, with all that workers add later",
        (database_bytes(server.collex) - before) / tokens,
        most=25,
    )
