"""How well the proposed senses agree with gold senses, and how long a word takes.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.senses_quality [--keep FOLDER] [--encoder none]

Parsing the sentences takes some minutes, so --keep names a folder in which the installation stays.
The method was developed on half of the words. The others were only measured.
"""

import json
import lzma
import resource
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import click

from benchmarks.harness import heading, report, shared_folder
from tests.support.server import Collex

DEVELOPED_ON = {"apple", "bow", "deck", "interest", "mole", "spring"}
LEAST_SHARE = 0.05


def judged(senses: list[dict], gold: dict[str, str]) -> tuple[float, float, int]:
    """`gold` has the sense of each of the word's texts. Uses in other words' texts have none."""
    groups = [Counter(gold[text] for text in sense["uses"] if text in gold) for sense in senses]
    uses, leaders = sum(groups, Counter()), [group.most_common(1)[0] for group in groups if group]
    common = [sense for sense, count in uses.items() if count >= LEAST_SHARE * uses.total()]
    found = mean(sense in dict(leaders) for sense in common)
    return 100 * sum(count for _, count in leaders) / uses.total(), 100 * found, len(senses)


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@click.command()
@click.option("--keep", type=click.Path(path_type=Path))
@click.option("--encoder", default="")
def main(keep: Path | None, encoder: str) -> None:
    with lzma.open(shared_folder() / "data/senses.jsonl.xz") as lines:
        rows = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as scratch, Collex(keep or scratch, COLLEX_ENCODER=encoder) as collex:
        if "senses" not in [each["name"] for each in json.loads(collex.run("corpora", "--json").stdout)]:
            texts = Path(scratch, "senses.jsonl")
            texts.write_text("".join(json.dumps({"id": r["id"], "text": r["text"]}) + "\n" for r in rows))
            model = shared_folder() / "models/stanza"
            collex.run("add", "senses", texts, "--language", "en", "--model", model, timeout=None)
        if encoder != "none":
            collex.run("models", "download", "encoder")
        figures, times = {}, []
        for word, pos in sorted({(row["word"], row["pos"]) for row in rows}):
            began, worked = time.perf_counter(), processor_seconds()
            printed = collex.run("senses", "senses", word, "--pos", pos, "--uses", "--json").stdout
            times.append((time.perf_counter() - began, processor_seconds() - worked))
            senses = json.loads(printed)["senses"]
            figures[word] = judged(senses, {row["id"]: row["sense"] for row in rows if row["word"] == word})
            labels = " | ".join(sense["label"] for sense in senses)
            print(f"{word:10}{figures[word][0]:6.1f}{figures[word][1]:6.0f}  {labels}", flush=True)
    parts = {"All words": figures, "Developed on": DEVELOPED_ON, "Held out": figures.keys() - DEVELOPED_ON}
    for name, words in parts.items():
        purity, found, groups = map(mean, zip(*(figures[word] for word in words), strict=True))
        heading(name)
        report("Uses that have their group's commonest gold sense, %", purity, least=88)
        report("Common gold senses that lead some group, %", found, least=90)
        report("Groups per word", groups, most=5)
    heading("The slowest word, as a whole command")
    report("Seconds", max(wall for wall, _ in times), most=10)
    report("Seconds of all processors", max(worked for _, worked in times))


if __name__ == "__main__":
    main()
