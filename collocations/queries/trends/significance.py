"""Whether a frequency has changed, by how much, and how sure that is. See "Trends" in docs/methods.md."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal, get_args

import numpy as np
from scipy.special import log_ndtr

from collocations.queries.trends.timeline import Timeline
from corpora.base.arrays import Array

Direction = Literal["new", "rising", "falling", "gone"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)

LEAST_HITS, LEAST_TEXTS = 8, 4
FALSE_DISCOVERIES = 0.05
LEAST_CHANGE = 1.5
_PARTS, _ROUNDS = 4, 8
_LARGEST_SCORED_CHANGE = 16


@dataclass(frozen=True)
class Tally:
    """One entry for each item and each text that has it. Items are numbered from 0."""

    item: Array
    text: Array
    hits: Array


@dataclass(frozen=True)
class Baselines:
    """What hits are set against: the texts' tokens, or each headword's uses. All arrays have a row each."""

    counted: Array  # by period
    weighted: Array  # the same, with the texts' weights
    squares: Array  # the sum over the texts' weighted counts

    @classmethod
    def of(cls, line: Timeline, tally: Tally, size: int) -> "Baselines":
        weighted = tally.hits * line.weight.take(tally.text)
        counted, sums = (by_period(line, tally, each, size) for each in (tally.hits, weighted))
        return cls(counted, sums, np.bincount(tally.item, weighted**2, size))


@dataclass(frozen=True)
class Verdicts:
    """Per item. The direction and the change mean something only where the p-value is small."""

    frequency: Array
    texts: Array
    log_p: Array
    direction: Array  # an index into DIRECTIONS
    change: Array  # the rate at the span's end, divided by that at its start
    hits: Array  # by period
    profile: Array  # by period: the rate, in percent of the highest


def by_period(line: Timeline, tally: Tally, values: Array, size: int) -> Array:
    periods = len(line.periods)
    cell = tally.item * periods + line.period.take(tally.text)
    return np.bincount(cell, values, size * periods).reshape(size, periods)


def judge(line: Timeline, tally: Tally, exposure: Array, baselines: Baselines, owner: Array) -> Verdicts:
    """`exposure` is the baseline's count in each entry's text, and `owner` each item's baseline."""
    item, size, weight = tally.item, len(owner), line.weight.take(tally.text)
    counted = by_period(line, tally, tally.hits, size)
    frequency, texts = counted.sum(axis=1), np.bincount(item, minlength=size)
    usual = frequency / baselines.counted.sum(axis=1).take(owner)
    # A burst counts only up to a ceiling.
    hits = np.minimum(tally.hits, 2 + 4 * usual.take(item) * exposure) * weight
    observed, totals = by_period(line, tally, hits, size), baselines.weighted.sum(axis=1)
    rate, squares = observed.sum(axis=1) / totals.take(owner), baselines.squares.take(owner)
    # The squares of each text's hits less its expected hits, summed. Texts without hits have no entry.
    scatter = np.bincount(item, hits * (hits - 2 * rate.take(item) * exposure * weight), size)
    scatter = np.maximum(scatter + rate**2 * squares, 1e-9)
    equal_texts = totals.take(owner) ** 2 / squares

    shares = baselines.weighted / totals.clip(1e-9)[:, None]
    ranks = shares.cumsum(axis=1) - shares / 2
    # A steady change, or a sudden one: in the middle, or lately. Their p-values have a harmonic mean.
    shapes = [(observed, shares, ranks), *(_step(observed, shares, ranks > at, owner) for at in (0.5, 0.75))]
    each = np.array([_test(*shape, owner, scatter, equal_texts) for shape in shapes])
    log_p = np.where(texts >= LEAST_TEXTS, np.log(len(shapes)) - np.logaddexp.reduce(-each), 0)

    change, direction = np.ones(size), np.zeros(size, np.uint8)
    likely = np.flatnonzero(log_p <= np.log(FALSE_DISCOVERIES))
    change[likely] = _change(observed[likely], shares[owner[likely]])
    is_new, is_gone = (_is_absent_at_first(counted[likely, ::way] > 0, line.shares[::way]) for way in (1, -1))
    direction[likely] = np.where(change[likely] > 1, 1 - is_new, 2 + is_gone)
    change[likely[is_gone & (change[likely] > 1)]] = 1  # It has come and gone.
    profile = _profile(counted, baselines.counted, owner)
    return Verdicts(
        frequency.astype(int), texts, log_p, direction, change, counted.astype(np.uint32), profile
    )


