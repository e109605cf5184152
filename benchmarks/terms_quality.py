"""How many of the best terms the annotators of ACTER marked too, and what a team's verdicts add.

    python -m benchmarks.terms_quality [DOMAIN]...

It adds the corpora that it needs to this installation, and parses them with the test model, once.
The weights were set on corp and wind. equi only served to choose among a few features.
"""

import csv
import json
import lzma
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

import click
import numpy as np

from benchmarks.harness import heading, report, shared_folder
from collex_site.commands import open_corpus
from corpora.base.errors import UserError

DOMAINS = ("corp", "wind", "equi")
JUDGED, FOLLOWING = 100, 200


def _provide(name: str) -> None:
    try:
        open_corpus(name)
    except UserError:
        shared = shared_folder()
        with tempfile.TemporaryDirectory() as folder:
            file = shared / "data/academic.conllu.xz"
            if name in DOMAINS:
                lines = lzma.decompress((shared / "data/terms.jsonl.xz").read_bytes()).splitlines(True)
                file = Path(folder, "texts.jsonl")
                file.write_bytes(b"".join(line for line in lines if json.loads(line)["domain"] == name))
            command = ["add", name, file, "--language", "en", "--model", shared / "models/stanza"]
            subprocess.run([sys.executable, "-m", "collex_site", *map(str, command)], check=True)


def _figures(domain: str, gold: set[str]) -> dict[str, float]:
    corpus = open_corpus(domain)
    from collocations.queries.sources import Source
    from collocations.queries.terms.learning import learned_scores
    from collocations.queries.terms.terms import TermList, TermOptions

    figures = {}
    for name, options in {
        "frequency list": {},
        "academic corpus, by form": {"against": "academic", "unit": "form"},
        "academic corpus": {"against": "academic"},
    }.items():
        terms = TermList(Source.open(corpus, "default"), TermOptions.of(options).but(until=0))
        spellings = np.array([each.term.lower() for each in terms])
        right, firsts = np.zeros(len(spellings), bool), np.unique(spellings, return_index=True)[1]
        right[firsts] = [each in gold for each in spellings[firsts]]  # A noun and its verb count once.
        figures[f"Against the {name}, top 100"] = right[:100].mean()
        figures[f"Against the {name}, top n"] = right[: len(gold)].mean()
    scores = learned_scores(terms.ranking, np.arange(JUDGED), right[:JUDGED])[JUDGED:]
    figures[f"The {FOLLOWING} after the top {JUDGED}"] = right[JUDGED:][:FOLLOWING].mean()
    figures["The same, once those are judged"] = right[JUDGED:][np.argsort(-scores)[:FOLLOWING]].mean()
    return figures


@click.command()
@click.argument("domains", nargs=-1, type=click.Choice(DOMAINS))
def main(domains: tuple[str, ...]) -> None:
    with (shared_folder() / "data/terms.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    found = {}
    _provide("academic")
    for domain in domains or DOMAINS:
        _provide(domain)
        found[domain] = _figures(domain, {row["term"].lower() for row in rows if row["domain"] == domain})
    heading(f"Precision in percent: the mean, and {', '.join(found)}")
    targets = {"Against the academic corpus, top 100": 70, "Against the academic corpus, top n": 42}
    for name in found[domain]:
        each = [100 * figures[name] for figures in found.values()]
        report(name, mean(each), ", ".join(f"{value:.1f}" for value in each), least=targets.get(name, 0))


if __name__ == "__main__":
    main()
