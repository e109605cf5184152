"""The compiled parts of a rule. Each takes all partial matches one step further at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from collocations.grammar.block import Block, Labels
from collocations.grammar.rows import NO_ROWS, Rows
from collocations.grammar.syntax import Window
from collocations.grammar.walk import Front, Start, Step, Walk, WordTest, passing
from corpora.base.arrays import Array, offsets
from corpora.base.tags import UPOS

_PUNCT = UPOS.index("PUNCT")


@dataclass(eq=False)
class TestStep:
    test: WordTest

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        if isinstance(front, Start):
            return [Start((*front.tests, self.test))]
        return [front.where(self.test(walk.block, front.current))]


@dataclass(eq=False)
class SideStep:
    side: int

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        if isinstance(front, Start):
            return []
        return [front.where(front.current > front.base if self.side > 0 else front.current < front.base)]


@dataclass(eq=False)
class SplitStep:
    split_ids: Callable[[Block, Array], Array]

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        rows = walk.rows(front)
        return [walk.with_split(rows, self.split_ids(walk.block, rows.current))]


@dataclass(eq=False)
class EdgeStep:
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
        rows = walk.narrowed(start, Rows(dependents, heads) if self.to_head else Rows(heads, dependents))
        if self.to_head:
            rows = self._split(walk, rows, rows.base)
        return rows if walk.anchored else walk.begin(rows.base, rows.current)

    def _up(self, walk: Walk, rows: Rows) -> Rows:
        block = walk.block
        rows = rows.where(self.labels.holds(block.deprel.take(rows.current)))
        if not len(rows.current):
            return NO_ROWS
        rows = self._split(walk, rows, rows.current)
        moves = block.head.take(rows.current)
        wanted = moves > 0 if self.head_side > 0 else moves < 0 if self.head_side < 0 else moves
        return Rows(rows.base, rows.current + moves, rows.split).where(wanted)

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
        return rows.branch(first, counts, dependents)


@dataclass(eq=False)
class SisterStep:
    labels: Labels
    side: int

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        if isinstance(front, Start):
            rows = walk.narrowed(front, Rows(*[walk.block.edges(self.labels, 0)[0]] * 2))
            front = walk.begin(rows.base, rows.current)
        moves = walk.block.sisters(self.labels, self.side).take(front.current)
        return [Rows(front.base, front.current + moves, front.split).where(moves)]


def is_word(block: Block, positions: Array) -> Array:
    return block.upos.take(positions) != _PUNCT


@dataclass(eq=False)
class WindowStep:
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
        rank = block.remember("rank", lambda: offsets(block.mask(words)))
        before = block.remember(("before", self.targets), lambda: offsets(block.mask(targets).take(words)))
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
        return rows.branch(starts, ends - starts, targets)


@dataclass(eq=False)
class ChainStep:
    steps: tuple[Step, ...]

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        fronts = [front]
        for step in self.steps:
            if not (fronts := walk.follow(step, fronts)):
                break
            fronts = walk.gathered(fronts)
        return fronts


@dataclass(eq=False)
class EitherStep:
    steps: tuple[Step, ...]

    def follow(self, walk: Walk, front: Front) -> list[Front]:
        reached: list[Front] = []
        for step in self.steps:
            reached = walk.add(reached, walk.follow(step, [front]))
        return walk.gathered(reached)


@dataclass(eq=False)
class RepeatStep:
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
