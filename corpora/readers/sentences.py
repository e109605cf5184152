"""Where the sentences of vertical text and XML begin: by their structure, or else by their stops."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpora.base import limits
from corpora.base.arrays import Array, Coded, Strings, positions_in

# What a row of a file is. A BREAK ends a sentence unless that is marked. From OPEN on, all do.
WORD, OTHER, GLUE, LINK, HEADING, BREAK, OPEN, CLOSE, TEXT_TAG = range(9)
STOPS = (".", "!", "?", "。", "！", "？", "؟", "।")
# Where a file marks no sentences and has no stops either.
LONGEST_UNMARKED_SENTENCE = 500
# An unfinished sentence waits for the next block, unless that would grow without bounds.
_WAITING_ROWS, _WAITING_BYTES = 10 * limits.SENTENCE_WORDS, limits.LINE_BYTES


@dataclass(frozen=True)
class Sentences:
    """The finished sentences of a block of rows."""

    rows: Array  # of each word
    bounds: Array  # each sentence's first word, and one past the end
    of_word: Array  # each word's sentence
    stretches: Array  # for each row, how often the structure has ended a sentence so far
    rest: int  # the row from which on the block must be read again, with the next one
    marked: bool  # whether that row is in a marked sentence

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def numbers(self) -> Array:
        """Each word's number in its sentence."""
        return np.arange(1, len(self.rows) + 1) - self.bounds[self.of_word]

    def anywhere(self, holds: Array) -> Array:
        """For each word, whether this holds for any word of its sentence."""
        return np.bincount(self.of_word[holds], minlength=len(self)).astype(bool)[self.of_word]

    def words_named(self, names: Strings, wanted: Strings, sentences: Array) -> Array:
        """The word that has each wanted name in the given sentence, or -1. Of two, it is the later."""
        coded = Coded.of(pa.concat_arrays([names, wanted]))
        keys = np.append(self.of_word, sentences) * len(coded.values) + coded.codes
        # Turned round, since a search finds the first of equals.
        order = np.argsort(keys[: len(names)], kind="stable")[::-1]
        return np.append(order, -1)[positions_in(-keys[order], -keys[len(names) :])]


def _next(holds: Array) -> Array:
    """For each place and for the end, the nearest place from there on where this holds, or else the end."""
    places = np.append(np.flatnonzero(holds), len(holds))
    return np.repeat(places, np.diff(places, prepend=-1))


def find_sentences(
    kinds: Array,
    size: int,
    marked: bool,
    is_last: bool,
    stops: Array | None,
    closers: Array | None = None,
    firsts: Array | None = None,
) -> Sentences:
    """`kinds` is by row, and `size` the rows' bytes. The last three arrays are by word.

    An unmarked sentence ends after one of the `stops` and the `closers` that follow it.
    Any sentence ends before one of the `firsts`.
    """
    tells = kinds >= OPEN
    inside = np.append(marked, kinds[tells] == OPEN)[np.cumsum(tells)]
    breaks = tells | ((kinds == BREAK) & ~inside)
    stretches, rows = np.cumsum(breaks), np.flatnonzero(kinds == WORD)
    opens = np.diff(stretches[rows], prepend=-1) > 0

    # For each word, where a sentence that began with it would end.
    at = np.arange(len(rows))
    ends = np.minimum(_next(opens if firsts is None else opens | firsts)[1:], at + limits.SENTENCE_WORDS)
    if stops is not None and (unmarked := ~inside[rows]).any():
        stopped = np.minimum(_next(stops)[:-1] + 1, len(rows))
        stopped = stopped if closers is None else _next(~closers)[stopped]
        ends = np.where(unmarked, np.minimum.reduce([ends, stopped, at + LONGEST_UNMARKED_SENTENCE]), ends)
    bounds = [0]
    while bounds[-1] < len(rows):
        bounds.append(ends.item(bounds[-1]))

    rest = int(np.flatnonzero(breaks).max(initial=0))
    if len(rows) and not opens[bounds[-2]]:
        rest = max(rest, int(rows[bounds[-2]]))
    if is_last or len(kinds) - rest > _WAITING_ROWS or size > _WAITING_BYTES:
        rest = len(kinds)
    elif len(rows) and rest <= rows[-1]:
        bounds.pop()
    of_word = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    marked = bool(inside[min(rest, len(kinds) - 1)]) if len(kinds) else marked
    return Sentences(rows[: bounds[-1]], np.array(bounds), of_word, stretches, rest, marked)
