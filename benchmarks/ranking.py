"""How well Collex ranks the Academic Collocation List, and how quickly it compares measures.

    COLLEX_TEST_DATA=FOLDER python -m benchmarks.ranking [speed] [grammars] [learned] [curve] [offers]

Without a name, all parts run. They work in a temporary data folder.
"""

import argparse
import lzma
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import heading, report, shared_folder

if TYPE_CHECKING:
    from collocations.evaluation.learning import Lesson

REPEATS = 3
GRAMMARS = ("classic", "pos-patterns", "window-1", "window-3", "window-5")
LISTS_TAUGHT = (30, 100, 200, 400, 700)
DRAWS = 5
WORDS = ("decision", "time", "make")


def collex(*arguments: object) -> tuple[float, str]:
    """The seconds that a command takes, and what it prints."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "collex_site", *map(str, arguments)]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - started, output


def speed(corpus: Path, gold: Path) -> None:
    importing, comparing = [], []
    for repeat in range(REPEATS):
        importing.append(collex("add", f"timed-{repeat}", corpus, "--language", "en")[0])
        comparing.append(collex("evaluate", f"timed-{repeat}", gold, "--measure", "all")[0])
    added, compared = statistics.median(importing), statistics.median(comparing)
    report(
        "comparing all measures / importing", compared / added, f"{compared:.2f} s / {added:.2f} s", most=1
    )


def grammars(gold: Path) -> None:
    for name in GRAMMARS:
        collex("build", "academic", name, "--grammar", name)
    databases = [f"--database={name}" for name in ("default", *GRAMMARS)]
    for min_freq in (1, 5):
        print(
            collex(
                "evaluate",
                "academic",
                gold,
                *databases,
                "--measure=t-score",
                f"--min-freq={min_freq}",
                "--test",
            )[1]
        )


def lesson_of(gold: Path, lists: int | None = None, seed: int = 0) -> "Lesson":
    """On the whole gold list, or on some of its lists."""
    from collocations.databases.tables import open_tables
    from collocations.evaluation.gold import Gold, lists_of, read_gold
    from collocations.evaluation.learning import Lesson
    from collocations.evaluation.lists import gather
    from corpora.library.catalogue import existing_corpus

    with gold.open("rb") as file:
        every = list(lists_of(read_gold(gold.name, file, "en").rows, "en").values())
    chosen = np.random.default_rng(seed).permutation(len(every))[:lists]
    rows = [row for at in chosen for row in every[at].values()]
    return Lesson(gather(open_tables(existing_corpus("academic"), "default"), Gold(rows), "lemma"))


def learned(gold: Path) -> None:
    from collocations.queries.options import SketchOptions
    from collocations.queries.sketch.sketch import word_sketch
    from collocations.queries.sources import Source
    from corpora.library.catalogue import existing_corpus

    lesson = lesson_of(gold)
    for folds, seed in ((10, 0), (10, 1), (10, 2), (5, 0)):
        figures = lesson.outcome(lesson.cross_validated(folds=folds, seed=seed)).figures()
        print(
            f"{folds} folds, split {seed}: {figures.recall_at_n:.1f} at n, {figures.recall_at_10:.1f} at 10, "
            f"{figures.recall_at_20:.1f} at 20, AP50 {figures.ap50:.1f}"
        )
    collex("learn", "academic", gold)
    source = Source.open(existing_corpus("academic"), "default")
    threadpool_limits(1)  # as in the web server
    for word in WORDS:
        seconds: dict[str, list[float]] = {"": [], "learned": []}
        for measure in [*seconds] * 30:
            started = time.perf_counter()
            word_sketch(source, SketchOptions(word=word, measure=measure))
            seconds[measure].append(time.perf_counter() - started)
        default, own = (1000 * statistics.median(each) for each in seconds.values())
        print(
            f"Sketch of {word}: {default:.1f} ms by default, {own:.1f} ms learned. Ratio: {own / default:.1f}"
        )


def curve(gold: Path) -> None:
    """Each draw sets a tenth of the lists aside for the test, and teaches some of the others."""
    lesson = lesson_of(gold)
    lists, default = lesson.lists, lesson.examples.pairs.default
    print("lists taught, accepted pairs, mean gain in recall at n, least, most")
    for count in LISTS_TAUGHT:
        pairs, gains = [], []
        for seed, test in enumerate(lesson.folds()[:DRAWS]):
            tested = np.isin(np.arange(len(lists.keys)), lists.list_of[test])
            taught = np.random.default_rng(seed).permutation(np.flatnonzero(~tested))[:count]
            model = lesson.model(lesson.apart_from(test) & np.isin(lists.list_of, taught))
            scores = default.copy()
            scores[test] = lesson.scores(model, test)
            pairs.append(len(model.accepted) if model else 0)
            own, usual = (lesson.outcome(each).of_lists(tested).recall() for each in (scores, default))
            gains.append(own - usual)
        print(f"{count}, {np.mean(pairs):.0f}, {np.mean(gains):+.1f}, {min(gains):+.1f}, {max(gains):+.1f}")


def offers(gold: Path) -> None:
    """How soon a team's own cross-validation is sure enough to offer the ranker."""
    print("lists, draws in which it is offered")
    for count in LISTS_TAUGHT[:-1]:
        wins = sum(lesson_of(gold, count, seed).trial(gold.name).wins for seed in range(DRAWS))
        print(f"{count}, {wins} of {DRAWS}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    data = shared_folder() / "data"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # PostgreSQL may run as another user.
        os.environ["COLLEX_DATA_DIR"] = f"{folder}/data"
        corpus, gold = Path(folder, "academic.conllu"), data / "acl.csv"
        parts = {
            "speed": lambda: speed(corpus, gold),
            "grammars": lambda: grammars(gold),
            "learned": lambda: learned(gold),
            "curve": lambda: curve(gold),
            "offers": lambda: offers(gold),
        }
        chosen = parser.parse_args().parts or list(parts)
        if set(chosen) - set(parts):
            parser.error(f"The parts are: {', '.join(parts)}.")
        with lzma.open(data / "academic.conllu.xz") as packed, corpus.open("wb") as plain:
            shutil.copyfileobj(packed, plain)

        from collex_site import bootstrap
        from collex_site.servers import postgres

        bootstrap.start()  # PostgreSQL then runs throughout, and no command is timed with its start.
        try:
            collex("add", "academic", corpus, "--language", "en")
            for name in chosen:
                heading(name)
                parts[name]()
        finally:
            postgres.leave()


if __name__ == "__main__":
    main()
