"""Whether exercises are fair, and whether their examples fit a level.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.exercises_quality [--seed N] [--keep FOLDER]
    ... --questions [--kind KIND]     prints 100 random items, without the key
    ... --answers FILE [--kind KIND]  scores a reader's answers to those

Exercises are made from a random half of the academic texts, for the nouns of the Academic Collocation List.
The method was developed on another random half, and without the gold lists' pairs.
"""

import argparse
import csv
import io
import json
import lzma
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from benchmarks.harness import heading, report, shared_folder
from tests.support.server import Collex

LEAST_HITS, QUESTIONS = 100, 100
TASK = """For each item, write a line with its number and the letters of ALL options that are right, as in
"7 b", "8 a c" or "9 -". An option is right if a careful native speaker would accept it as natural there."""

Item = dict[str, Any]
Token = list[str]  # the columns of CoNLL-U


def halves(seed: int) -> list[str]:
    with lzma.open(shared_folder() / "data/academic.conllu.xz", "rt", encoding="utf-8") as file:
        texts = [f"# newdoc{text}" for text in file.read().split("# newdoc")[1:]]
    random.Random(seed).shuffle(texts)
    return ["".join(texts[start::2]) for start in (0, 1)]


def sentences(conllu: str) -> Iterator[list[Token]]:
    for block in conllu.split("\n\n"):
        yield [line.split("\t") for line in block.splitlines() if line[:1].isdigit()]


def rows_of(name: str) -> list[dict[str, str]]:
    with (shared_folder() / "data" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def frequent_nouns(conllu: str) -> list[str]:
    hits = Counter(token[2].lower() for each in sentences(conllu) for token in each if token[3] == "NOUN")
    nouns = {row["headword"] for row in rows_of("acl.csv") if row["headword_pos"] == "NOUN"}
    return sorted(noun for noun in nouns if hits[noun] >= LEAST_HITS)


def wrong_options(collex: Collex, nouns: list[str], items: list[Item]) -> None:
    offered = [(item["type"], item["word"], each["word"]) for item in items for each in item["distractors"]]
    attested = set()
    for kind in {item["type"] for item in items}:
        for pair in csv.DictReader(io.StringIO(collex.run("pairs", "other", "--type", kind).stdout)):
            words = pair["base"].lower(), pair["collocate"].lower()
            attested |= {(kind, *words), (kind, *words[::-1])}
    gold = [
        (row["headword"], row["collocate"]) for row in rows_of("acl.csv") + rows_of("lexical-functions.csv")
    ]
    listed = {*gold, *(pair[::-1] for pair in gold)}
    heading(f"{len(nouns)} nouns, {len(items)} items, {len(offered)} wrong options")
    served = {item["word"].lower() for item in items}
    report("nouns with an exercise, in percent", 100 * len(served & {*nouns}) / len(nouns), least=80)
    in_gold = [each[1:] in listed for each in offered]
    either = [each in attested or is_listed for each, is_listed in zip(offered, in_gold, strict=True)]
    detail = f"{sum(in_gold)} in a gold list"
    report(
        "wrong options in the other half or a gold list, in percent",
        100 * sum(either) / len(either),
        detail,
        most=3,
    )


def easy_examples(collex: Collex, conllu: str, nouns: list[str]) -> None:
    """The words are those of the source's own annotation, and are looked up in the list itself."""
    easy = {
        word.lower()
        for row in rows_of("cefr-j.csv")
        if row["CEFR"] in ("A1", "A2", "B1")
        for word in row["headword"].split("/")
    }
    tokens = {"".join(token[1] for token in each).replace(" ", ""): each for each in sentences(conllu)}
    collex.run("levels", "half", shared_folder() / "data/cefr-j.csv")
    made = collex.run(
        "exercises", "half", *nouns, "--pos", "NOUN", "--level", "A2", "--kind", "mixed", "--json"
    )
    rows = csv.DictReader(io.StringIO(collex.run("graded", "half", "--level", "A2").stdout))
    shown = {
        "exercises": [each["text"] for item in json.loads(made.stdout) for each in item["examples"]],
        "graded lists": [row["example"] for row in rows if row["example"]],
    }
    collex.run("levels", "half", "--remove")
    heading("Level A2: the examples' words at B1 or below, in percent, without names and figures")
    for name, texts in shown.items():
        words = [token for text in texts for token in tokens[re.sub(r"\s", "", text)]]
        words = [each for each in words if each[3] != "PROPN" and any(map(str.isalpha, each[1]))]
        known = sum(each[1].lower() in easy or each[2].lower() in easy for each in words)
        report(name, 100 * known / len(words), f"{len(texts)} examples", least=90)


def print_questions(items: list[Item]) -> None:
    print(TASK)
    for number, item in enumerate(items, 1):
        print(f"\n{number}. {item['instruction']} {item['sentence']}{' | '.join(item['clues'])}")
        print(
            "   ".join(
                f"{letter}) {each}" for letter, each in zip(ascii_lowercase, item["options"], strict=False)
            )
        )


def score_answers(items: list[Item], answers: Path) -> None:
    lines = re.findall(r"(?m)^\s*(\d+)\W*([a-d ,]*)$", answers.read_text("utf-8").lower())
    given = {int(number): set(re.findall("[a-d]", letters)) for number, letters in lines}
    if missing := sorted({*range(1, len(items) + 1)} - given.keys()):
        raise SystemExit(f"There is no answer to these: {missing}")
    heading(f"A reader's answers to {len(items)} items")
    fair = 0
    for number, item in enumerate(items, 1):
        chosen = [
            each
            for letter, each in zip(ascii_lowercase, item["options"], strict=False)
            if letter in given[number]
        ]
        if chosen == [item["answer"]["form"]]:
            fair += 1
        else:
            print(f"      {number}. {item['sentence']} Key: {item['answer']['form']}. Read: {chosen}")
    report("exactly one right answer, and that is the key's, in percent", 100 * fair / len(items), least=95)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="of the halves and the items")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the corpora for the next run")
    parser.add_argument("--kind", default="choice", choices=["choice", "odd", "guess", "synonyms"])
    parser.add_argument("--questions", action="store_true")
    parser.add_argument("--answers", type=Path)
    given = parser.parse_args()
    texts = halves(given.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(given.keep or scratch, f"halves-{given.seed}")
        with Collex(folder) as collex:
            known = [each["name"] for each in json.loads(collex.run("corpora", "--json").stdout)]
            for name, conllu in zip(("half", "other"), texts, strict=True):
                if name not in known:
                    (file := Path(scratch, f"{name}.conllu")).write_text(conllu, "utf-8")
                    collex.run("add", name, file, "--language", "en")
            nouns = frequent_nouns(texts[0])
            options = "--pos", "NOUN", "--kind", given.kind, "--seed", given.seed, "--json"
            items = json.loads(collex.run("exercises", "half", *nouns, *options).stdout)
            asked = random.Random(given.seed).sample(items, min(QUESTIONS, len(items)))
            if given.questions:
                print_questions(asked)
            elif given.answers:
                score_answers(asked, given.answers)
            else:
                wrong_options(collex, nouns, items)
                easy_examples(collex, texts[0], nouns)


if __name__ == "__main__":
    main()
