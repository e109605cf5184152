"""Sentences that are being matched, and what has been worked out about them so far."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from corpora.base.arrays import Array, run_starts
from corpora.store.tokens import Tokens

T = TypeVar("T")
NO_POSITIONS = np.zeros(0, np.int64)

# Remembered results may take this many bytes per token; past that they are worked out again.
_BYTES_PER_TOKEN = 160
_FEW_LABELS = 6


@dataclass(frozen=True, eq=False)
class Labels:
    """Some labels of one lexicon, or some tags."""

    wanted: Array  # per label
    ids: tuple[int, ...]

    @classmethod
    def of(cls, wanted: Array) -> "Labels":
        return cls(wanted, tuple(np.flatnonzero(wanted).tolist()))

    def holds(self, values: Array) -> Array:
        # A few comparisons are quicker than one look-up.
        if not 0 < len(self.ids) <= (_FEW_LABELS if len(values) > 1000 else 1):
            return self.wanted.take(values)
        found = values == self.ids[0]
        for label in self.ids[1:]:
            found |= values == label
        return found


class Block:
    def __init__(self, tokens: Tokens) -> None:
        # A memory map's subclass slows every small operation.
        self.entry, self.upos = np.asarray(tokens.entry), np.asarray(tokens.upos)
        self.deprel, self.head = np.asarray(tokens.deprel), np.asarray(tokens.head)
        self.sentence_starts = np.asarray(tokens.sentence_starts)
        self.size = len(tokens)
        self._known: dict[Hashable, Any] = {}
        self._room = _BYTES_PER_TOKEN * max(self.size, 10_000)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        found = self._known.get(key)
        if found is None:
            found = make()
            arrays: tuple[Any, ...] = found if isinstance(found, tuple) else (found,)
            size = sum(array.nbytes for array in arrays)
            if size > self._room:
                # Forgetting everything keeps what is in use from being worked out over and over.
                self._known, self._room = {}, _BYTES_PER_TOKEN * max(self.size, 10_000)
            self._known[key] = found
            self._room -= size
        return found

    def edges(self, labels: Labels, side: int) -> tuple[Array, Array]:
        """Dependents, ascending, and their heads. `side` is where the head stands."""

        def make() -> tuple[Array, Array]:
            if not labels.ids:
                return NO_POSITIONS, NO_POSITIONS
            found = labels.holds(self.deprel)
            found &= self.head > 0 if side > 0 else self.head < 0 if side < 0 else self.head != 0
            dependents = found.nonzero()[0]
            return dependents, dependents + self.head.take(dependents)

        return self.remember(("edges", labels.ids, side), make)

    def families(self, labels: Labels, side: int) -> tuple[Array, Array, Array, Array]:
        """Which tokens head such an edge; those heads; where their dependents start; the dependents."""

        def make() -> tuple[Array, Array, Array, Array]:
            dependents, heads = self.edges(labels, side)
            order = heads.argsort(kind="stable")
            heads = heads.take(order)
            starts = np.append(run_starts(heads), len(heads))
            return self.mask(heads), heads.take(starts[:-1]), starts, dependents.take(order)

        return self.remember(("families", labels.ids, side), make)

    def sisters(self, labels: Labels, side: int) -> Array:
        """Per token, the offset to the nearest such dependent of its head on that side, or 0."""

        def make() -> Array:
            dependents = self.families(labels, 0)[3]
            heads = dependents + self.head.take(dependents)
            pairs = (heads[1:] == heads[:-1]).nonzero()[0]
            here, there = (dependents.take(pairs), dependents.take(pairs + 1))[::side]
            offsets = np.zeros(self.size, np.int32)
            offsets[here] = there - here
            return offsets

        return self.remember(("sisters", labels.ids, side), make)

    def mask(self, positions: Array) -> Array:
        mask = np.zeros(self.size, bool)
        mask[positions] = True
        return mask

    @cached_property
    def sentence(self) -> Array:
        """Per token, the number of its sentence."""
        lengths = np.diff(self.sentence_starts)
        return np.arange(len(lengths), dtype=np.int32).repeat(lengths)

    @cached_property
    def inside(self) -> Array:
        """Per token, and one past the end: whether the token before it is in the same sentence."""
        inside = np.ones(self.size + 1, bool)
        inside[self.sentence_starts] = False
        return inside
