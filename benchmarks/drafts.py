"""Times the drafts of a headword list against one sketch and one concordance request per headword.

python -m benchmarks.drafts [--tokens 10000000] [--headwords 1000] [--corpus FILE]

What the drafts hold is measured by `benchmarks.drafts_quality`.
"""

import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import click

from benchmarks.harness import Client, grown, heading, report
from tests.support.server import Collex, Server, wait_for

API = "/api/v1/corpora/drafts"
IDLE = (
    "from corpora.models import Job; print(Job.objects.filter(state='open').exclude(kind='retire').count())"
)


def measure(server: Server, count: int) -> None:
    editor = server.create_administrator()
    wait_for(lambda: server.collex.python(IDLE).strip() == "0", 1200, "the caches")
    listed = editor.get(f"{API}/words", params={"pos": "NOUN,VERB,ADJ,ADV", "top": count}).json()["items"]
    words = [{"word": each["word"], "pos": each["pos"]} for each in listed]
    editor.post(f"{API}/headwords", json={"words": words}).raise_for_status()

    client = Client(server.url)
    paths = [f"{API}/{kind}?{urlencode(word)}" for word in words for kind in ("sketch", "concordance")]
    for path in paths[:40]:
        client.get(path)
    asking = sum(map(client.seconds, paths))

    start = time.perf_counter()
    editor.post(f"{API}/drafting", json={}).raise_for_status()
    while (status := editor.get(f"{API}/drafting").json())["state"] == "building":
        time.sleep(0.1)
    drafting = time.perf_counter() - start
    if status["state"] != "ready":
        raise RuntimeError(status)

    start = time.perf_counter()
    entries = editor.get(f"{API}/entries/export", params={"format": "dmlex-json"}).json()["entries"]
    exporting = time.perf_counter() - start
    examples = [e for entry in entries for sense in entry.get("senses", ()) for e in sense["examples"]]
    sentences = sum("headwordMarkers" in example for example in examples)
    heading(f"{len(words):,} headwords: {len(examples) - sentences:,} collocations, {sentences:,} sentences")
    report(
        "drafts / sketch and concordance requests",
        drafting / asking,
        f"{drafting:.1f} s / {asking:.1f} s",
        most=2.8,
    )
    report("their export as DMLex JSON / the same requests", exporting / asking, f"{exporting:.1f} s")


@click.command()
@click.option("--tokens", default=10_000_000, help="The size to which the English Web Treebank is grown.")
@click.option("--headwords", default=1000)
@click.option(
    "--corpus", type=click.Path(exists=True, path_type=Path), help="Use this English corpus instead."
)
def main(tokens: int, headwords: int, corpus: Path | None) -> None:
    with tempfile.TemporaryDirectory() as work, Collex(Path(work) / "collex") as collex:
        Path(work).chmod(0o755)  # PostgreSQL's own user must get in.
        source = corpus.resolve() if corpus else grown(Path(work), "ewt", tokens, 1)
        collex.run("add", "drafts", source, "--language", "en", "--public")
        collex.run("limits", "drafts", "--lines", "all", "--no-budget")
        measure(collex.serve(), headwords)


if __name__ == "__main__":
    main()
