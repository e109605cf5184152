"""Times a row's translations and its parallel concordance against /healthz.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.translations [--tokens 10000000]

The Europarl sample is repeated until each side has so many tokens. No row is asked for twice.
"""

import lzma
import random
import re
import statistics
import tempfile
from pathlib import Path
from urllib.parse import urlencode

import click

from benchmarks.harness import Client, heading, percentile, report, settle, shared_folder
from benchmarks.translations_quality import frequent_rows, link_corpora
from tests.support.server import Collex

SAMPLE_TOKENS, ROWS = 677_902, 60
PATHS = {
    "a row's translations": "/api/v1/corpora/en/translate",
    "the page of its parallel concordance": "/corpora/en/concordance/translations",
}


def repeated(folder: Path, language: str, times: int) -> Path:
    text = lzma.decompress((shared_folder() / f"data/europarl-{language}.conllu.xz").read_bytes()).decode()
    with (path := folder / f"{language}.conllu").open("w", encoding="utf-8") as file:
        for copy in range(times):
            file.write(re.sub(r"(?m)^(# (?:newdoc id|parallel_id) = )", rf"\g<1>copy{copy}-", text))
    return path


@click.command(help=__doc__)
@click.option("--tokens", default=10_000_000)
def main(tokens: int) -> None:
    times = -(-tokens // SAMPLE_TOKENS)
    with (
        tempfile.TemporaryDirectory() as work,
        Collex(Path(work) / "collex", COLLEX_ENCODER="none") as collex,
    ):
        Path(work).chmod(0o755)  # PostgreSQL's own user must get in.
        link_corpora(collex, *(repeated(Path(work), language, times) for language in ("en", "fr")))
        rows = frequent_rows(collex, 10 * times)
        client = Client(collex.serve("--workers", "1").url)
        settle(collex)
        random.Random(1).shuffle(rows)
        heading(f"{times * SAMPLE_TOKENS:,} English tokens, {len(rows)} rows")
        for name, path in PATHS.items():
            for _ in range(10):
                client.get(f"{path}?{urlencode(rows.pop())}")
            seconds, healthz = client.against_healthz(f"{path}?{urlencode(rows.pop())}" for _ in range(ROWS))
            median = statistics.median(seconds)
            detail = f"{1000 * median:.1f} ms; 95th percentile {1000 * percentile(seconds, 95):.1f} ms"
            report(f"{name} / healthz", median / healthz, detail, most=50)


if __name__ == "__main__":
    main()
