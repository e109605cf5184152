"""The stored form of pairs. Each is kept twice, under its base and under its collocate."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from collocations.counting.columns import column_of, sample_of, side_of
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE, FIELDS, SAMPLE
from corpora.base.arrays import Array, offsets, run_starts
from corpora.store.packing import compress, decompress

FREQUENT = 3  # the least cofreq in a block's frequent part
_ROW = np.dtype((np.void, 4 * FIELDS))
_BLOCK_ROWS = 1024
_BATCH_ROWS = 1 << 17
_SORTED_AT_ONCE = 1 << 24

# Each pair under one of its words: a pair's row, with the number of its column in place of SAMPLE.
Cells = Array
COLUMN = SAMPLE


@dataclass(frozen=True)
class Batch:
    """The cells of some consecutive blocks, by reference."""

    references: Array  # a pair's row, plus 2**32 under its collocate
    bounds: Array  # each block's first reference, and one past the end
    first_words: Array


def batches(pairs: Array, words: int) -> Iterator[Batch]:
    counts = np.zeros(words, np.int64)
    for start in range(0, len(pairs), _SORTED_AT_ONCE // 4):
        for side in (BASE, COLLOCATE):
            counts += np.bincount(pairs[start : start + _SORTED_AT_ONCE // 4, side], minlength=words)
    starts = offsets(counts)
    # A word with many cells begins a block, so that its neighbours need not fetch them.
    first_words = np.union1d(run_starts(starts[:-1] // _BLOCK_ROWS), np.flatnonzero(counts >= _BLOCK_ROWS))
    edges = np.append(first_words, words)
    for first, end in _runs(starts[first_words], _SORTED_AT_ONCE):
        references = _sorted_references(pairs, edges[first], edges[end])
        bounds = starts[edges[first : end + 1]] - starts[edges[first]]
        for low, high in _runs(bounds[:-1], _BATCH_ROWS):
            yield Batch(
                references[bounds[low] : bounds[high]],
                bounds[low : high + 1] - bounds[low],
                first_words[first + low : first + high],
            )


def _runs(starts: Array, size: int) -> Iterator[tuple[int, int]]:
    return pairwise([*run_starts(starts // size).tolist(), len(starts)])


def _sorted_references(pairs: Array, first_word: int, end_word: int) -> Array:
    found = [np.zeros(0, np.int64)]
    for start in range(0, len(pairs), _BATCH_ROWS):
        for role, side in enumerate((BASE, COLLOCATE)):
            words = pairs[start : start + _BATCH_ROWS, side].astype(np.int64)
            rows = np.flatnonzero((words >= first_word) & (words < end_word))
            found.append(words.take(rows) << 33 | (rows + (start + (role << 32))))
    references = np.concatenate(found)
    references.sort()
    references &= (1 << 33) - 1
    return references


def pack_batch(pairs: Array, batch: Batch) -> list[tuple[int, bytes, bytes]]:
    """Each block's first word, and its frequent and rare cells."""
    cells = pairs.take(batch.references & 0xFFFFFFFF, axis=0)
    cells[:, COLUMN] = column_of(cells[:, SAMPLE], batch.references >> 32)
    frequent, rows = cells[:, COFREQ] >= FREQUENT, cells.view(_ROW).reshape(-1)
    parts = []
    for wanted in (frequent, ~frequent):
        chosen = np.flatnonzero(wanted)
        part, bounds = rows.take(chosen), np.searchsorted(chosen, batch.bounds).tolist()
        parts.append([compress(part[start:end], "lz4") for start, end in pairwise(bounds)])
    return list(zip(batch.first_words.tolist(), *parts, strict=True))


def unpack_cells(data: bytes) -> Cells:
    return decompress(data, np.uint32).reshape(-1, FIELDS)


def cells_of(word: int, data: bytes) -> Cells:
    """One word's cells in one part of a block."""
    cells = unpack_cells(data)
    if len(cells) and _owner(cells[0]) == word == _owner(cells[-1]):
        return cells
    first, end = np.searchsorted(owners(cells), [word, word + 1])
    return cells[first:end]


def _owner(cell: Array) -> int:
    return int(cell[COLLOCATE if side_of(cell[COLUMN]) else BASE])


def samples(cells: Cells) -> Array:
    return sample_of(cells[:, COLUMN])


def sides(cells: Cells) -> Array:
    return side_of(cells[:, COLUMN])


def owners(cells: Cells) -> Array:
    """The word that each cell is kept under."""
    return np.where(sides(cells), cells[:, COLLOCATE], cells[:, BASE])


def partners(cells: Cells) -> Array:
    return np.where(sides(cells), cells[:, BASE], cells[:, COLLOCATE])
