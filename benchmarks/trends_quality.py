"""Whether known trends are listed, how many are listed by chance, and how many planted ones are found.

    python -m benchmarks.trends_quality CORPUS

CORPUS holds the State of the Union addresses, in this installation. Nothing in it is changed.
"""

from dataclasses import replace
from statistics import mean
from typing import TYPE_CHECKING

import click
import numpy as np

from benchmarks.harness import heading, report
from collex_site.commands import open_corpus

if TYPE_CHECKING:
    from collocations.queries.trends.timeline import Timeline

KNOWN = {("health", "care"): ("new", "rising"), ("public", "land"): ("falling", "gone")}
SHUFFLES, PLANTED, BURST = 20, 100, 300


def planted(line: "Timeline", seed: int) -> dict[str, float]:
    """Made-up words, among the real ones of a shuffled time line. Gives the percent found of each kind."""
    from collocations.queries.trends import significance
    from collocations.queries.trends.counting import judge_tally, judge_words, tokens_of

    draw = np.random.default_rng(seed)
    place = (line.shares.cumsum() - line.shares / 2)[line.period]
    share, is_early = line.tokens / line.tokens.sum(), place < 0.5
    rates = {
        "a sudden rise": np.where(is_early, 1, 4),
        "a sudden fall": np.where(is_early, 4, 1),
        "a steady rise, from 20 hits in the first tenth": 5 * (1 + 3 * (place - 0.05) / 0.9),
        "a steady rise, from 20 hits in the first quarter": 2 * (1 + 3 * (place - 0.125) / 0.75),
        "a steady rise, from 10 hits in the first quarter": 1 + 3 * (place - 0.125) / 0.75,
        "a rise in the last quarter": np.where(place < 0.75, 1, 4),
        "a burst in one text": np.ones(len(place)),
    }
    hits = np.vstack([draw.poisson(40 * share * rate, (PLANTED, len(share))) for rate in rates.values()])
    hits[np.arange(-PLANTED, 0), draw.choice(np.flatnonzero(place > 0.9), PLANTED)] += BURST
    words = np.flatnonzero(line.tables.frequency("lemma"))
    real = judge_words(line, words, tokens_of(line.tables, "lemma", words))
    made_up = judge_tally(line, np.arange(len(hits)), significance.Tally(*hits.nonzero(), hits[hits > 0]))
    found = {}
    for at, kind in enumerate(rates):  # One kind at a time, since other discoveries would help it.
        own = made_up[made_up.word // PLANTED == at]
        log_p = np.append(own.log_p, real.log_p[real.texts >= significance.LEAST_TEXTS])
        log_q = significance.log_q_values(log_p, len(log_p))[: len(own)]
        found[kind] = 100 * np.count_nonzero(significance.trend_scores(log_q, own.change)) / PLANTED
    return found


@click.command(help=__doc__)
@click.argument("corpus")
def main(corpus: str) -> None:
    opened = open_corpus(corpus)
    from collocations.queries.sources import Source
    from collocations.queries.trends.changed import changed_pairs, changed_words
    from collocations.queries.trends.timeline import timeline
    from collocations.queries.trends.trends import EVERY_TYPE, TrendOptions, whole_list

    source = Source.open(opened, "default")
    heading("Known trends")
    rows = list(whole_list(source, TrendOptions(type=EVERY_TYPE)).rows)
    for pair, directions in KNOWN.items():
        found = [row[4] for row in rows if (row[2], row[0]) == pair]
        report(" ".join(pair), any(each in directions for each in found), ", ".join(found), least=1)

    heading(
        f"Trends with the years shuffled among the texts, in percent of the real ones: worst of {SHUFFLES}"
    )
    line, draw = timeline(source.tables), np.random.default_rng(1)
    shuffled = [replace(line, period=draw.permutation(line.period)) for _ in range(SHUFFLES)]
    for name, changed in {"words": changed_words, "pairs": changed_pairs}.items():
        real, *by_chance = (len(changed(each, "lemma").score) for each in (line, *shuffled))
        report(name, 100 * max(by_chance) / real, f"{mean(by_chance):.1f} on average, of {real:,}", most=2)

    heading("Planted words that are listed, in percent. They quadruple, by default from 20 hits in a half.")
    runs = [planted(each, seed) for seed, each in enumerate(shuffled[:5])]
    for kind in runs[0]:
        report(kind, mean(run[kind] for run in runs), least=90 * ("sudden" in kind))


if __name__ == "__main__":
    main()
