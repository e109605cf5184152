"""Partial matches, as columns: where each began, where it stands now, and its split word."""

from collections.abc import Sequence

import numpy as np

from collocations.grammar.block import NO_POSITIONS
from corpora.base.arrays import Array


class Rows:
    __slots__ = ("base", "current", "split")

    def __init__(self, base: Array, current: Array, split: Array | None = None) -> None:
        self.base, self.current, self.split = base, current, split

    def __len__(self) -> int:
        return len(self.current)

    @property
    def nbytes(self) -> int:
        return self.current.nbytes * (2 if self.split is None else 3)

    def take(self, rows: Array, current: Array | None = None) -> "Rows":
        split = None if self.split is None else self.split.take(rows)
        return Rows(self.base.take(rows), self.current.take(rows) if current is None else current, split)

    def where(self, wanted: Array) -> "Rows":
        rows = wanted.nonzero()[0]
        return self if len(rows) == len(wanted) else self.take(rows)

    def distinct(self) -> "Rows":
        """Sorted by base, split word and position."""
        if len(self) < 2:
            return self
        distance = self.current - self.base
        nearest = int(distance.min())
        distance_bits = (int(distance.max()) - nearest).bit_length()
        split_bits = 0 if self.split is None else int(self.split.max()).bit_length()
        if int(self.base.max()).bit_length() + split_bits + distance_bits > 63:
            assert self.split is not None
            base, split, current = np.unique(np.stack([self.base, self.split, self.current]), axis=1)
            return Rows(base, current, split)
        keys = self.base << (split_bits + distance_bits)
        if self.split is not None:
            keys |= self.split << distance_bits
        distance -= nearest
        keys |= distance
        keys.sort()
        new = np.ones(len(keys), bool)
        np.not_equal(keys[1:], keys[:-1], out=new[1:])
        keys = keys[new]
        base = keys >> (split_bits + distance_bits)
        splits = None if self.split is None else (keys >> distance_bits) & ((1 << split_bits) - 1)
        keys &= (1 << distance_bits) - 1
        keys += nearest
        keys += base
        return Rows(base, keys, splits)

    def branch(self, starts: Array, counts: Array, targets: Array) -> "Rows":
        """Each row goes on to `count` of the targets, from its `start`."""
        rows = np.arange(len(counts)).repeat(counts)
        shift = starts + counts - counts.cumsum()
        return self.take(rows, targets.take(shift.take(rows) + np.arange(len(rows))))


NO_ROWS = Rows(NO_POSITIONS, NO_POSITIONS)


def joined(parts: Sequence[Rows]) -> Rows:
    """The parts have all passed their split word, or none has."""
    parts = [part for part in parts if len(part.current)]
    if len(parts) < 2:
        return parts[0] if parts else NO_ROWS
    splits = [part.split for part in parts if part.split is not None]
    return Rows(
        np.concatenate([part.base for part in parts]),
        np.concatenate([part.current for part in parts]),
        np.concatenate(splits) if splits else None,
    )
