"""The compiled parts of a rule. Each takes all partial matches one step further at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from collocations.grammar.block import Block, Labels
from collocations.grammar.rows import NO_ROWS, Rows, joined
from collocations.grammar.syntax import Window
from corpora.store.arrays import Array
from corpora.tagsets import UPOS

WordTest = Callable[[Block, Array], Array]  # which of these positions pass

_PUNCT = UPOS.index("PUNCT")
_MAX_STARTS = 4


@dataclass(frozen=True)
class Start:
    """Every word that passes the tests, not yet listed: an edge picks its few words much faster."""

    tests: tuple[WordTest, ...] = ()


Front = Start | Rows


class TooMany(Exception):
    """The partial matches would pass the limit. Try a smaller share."""


@dataclass(frozen=True, eq=False)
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
    held: list[int] = field(default_factory=lambda: [0])

    def begin(self, bases: Array, current: Array) -> Rows:
        return Rows(bases if self.anchored else np.zeros(len(bases), np.int64), current)

    def rows(self, front: Front) -> Rows:
        if isinstance(front, Rows):
            return front
        positions = passing(self.block, front.tests)
        positions = positions[slice(*positions.searchsorted((self.first, self.end)))]
        return self.begin(positions, positions)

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
        self.held[0] += size
        if self.held[0] > 4 * self.block.size:
            self.shared.clear()
            self.held[0] = size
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


class Step:
    def follow(self, walk: Walk, front: Front) -> list[Front]:
        raise NotImplementedError


@dataclass(eq=False)
class TestStep(Step):
    test: WordTest

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        if isinstance(front, Start):
            return [Start((*front.tests, self.test))]
        return [front.where(self.test(walk.block, front.current))]


@dataclass(eq=False)
class SideStep(Step):
    side: int

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        if isinstance(front, Start):
            return []
        return [front.where(front.current > front.base if self.side > 0 else front.current < front.base)]


@dataclass(eq=False)
class SplitStep(Step):
    split_ids: Callable[[Block, Array], Array]

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        rows = walk.rows(front)
        return [walk.with_split(rows, self.split_ids(walk.block, rows.current))]


@dataclass(eq=False)
class EdgeStep(Step):
    labels: Labels
    to_head: bool
    head_side: int
    split_ids: Array | None  # per label, if the label names the split word

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        if not self.labels.ids:
            return []
        if isinstance(front, Start):
            rows = self._from_start(walk, front)
        else:
            rows = self._up(walk, front) if self.to_head else self._down(walk, front)
        return [rows if self.to_head else self._split(walk, rows, rows.current)]

    def _split(self, walk: Walk, rows: Rows, dependents: Array) -> Rows:
        if self.split_ids is None:
            return rows
        return walk.with_split(rows, self.split_ids.take(walk.block.deprel.take(dependents)))

    def _from_start(self, walk: Walk, start: Start) -> Rows:
        dependents, heads = walk.block.edges(self.labels, self.head_side)
        rows = Rows(dependents, heads) if self.to_head else Rows(heads, dependents)
        if walk.end - walk.first < walk.block.size:
            rows = rows.where((rows.base >= walk.first) & (rows.base < walk.end))
        for test in start.tests:
            rows = rows.where(test(walk.block, rows.base))
        if self.to_head:
            rows = self._split(walk, rows, rows.base)
        return rows if walk.anchored else walk.begin(rows.base, rows.current)

    def _up(self, walk: Walk, rows: Rows) -> Rows:
        block = walk.block
        rows = rows.where(self.labels.wanted.take(block.deprel.take(rows.current)))
        if not len(rows.current):
            return NO_ROWS
        rows = self._split(walk, rows, rows.current)
        offsets = block.head.take(rows.current)
        wanted = offsets > 0 if self.head_side > 0 else offsets < 0 if self.head_side < 0 else offsets
        return Rows(rows.base, rows.current + offsets, rows.split).where(wanted)

    def _down(self, walk: Walk, rows: Rows) -> Rows:
        is_head, heads, starts, dependents = walk.block.families(self.labels, self.head_side)
        rows = rows.where(is_head.take(rows.current))
        if not len(rows.current):
            return NO_ROWS

        def ranges(rows: Rows) -> tuple[Array, Array]:
            family = heads.searchsorted(rows.current)
            first = starts.take(family)
            return first, starts.take(family + 1) - first

        first, counts = ranges(rows)
        total = int(counts.sum())
        if walk.crowded(total):
            rows = rows.distinct()
            first, counts = ranges(rows)
            walk.allow(int(counts.sum()))
        elif total == len(counts):
            return Rows(rows.base, dependents.take(first), rows.split)
        return rows.spread(first, counts, dependents)


def is_word(block: Block, positions: Array) -> Array:
    return block.upos.take(positions) != _PUNCT


@dataclass(eq=False)
class WindowStep(Step):
    """Lists only the words that pass the `targets` tests, which follow the window in the rule."""

    window: Window
    targets: tuple[WordTest, ...]

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        block, window = walk.block, self.window
        rows = walk.rows(front)
        if not window.skips_punctuation:
            return [self._neighbours(block, rows)]
        rows = rows.where(is_word(block, rows.current))
        sides = [(window.first, min(window.last, -1)), (max(window.first, 1), window.last)]
        return [walk.merged([self._side(walk, rows, first, last) for first, last in sides if first <= last])]

    def _neighbours(self, block: Block, rows: Rows) -> Rows:
        rows = rows.where(block.inside.take(rows.current + 1 if self.window.first > 0 else rows.current))
        rows = Rows(rows.base, rows.current + self.window.first, rows.split)
        for test in self.targets:
            rows = rows.where(test(block, rows.current))
        return rows

    def _side(self, walk: Walk, rows: Rows, first: int, last: int) -> Rows:
        block = walk.block
        words = passing(block, (is_word,))
        targets = passing(block, (*self.targets, is_word))
        rank = block.remember("rank", lambda: _counts_before(block.mask(words)))
        before = block.remember(
            ("before", self.targets), lambda: _counts_before(block.mask(targets).take(words))
        )
        sentence_ranks = block.remember("sentence ranks", lambda: rank.take(block.sentence_starts))

        def ranges(rows: Rows) -> tuple[Array, Array]:
            here, sentence = rank.take(rows.current), block.sentence.take(rows.current)
            low, high = sentence_ranks.take(sentence), sentence_ranks.take(sentence + 1)
            return before.take((here + first).clip(low, high)), before.take(
                (here + (last + 1)).clip(low, high)
            )

        starts, ends = ranges(rows)
        if walk.crowded(int((ends - starts).sum())):
            rows = rows.distinct()
            starts, ends = ranges(rows)
            # The windows of one base overlap. Each keeps only what the one before it lacks.
            same = rows.base[1:] == rows.base[:-1]
            if rows.split is not None:
                same &= rows.split[1:] == rows.split[:-1]
            starts[1:] = np.where(same, np.maximum(starts[1:], ends[:-1]), starts[1:])
            walk.allow(int((ends - starts).sum()))
        return rows.spread(starts, ends - starts, targets)


def _counts_before(mask: Array) -> Array:
    counts = np.zeros(len(mask) + 1, np.int64)
    np.cumsum(mask, out=counts[1:])
    return counts


@dataclass(eq=False)
class ChainStep(Step):
    steps: tuple[Step, ...]

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        fronts = [front]
        for step in self.steps:
            if not (fronts := walk.follow(step, fronts)):
                break
            fronts = walk.gathered(fronts)
        return fronts


@dataclass(eq=False)
class EitherStep(Step):
    steps: tuple[Step, ...]

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        reached: list[Front] = []
        for step in self.steps:
            reached = walk.add(reached, walk.follow(step, [front]))
        return walk.gathered(reached)


@dataclass(eq=False)
class RepeatStep(Step):
    step: Step
    least: int
    most: int

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        fronts = [front]
        reached = fronts if self.least == 0 else []
        for times in range(1, self.most + 1):
            if not (fronts := walk.gathered(walk.follow(self.step, fronts))):
                break
            if times >= self.least:
                reached = walk.add(reached, fronts)
        return walk.gathered(reached)
