"""Association measures. Menus, commands and the docs all read this table.

Higher always means more strongly attracted, and every score is finite.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from collocations.scoring.contingency import Floats, Table, ratio
from corpora.base.errors import UserError

Formula = Callable[[Table], Floats]

SPREAD = "-spread"
DEFAULT_MEASURE = "t-support-spread"
_COMMONEST_VERB = 1 / 500  # of the pairs of verb and object
_RARE = 16  # pairs of a word, around which its expected frequency is a guess
# Fewer tokens may be under twenty stretches. Spread then cannot tell a frequent pair from a rare one.
TOKENS_FOR_SPREAD = 100_000
# For users who know no measure by name. "Frequent" is the default.
TYPICAL_MEASURE = "log-dice"

FREQUENT, BALANCED, EXCLUSIVE, DIRECTED = FAMILIES = (
    "Favour frequent pairs",
    "Balance frequency and exclusiveness",
    "Favour exclusive pairs",
    "Ask how well one word predicts the other",
)


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    family: str
    definition: str
    favours: str
    formula: Formula
    decimals: int = 1


def _signed(table: Table, scores: Floats) -> Floats:
    return np.sign(table.excess) * np.maximum(scores, 0) + 0.0


def _mi(table: Table, power: int = 1) -> Floats:
    return np.log2(table.o11**power / table.e11)


def _dice(table: Table) -> Floats:
    return 2 * table.o11 / (table.r1 + table.c1)


def _t_support(table: Table) -> Floats:
    """A support verb is frequent because so many nouns choose it, which counts against none of them.

    And a word that is seen once or twice has to be seen with something, which says little for the pair.
    """
    capped = table.o11 - table.r1 * np.minimum(table.c1 / table.n, _COMMONEST_VERB)
    excess = np.where(table.of_objects, capped, table.excess)
    return excess / np.sqrt(table.o11 + _RARE / table.r1 + _RARE / table.c1)


def _simple_ll(table: Table) -> Floats:
    return _signed(table, 2 * (table.o11 * np.log(table.o11 / table.e11) - table.excess))


def _chi_squared(table: Table) -> Floats:
    corrected = np.maximum(abs(table.excess) - 0.5, 0)
    return _signed(table, ratio(table.n**3 * corrected**2, table.r1 * table.r2 * table.c1 * table.c2))


def _fisher(table: Table) -> Floats:
    from collocations.scoring.tails import log_fisher

    return 0.0 - log_fisher(table) / np.log(10)


def _poisson(table: Table) -> Floats:
    from collocations.scoring.tails import log_poisson

    return 0.0 - log_poisson(table) / np.log(10)


def _conservative_mi(table: Table) -> Floats:
    from collocations.scoring.tails import poisson_lower_limit

    return np.log2(poisson_lower_limit(table.o11, 0.999) / table.e11)


def _odds_ratio(table: Table) -> Floats:
    return np.log((table.o11 + 0.5) * (table.o22 + 0.5) / ((table.o12 + 0.5) * (table.o21 + 0.5)))


def _relative_risk(table: Table) -> Floats:
    return np.log((table.o11 + 0.5) * (table.c2 + 1) / ((table.o12 + 0.5) * (table.c1 + 1)))


def _forward(table: Table) -> Floats:
    return table.o11 / table.r1 - ratio(table.o21, table.r2)


def _backward(table: Table) -> Floats:
    return table.o11 / table.c1 - ratio(table.o12, table.c2)


# fmt: off
_MEASURES = [
    Measure("frequency", "frequency", FREQUENT, "O",
            "The commonest pairs, even if both words are common everywhere.",
            lambda t: t.o11, 0),
    Measure("t-score", "t-score", FREQUENT, "(O − E) / √O",
            "Common pairs that are also commoner than chance would make them.",
            lambda t: t.excess / np.sqrt(t.o11)),
    Measure("t-support", "t-score with support verbs", FREQUENT,
            "(O − E) / √(O + 16 / R1 + 16 / C1), where a verb's C1 in E is at most N / 500 in v-n",
            "The pairs of t-score, with support verbs, as in take an interest, and fewer very rare words.",
            _t_support),
    Measure("log-likelihood", "log-likelihood", FREQUENT, "G² over all four cells, signed",
            "Pairs with the strongest evidence of attraction, which are mostly frequent ones.",
            lambda t: _signed(t, 2 * t.information)),
    Measure("simple-ll", "simple log-likelihood", FREQUENT, "2 (O ln(O / E) − (O − E)), signed",
            "Nearly the same pairs as log-likelihood, from O and E alone.",
            _simple_ll),
    Measure("fisher", "Fisher's test", FREQUENT, "−log₁₀ p, one-sided",
            "Pairs that are least likely to be chance. It is exact even for rare pairs.",
            _fisher),
    Measure("poisson", "Poisson test", FREQUENT, "−log₁₀ p, one-sided",
            "Pairs that are least likely to be chance, much as Fisher's test does.",
            _poisson),
    Measure("poisson-stirling", "Poisson–Stirling", FREQUENT, "O (ln O − ln E − 1)",
            "Frequent pairs that occur several times as often as expected.",
            lambda t: t.o11 * (np.log(t.o11 / t.e11) - 1)),
    Measure("local-mi", "local MI", FREQUENT, "O · MI",
            "Frequent pairs, each weighted by how exclusive it is.",
            lambda t: t.o11 * _mi(t)),
    Measure("average-mi", "average MI", FREQUENT, "the sum of O log₂(O / E) over all four cells, signed",
            "The same pairs as log-likelihood, in the same order, measured in bits.",
            lambda t: _signed(t, t.information / np.log(2))),
    Measure("log-dice", "logDice", BALANCED, "14 + log₂ Dice",
            "Pairs that take up much of both words' use. Scores compare across corpora of any size.",
            lambda t: 14 + np.log2(_dice(t))),
    Measure("dice", "Dice", BALANCED, "2 O / (R1 + C1)",
            "The same pairs as logDice, on a scale from 0 to 1.",
            _dice, 3),
    Measure("jaccard", "Jaccard", BALANCED, "O / (R1 + C1 − O)",
            "The same pairs as Dice: the share of all uses of either word in which they meet.",
            lambda t: t.o11 / (t.r1 + t.c1 - t.o11), 3),
    Measure("gmean", "geometric mean", BALANCED, "O / √(R1 · C1)",
            "Pairs that take up much of both words' use, even if one word is far rarer.",
            lambda t: t.o11 / np.sqrt(t.r1 * t.c1), 3),
    Measure("min-sensitivity", "minimum sensitivity", BALANCED, "O / max(R1, C1)",
            "Pairs that make up a large share even of the commoner word's use.",
            lambda t: t.o11 / np.maximum(t.r1, t.c1), 3),
    Measure("salience", "salience", BALANCED, "MI · ln(O + 1)",
            "Exclusive pairs, as long as they are not too rare.",
            lambda t: _mi(t) * np.log1p(t.o11)),
    Measure("mi2", "MI²", BALANCED, "log₂(O² / E)",
            "Exclusive pairs, without MI's liking for rare words.",
            lambda t: _mi(t, 2)),
    Measure("mi3", "MI³", BALANCED, "log₂(O³ / E)",
            "Pairs that are both fairly exclusive and fairly frequent.",
            lambda t: _mi(t, 3)),
    Measure("mi4", "MI⁴", BALANCED, "log₂(O⁴ / E)",
            "Frequent pairs first, and among them the exclusive ones.",
            lambda t: _mi(t, 4)),
    Measure("mi", "MI", EXCLUSIVE, "log₂(O / E)",
            "Rare words that hardly occur with anything else. Use it with a minimum cofreq.",
            _mi),
    Measure("mi-conservative", "conservative MI", EXCLUSIVE,
            "log₂(L / E), where L is the one-sided lower 99.9% Poisson confidence limit of O",
            "Exclusive pairs for which there is enough evidence.",
            _conservative_mi),
    Measure("z-score", "z-score", EXCLUSIVE, "(O − E) / √E",
            "Pairs far above their expected frequency, with a liking for rare words.",
            lambda t: t.excess / np.sqrt(t.e11)),
    Measure("chi-squared", "chi-squared", EXCLUSIVE, "X² with Yates' correction, signed",
            "Much the same pairs as z-score, a little less swayed by single occurrences.",
            _chi_squared),
    Measure("odds-ratio", "log odds ratio", EXCLUSIVE,
            "ln(O11 · O22 / (O12 · O21)), with ½ added to each cell",
            "Pairs in which either word seldom occurs without the other.",
            _odds_ratio),
    Measure("relative-risk", "log relative risk", EXCLUSIVE,
            "ln(O11 · C2 / (O12 · C1)), with ½ added to each cell",
            "Collocates that make the base much likelier than other collocates do.",
            _relative_risk),
    Measure("delta-p-forward", "ΔP forward", DIRECTED, "O11 / R1 − O21 / R2",
            "Collocates that the base calls for.",
            _forward, 3),
    Measure("delta-p-backward", "ΔP backward", DIRECTED, "O11 / C1 − O12 / C2",
            "Collocates that call for the base.",
            _backward, 3),
    Measure("delta-p-min", "ΔP, the smaller", DIRECTED, "the smaller of the two ΔP",
            "Pairs in which each word calls for the other.",
            lambda t: np.minimum(_forward(t), _backward(t)), 3),
    Measure("delta-p-max", "ΔP, the larger", DIRECTED, "the larger of the two ΔP",
            "Pairs in which at least one word calls for the other.",
            lambda t: np.maximum(_forward(t), _backward(t)), 3),
]
# fmt: on
MEASURES = {measure.key: measure for measure in _MEASURES}


def _needs_a_database(table: Table) -> Floats:
    raise UserError("The measure “learned” ranks only the pairs of a collocation type. Choose another.")


LEARNED = Measure(
    "learned",
    "learned",
    "Learned from accepted pairs",
    "how like the accepted pairs the pair is, from 0 to 100",
    "Pairs like those that your team, or a gold list, has accepted.",
    _needs_a_database,
)


def default_measure(tokens: int) -> str:
    return DEFAULT_MEASURE if tokens >= TOKENS_FOR_SPREAD else "t-score"


def find_measure(key: str) -> tuple[Measure, bool]:
    """The measure that a key names, and whether it counts by spread. No key stands for the default."""
    if key == LEARNED.key:
        return LEARNED, False
    key = key or DEFAULT_MEASURE
    if measure := MEASURES.get(key.removesuffix(SPREAD)):
        return measure, key.endswith(SPREAD)
    raise UserError(
        f"There is no measure “{key}”. The measures are: {', '.join(MEASURES)}. "
        f"Add {SPREAD} to any of them to count by spread. A trained database also has {LEARNED.key}."
    )
