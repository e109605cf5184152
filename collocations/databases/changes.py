"""Which texts a build must count, and which it must take away from its predecessor's counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpora.base.arrays import Array, positions_in, spans
from corpora.store.tokens import TokenIndex


@dataclass(frozen=True)
class Choice:
    """The sentences that a database counts. All arrays but `chosen` are per text of the index."""

    index: TokenIndex
    chosen: Array | None  # None stands for all

    @cached_property
    def sentences(self) -> Array:
        return np.diff(self.index.text_starts)

    @cached_property
    def tokens(self) -> Array:
        return np.diff(self.index.tokens.sentence_starts.take(self.index.text_starts))

    @cached_property
    def counted(self) -> Array:
        """How many sentences."""
        if self.chosen is None:
            return self.sentences
        return np.add.reduceat(self.chosen, self.index.text_starts[:-1], dtype=np.int64)

    def has_words_of(self, other: "Choice") -> bool:
        """Whether the same rules apply to both. Two of them depend on what the whole corpus has."""
        ours, theirs = self.index, other.index
        return (ours.reflexives, ours.mapped_tags) == (theirs.reflexives, theirs.mapped_tags)

    def texts_beyond(self, other: "Choice") -> Array:
        """Those that are counted here, and not in just the same way there."""
        order = other.index.text_ids.argsort()
        theirs = positions_in(other.index.text_ids.take(order), self.index.text_ids)
        ours = np.flatnonzero(theirs >= 0)
        theirs = order.take(theirs.take(ours))
        # A text grows when a passage that was set aside gets parsed after all.
        same = self.tokens[ours] == other.tokens[theirs]
        same &= (self.sentences[ours] == other.sentences[theirs]) & (
            self.counted[ours] == other.counted[theirs]
        )
        if self.chosen is not None and other.chosen is not None:
            partly = np.flatnonzero(same & (self.counted[ours] % self.sentences[ours] > 0))
            sizes = self.sentences[ours[partly]]
            here = self.chosen.take(spans(self.index.text_starts[ours[partly]], sizes))
            there = other.chosen.take(spans(other.index.text_starts[theirs[partly]], sizes))
            same[partly.repeat(sizes)[here != there]] = False
        beyond = self.counted > 0
        beyond[ours[same]] = False
        return np.flatnonzero(beyond)
