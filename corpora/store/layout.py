"""Where a version's tokens lie in its segments.

A segment is the index of some texts, with its own numbers for positions, entries and words. A version reads
its segments one after the other, without the texts that have been removed since.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import numpy as np

from corpora.base.arrays import Array, offsets, spans
from corpora.base.spliced import spliced
from corpora.store.tokens import TokenIndex


@dataclass(frozen=True, eq=False)
class Segment:
    """The maps are None where the segment is the whole version."""

    key: UUID
    index: TokenIndex
    runs: Array  # of the tokens that count: rows of their own starts, lengths, and starts in the version
    entries: Array | None = None  # from its own to the version's; 0 for one that only removed texts have
    words: Array | None = None  # likewise, but -1
    own_words: Array | None = None  # from the version's to its own, or -1

    @cached_property
    def is_complete(self) -> bool:
        """Whether none of its texts has been removed."""
        return int(self.runs[1].sum()) == len(self.index.tokens)

    @cached_property
    def removed(self) -> Array:
        """The own positions that do not count."""
        starts, ends = (
            np.append(0, self.runs[0] + self.runs[1]),
            np.append(self.runs[0], len(self.index.tokens)),
        )
        return spans(starts, ends - starts)

    def word_numbers(self, words: Array) -> Array:
        """Its own numbers for the version's words, or -1."""
        return words if self.own_words is None else self.own_words.take(words)

    def placed(self, positions: Array) -> tuple[Array, Array | slice]:
        """Where its own positions stand in the version, and which of them do at all."""
        starts, lengths, places = self.runs
        if self.is_complete:
            return positions + places[:1].sum(), slice(None)
        run = starts.searchsorted(positions, "right") - 1
        kept = np.flatnonzero((run >= 0) & (positions < (starts + lengths).take(run)))
        return positions.take(kept) + (places - starts).take(run.take(kept)), kept


@dataclass(frozen=True, eq=False)
class Layout:
    segments: list[Segment]

    @classmethod
    def of_one(cls, key: UUID, index: TokenIndex) -> "Layout":
        return cls([Segment(key, index, np.array([[0], [len(index.tokens)], [0]]))])

    @property
    def is_plain(self) -> bool:
        """Whether the version is its own only segment."""
        return len(self.segments) == 1 and self.segments[0].words is None

    @cached_property
    def runs(self) -> Array:
        """Rows of each run's segment, its start there and its length."""
        sizes = [each.runs.shape[1] for each in self.segments]
        return np.vstack(
            [np.arange(len(sizes)).repeat(sizes), np.hstack([s.runs[:2] for s in self.segments])]
        )

    def column(self, of: Callable[[Segment], Array], codes: list[Array | None] | None = None) -> Array:
        """Reads the segments' arrays with a value per token as one. `codes` renumber their values."""
        sources = list(map(of, self.segments))
        if self.is_plain:
            return sources[0]
        dtype = np.result_type(*sources, *(each for each in codes or () if each is not None))
        codes = [each if each is None else each.astype(dtype, copy=False) for each in codes or ()]
        return spliced(sources, self.runs, dtype, codes=codes)

    def split(self, positions: Array) -> Iterator[tuple[Segment, Array | slice, Array]]:
        """Each segment that has some of these positions, which of them, and its own numbers for them."""
        if self.is_plain:
            yield self.segments[0], slice(None), positions
            return
        numbers, own_starts, lengths = self.runs
        starts = offsets(lengths)
        run = starts[1:].searchsorted(positions, "right")
        own, number = positions + (own_starts - starts[:-1]).take(run), numbers.take(run)
        for each in np.flatnonzero(np.bincount(number)).tolist():
            rows = np.flatnonzero(number == each)
            yield self.segments[each], rows, own.take(rows)
