import math
from pathlib import Path

import association_measures.measures as second_opinion
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES, find_measure
from collocations.scoring.ranking import best_in_groups
from corpora.base.errors import UserError

ATTRACTED, REPELLED = (30, 200, 150, 100_000), (1, 500, 400, 100_000)
REFERENCE = {
    "frequency": (30, 1),
    "t-score": (5.422453, -1),
    "z-score": (54.224533, -0.707107),
    "mi": (6.643856, -1),
    "log-likelihood": (227.899037, -0.618233),
    "simple-ll": (216.910211, -0.613706),
    "chi-squared": (2852.107152, -0.126133),
    "fisher": (50.540040, 0.062541),
    "poisson": (48.236089, 0.063152),
    "dice": (0.171429, 0.002222),
    "log-dice": (11.455679, 5.186219),
    "min-sensitivity": (0.15, 0.002),
}
# Worked out from the cells of ATTRACTED, which are 30, 170, 120 and 99,680, with E = 0.3.
FORWARD, BACKWARD = 30 / 200 - 120 / 99_800, 30 / 150 - 170 / 99_850
WORKED_OUT = {
    "mi2": math.log2(3000),
    "mi3": math.log2(90_000),
    "mi4": math.log2(2_700_000),
    "mi-conservative": math.log2(stats.chi2.ppf(0.001, 60) / 2 / 0.3),
    "local-mi": 30 * math.log2(100),
    "average-mi": 227.899037 / 2 / math.log(2),
    "salience": math.log2(100) * math.log(31),
    "poisson-stirling": 30 * (math.log(100) - 1),
    "jaccard": 30 / 320,
    "gmean": 30 / math.sqrt(30_000),
    "t-support": 29.7 / math.sqrt(30 + 16 / 200 + 16 / 150),
    "odds-ratio": math.log(30.5 * 99_680.5 / (170.5 * 120.5)),
    "relative-risk": math.log(30.5 * 99_851 / (170.5 * 151)),
    "delta-p-forward": FORWARD,
    "delta-p-backward": BACKWARD,
    "delta-p-min": FORWARD,
    "delta-p-max": BACKWARD,
}


def score(key, counts):
    return float(MEASURES[key].formula(Table.of(*counts))[0])


@st.composite
def tables(draw, largest=10**10):
    def count(least, most):
        """The edges, and every order of magnitude."""
        return min(most, draw(st.just(most) | st.integers(least, least + 10 ** draw(st.integers(0, 10)))))

    n = count(1, largest)
    r1, c1 = count(1, n), count(1, n)
    least = max(1, r1 + c1 - n)
    expected = min(max(least, r1 * c1 // n + draw(st.integers(-2, 2))), r1, c1)
    return draw(st.sampled_from([count(least, min(r1, c1)), expected])), r1, c1, n


@pytest.mark.parametrize("key", REFERENCE)
def test_reference_values(key):
    assert (score(key, ATTRACTED), score(key, REPELLED)) == pytest.approx(REFERENCE[key], abs=1e-6)


@pytest.mark.parametrize("key", sorted(MEASURES.keys() - REFERENCE.keys()))
def test_worked_out_values(key):
    assert score(key, ATTRACTED) == pytest.approx(WORKED_OUT[key], abs=1e-6)


def test_a_frequent_verb_is_not_held_against_its_object():
    table = Table.of([9, 9, 4], 500, [2000, 2000, 100], 100_000, [True, False, True])
    doubt = np.sqrt([9.04, 9.04, 4.192])
    assert MEASURES["t-support"].formula(table) == pytest.approx([8, -1, 3.5] / doubt)


def test_one_hit_says_little_for_a_word_that_occurs_nowhere_else():
    once, known = MEASURES["t-support"].formula(Table.of([1, 1], 100, [1, 50], 100_000))
    assert 0 < once < known


@settings(max_examples=300)
@given(tables())
def test_every_score_is_finite(counts):
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        assert [key for key in MEASURES if not math.isfinite(score(key, counts))] == []


@given(tables())
def test_two_sided_tests_take_the_sign_of_the_excess(counts):
    o11, r1, c1, n = counts
    for key in ("t-score", "z-score", "log-likelihood", "simple-ll", "chi-squared", "average-mi"):
        assert score(key, counts) * np.sign(o11 * n - r1 * c1) >= 0


@given(tables(10**6))
def test_one_more_cooccurrence_never_lowers_a_score(counts):
    o11, r1, c1, n = counts
    if r1 * c1 <= o11 * n and o11 < min(r1, c1):
        for key in MEASURES:
            assert score(key, (o11 + 1, r1, c1, n)) >= score(key, counts) - 1e-7, key


@settings(max_examples=150)
@given(tables(10**5))
def test_exact_tests_agree_with_scipy(counts):
    o11, r1, c1, n = counts
    fisher = -stats.hypergeom.logsf(o11 - 1, n, r1, c1) / math.log(10)
    poisson = -np.logaddexp.reduce(
        stats.poisson.logpmf(np.arange(o11, o11 + 110_000), r1 * c1 / n)
    ) / math.log(10)
    assert score("fisher", counts) == pytest.approx(fisher, rel=1e-6, abs=1e-7)
    assert score("poisson", counts) == pytest.approx(poisson, rel=1e-6, abs=1e-7)


def test_a_second_implementation_agrees():
    random = np.random.default_rng(1)
    o11 = random.integers(1, 500, 200).astype(float)
    r1, c1 = o11 + random.integers(1, 90_000, (2, 200))
    frame = pd.DataFrame({"f": o11, "f1": r1, "f2": c1, "N": 5e6})
    names = {"t-score": "t_score", "z-score": "z_score", "log-likelihood": "log_likelihood", "dice": "dice"}
    theirs = second_opinion.score(frame, measures=list(names.values()), digits=None)
    for key, name in names.items():
        assert MEASURES[key].formula(Table.of(o11, r1, c1, 5e6)) == pytest.approx(
            theirs[name].to_numpy(), rel=1e-7
        )


def test_an_unknown_measure_lists_the_known_ones():
    assert find_measure("mi3-spread") == (MEASURES["mi3"], True)
    with pytest.raises(UserError, match="log-dice"):
        find_measure("logdice")


@given(st.integers(0, 900), st.integers(1, 30), st.integers(0, 100))
def test_the_quick_ranking_equals_a_full_sort(size, top, seed):
    random = np.random.default_rng(seed)
    group, cofreq = random.integers(0, 9, size), random.integers(1, 4, size).astype(np.uint32)
    # Many ties, differences too fine for 32 bits, and both zeros.
    scores = random.choice([-2.5, -1e-50, -0.0, 0.0, 1.0, 1 + 1e-12, 3e9], size)
    partner = random.permutation(size)
    ranked = sorted(range(size), key=lambda row: (-scores[row], -int(cofreq[row]), partner[row]))
    expected = [row for each in range(9) for row in [row for row in ranked if group[row] == each][:top]]
    assert best_in_groups(group, scores, cofreq, partner, top).tolist() == expected


def test_the_manual_lists_each_measure_as_the_table_has_it():
    manual = (Path(__file__).parents[3] / "docs/measures.md").read_text("utf-8")
    for measure in MEASURES.values():
        assert f"| `{measure.key}` | {measure.label} | {measure.definition} | {measure.favours} |" in manual
