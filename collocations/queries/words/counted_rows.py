"""The rows of some tokens' own sketch, counted from the index of matches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, Cells, partners, samples, sides
from collocations.counting.pairs import BEFORE, DISTANCE, FARTHEST, FIELDS, TEXTS
from collocations.counting.selection import STRETCH_TOKENS
from collocations.databases.match_index import check_size, evenly, links_of, words_at
from collocations.databases.tables import TABLE_FIELDS, Tables
from corpora.base.arrays import Array, distinct, offsets, positions_in, run_starts, stable_order
from corpora.store.vocabulary import Unit


def row_keys(cells: Cells) -> Array:
    """They tell a headword's rows apart."""
    return cells[:, COLUMN].astype(np.int64) << 32 | partners(cells)


@dataclass(frozen=True)
class Linked:
    """Links that lead from the tokens of some occurrences to other tokens."""

    occurrence: Array
    slot: Array  # which of its tokens
    column: Array
    other: Array  # the other token's position
    word: Array  # and its word

    @classmethod
    def of(cls, tables: Tables, occurrences: Array, unit: Unit) -> "Linked":
        positions = occurrences.reshape(-1)
        check_size(tables, positions)
        origin, column, offset = links_of(tables, positions)
        other = positions.take(origin) + offset
        occurrence, slot = np.divmod(origin, occurrences.shape[1])
        return cls(occurrence, slot, column.astype(np.int64), other, words_at(tables, other, unit))

    def __getitem__(self, which: Array) -> "Linked":
        return Linked(*(each.take(which) for each in vars(self).values()))

    def in_rows(self, place: Array) -> tuple["Linked", Array]:
        """Sorted by `place` and word, and where each run of the same begins."""
        order = stable_order(self.word)
        order = order.take(stable_order(place.take(order)))
        return self[order], run_starts(place.take(order) << 32 | self.word.take(order))


def tally(tables: Tables, occurrences: Array, linked: Linked, starts: Array) -> tuple[Array, Array, Array]:
    """For each run of links: its cofreq, its texts and its stretches."""
    index, bounds = tables.index, np.append(starts, len(linked.other))
    sentence = tables.sentence_of(occurrences[:, 0])
    text = index.tokens.sentence_starts.take(index.text_starts.take(index.text_of(sentence)))
    stretch = text + (index.tokens.sentence_starts.take(sentence) - text) // STRETCH_TOKENS

    def different(values: Array) -> Array:
        changes = np.zeros(len(linked.other), bool)
        changes[run_starts(values.take(linked.occurrence))] = changes[starts] = True
        return np.diff(offsets(changes).take(bounds))

    return np.diff(bounds), different(text), different(stretch)


def pair_cells(tables: Tables, unit: Unit, word: int, keys: Array) -> Cells:
    """For each of these ascending keys, the cell of the word in all its uses."""
    for least in (FREQUENT, 1):  # What recurs in some uses is mostly frequent in all.
        cells = tables.cells(word, unit, least)
        place = positions_in(keys, row_keys(cells))
        rows = np.flatnonzero(place >= 0)
        if len(rows) == len(keys):
            break
    return cells.take(rows.take(place.take(rows).argsort()), axis=0)


def in_place_of_word(
    tables: Tables, unit: Unit, cells: Cells, counts: Sequence[Array], totals: Sequence[Array]
) -> Cells:
    """Puts some uses in their word's place: the partner's total and N stay as they are.

    `counts` are the rows' and `totals` their columns', each by tokens and by spread.
    """
    is_collocate, cells = sides(cells) == 1, cells.astype(np.int64)
    for by_spread, (o11, r1, c1) in enumerate(TABLE_FIELDS):
        size = tables.sizes(unit)[by_spread].take(samples(cells))
        partner = np.where(is_collocate, cells[:, r1], cells[:, c1])
        # The bounds matter only where uses share tokens.
        observed = np.minimum(counts[by_spread], partner)
        total = np.minimum(totals[by_spread], size - partner + observed)
        cells[:, o11] = observed
        cells[:, r1], cells[:, c1] = np.where(is_collocate, (partner, total), (total, partner))
    return cells.astype(np.uint32)


@dataclass(frozen=True)
class CountedRows:
    cells: Cells  # Each names, in the headword's place, the word of the token that has its first link.
    keys: Array  # ascending
    bounds: Array  # of each cell's links
    linked: Linked

    def hits(self, occurrences: Array, cells: Cells, most: int) -> tuple[Array, Array]:
        """As `Headword.hits`."""
        row = self.keys.searchsorted(row_keys(cells))
        rank, cell = evenly(self.bounds.take(row + 1) - self.bounds.take(row), most)
        linked = self.linked[self.bounds.take(row).take(cell) + rank]
        tokens = occurrences.take(linked.occurrence, axis=0)
        is_own = np.arange(tokens.shape[1]) == linked.slot[:, None]
        pair = np.column_stack([tokens[is_own], linked.other])
        pair = np.where(sides(cells).take(cell)[:, None], pair[:, ::-1], pair)
        return np.hstack([pair, tokens[~is_own].reshape(len(tokens), tokens.shape[1] - 1)]), cell


def count_rows(tables: Tables, occurrences: Array, head: int, unit: Unit) -> CountedRows:
    """`occurrences` are rows of token positions, in the order of their sentences. `head` is a word id."""
    slot = int((words_at(tables, occurrences, unit) == head).sum(axis=0).argmax())
    linked = _outward(occurrences, slot, Linked.of(tables, occurrences, unit))
    linked, starts = linked.in_rows(linked.column)
    cofreq, texts, spread = tally(tables, occurrences, linked, starts)
    own, column = occurrences[linked.occurrence, linked.slot], linked.column.take(starts)
    keys, words = column << 32 | linked.word.take(starts), words_at(tables, own.take(starts), unit)

    cells = np.zeros((len(keys), FIELDS), np.uint32)
    for word in distinct(words).tolist():
        cells[words == word] = pair_cells(tables, unit, word, keys[words == word])
    totals = [np.bincount(column, each).take(column) for each in (cofreq, spread)]
    cells = in_place_of_word(tables, unit, cells, (cofreq, spread), totals)
    row = np.arange(len(keys)).repeat(cofreq)
    offset = np.where(sides(cells).take(row), own - linked.other, linked.other - own)
    cells[:, TEXTS] = texts
    cells[:, BEFORE] = np.bincount(row, offset < 0)
    cells[:, DISTANCE] = np.bincount(row, np.minimum(abs(offset), FARTHEST))
    return CountedRows(cells, keys, offsets(cofreq), linked)


def _outward(occurrences: Array, head_slot: int, linked: Linked) -> Linked:
    """Without the links within a phrase. A token that several of its words are linked to counts once."""
    outside = np.logical_and.reduce([linked.other != each.take(linked.occurrence) for each in occurrences.T])
    # In "human rights", the place of the noun that "human" describes is taken.
    place = linked.column * occurrences.shape[1] + linked.slot
    taken = np.bincount(place, ~outside & (linked.slot != head_slot)) > len(occurrences) / 2
    linked = linked[np.flatnonzero(outside & ~taken.take(place))]
    order = stable_order(linked.other)
    order = order.take(stable_order(linked.column.take(order)))
    first = np.zeros(len(order), bool)
    for values in (linked.column, linked.other, linked.occurrence):
        first[order.take(run_starts(values.take(order)))] = True
    return linked[np.flatnonzero(first)]
