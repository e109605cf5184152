"""Compares the citation forms of verbs and objects with the frames of a gold list.

python -m benchmarks.citations [--misses]
"""

import csv
import re
import tempfile
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import click

from benchmarks.harness import heading, report, shared_folder
from tests.support.server import Collex, Visitor

LEAST_HITS = 5
DETERMINERS = "a|an|the|no|one's|sb's"
COMPLEMENT = r"\w+ (?:sth|sb|sb/sth|doing sth)(?: and s\w+)?|to do sth|that …"


@dataclass(frozen=True)
class Pair:
    verb: str
    noun: str
    frame: str  # such as [ART ~ with N-II]
    citation: str

    @property
    def parts(self) -> re.Match[str] | None:
        """A fixed unit, as in "raise interest rates", does not have the shape."""
        shape = (
            rf"{re.escape(self.verb)} (?:(?P<determiner>{DETERMINERS}) )?(?P<noun>\S+)(?: (?:{COMPLEMENT}))?"
        )
        return re.fullmatch(shape, self.citation.lower())

    @property
    def agrees(self) -> bool | None:
        """On having a determiner. None for a plural, and where the gold list has no frame."""
        words = self.citation.lower().split()
        if self.noun not in words or "~" not in self.frame:
            return None
        wanted = bool(self.frame.partition("~")[0].strip("[ "))
        return wanted == any(re.fullmatch(DETERMINERS, word) for word in words[: words.index(self.noun)])


def gold_rows() -> list[dict[str, str]]:
    with (shared_folder() / "data/lexical-functions.csv").open(encoding="utf-8") as file:
        rows = {
            (row["headword"], row["collocate"]): row for row in csv.DictReader(file) if row["type"] == "v-n"
        }
    return [rows[key] for key in sorted(rows) if rows[key]["role"] == "base"]


def cited_pairs(visitor: Visitor) -> list[Pair]:
    pairs = []
    for noun, rows in groupby(gold_rows(), lambda row: row["headword"]):
        query = {
            "word": noun,
            "pos": "NOUN",
            "type": "v-n",
            "min_freq": LEAST_HITS,
            "top": 1000,
            "wordings": 1,
        }
        columns = visitor.get("/api/v1/corpora/academic/sketch", params=query).json().get("columns", [])
        cited = {item["word"].lower(): item["citation"] for column in columns for item in column["items"]}
        found = (row for row in rows if row["collocate"] in cited)
        pairs += [Pair(row["collocate"], noun, row["frame"], cited[row["collocate"]]) for row in found]
    return pairs


def measure(pairs: list[Pair], misses: bool) -> None:
    shaped, judged = (
        [each for each in pairs if each.parts],
        [each for each in pairs if each.agrees is not None],
    )
    agreeing = [each for each in judged if each.agrees]
    heading(f"{len(pairs)} pairs of verb and object with {LEAST_HITS} hits or more")
    report("verb, determiner, noun, complement (%)", 100 * len(shaped) / len(pairs), least=97)
    detail = f"{len(agreeing)} of {len(judged)} singulars"
    report("agree on having a determiner (%)", 100 * len(agreeing) / len(judged), detail, least=85)
    for each in pairs if misses else ():
        if not each.parts or each.agrees is False:
            print(f"    {each.citation:<50}{each.frame}")


@click.command(help=__doc__)
@click.option("--misses", is_flag=True, help="List them.")
def main(misses: bool) -> None:
    with tempfile.TemporaryDirectory() as work, Collex(Path(work) / "collex") as collex:
        Path(work).chmod(0o755)  # PostgreSQL's own user must get in.
        collex.run("add", "academic", shared_folder() / "data/academic.conllu.xz", "--language", "en")
        measure(cited_pairs(collex.serve().create_administrator()), misses)


if __name__ == "__main__":
    main()
