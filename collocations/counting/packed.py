"""The stored form of cells: some three bytes each.

A *slot* is one word in one column, and slots are numbered by word and then by column. A cell is the two slots
of its pair and its COUNTS. The slots give its words, its column and its marginals.
"""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from collocations.counting.pairs import COUNTS
from corpora.base.arrays import Array, offsets, run_starts
from corpora.store.packing import compress, decompress

_BLOCK_CELLS = 4096
_HEAD = struct.Struct("<II")  # the bytes of the slots, and the mask of a partner's bits

# A rare cell's COUNTS fit into one code: the lowest value of each, and its bits.
_CODED = (1, 1), (1, 1), (1, 1), (0, 2), (0, 5)
*_SHIFTS, CODE_BITS = offsets(np.array([bits for _, bits in _CODED])).tolist()
_MEANINGS = np.array(
    [
        (np.arange(1 << CODE_BITS) >> shift & (1 << bits) - 1) + least
        for (least, bits), shift in zip(_CODED, _SHIFTS, strict=True)
    ],
    np.uint32,
)

Block = tuple[int, bytes, bytes]  # its first slot, and its frequent and rare cells


class Run(NamedTuple):
    """Cells in the order of their slots."""

    own: Array
    partner: Array
    counts: Array  # a row for each of COUNTS, or codes

    def at(self, rows: Array) -> "Run":
        return Run(*(each.take(rows, axis=-1) for each in self))

    def coded(self) -> "Run":
        codes = np.zeros(len(self.own), np.uint32)
        for counts, (least, _), shift in zip(self.counts, _CODED, _SHIFTS, strict=True):
            codes |= (counts - least) << shift
        return self._replace(counts=codes)

    def spelled_out(self) -> "Run":
        return self if self.counts.ndim == 2 else self._replace(counts=_MEANINGS.take(self.counts, axis=1))


def word_ranges(frequency: Array, matches: int, cells: int) -> list[tuple[int, int]]:
    """Runs of words that have up to about so many cells, if all words together have so many matches."""
    before = offsets(frequency)
    tokens = max(1, cells * int(before[-1]) // max(1, 2 * matches))
    firsts = np.unique(before.searchsorted(np.arange(tokens, before[-1], tokens)))
    return list(pairwise([0, *firsts[firsts < len(frequency)].tolist(), len(frequency)]))


def pack_blocks(word_starts: Array, slots: int, frequent: Run, rare: Run) -> Iterator[Block]:
    """`word_starts` has the first slots of a run of words, and its end. `slots` counts those of all words."""
    first, end = int(word_starts[0]), int(word_starts[-1])
    if first == end:
        return
    lengths = [np.bincount(run.own - first, minlength=end - first) for run in (frequent, rare)]
    cells = offsets(lengths[0] + lengths[1]).take(word_starts - first)
    # A word with many cells begins a block, so that its neighbours need not fetch them.
    words = np.append(run_starts(cells // _BLOCK_CELLS), np.flatnonzero(np.diff(cells) >= _BLOCK_CELLS))
    edges = np.union1d(word_starts.take(words), [end]).astype(np.int64) - first
    mask = (1 << slots.bit_length()) - 1

    def part(run: Run, sizes: Array, counts: Array) -> Iterator[bytes]:
        partner, bounds = run.partner.astype(np.uint32), offsets(sizes).take(edges)
        gaps = np.diff(partner, prepend=np.uint32(0)) & mask
        openers = bounds[bounds < len(gaps)]
        gaps[openers] = partner.take(openers)
        for slot, cell in zip(pairwise(edges.tolist()), pairwise(bounds.tolist()), strict=True):
            numbers = compress(np.concatenate([sizes[slice(*slot)], gaps[slice(*cell)]]))
            yield _HEAD.pack(len(numbers), mask) + numbers + compress(counts[..., slice(*cell)])

    yield from zip(
        (edges[:-1] + first).tolist(),
        part(frequent, lengths[0].astype(np.uint32), _smaller(frequent.counts)),
        part(rare, lengths[1].astype(np.uint32), rare.counts.astype(np.uint16)),
        strict=True,
    )


def _smaller(counts: Array) -> Array:
    cofreq, texts, spread, before, distance = counts
    return np.stack([cofreq, spread - texts, cofreq - spread, before, distance - cofreq])


def _restored(smaller: Array) -> Array:
    counts = smaller.copy()
    cofreq, texts, spread, _, distance = counts
    np.subtract(cofreq, spread, out=spread)
    np.subtract(spread, texts, out=texts)
    distance += cofreq
    return counts


def unpack_part(data: bytes, first_slot: int, first: int, end: int, *, rare: bool) -> Run:
    """The cells of the slots from `first` to `end`, in one part of the block that begins at `first_slot`."""
    size, mask = _HEAD.unpack_from(data)
    body = memoryview(data)[_HEAD.size :]
    numbers, counts = decompress(body[:size], np.uint32), decompress(body[size:], "u2" if rare else "u4")
    counts = counts if rare else counts.reshape(len(COUNTS), -1)
    slots = len(numbers) - counts.shape[-1]
    low, high = max(first - first_slot, 0), min(end - first_slot, slots)
    own = np.arange(first_slot + low, first_slot + high).repeat(numbers[low:high])
    start = int(numbers[:low].sum()) if low else 0
    partner = numbers[slots : slots + start + len(own)].cumsum(dtype=np.int64)[start:]
    partner &= mask
    counts = counts[..., start : start + len(own)]
    return Run(own, partner, counts if rare else _restored(counts))