def _profile(hits: Array, baselines: Array, owner: Array) -> Array:
    """One hit in a nearly empty period must not dwarf all others."""
    least = baselines.sum(axis=1, keepdims=True) / (4 * np.count_nonzero(baselines, axis=1, keepdims=True))
    rates = hits / np.maximum(baselines, least).take(owner, axis=0)
    return np.ceil(rates / rates.max(axis=1, keepdims=True) * 100).astype(np.uint8)


def _step(observed: Array, shares: Array, is_late: Array, owner: Array) -> tuple[Array, Array, Array]:
    """Hits, shares and shape with only two periods, before and after, which are quicker to fit."""
    sides = np.stack([~is_late, is_late], axis=1).astype(float)
    observed = np.einsum("ip,isp->is", observed, sides.take(owner, axis=0))
    return observed, np.einsum("op,osp->os", shares, sides), np.arange(2)


def _test(observed: Array, shares: Array, shape: Array, owner: Array, scatter: Array, texts: Array) -> Array:
    """The log of p in a quasi-Poisson regression on `shape`, whose dispersion is that among the texts."""
    shape = shape - (shape * shares).sum(axis=1, keepdims=True)
    shape /= np.sqrt((shape**2 * shares).sum(axis=1, keepdims=True)).clip(1e-9)
    hits, drift = observed.sum(axis=1), np.einsum("ip,ip->i", observed, shape.take(owner, axis=0))
    score = drift**2 / scatter
    # Fitting is slow, and the score test shows which have no chance.
    log_p, at = np.zeros(len(owner)), np.flatnonzero((score > 3) & (texts > 3))
    hits, texts, freedom = hits[at], texts[at], texts[at] - 2
    deviance = 2 * hits * _gain(shares[owner[at]], shape[owner[at]], drift[at] / hits)
    dispersion = np.maximum(1, scatter[at] / hits * (texts - score[at]).clip(texts / 10) / freedom)
    # Wallace's approximation to the t distribution, whose own tail would underflow.
    z = np.sqrt((freedom - 0.5) * np.log1p(deviance / dispersion / freedom))
    log_p[at] = np.log(2) + log_ndtr(-z)
    return log_p


def _gain(shares: Array, shape: Array, mean: Array) -> Array:
    """The log-likelihood per hit that the best slope gains over none, by Newton's method."""
    slope, best = np.zeros(len(mean)), np.zeros(len(mean))
    # A row for each period, since NumPy is slow to sum short rows.
    shares, shape = shares.T.copy(), np.where(shares > 0, shape - mean[:, None], 0).T.copy()
    moments = np.stack([shares, shares * shape, shares * shape**2])
    for _ in range(_ROUNDS):
        total, first, second = np.einsum("mpi,pi->mi", moments, np.exp((slope * shape).clip(-50, 50)))
        best, miss = np.maximum(best, -np.log(total)), first / total
        slope -= (miss / (second / total - miss**2).clip(1e-9)).clip(-1 - abs(slope), 1 + abs(slope))
    return best


def _change(observed: Array, shares: Array) -> Array:
    """By the Theil–Sen slope of the log rates in equal parts of the baseline, as far as the ends agree."""
    begun = shares.cumsum(axis=1) - shares
    ends = np.linspace(0, 1, _PARTS + 1)[:, None, None]
    before = (((ends - begun) / shares.clip(1e-12)).clip(0, 1) * observed).sum(axis=2)
    logs = np.log(np.diff(before, axis=0) + 0.5)
    slope = np.median([(logs[b] - logs[a]) / (b - a) for a, b in combinations(range(_PARTS), 2)], axis=0)
    return np.exp(np.median([0 * slope, slope * (_PARTS - 1), logs[-1] - logs[0]], axis=0))


def _is_absent_at_first(occurs: Array, shares: Array) -> Array:
    """From the first third of the tokens, or from all periods but the last."""
    before = occurs.cumsum(axis=1) == 0
    return (before @ shares >= 1 / 3) | before[:, -2]


def log_q_values(log_p: Array, tests: int) -> Array:
    """Benjamini and Hochberg's, for the smallest p-values of so many tests."""
    order, log_q = log_p.argsort(), np.empty(len(log_p))
    adjusted = log_p[order] + np.log(tests / np.arange(1, len(order) + 1))
    log_q[order] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return log_q


def trend_scores(log_q: Array, change: Array) -> Array:
    """Evidence times size, or 0 for no trend. Evidence alone would put the commonest words first."""
    size = abs(np.log2(change))
    is_trend = (log_q <= np.log(FALSE_DISCOVERIES)) & (size >= np.log2(LEAST_CHANGE))
    return (
        is_trend * np.sqrt(-log_q.clip(max=0) / np.log(10)) * size.clip(max=np.log2(_LARGEST_SCORED_CHANGE))
    )
