"""Exact tail probabilities, in logarithms, since they underflow at corpus scale."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import special

from collocations.scoring.contingency import Floats, Table

_TERMS_AT_ONCE = 1 << 21
_SMALL = np.arange(100.0)
_SMALL_RESTS = special.gammaln(_SMALL + 1) - special.xlogy(_SMALL, _SMALL) + _SMALL


def _stirling_rest(n: Floats) -> Floats:
    """ln n! − (n ln n − n), which stays small where both parts are huge."""
    large = np.maximum(n, len(_SMALL))
    series = 0.5 * np.log(2 * np.pi * large) + (1 / 12 - 1 / (360 * large * large)) / large
    return np.where(n < len(_SMALL), _SMALL_RESTS.take(n.astype(np.intp), mode="clip"), series)


def _series(ratios: Callable[[NDArray[np.intp], Floats], Floats], size: int) -> Floats:
    """r₀ + r₀r₁ + r₀r₁r₂ + …, for ratios that fall. `ratios(rows, k)` gives them for a row of steps."""
    total, term, rows = np.zeros(size), np.ones(size), np.arange(size)
    done, width = 0, 4
    while len(rows):
        terms = term[rows, None] * np.cumprod(
            ratios(rows, np.arange(done, done + width, dtype=np.float64)), axis=1
        )
        total[rows] += terms.sum(axis=1)
        term[rows] = terms[:, -1]
        rows = rows[terms[:, -1] > 1e-18 * total[rows]]
        done, width = done + width, max(4, min(2 * width, _TERMS_AT_ONCE // max(1, len(rows))))
    return total


def _hypergeometric_series(falling: tuple[Floats, Floats], rising: tuple[Floats, Floats]) -> Floats:
    """The tables further out, relative to this one: two cells lose 1 at each step, and two gain it."""

    def ratios(rows: NDArray[np.intp], k: Floats) -> Floats:
        a, b, c, d = (cell[rows, None] for cell in (*falling, *rising))
        return np.maximum(a - k, 0) * np.maximum(b - k, 0) / ((c + k + 1) * (d + k + 1))

    return _series(ratios, len(falling[0]))


def log_fisher(table: Table) -> Floats:
    """ln P(X ≥ O11), for X hypergeometric."""
    margins = sum(map(_stirling_rest, (table.r1, table.r2, table.c1, table.c2)))
    cells = sum(map(_stirling_rest, (table.o11, table.o12, table.o21, table.o22, table.n)))
    log_p = margins - cells - table.information
    # Sums run away from the mean, where their terms shrink.
    above = table.excess > 0
    high, low = table[above], table[~above]
    log_p[above] += np.log1p(_hypergeometric_series((high.o12, high.o21), (high.o11, high.o22)))
    lower_tail = np.exp(log_p[~above]) * _hypergeometric_series((low.o11, low.o22), (low.o12, low.o21))
    log_p[~above] = np.log1p(-lower_tail)
    return np.minimum(log_p, 0)


def log_poisson(table: Table) -> Floats:
    """ln P(X ≥ O11), for X Poisson with the mean E11."""
    p = special.gammainc(table.o11, table.e11)
    tiny = p < 1e-250
    log_p = np.log(np.where(tiny, 1, p))
    o, e = table.o11[tiny], table.e11[tiny]
    further = _series(lambda rows, k: e[rows, None] / (o[rows, None] + k + 1), len(o))
    log_p[tiny] = o * np.log(e / o) + o - e - _stirling_rest(o) + np.log1p(further)
    return log_p


def poisson_lower_limit(observed: Floats, confidence: float) -> Floats:
    """The least mean under which so high a count still has the probability 1 − `confidence`."""
    distinct, row = np.unique(observed, return_inverse=True)
    return special.gammaincinv(distinct, 1 - confidence)[row]
