"""How long lists take to prepare, as a share of the import's time."""

import csv
import json
from pathlib import Path

from benchmarks.harness import Client, heading, report, settle
from tests.support.server import Server

FIRST_YEAR, YEARS = 1980, 40
ACADEMIC_TOKENS = 2_948_601


def give_years(server: Server, corpus: str, work: Path) -> None:
    """A grown corpus repeats its source. A text's place in that gives its year, so many words have trends."""
    size = json.loads(Client(server.url).get(f"/api/v1/corpora/{corpus}"))
    with (table := work / "years.csv").open("w", newline="") as file:
        places = (
            number * size["tokens"] / size["texts"] / ACADEMIC_TOKENS % 1 for number in range(size["texts"])
        )
        rows = ((f"text{number}", FIRST_YEAR + int(YEARS * place)) for number, place in enumerate(places, 1))
        csv.writer(file).writerows([("id", "year"), *rows])
    server.collex.run("metadata", corpus, "--table", table)
    settle(server.collex)


def trends(server: Server, corpus: str, import_seconds: float) -> None:
    heading(f"Preparing the trends of {corpus}: time / that of the import")
    # No worker has prepared this span, which lacks only the last year.
    client, path = Client(server.url), f"/api/v1/corpora/{corpus}/trends?until={FIRST_YEAR + YEARS - 2}"
    for name, query in {"words": "", "all types of pair": "&type=*"}.items():
        seconds = client.seconds(path + query)
        listed = sum(json.loads(client.get(path + query))["directions"].values())
        report(name, seconds / import_seconds, f"{seconds:.1f} s, {listed:,} trends", most=0.2)


def terms(server: Server, corpus: str, against: str, import_seconds: float) -> None:
    """Before anything else has asked for them."""
    heading(f"Preparing the terms of {corpus} against {against}: time / that of the import")
    client = Client(server.url)
    for name, view in {"terms": "terms?", "ngrams": "ngrams?n=3&"}.items():
        seconds = client.seconds(path := f"/api/v1/corpora/{corpus}/{view}against={against}")
        listed = json.loads(client.get(path))[name]
        report(name, seconds / import_seconds, f"{seconds:.1f} s, {listed:,} listed", most=0.2)
