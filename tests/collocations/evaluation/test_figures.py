"""The figures, against their definitions."""

import io
import random
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from collocations.databases.tables import open_tables
from collocations.evaluation.gold import Gold, GoldRow, read_gold
from collocations.evaluation.report import Report
from collocations.evaluation.runs import checked_settings, compare
from collocations.evaluation.settings import Grid
from collocations.queries.lists.pair_list import pair_list
from collocations.queries.options import SketchOptions
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.scoring.ranking import best_first
from tests.collocations.evaluation.texts import TAKEOVER, TAKEOVER_GOLD, phrase
from tests.support.corpus import conllu, make_corpus

pytestmark = pytest.mark.django_db(transaction=True)


def report_on(corpus, gold, **choices):
    gold = read_gold("gold.csv", io.BytesIO(gold.encode()), "en") if isinstance(gold, str) else gold
    settings, corpora = checked_settings(corpus, Grid(**choices), gold, lambda name: corpus)
    return Report(gold, "en", settings, compare(corpora, gold, settings, lambda share: None))


@pytest.mark.django_db(transaction=False)
@given(st.lists(st.sampled_from([-1.5, -0.0, 0.0, 2.0, 1e300])))
def test_ties_keep_their_order(scores):
    assert best_first(np.array(scores)).tolist() == sorted(range(len(scores)), key=lambda at: -scores[at])


def test_the_example_of_uhrig_and_proisl_and_the_reason_for_each_miss():
    gold = TAKEOVER_GOLD + "bids,proposed,adj-n,base\nbid,proposed,v-x,base\n"
    report = report_on(make_corpus(TAKEOVER), gold, measures=["frequency"], min_freq=[1, 3])
    takeover = report.outcome(0).of_lists(np.array([key.headword == "takeover" for key in report.keys]))
    figures, curves = takeover.figures(), takeover.curves()
    assert (figures.precision_at_10, figures.recall_at_10) == pytest.approx((30, 300 / 7))
    assert (figures.candidate_recall, figures.list_length) == pytest.approx((400 / 7, 11))
    assert curves.precision[:4] == pytest.approx([100, 100, 200 / 3, 75])
    assert curves.best_precision[3:5] == pytest.approx([100, 80])
    assert curves.best_recall[-1] == curves.recall[-1] == figures.candidate_recall

    found = {
        row.collocate: (row.result, row.detail) for row in report.by_pair(0) if row.headword == "takeover"
    }
    assert found["military"] == ("hit", "")
    assert found["corporate"] == ("ranks too low", "rank 11, and n is 7")
    assert found["proposed"] == ("never meet", "no sentence has both words")
    assert found["attempted"] == ("uncovered relation", "both stand in 1 sentence, linked by dep (1×)")
    assert found["company"] == (
        "uncovered relation",
        "found in another column, “nouns that modify takeover” (1×)",
    )
    assert {row.collocate for row in report.by_pair(1) if row.result == "below a threshold"} == {"corporate"}
    assert [(row.line, row.detail) for row in report.unmatched(0)] == [
        (9, "“bids” occurs only as a form of “bid”"),
        (10, "the database has no type “v-x”"),
    ]


def naive(tables, gold, setting):
    """Per gold pair: its headword, its rank or infinity, and its list's n. And AP50."""
    rows = [(key, *row[:5], row[9]) for key in tables.types for row in pair_list(tables, key, setting).rows()]
    lists = defaultdict(set)
    for row in gold.rows:
        lists[row.headword, row.type, row.role].add(row.collocate)
    ranks, overall = [], []
    for (headword, kind, role), wanted in sorted(lists.items()):
        found = sorted(
            ((-score, -cofreq, base.lower(), collocate.lower(), base_pos, collocate_pos), partner.lower())
            for key, base, base_pos, collocate, collocate_pos, cofreq, score in rows
            for side, word, partner in (("base", base, collocate), ("collocate", collocate, base))
            if word.lower() == headword and kind in ("", key) and role in ("", side)
        )
        best = {}
        for order, partner in found:
            best.setdefault(partner, order)
        ranks += [
            (headword, [*best].index(word) + 1 if word in best else np.inf, len(wanted)) for word in wanted
        ]
        overall += [(order, (headword, kind, role), partner in wanted) for partner, order in best.items()]
    places = [place for place, (*_, hit) in enumerate(sorted(overall), start=1) if hit]
    half = -(-len(ranks) // 2)
    return ranks, 100 * sum(count / place for count, place in enumerate(places[:half], start=1)) / half


def test_a_naive_implementation_agrees():
    pick = random.Random(0)
    words = [f"w{number}" for number in range(24)]

    def word():
        return words[int(24 * pick.random() ** 2)]

    # The same spellings occur with several tags, and in several types and roles.
    shapes = [
        phrase,
        lambda a, b: f"{a}/ADJ/2/amod {b}/PROPN/0/root",
        lambda a, b: f"{a}/VERB/0/root {b}/{pick.choice(['NOUN', 'PROPN'])}/1/obj",
    ]
    corpus = make_corpus(
        "".join(
            conllu(*[pick.choice(shapes)(word(), word()) for _ in range(90)], text=f"t{n}") for n in range(6)
        )
    )
    columns = [("", ""), ("adj-n", "base"), ("adj-n", "collocate"), ("v-n", "")]
    gold = Gold([GoldRow(word(), word(), *pick.choice(columns)) for _ in range(200)])
    report = report_on(corpus, gold, measures=["frequency", "mi", "t-score-spread"], min_freq=[1, 2])

    recalls = []
    for number, setting in enumerate(report.settings):
        ranks, ap50 = naive(open_tables(corpus, "default"), gold, setting)
        figures = report.outcome(number).figures()
        assert figures.ap50 == pytest.approx(ap50)
        assert figures.candidate_recall == pytest.approx(
            100 * np.mean([rank < np.inf for _, rank, _ in ranks])
        )
        assert figures.recall_at_n == pytest.approx(100 * np.mean([rank <= n for _, rank, n in ranks]))
        assert figures.recall_at_10 == pytest.approx(100 * np.mean([rank <= 10 for _, rank, _ in ranks]))
        assert figures.precision_at_20 == pytest.approx(
            5 * sum(rank <= 20 for _, rank, _ in ranks) / figures.lists
        )
        hits = defaultdict(list)
        for headword, rank, n in ranks:
            hits[headword].append(rank <= n)
        recalls.append(hits)
    gains = [(sum(recalls[0][word]) - sum(recalls[2][word])) / len(recalls[0][word]) for word in recalls[0]]
    assert report.significance(0, 2).p == pytest.approx(
        stats.wilcoxon([gain for gain in gains if gain]).pvalue
    )
    assert report.significance(0, 0).p == 1


def test_a_short_text_is_not_counted_by_spread_by_default():
    others = [phrase(word, noun) for word in ("big", "old") for noun in ("cat", "dog", "hat", "car")]
    corpus = make_corpus(
        conllu(*[phrase("heavy", "rain")] * 6, phrase("heavy", "box"), phrase("odd", "rain"), *others * 3)
    )

    def first(**options):
        sketch = word_sketch(Source.open(corpus, "default"), SketchOptions(word="rain", **options))
        return sketch.measure, sketch.columns[0].items[0].word

    assert first() == ("t-score", "heavy")
    assert first(measure="t-score-spread") == ("t-score-spread", "odd")
