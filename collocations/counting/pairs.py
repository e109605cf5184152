"""Counts the matches of one collocation type into contingency tables."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from corpora.base.arrays import Array, run_starts, to_numpy

# A pair is a row of unsigned 32-bit integers.
BASE, COLLOCATE, SAMPLE, COFREQ, TEXTS, SPREAD, R1, C1, R1_SPREAD, C1_SPREAD, BEFORE, DISTANCE = range(12)
FIELDS = 12
# SPREAD counts stretches. BEFORE counts the matches whose collocate stands before the base.
# DISTANCE sums how far the two words are apart, up to FARTHEST for each match.
FARTHEST = 15
# The fields that add up over texts. Only these are stored.
COUNTS = COFREQ, TEXTS, SPREAD, BEFORE, DISTANCE

_PLACE_BITS = 5  # the order and the distance
_ROWS_AT_ONCE = 1 << 22


def places(stretch: Array, offset: Array) -> Array:
    """Packs each match's stretch with the offset from its base to its collocate."""
    return (
        stretch << _PLACE_BITS
        | (offset < 0).astype(np.uint32) << 4
        | np.minimum(abs(offset), FARTHEST).astype(np.uint32)
    )


def word_slots(words: Array, samples: Array) -> tuple[Array, Array]:
    """Numbers each sample's distinct words. Gives each row's number, and rows of samples and words."""
    keys = samples.astype(np.int64) << 32 | words
    encoded = pa.Array.from_buffers(pa.int64(), len(keys), [None, pa.py_buffer(keys)]).dictionary_encode()
    distinct = to_numpy(encoded.dictionary)
    return to_numpy(encoded.indices), np.stack([distinct >> 32, distinct & 0xFFFFFFFF])


def count_pairs(
    base: Array, collocate: Array, place: Array, split: Array | None, text_of: Array
) -> Iterator[Array]:
    """The distinct pairs, without marginals, in parts of bounded size. SAMPLE holds the split.

    `base` and `collocate` are word ids, and `text_of` gives each stretch's text.
    """
    slot, meaning = (base, None) if split is None or not len(base) else word_slots(base, split)
    for slots, collocates, counts in tally(slot, collocate, place, text_of):
        pairs = np.zeros((len(slots), FIELDS), np.uint32)
        pairs[:, SAMPLE], pairs[:, BASE] = (0, slots) if meaning is None else meaning[:, slots]
        for field, values in zip((COLLOCATE, *COUNTS), (collocates, *counts), strict=True):
            pairs[:, field] = values
        yield pairs


def tally(first: Array, second: Array, place: Array, text_of: Array) -> Iterator[tuple[Array, Array, Array]]:
    """The distinct pairs of two numbers and the rows of their COUNTS, in parts of bounded size."""
    if not len(first):
        return
    place_bits = (len(text_of) << _PLACE_BITS).bit_length()
    second_bits = int(second.max()).bit_length()
    # Each match is one 64-bit sort key. The lowest bits of `first` choose its part, and need no room in it.
    overflow = int(first.max()).bit_length() + second_bits + place_bits - 64
    part_bits = max(overflow, (len(first) // _ROWS_AT_ONCE).bit_length())
    for part in range(1 << part_bits):
        rows = np.flatnonzero(first & ((1 << part_bits) - 1) == part) if part_bits else slice(None)
        keys = (first[rows] >> part_bits).astype(np.uint64)
        for column, bits in ((second, second_bits), (place, place_bits)):
            keys <<= np.uint64(bits)
            keys |= column[rows].view(np.uint32)
        if len(keys):
            keys.sort()
            pairs, counts = _tally(keys, place_bits, text_of)
            yield (pairs >> second_bits) << part_bits | part, pairs & ((1 << second_bits) - 1), counts


def _tally(keys: Array, place_bits: int, text_of: Array) -> tuple[Array, Array]:
    pair = (keys >> np.uint64(place_bits)).view(np.int64)
    place = keys.astype(np.uint32) & np.uint32((1 << place_bits) - 1)
    starts = run_starts(pair)
    last = np.append(starts[1:], len(keys)) - 1

    def sums(values: Array) -> Array:
        # Most runs have one match, where reduceat is slow.
        return np.diff(np.cumsum(values, dtype=np.uint32).take(last), prepend=np.uint32(0))

    def distinct(values: Array) -> Array:
        changes = np.append(True, values[1:] != values[:-1])
        changes[starts] = True
        return sums(changes)

    stretch, cofreq = place >> _PLACE_BITS, (last - starts + 1).astype(np.uint32)
    spread = distinct(text_of.take(stretch)), distinct(stretch)
    return pair.take(starts), np.stack([cofreq, *spread, sums(place >> 4 & 1), sums(place & FARTHEST)])


def add_marginals(pairs: Array, samples: int) -> Array:
    """Fills in R1 and C1 for all pairs of a type. Gives rows of each sample's N by tokens and by spread."""
    pieces = [pairs[start : start + _ROWS_AT_ONCE] for start in range(0, len(pairs), _ROWS_AT_ONCE)]
    for side, fields in ((BASE, (R1, R1_SPREAD)), (COLLOCATE, (C1, C1_SPREAD))):
        slot = pairs[:, side] if samples == 1 else word_slots(pairs[:, side], pairs[:, SAMPLE])[0]
        slots = [
            slot[start : start + _ROWS_AT_ONCE].astype(np.intp)
            for start in range(0, len(slot), _ROWS_AT_ONCE)
        ]
        size = max((int(numbers.max()) + 1 for numbers in slots), default=0)
        for count, field in zip((COFREQ, SPREAD), fields, strict=True):
            totals = np.zeros(size, np.uint32)
            for piece, numbers in zip(pieces, slots, strict=True):
                np.add.at(totals, numbers, piece[:, count])
            for piece, numbers in zip(pieces, slots, strict=True):
                piece[:, field] = totals.take(numbers)
    sizes = np.zeros((2, samples), np.int64)
    for piece in pieces:
        for row, count in enumerate((COFREQ, SPREAD)):
            sizes[row] += np.bincount(piece[:, SAMPLE], piece[:, count], samples).astype(np.int64)
    return sizes
