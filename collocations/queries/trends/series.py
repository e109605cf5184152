"""The relative frequency of some hits in each period, with its uncertainty."""

from dataclasses import dataclass

import numpy as np

from collocations.queries.hits.texts import Share
from collocations.queries.trends.timeline import Timeline
from corpora.base.arrays import Array

_Z_95 = 1.96


@dataclass(slots=True)
class Point(Share):
    low: float  # per million: the ends of the 95% confidence interval
    high: float
    span: str  # as `where` takes it
    place: int  # how many periods after the first one, empty ones included


def series(line: Timeline, hits: Array, scale: float = 1) -> list[Point]:
    """`hits` are per text. Each stands for `scale` hits, if they are a sample."""
    counted, tokens, texts = line.sums(hits), line.sums(line.tokens), line.sums(line.tokens > 0)
    rates = np.stack([counted, *_limits(line, hits)]) * (1e6 * scale / tokens)
    counts = np.stack([counted * scale, tokens, texts]).round().astype(np.int64)
    spans = [f"{each.first}..{each.last}" for each in line.periods]
    labels, places = [each.label for each in line.periods], [each.place for each in line.periods]
    return list(map(Point, labels, *counts.tolist(), *rates.tolist(), spans, places))


def _limits(line: Timeline, hits: Array) -> tuple[Array, Array]:
    """Score intervals for Poisson counts. They widen where a period's hits crowd into a few of its texts."""
    counted, share = line.sums(hits), line.tokens / line.sums(line.tokens)[line.period]
    scatter = line.sums((hits - counted[line.period] * share) ** 2)
    by_chance = counted * (1 - line.sums(share**2))
    # A period with a single text tells nothing about that, and follows the others.
    dispersion = (counted > 0) * scatter.sum() / max(by_chance.sum(), 1e-9)
    dispersion = np.divide(scatter, by_chance, out=dispersion, where=by_chance > 1e-9).clip(1)
    pull = _Z_95**2 * dispersion / 2
    margin = np.sqrt(pull * (2 * counted + pull))
    return (counted + pull - margin).clip(0), counted + pull + margin
