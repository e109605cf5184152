"""Finds the token pairs of a grammar's types, for the build, the concordance and the editor alike."""

import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from collocations.grammar import syntax
from collocations.grammar.block import Block
from collocations.grammar.compiler import Compiler
from collocations.grammar.grammars import CollocationType, Grammar
from collocations.grammar.rows import NO_ROWS, Rows
from collocations.grammar.trails import shortest_trail
from collocations.grammar.walk import Start, Step, TooMany, Walk
from corpora.base.arrays import Array
from corpora.store.tokens import Lexicon, Tokens

BATCH_PAIRS = 1_000_000


@dataclass(frozen=True)
class Matches:
    """Token positions, as int64, with the bases ascending."""

    type: CollocationType
    base: Array
    collocate: Array
    split: Array | None  # ids for `Matcher.split_name`

    def __len__(self) -> int:
        return len(self.base)


class Matcher:
    """A grammar over one lexicon. Each type is compiled when first needed. Threads may share it."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon, batch_pairs: int = BATCH_PAIRS) -> None:
        self.grammar = grammar
        self._batch_pairs = batch_pairs
        self._compiler = Compiler(lexicon, grammar.joins, grammar.cased)
        self._compiled: dict[str, Step] = {}
        self._lock = threading.Lock()

    def match(
        self, tokens: Tokens, keys: Collection[str] | None = None, bases: Array | None = None
    ) -> Iterator[Matches]:
        """Each pair comes once per type and split word. A type may come in several batches, or in none.

        `bases` says of each token whether its pairs are wanted.
        """
        start = Start() if bases is None else Start((lambda _, positions: bases.take(positions),))
        wanted = None if keys is None else {self.grammar.type(key).key for key in keys}
        block = Block(tokens)
        whole = Walk(block, 0, block.size, self._batch_pairs)
        for type in self.grammar.types:
            if wanted is None or type.key in wanted:
                for rows in self._batches(self._step(type), start, whole):
                    if len(rows):
                        yield Matches(type, rows.base, rows.current, rows.split)

    def split_name(self, split: int) -> str:
        return self._compiler.splits.names[split]

    def split_id(self, name: str) -> int:
        """The id under which this lower-case split word comes, now or later."""
        return self._compiler.splits.id(name)

    def paths(self, type_key: str, tokens: Tokens, base: int, collocate: int) -> list[int]:
        """The tokens on the shortest matching way from base to collocate, in that order. Empty if none."""
        path = _path(self.grammar.type(type_key))
        sentence = int(tokens.sentence_of(np.array([base]))[0])
        start = int(tokens.sentence_starts[sentence])
        block = Block(tokens.sentences(sentence, sentence + 1))
        with self._lock:
            trail = shortest_trail(self._compiler, path, block, int(base) - start, int(collocate) - start)
        return [start + position for position in trail]

    def _step(self, type: CollocationType) -> Step:
        with self._lock:
            if type.key not in self._compiled:
                self._compiled[type.key] = self._compiler.step(_path(type))
            return self._compiled[type.key]

    def _batches(self, step: Step, start: Start, whole: Walk) -> Iterator[Rows]:
        """Pairs with different bases differ, so any run of bases can be matched on its own."""
        block, first, width = whole.block, 0, whole.end
        while first < block.size:
            end = min(first + width, block.size)
            try:
                rows = _pairs(
                    step, start, whole if end - first == block.size else Walk(block, first, end, whole.limit)
                )
            except TooMany:
                if end - first > 1:
                    width = max((end - first) // 3, 1)
                    continue
                yield from self._one_base(step, start, block, first)
            else:
                yield rows
                if len(rows) < whole.limit / 8:
                    width += width // 4 + 1
            first = end

    def _one_base(self, step: Step, start: Start, block: Block, base: int) -> Iterator[Rows]:
        """With one split word, a base has at most one partial match for each token of its sentence."""
        sentence = block.sentence[base]
        length = int(block.sentence_starts[sentence + 1] - block.sentence_starts[sentence])
        limit = max(self._batch_pairs, length)
        shares = [(1, 0)]
        while shares:
            parts, part = shares.pop()
            try:
                yield _pairs(step, start, Walk(block, base, base + 1, limit, parts, part))
            except TooMany:
                shares += [(2 * parts, part), (2 * parts, part + parts)]


def _path(type: CollocationType) -> syntax.Path:
    paths = [rule.path for rule in type.rules]
    return syntax.Either((*paths, *(map(syntax.reverse, paths) if type.symmetric else ())))


def _pairs(step: Step, start: Start, walk: Walk) -> Rows:
    # What is still at its start has taken no step, and a word does not collocate with itself.
    found = [front for front in walk.follow(step, [start]) if isinstance(front, Rows)]
    rows = walk.merged(found) if found else NO_ROWS
    return rows.where(rows.base != rows.current).distinct()
