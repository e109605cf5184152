"""Prints a seeded sample of English pairs with their French translations, for someone to judge.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.translations_quality SEED

The pairs are those of the types v-n and adj-n with ten hits or more in the Europarl sample.
"""

import csv
import io
import random
import tempfile

import click

from benchmarks.harness import heading, report, shared_folder
from tests.support.server import Collex, Visitor


def frequent_rows(collex: Collex, least: int = 10) -> list[dict[str, str]]:
    """As the API names them."""
    rows = []
    for kind in ("v-n", "adj-n"):
        listed = collex.run("pairs", "en", "--type", kind, "--min-freq", least).stdout
        rows += [
            {"word": each["base"], "pos": each["base_pos"], "type": kind}
            | {name: each[name] for name in ("collocate", "collocate_pos")}
            for each in csv.DictReader(io.StringIO(listed))
        ]
    return sorted(rows, key=lambda row: list(row.values()))


def link_corpora(collex: Collex, english: object, french: object) -> None:
    for language, path in (("en", english), ("fr", french)):
        collex.run("add", language, path, "--language", language, "--public")
        collex.run("limits", language, "--lines", "all", "--no-budget")
    collex.run("link", "en", "fr")


@click.command(help=__doc__)
@click.argument("seed", type=int)
@click.option("--pairs", default=100)
def main(seed: int, pairs: int) -> None:
    data, translated = shared_folder() / "data", 0
    with tempfile.TemporaryDirectory() as folder, Collex(folder, COLLEX_ENCODER="none") as collex:
        link_corpora(collex, data / "europarl-en.conllu.xz", data / "europarl-fr.conllu.xz")
        rows, visitor = frequent_rows(collex), Visitor(collex.serve().url)
        for number, row in enumerate(random.Random(seed).sample(rows, pairs), 1):
            found = visitor.get("/api/v1/corpora/en/translate", params=row).json()
            first = next((f"{each['citation']} ({each['hits']})" for each in found["translations"]), "")
            translated += bool(first)
            print(f"{number}\t{row['type']}\t{row['collocate']} {row['word']} ({found['hits']})\t{first}")
    heading(f"{pairs} of {len(rows)} pairs")
    report("pairs with a translation, in percent", 100 * translated / pairs, least=85)


if __name__ == "__main__":
    main()
