"""The pairs that can head a type's list, laid out so that a request scores only a few of them.

The shortlist lacks only the pairs that occur once and have a common word. It is cut into blocks, and a
block's ceiling is its best score under one measure.
"""

from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt

import numpy as np
from django.conf import settings

from collocations.counting.blocks import Cells, samples
from collocations.counting.pairs import C1, C1_SPREAD, COFREQ, FIELDS, R1, R1_SPREAD
from collocations.counting.spill import Spill
from collocations.databases.tables import Tables
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES, SPREAD, find_measure
from corpora.base.arrays import Array, offsets
from corpora.store.cache import derived, stored
from corpora.store.cache_folders import allocate
from corpora.store.vocabulary import Unit

BLOCK = 256
_SCORED_AT_ONCE = 128 * BLOCK
_KEYS = [key + suffix for key in MEASURES for suffix in ("", SPREAD)]
# The grid of an outline: steps per power of ten, and the powers of ten that O and E can span.
_STEPS, _DECADES = 24, 21


@dataclass(frozen=True)
class Shortlist:
    values: Array  # cells, by type and then by falling cofreq
    starts: Array  # per type, and one past the end
    outline: Cells  # of all pairs: one for each spot that they take up on a plot of O against E

    def cells(self, position: int) -> Cells:
        return self.values.reshape(-1, FIELDS)[self.starts[position] : self.starts[position + 1]]


@dataclass(frozen=True)
class _Ceilings:
    keys: list[str]
    scores: Array  # per measure and block
    starts: Array  # each type's first block


def _rare_below(tables: Tables) -> int:
    """A rare word's marginal is below this."""
    return max(8, isqrt(tables.tokens) // 50)


def spots(table: Table) -> Array:
    """Pairs with the same number would hide each other on a plot."""
    observed, expected = (np.log10(count.astype(np.float32)) * _STEPS for count in (table.o11, table.e11))
    width = _STEPS * _DECADES
    return observed.astype(np.int64) * width + (expected + width // 2).astype(np.int64)


@stored("pairs", format=1)
def shortlist(tables: Tables, unit: Unit) -> Shortlist:
    outline = [np.zeros((0, FIELDS), np.uint32)]
    taken = np.zeros((2, len(tables.types), (_STEPS * _DECADES) ** 2 // 2), dtype=bool)
    with closing(Spill(settings.CACHE_DIR, FIELDS)) as spill:
        for cells in tables.pairs(unit):
            marginal = np.maximum(cells[:, R1_SPREAD], cells[:, C1_SPREAD])
            spill.append(cells[(cells[:, COFREQ] > 1) | (marginal < _rare_below(tables))])
            kind = tables.sample_type[samples(cells)]
            for spread, grid in enumerate(taken):
                spot = kind * grid.shape[1] + spots(tables.contingency(cells, unit, spread=bool(spread)))
                new = np.flatnonzero(~grid.take(spot))
                outline.append(cells[new[np.unique(spot[new], return_index=True)[1]]])
                grid.put(spot[new], True)
        found = spill.finish()
    kind = tables.sample_type.astype(np.uint8)[samples(found)]
    starts = offsets(np.bincount(kind, minlength=len(tables.types)))
    values = allocate("values", np.uint32, found.size)
    for position, (first, end) in enumerate(pairwise(starts)):
        rows = np.flatnonzero(kind == position)
        # Pairs that score alike under any measure end up side by side.
        rows = rows[np.argsort(np.log(found[rows, R1] * 1.0 * found[rows, C1]) - 64.0 * found[rows, COFREQ])]
        found.take(rows, axis=0, out=values.reshape(-1, FIELDS)[first:end], mode="clip")
    return Shortlist(values, starts, np.concatenate(outline))


def _score_blocks(tables: Tables, unit: Unit, position: int, keys: list[str]) -> Array:
    cells, parts = shortlist(tables, unit).cells(position), [np.zeros((len(keys), 0))]
    for first in range(0, len(cells), _SCORED_AT_ONCE):
        some = cells[first : first + _SCORED_AT_ONCE]
        table = {spread: tables.contingency(some, unit, spread=spread) for spread in (False, True)}
        scores = (measure.formula(table[spread]) for measure, spread in map(find_measure, keys))
        parts.append(np.stack([np.maximum.reduceat(each, np.arange(0, len(some), BLOCK)) for each in scores]))
    return np.concatenate(parts, axis=1)


@stored("ceilings", format=2)
def prepare_ceilings(tables: Tables, unit: Unit) -> _Ceilings:
    parts = [_score_blocks(tables, unit, position, _KEYS) for position in range(len(tables.types))]
    return _Ceilings(
        _KEYS, np.concatenate(parts, axis=1), offsets(np.array([each.shape[1] for each in parts]))
    )


@derived
def ceilings(tables: Tables, unit: Unit, position: int, measure: str) -> Array:
    """Per block of one type."""
    if prepare_ceilings.is_ready(tables, unit):
        prepared = prepare_ceilings(tables, unit)
        if measure in prepared.keys:
            first, end = prepared.starts[position : position + 2]
            return prepared.scores[prepared.keys.index(measure), first:end]
    return _score_blocks(tables, unit, position, [measure])[0]


def ceiling_of_the_rest(tables: Tables, unit: Unit, position: int, key: str) -> float:
    """No pair outside the shortlist scores higher, since with O fixed, scores fall as marginals grow."""
    (measure, spread), rare = find_measure(key), _rare_below(tables)
    sizes = tables.sizes(unit)[int(spread)][tables.sample_type == position]
    sizes, of_objects = sizes[sizes >= rare], tables.of_objects[tables.sample_type == position].any()
    corners = (Table.of(np.ones(len(sizes)), r1, c1, sizes, of_objects) for r1, c1 in ((1, rare), (rare, 1)))
    return max(measure.formula(table).max() for table in corners) if len(sizes) else -np.inf
