"""One pass over a block: which bases it covers, how large it may grow, and the work that rules share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from collocations.grammar.block import Block
from collocations.grammar.rows import Rows, joined
from corpora.base.arrays import Array

WordTest = Callable[[Block, Array], Array]  # which of these positions pass

_MAX_STARTS = 4
_SHARED_ROWS_PER_TOKEN = 10


@dataclass(frozen=True)
class Start:
    """Every word that passes the tests, not yet listed: an edge picks its few words much faster."""

    tests: tuple[WordTest, ...] = ()


Front = Start | Rows


class TooMany(Exception):
    """The partial matches would pass the limit. Try a smaller share."""


@dataclass(eq=False)
class Walk:
    """One share of the matching: the bases from `first` to `end`, and every `parts`th split word."""

    block: Block
    first: int
    end: int
    limit: float = np.inf
    parts: int = 1
    part: int = 0
    anchored: bool = True  # False if only the words that are reached matter, not from where
    shared: dict[tuple["Step", Front], list[Front]] = field(default_factory=dict)
    held: int = 0  # rows in `shared`

    def begin(self, bases: Array, current: Array) -> Rows:
        return Rows(bases if self.anchored else np.zeros(len(bases), np.int64), current)

    def rows(self, front: Front) -> Rows:
        if isinstance(front, Rows):
            return front
        positions = passing(self.block, front.tests)
        positions = positions[slice(*positions.searchsorted((self.first, self.end)))]
        return self.begin(positions, positions)

    def narrowed(self, start: Start, rows: Rows) -> Rows:
        """The rows whose base is one of these words."""
        if self.end - self.first < self.block.size:
            rows = rows.where((rows.base >= self.first) & (rows.base < self.end))
        for test in start.tests:
            rows = rows.where(test(self.block, rows.base))
        return rows

    def crowded(self, count: int) -> bool:
        """Below this, repeated rows cost less than sorting them out."""
        return count > min(self.block.size, self.limit)

    def allow(self, count: int) -> None:
        if count > self.limit:
            raise TooMany

    def merged(self, parts: Sequence[Rows]) -> Rows:
        rows = joined(parts)
        if self.crowded(len(rows)):
            rows = rows.distinct()
            self.allow(len(rows))
        return rows

    def add(self, fronts: list[Front], more: list[Front]) -> list[Front]:
        fronts = list(dict.fromkeys(fronts + more))
        listed = [front for front in fronts if isinstance(front, Rows)]
        if len(fronts) - len(listed) > _MAX_STARTS or self.crowded(sum(map(len, listed))):
            return [self.merged([self.rows(front) for front in fronts])]
        return fronts

    def follow(self, step: "Step", fronts: list[Front]) -> list[Front]:
        """Rules that begin alike arrive here with the same objects, and share the result."""
        reached: list[Front] = []
        for front in fronts:
            result = self.shared.get((step, front))
            if result is None:
                result = [
                    new for new in step.follow(self, front) if isinstance(new, Start) or len(new.current)
                ]
                self._share(step, front, result)
            reached = self.add(reached, result) if reached and result else reached or result
        return reached

    def _share(self, step: "Step", front: Front, result: list[Front]) -> None:
        size = sum(len(rows.current) for rows in (front, *result) if isinstance(rows, Rows))
        self.held += size
        if self.held > _SHARED_ROWS_PER_TOKEN * self.block.size:
            self.shared.clear()
            self.held = size
        self.shared[step, front] = result

    def gathered(self, fronts: list[Front]) -> list[Front]:
        """One array of rows, since each array costs its own calls at every later step."""
        listed = [front for front in fronts if isinstance(front, Rows)]
        if len(listed) < 2:
            return fronts
        return [*(front for front in fronts if isinstance(front, Start)), self.merged(listed)]

    def with_split(self, rows: Rows, split: Array) -> Rows:
        rows = Rows(rows.base, rows.current, split)
        return rows if self.parts == 1 else rows.where(split % self.parts == self.part)


def passing(block: Block, tests: tuple[WordTest, ...]) -> Array:
    def make() -> Array:
        positions = np.arange(block.size)
        for test in tests:
            positions = positions.take(test(block, positions).nonzero()[0])
        return positions

    return block.remember(tests, make)


class Step(Protocol):
    def follow(self, walk: Walk, front: Front) -> list[Front]: ...
