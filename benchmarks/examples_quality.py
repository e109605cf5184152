"""How many of the best examples are whole sentences of 8 to 25 words.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.examples_quality [--show]

Sentences are judged from their text alone. The baseline is the first hits in corpus order.
"""

import argparse
import csv
import io
import json
import re
import tempfile
from urllib.parse import urlencode

from benchmarks.harness import Client, heading, report, shared_folder
from tests.support.server import Collex

PAIRS, EXAMPLES = 100, 3
MEASURES = ("t-score", "log-likelihood", "log-dice")
LEAST_COFREQ = 5


def is_good(text: str) -> bool:
    bare = text.strip('"“”‘’')
    whole = bare[:1].isupper() and bool(re.search(r"[^.][.!?]$", bare)) and text.count("“") == text.count("”")
    return whole and 8 <= len(text.split()) <= 25


def sentences(client: Client, pair: dict[str, str], order: str) -> list[str]:
    row = {"word": pair["base"], "pos": pair["base_pos"], "type": "v-n", "order": order, "top": EXAMPLES}
    query = urlencode(row | {"collocate": pair["collocate"], "collocate_pos": pair["collocate_pos"]})
    answer = json.loads(client.get(f"/api/v1/corpora/academic/concordance?{query}"))
    return [line["text"] for line in answer["lines"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print the examples that fail")
    show = parser.parse_args().show
    with tempfile.TemporaryDirectory() as folder, Collex(folder) as collex:
        source = shared_folder() / "data/academic.conllu.xz"
        collex.run("add", "academic", source, "--language", "en", "--public")
        collex.run("limits", "academic", "--lines", "all", "--no-budget")
        client = Client(collex.serve().url)
        heading(f"Whole sentences of 8 to 25 words among the top {EXAMPLES} lines, in percent")
        for measure in MEASURES:
            options = ["--type", "v-n", "--measure", measure, "--min-freq", LEAST_COFREQ]
            pairs = list(csv.DictReader(io.StringIO(collex.run("pairs", "academic", *options).stdout)))[
                :PAIRS
            ]
            best, first = (
                [text for pair in pairs for text in sentences(client, pair, order)]
                for order in ("examples", "corpus")
            )
            share, baseline = (100 * sum(map(is_good, texts)) / len(texts) for texts in (best, first))
            name = f"the {PAIRS} strongest v-n pairs by {measure}"
            report(name, share, f"in corpus order {baseline:.1f}", least=90)
            if show:
                print("\n".join(f"      {text}" for text in best if not is_good(text)))


if __name__ == "__main__":
    main()
