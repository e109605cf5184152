"""The pairs that can head a type's list, laid out so that a request scores only a few of them.

The shortlist lacks only the pairs that occur once and have a common word. It is cut into blocks, and a
block's ceiling is its best score under one measure.
"""

from contextlib import ExitStack, closing
from dataclasses import dataclass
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
from corpora.base.parallel import in_threads
from corpora.store.cache import derived, stored
from corpora.store.cache_folders import allocate
from corpora.store.packing import compress, decompress
from corpora.store.vocabulary import Unit

BLOCK = 256
_SCORED_AT_ONCE = 128  # blocks
_KEYS = [key + suffix for key in MEASURES for suffix in ("", SPREAD)]
# The grid of an outline: steps per power of ten, and the powers of ten that O and E can span.
_STEPS, _DECADES = 24, 21


@dataclass(frozen=True)
class Shortlist:
    """Its blocks are by type and then by falling cofreq."""

    data: Array  # the blocks, compressed
    bounds: Array  # of each block's bytes
    cofreq: Array  # per block, the highest
    starts: Array  # each type's first block, and one past the end
    outline: Cells  # of all pairs: one for each spot that they take up on a plot of O against E

    def blocks(self, position: int) -> Array:
        return np.arange(*self.starts[position : position + 2])

    def cells(self, blocks: Array) -> Cells:
        packed = map(slice, self.bounds.take(blocks).tolist(), self.bounds.take(blocks + 1).tolist())
        return np.hstack(
            [decompress(self.data[each].data, np.uint32).reshape(FIELDS, -1) for each in packed]
        ).T


@dataclass(frozen=True)
class _Ceilings:
    keys: list[str]
    scores: Array  # per measure and block


def _rare_below(tables: Tables) -> int:
    """A rare word's marginal is below this."""
    return max(8, isqrt(tables.tokens) // 50)


def spots(table: Table) -> Array:
    """Pairs with the same number would hide each other on a plot."""
    observed, expected = (np.log10(count.astype(np.float32)) * _STEPS for count in (table.o11, table.e11))
    width = _STEPS * _DECADES
    return observed.astype(np.int64) * width + (expected + width // 2).astype(np.int64)


@stored("pairs", format=2)
def shortlist(tables: Tables, unit: Unit) -> Shortlist:
    outline = [np.zeros((0, FIELDS), np.uint32)]
    taken = np.zeros((2, len(tables.types), (_STEPS * _DECADES) ** 2 // 2), dtype=bool)
    with ExitStack() as stack:
        spills = [stack.enter_context(closing(Spill(settings.CACHE_DIR, FIELDS))) for _ in tables.types]
        for cells in tables.pairs(unit):
            kind = tables.sample_type[samples(cells)]
            marginal = np.maximum(cells[:, R1_SPREAD], cells[:, C1_SPREAD])
            listed = np.flatnonzero((cells[:, COFREQ] > 1) | (marginal < _rare_below(tables)))
            for position, spill in enumerate(spills):
                spill.append(cells.take(listed[kind.take(listed) == position], axis=0))
            for spread, grid in enumerate(taken):
                spot = kind * grid.shape[1] + spots(tables.contingency(cells, unit, spread=bool(spread)))
                new = np.flatnonzero(~grid.take(spot))
                outline.append(cells[new[np.unique(spot[new], return_index=True)[1]]])
                grid.put(spot[new], True)
        by_type = list(in_threads(lambda spill: _packed_blocks(spill.finish()), spills))
    blocks = [block for some in by_type for block in some]
    bounds = offsets(np.array([len(block) for _, block in blocks], np.int64))
    data = allocate("data", np.uint8, int(bounds[-1]))
    for first, (_, block) in zip(bounds.tolist(), blocks, strict=False):
        data.data[first : first + len(block)] = block
    cofreq, starts = (
        np.array([most for most, _ in blocks], np.uint32),
        offsets(np.array([*map(len, by_type)])),
    )
    return Shortlist(data, bounds, cofreq, starts, np.concatenate(outline))


def _packed_blocks(cells: Cells) -> list[tuple[int, bytes]]:
    """Each with its highest cofreq. Pairs that score alike under any measure end up side by side."""
    order = np.argsort(np.log(cells[:, R1] * 1.0 * cells[:, C1]) - 64.0 * cells[:, COFREQ])
    blocks = (cells.take(order[first : first + BLOCK], axis=0) for first in range(0, len(order), BLOCK))
    return [(int(block[0, COFREQ]), compress(block.T)) for block in blocks]


def _score_blocks(tables: Tables, unit: Unit, position: int, keys: list[str]) -> Array:
    listed = shortlist(tables, unit)
    blocks = listed.blocks(position)

    def best(first: int) -> Array:
        some = listed.cells(blocks[first : first + _SCORED_AT_ONCE])
        table = {spread: tables.contingency(some, unit, spread=spread) for spread in (False, True)}
        scores = (measure.formula(table[spread]) for measure, spread in map(find_measure, keys))
        return np.stack([np.maximum.reduceat(each, np.arange(0, len(some), BLOCK)) for each in scores])

    return np.hstack([np.zeros((len(keys), 0)), *in_threads(best, range(0, len(blocks), _SCORED_AT_ONCE))])


@stored("ceilings", format=3)
def prepare_ceilings(tables: Tables, unit: Unit) -> _Ceilings:
    scores = np.hstack(
        [_score_blocks(tables, unit, position, _KEYS) for position in range(len(tables.types))]
    )
    return _Ceilings(_KEYS, np.nextafter(scores.astype(np.float32), np.inf))


@derived
def ceilings(tables: Tables, unit: Unit, position: int, measure: str) -> Array:
    """Per block of one type."""
    if prepare_ceilings.is_ready(tables, unit):
        prepared = prepare_ceilings(tables, unit)
        if measure in prepared.keys:
            blocks = shortlist(tables, unit).blocks(position)
            return prepared.scores[prepared.keys.index(measure)].take(blocks).astype(np.float64)
    return _score_blocks(tables, unit, position, [measure])[0]


def ceiling_of_the_rest(tables: Tables, unit: Unit, position: int, key: str) -> float:
    """No pair outside the shortlist scores higher, since with O fixed, scores fall as marginals grow."""
    (measure, spread), rare = find_measure(key), _rare_below(tables)
    sizes = tables.sizes(unit)[int(spread)][tables.sample_type == position]
    sizes, of_objects = sizes[sizes >= rare], tables.of_objects[tables.sample_type == position].any()
    corners = (Table.of(np.ones(len(sizes)), r1, c1, sizes, of_objects) for r1, c1 in ((1, rare), (rare, 1)))
    return max(measure.formula(table).max() for table in corners) if len(sizes) else -np.inf
