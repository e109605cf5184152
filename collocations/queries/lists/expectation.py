"""Observed against expected frequency, with the region that a measure accepts. The plot is Evert's."""

from dataclasses import astuple, dataclass

import numpy as np

from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.columns import PairRole
from collocations.databases.tables import Tables
from collocations.queries.candidates import usable
from collocations.queries.lists.shortlist import shortlist, spots
from collocations.queries.lists.strongest import PairOptions, page_with_cells
from collocations.queries.options import Scoring, SketchOptions
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.words.pairs import NoSuchPair
from collocations.queries.words.wanted_columns import in_column
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES, SPREAD, Measure
from corpora.base.arrays import Array
from corpora.base.sheets import Sheet

_CURVE_POINTS, _GUESSES, _ROUNDS = 40, 12, 3
_ALL_DRAWN = 1000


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

    def sheet(self) -> Sheet:
        return Sheet(self.label, ["pair", "observed", "expected", "score"], map(astuple, self.accepted))


def column_expectation(source: Source, options: SketchOptions) -> Expectation:
    """Of the largest column that the options leave."""
    tables, sketch = source.tables, word_sketch(source, options)
    if not sketch.columns:
        raise NoSuchPair(f"No collocate of “{sketch.word}” passes. Lower the thresholds, or check the type.")
    options, column = sketch.options, max(sketch.columns, key=lambda each: each.cofreq)
    number = int(column.cells[0, COLUMN])
    cells = sketch.headword.cells(column=number)
    cells = cells.take(np.flatnonzero(cells[:, COLUMN] == number), axis=0)
    named = [(item.word, item.score) for item in column.items]
    more = column.candidates > len(named)
    return _expectation(
        tables, options, column.label, cells, column.cells, named, more, sketch.min_freq, column.role
    )


def type_expectation(source: Source, options: PairOptions) -> Expectation:
    tables, options = source.tables, usable(options, source.tables)
    best, chosen = page_with_cells(tables, options.but(page=1))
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
    role: PairRole | None,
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
    measure: Measure, cutoff: float, observed: Array, chosen: Table, role: PairRole | None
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
        o11 = np.repeat(observed, len(marginal) // len(observed))
        return Table.of(o11, r1, c1, size, chosen.of_objects[0])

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
