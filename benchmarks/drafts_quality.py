"""How many pairs of a gold list the drafts hold, and how long they are.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.drafts_quality [--show]

A pair counts if the corpus has it five times in its type. The method was developed on half of the headwords.
"""

import argparse
import csv
import hashlib
import io
import json
import statistics
import tempfile
from collections import Counter, defaultdict

from benchmarks.harness import heading, report, shared_folder
from tests.support.server import Collex

LEAST_HITS = 5

Headword = tuple[str, str]
Pairs = set[tuple[str, str]]  # of type and collocate


def attested(collex: Collex, rows: list[dict[str, str]]) -> dict[Headword, Pairs]:
    """The gold pairs with enough hits, under any tag of the collocate. Every headword is the base."""
    hits: Counter[tuple[str, ...]] = Counter()
    for kind in {row["type"] for row in rows}:
        for pair in csv.DictReader(io.StringIO(collex.run("pairs", "academic", "--type", kind).stdout)):
            hits[pair["base"].lower(), pair["base_pos"], kind, pair["collocate"].lower()] += int(pair["o11"])
    found = defaultdict(set)
    for row in rows:
        if hits[row["headword"], row["headword_pos"], row["type"], row["collocate"]] >= LEAST_HITS:
            found[row["headword"], row["headword_pos"]].add((row["type"], row["collocate"]))
    return found


def drafted(collex: Collex, headwords: list[Headword]) -> dict[Headword, list[dict[str, str]]]:
    found = {}
    for pos in {pos for _, pos in headwords}:
        words = [word for word, tag in headwords if tag == pos]
        printed = collex.run("draft", "academic", *words, "--pos", pos, "--no-senses", "--json").stdout
        for word, entry in zip(words, json.loads(printed), strict=True):
            found[word, pos] = [each for sense in entry["senses"] for each in sense["collocations"]]
    return found


def is_held_out(word: str) -> bool:
    return hashlib.md5(word.encode(), usedforsecurity=False).digest()[0] % 2 == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--show", action="store_true", help="print the pairs that the development half misses"
    )
    show, data = parser.parse_args().show, shared_folder() / "data"
    with tempfile.TemporaryDirectory() as folder, Collex(folder) as collex:
        collex.run("add", "academic", data / "academic.conllu.xz", "--language", "en")
        with (data / "lexical-functions.csv").open(encoding="utf-8") as file:
            gold = attested(collex, list(csv.DictReader(file)))
        drafts = drafted(collex, list(gold))
    missed = {
        headword: pairs
        - {(each["type"], each["word"].lower()) for each in drafts[headword] if each["role"] == "base"}
        for headword, pairs in gold.items()
    }
    for name, halves in (("Development half", [False]), ("Held-out half", [True]), ("All", [False, True])):
        headwords = [each for each in gold if is_held_out(each[0]) in halves]
        pairs, lost = (sum(len(found[each]) for each in headwords) for found in (gold, missed))
        heading(f"{name}: {len(headwords)} headwords, {pairs} pairs")
        report("pairs in the draft, in percent", 100 - 100 * lost / pairs, least=85)
        report("collocations in an entry", statistics.mean(len(drafts[each]) for each in headwords), most=45)
        if show and halves == [False]:
            print(
                "\n".join(
                    f"      {each[0]}: {word} ({kind})" for each in headwords for kind, word in missed[each]
                )
            )


if __name__ == "__main__":
    main()
