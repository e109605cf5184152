"""Observed against expected frequency, with the region that a measure accepts. The plot is Evert's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.safestring import SafeString

from collocations.counting.blocks import COLUMN, Cells
from collocations.databases.tables import Tables
from collocations.queries.candidates import usable
from collocations.queries.comparing_options import PairOptions
from collocations.queries.lists.shortlist import shortlist, spots
from collocations.queries.lists.strongest import strongest_pairs
from collocations.queries.options import Role, Scoring, SketchOptions
from collocations.queries.sketch.sketch import Column, Sketch, in_column
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES, SPREAD, Measure
from collocations.web.charts.charts import Axis, Plot, plain_number
from corpora.base.arrays import Array
from corpora.base.spelling import shortened

_CURVE_POINTS, _GUESSES, _ROUNDS = 40, 12, 3
_MOST_NAMES, _ALL_DRAWN = 60, 1000


@dataclass(slots=True)
class Point:
    name: str
    observed: int
    expected: float
    score: float


@dataclass(slots=True)
class Expectation:
    label: str
    measure: str
    cutoff: float | None  # the least score that is accepted
    boundary: list[tuple[float, float]]  # E and O along the cut-off; empty unless the measure is a formula
    accepted: list[Point]
    others: list[tuple[float, float]]  # E and O of all pairs, without those that would hide behind another

    def table(self) -> Iterator[list[Any]]:
        yield ["pair", "observed", "expected", "score"]
        yield from ([each.name, each.observed, each.expected, each.score] for each in self.accepted)


def first_column(sketch: Sketch, options: SketchOptions) -> Column | None:
    """The first that the options name."""
    for column in sketch.columns:
        named = (column.type, column.role) == (options.type, options.role)
        if named and options.preposition in ("", column.preposition):
            return column
    return None


def column_expectation(tables: Tables, sketch: Sketch, column: Column) -> Expectation:
    options: SketchOptions = sketch.options
    cells = tables.cells(sketch.word_id, options.unit)
    cells = cells.take(np.flatnonzero(cells[:, COLUMN] == column.cells[0, COLUMN]), axis=0)
    named = [(item.word, item.score) for item in column.items]
    more = column.candidates > len(named)
    return _expectation(
        tables, options, column.label, cells, column.cells, named, more, sketch.min_freq, column.role
    )


def type_expectation(tables: Tables, options: PairOptions) -> Expectation:
    options = usable(options, tables)
    best, chosen = strongest_pairs(tables, options.model_copy(update={"page": 1}))
    cells = in_column(tables, shortlist(tables, options.unit).outline, best.type, "base", "")
    named = [
        (" ".join(filter(None, (each.collocate, each.preposition, each.base))), each.score)
        for each in best.items
    ]
    return _expectation(tables, options, best.label, cells, chosen, named, best.more, best.min_freq, None)


def _expectation(
    tables: Tables,
    options: Scoring,
    label: str,
    cells: Cells,
    best: Cells,
    named: list[tuple[str, float]],
    more: bool,
    min_freq: int,
    role: Role | None,
) -> Expectation:
    key = options.measure_for(tables.tokens)
    spread = key.endswith(SPREAD)
    every, chosen = (tables.contingency(each, options.unit, spread=spread) for each in (cells, best))
    if len(cells) > _ALL_DRAWN:
        every = every[np.unique(spots(every), return_index=True)[1]]
    accepted = [
        Point(name, int(observed), expected, score)
        for (name, score), observed, expected in zip(
            named, chosen.o11.tolist(), chosen.e11.tolist(), strict=True
        )
    ]
    cutoff, boundary = options.min_score, []
    if named and (more or cutoff is None):
        cutoff = min(score for _, score in named)
    if named and cutoff is not None and (measure := MEASURES.get(key.removesuffix(SPREAD))):
        # A threshold on the cofreq says nothing about the number of stretches.
        least, most = 1 if spread else max(min_freq, 1), 1.5 * max(every.o11.max(), chosen.o11.max())
        steps = np.geomspace(least, most, _CURVE_POINTS).round()
        boundary = _boundary(measure, cutoff, np.unique(np.append(steps, chosen.o11.min())), chosen, role)
    others = list(zip(every.e11.tolist(), every.o11.tolist(), strict=True))
    return Expectation(label, key, cutoff, boundary, accepted, others)


def _boundary(
    measure: Measure, cutoff: float, observed: Array, chosen: Table, role: Role | None
) -> list[tuple[float, float]]:
    """For each O, the highest E that reaches the cut-off.

    In a word's column one marginal is given, so the curve is exact. For a whole type it is that of two
    equally frequent words, which makes no difference to a measure of O and E alone.
    """
    size = chosen.n.max()
    own = chosen.r1[0] if role == "base" else chosen.c1[0]
    observed = observed[observed <= (own if role else size)]

    def table(marginal: Array) -> Table:
        first = np.full_like(marginal, own) if role else marginal
        r1, c1 = (marginal, first) if role == "collocate" else (first, marginal)
        return Table.of(np.repeat(observed, len(marginal) // len(observed)), r1, c1, size)

    def reaches(marginals: Array) -> Array:
        scores = measure.formula(table(marginals.reshape(-1)))
        return scores.reshape(marginals.shape) >= cutoff - 1e-9 * abs(cutoff)

    low, high = observed, size - own + observed if role else (size + observed) // 2
    possible, rows = reaches(low), np.arange(len(observed))
    for _ in range(_ROUNDS):
        guesses = np.geomspace(low, high, _GUESSES, axis=1).round()
        last = np.maximum(reaches(guesses).sum(axis=1) - 1, 0)
        low, high = guesses[rows, last], guesses[rows, np.minimum(last + 1, _GUESSES - 1)]
    return list(zip(table(low).e11[possible].tolist(), observed[possible].tolist(), strict=True))


def draw_expectation(found: Expectation) -> SafeString:
    expected, observed = (
        [each.expected for each in found.accepted],
        [each.observed for each in found.accepted],
    )
    xs, ys = np.array([*found.others, *zip(expected, observed, strict=True), (1, 1)]).T
    spread, measure = found.measure.endswith(SPREAD), MEASURES.get(found.measure.removesuffix(SPREAD))
    unit = " in stretches" * spread
    x = Axis(f"expected frequency E{unit}", xs.min() / 2, xs.max() * 3, logarithmic=True)
    y = Axis(f"observed frequency O{unit}", 0.8, max(ys.max() * 1.5 + 1, 5), logarithmic=True)
    plot = Plot(x, y, 920, 600, shortened(found.label, 90))

    if found.boundary:
        edge = [(min(max(e, x.low), x.high), o) for e, o in found.boundary]
        edge = [(x.low, edge[0][1]), *edge]
        region = np.array([*edge, (edge[-1][0], y.high), (x.low, y.high)])
        plot.area(region[:, 0], region[:, 1], "c2")
    plot.points(xs[: len(found.others)], ys[: len(found.others)], "faint", "other pairs", radius=2)
    chance = (max(x.low, y.low), min(x.high, y.high))
    plot.line(chance, chance, "c8", "O = E, as by chance", dashed=True)
    decimals = measure.decimals + 1 if measure else 3
    if found.boundary and measure and found.cutoff is not None:
        label = (
            f"cut-off: {measure.label}{' by spread' * spread} = {plain_number(round(found.cutoff, decimals))}"
        )
        line = region[: min(np.count_nonzero(region[:-2, 0] < x.high) + 1, len(region) - 2)]
        plot.line(line[:, 0], line[:, 1], "c2", label)
    titles = (
        f"{each.name}: observed {each.observed:,}, expected {each.expected:,.3f}, "
        f"score {each.score:,.{decimals}f}"
        for each in found.accepted
    )
    plot.points(expected, observed, "c1", f"the best {len(found.accepted):,}", titles, radius=3.5)
    names = [shortened(each.name, 32) for each in found.accepted[:_MOST_NAMES]]
    plot.name_points(expected[:_MOST_NAMES], observed[:_MOST_NAMES], names)
    return plot.svg(f"Observed against expected frequency: {found.label}")
