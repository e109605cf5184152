"""Everything else that a user does, through the page, the API and the command."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.harness import await_ready, heading, median_seconds, report, settle, shared_folder, timed
from tests.support.server import Collex, Server


def _seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def start_up(collex: Collex, corpus: str) -> None:
    heading(f"Commands on {corpus}, with no server running: time / that of manage.py check")
    check = statistics.median(_seconds(partial(collex.manage, "check")) for _ in range(5))
    for arguments, most in ((["--help"], 2), (["sketch", corpus, "time"], 2), (["corpora"], 0)):
        seconds = median_seconds(collex, *arguments)
        report(f"collex {arguments[0]}", seconds / check, f"{seconds:.2f} s, {check:.2f} s", most=most)


def measure(server: Server, corpus: str, importing: float) -> None:
    """It ends by deleting the corpus."""
    heading(f"Other work on {corpus}: time / that of its import")
    collex, editor, api = server.collex, server.sign_in(), f"/api/v1/corpora/{corpus}"
    draft = editor.get(f"{api}/databases/default").json()["draft"]

    def get(path: str, **query: str) -> None:
        with editor.get(path, params=query, stream=True) as response:
            response.raise_for_status()
            for _ in response.iter_content(1 << 20):
                pass

    def post(path: str, body: object) -> None:
        editor.post(path, json=body).raise_for_status()

    def remove_a_text() -> None:
        post(f"{api}/texts/remove", {"ids": [editor.get(f"{api}/texts").json()["texts"][0]["id"]]})
        await_ready(editor, corpus)

    one_type = draft | {"types": draft["types"][1:2]}
    chores: dict[str, Callable[[], object]] = {
        "page: the corpus and its texts": partial(get, f"/corpora/{corpus}/"),
        "page: the grammar editor": partial(get, f"/corpora/{corpus}/databases/default/edit"),
        "API: the editor's preview of v-n": partial(post, f"{api}/drafts/preview", one_type),
        "API: relations that no type covers": partial(post, f"{api}/drafts/coverage", draft),
        "page: search for a phrase": partial(get, f"/corpora/{corpus}/concordance", q="in the"),
        "API: count adjective + noun by CQL": partial(
            get, f"{api}/concordance", q='[upos="ADJ"] [upos="NOUN"]'
        ),
        "page: repeated sentences": partial(get, f"/corpora/{corpus}/repeats"),
        "command: concordance": partial(timed, collex, "concordance", corpus, "time"),
        "command: all pairs of v-n": partial(timed, collex, "pairs", corpus, "--type", "v-n"),
        "command: evaluate": partial(timed, collex, "evaluate", corpus, shared_folder() / "data/acl.csv"),
        "page: export as CoNLL-U": partial(get, f"/corpora/{corpus}/export"),
        "API: remove a text and rebuild both databases": remove_a_text,
    }
    for name, chore in chores.items():
        seconds = _seconds(chore)
        report(name, seconds / importing, f"{seconds:.2f} s")
    settle(collex)
    seconds = _seconds(lambda: editor.delete(api).raise_for_status())
    report("API: delete the corpus", seconds / importing, f"{seconds:.2f} s")


def backup(collex: Collex, folder: Path, importing: float) -> None:
    heading("Backup of the whole installation: time / that of its imports")
    file = folder / "backup.collex"
    seconds = timed(collex, "backup", file).seconds
    report("collex backup", seconds / importing, f"{seconds:.1f} s, {file.stat().st_size / 2**20:,.0f} MB")
    with Collex(folder / "restored") as restored:
        seconds = timed(restored, "restore", file).seconds
    report("collex restore", seconds / importing, f"{seconds:.1f} s")
    file.unlink()
