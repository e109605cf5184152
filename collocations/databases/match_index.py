"""Every match of a build, by token and by pair, so that hits are looked up and never searched for."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from collocations.counting import selection
from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.columns import column_of, side_of
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE
from collocations.databases.tables import Tables
from collocations.grammar import Matches
from corpora.base.arrays import Array, distinct, offsets, run_starts, spans, stable_order
from corpora.base.errors import UserError
from corpora.base.parallel import in_threads
from corpora.store.cache import derived, stored
from corpora.store.cache_folders import allocate
from corpora.store.vocabulary import Unit

MOST_LINKS = 12_000_000
_FEW_TOKENS = 5_000
_TOKENS_AT_ONCE = 1 << 19
_LOW = np.uint64(0xFFFFFFFF)


@dataclass(frozen=True)
class Links:
    """A match is kept under both its tokens, as a pair is under both its words."""

    starts: Array  # per token, and one past the end
    column: Array  # as in a cell
    offset: Array  # to the other token

    def of(self, positions: Array) -> tuple[Array, Array]:
        """The links of these tokens, and for each an index into `positions`."""
        starts = self.starts.take(positions).astype(np.int64)
        sizes = self.starts.take(positions + 1) - starts
        return spans(starts, sizes), np.arange(len(positions)).repeat(sizes)


@dataclass(frozen=True)
class _LinksOfSlice(Links):
    tables: Tables

    def of(self, positions: Array) -> tuple[Array, Array]:
        counted = _counted(self.tables, positions)
        link, origin = super().of(positions.take(counted))
        return link, counted.take(origin)


def _counted(tables: Tables, positions: Array) -> Array:
    """Indexes of those that lie in a slice."""
    assert tables.chosen is not None
    return np.flatnonzero(tables.chosen.take(tables.sentence_of(positions)))


def links(tables: Tables) -> Links:
    index = _links(tables.whole)
    return index if tables is tables.whole else _LinksOfSlice(**vars(index), tables=tables)


def check_size(tables: Tables, positions: Array) -> None:
    """Only a wide window links so many words."""
    starts = links(tables).starts
    if len(positions) > _FEW_TOKENS and (starts[positions + 1] - starts[positions]).sum() > MOST_LINKS:
        raise UserError(
            f"These words have more than {MOST_LINKS:,} links to others, too many to follow. "
            "Use a database with a narrower window, or one built from dependencies."
        )


def words_at(tables: Tables, positions: Array, unit: Unit) -> Array:
    tokens = tables.index.tokens
    return tokens.lexicon.words(unit).take(tokens.entry.take(positions))


def follow(
    tables: Tables, positions: Array, column: Array | int, word: Array | int, unit: Unit
) -> tuple[Array, Array]:
    """The tokens with this word that are linked in this column, and for each an index into `positions`."""
    index = links(tables)
    link, origin = index.of(positions)
    kept = np.flatnonzero(
        index.column.take(link) == (column if np.isscalar(column) else np.take(column, origin))
    )
    link, origin = link.take(kept), origin.take(kept)
    other = positions.take(origin) + index.offset.take(link)
    same = words_at(tables, other, unit) == (word if np.isscalar(word) else np.take(word, origin))
    return other[same], origin[same]


def evenly(sizes: Array, most: int) -> tuple[Array, Array]:
    """Up to `most` numbers below each size, evenly spaced, and for each an index into `sizes`."""
    taken = np.minimum(sizes, most)
    group = np.arange(len(sizes)).repeat(taken)
    rank = np.arange(len(group)) - offsets(taken).take(group)
    return (2 * rank + 1) * sizes.take(group) // (2 * taken.take(group)), group


def pair_hits(tables: Tables, cells: Cells, unit: Unit, most: int = 1 << 30) -> tuple[Array, Array]:
    """Rows of a base's and a collocate's position, and each row's cell.

    A cell with more than `most` hits gives about so many, from all over the corpus.
    """
    keys, column = pair_postings(tables.whole, unit), cells[:, COLUMN] & ~np.uint32(1)
    hashes = _hashes(cells[:, BASE], cells[:, COLLOCATE], column)
    if tables is not tables.whole:
        keys = keys.take(spans(*_runs_of(keys, distinct(hashes))))
        keys = keys.take(_counted(tables, (keys & _LOW).view(np.int64)))
    first, sizes = _runs_of(keys, hashes)
    numbers, cell = evenly(sizes, most)
    if len(shared := np.flatnonzero(sizes != cells[:, COFREQ])):
        # Another pair has the same hash, and might crowd this one out of a sample.
        alone = np.flatnonzero(~np.isin(cell, shared))
        every, group = evenly(sizes[shared], 1 << 30)
        numbers, cell = np.append(numbers[alone], every), np.append(cell[alone], shared[group])
    found = cell << 32 | (keys.take(first.take(cell) + numbers) & _LOW).view(np.int64)
    if len(shared):
        found = np.sort(found[words_at(tables, found & 0xFFFFFFFF, unit) == cells[found >> 32, BASE]])
    found = found.take(run_starts(found))
    base, cell = found & 0xFFFFFFFF, found >> 32
    collocate, origin = follow(tables, base, column.take(cell), cells[:, COLLOCATE].take(cell), unit)
    return np.stack([base.take(origin), collocate], axis=1), cell.take(origin)


def _runs_of(keys: Array, hashes: Array) -> tuple[Array, Array]:
    first = keys.searchsorted(hashes)
    return first, keys.searchsorted(hashes | _LOW, "right") - first


def _hashes(base: Array, collocate: Array, column: Array) -> Array:
    """In the upper 32 bits."""
    mixed = np.zeros(len(base), np.uint64)
    for part in (base, collocate, column):
        mixed += part.astype(np.uint64)
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed & ~_LOW


@derived
def _samples_of(tables: Tables, key: str) -> Array:
    """A type's samples, by the matcher's number for the split word."""
    found = {
        0 if each.preposition is None else tables.matcher.split_id(each.preposition): each.sample
        for each in tables.samples
        if each.type.key == key
    }
    samples = np.zeros(max(found, default=0) + 1, np.int64)
    samples[list(found)] = list(found.values())
    return samples


def _block_links(tables: Tables, sentences: tuple[int, int]) -> tuple[slice, Array, Array, Array]:
    """The run's tokens, the number of links of each, and their columns and offsets."""
    whole = tables.index.tokens
    start, end = whole.sentence_starts[list(sentences)].tolist()
    tokens, numbers = selection.block(whole, *sentences, tables.chosen)
    blank = selection.blank_entries(whole.lexicon)

    def both_ways(found: Matches) -> Array:
        samples = _samples_of(tables, found.type.key)
        sample = samples.take(np.zeros(len(found), int) if found.split is None else found.split, mode="clip")
        column = column_of(sample)
        rows = np.stack([found.base, column, found.collocate - found.base])
        if blank is not None:
            rows = rows[:, ~(blank[tokens.entry[found.base]] | blank[tokens.entry[found.collocate]])]
        # A symmetric type has matched in both orders.
        return rows if found.type.symmetric else np.hstack([rows, [rows[0] + rows[2], rows[1] + 1, -rows[2]]])

    token, column, offset = np.hstack([np.zeros((3, 0), int), *map(both_ways, tables.matcher.match(tokens))])
    if len(tokens) < end - start:
        token = whole.positions(numbers).take(token) - start
    order = stable_order(token)
    sizes = np.bincount(token, minlength=end - start)
    return slice(start, end), sizes, column.take(order), offset.take(order)


@stored("links", format=1)
def _links(tables: Tables) -> Links:
    tokens = tables.index.tokens
    ways = [1 if sample.type.symmetric else 2 for sample in tables.samples]
    total = int(tables.summary.sizes[0, 0] @ np.array(ways, np.int64))
    longest = int(np.diff(tokens.sentence_starts).max(initial=1))
    index = Links(
        allocate("starts", np.uint32 if total < 1 << 32 else np.int64, len(tokens) + 1),
        allocate("column", np.uint16 if len(ways) < 1 << 15 else np.uint32, total),
        allocate("offset", np.int16 if longest < 1 << 15 else np.int32, total),
    )
    at = 0
    for run, sizes, column, offset in in_threads(
        partial(_block_links, tables), selection.block_ranges(tokens)
    ):
        index.starts[run.start + 1 : run.stop + 1] = at + sizes.cumsum()
        index.column[at : at + len(column)], index.offset[at : at + len(column)] = column, offset
        at += len(column)
    return index


@stored("pair-postings", format=2)
def pair_postings(tables: Tables, unit: Unit) -> Array:
    """Sorted keys: a pair's hash << 32 | the position of its base."""
    index, size = links(tables), len(tables.index.tokens)

    def block_keys(first: int) -> Array:
        bounds = index.starts[first : first + _TOKENS_AT_ONCE + 1].astype(np.int64)
        column, offset = (each[bounds[0] : bounds[-1]] for each in (index.column, index.offset))
        forward = np.flatnonzero(side_of(column) == 0)
        base = np.arange(first, first + len(bounds) - 1).repeat(np.diff(bounds)).take(forward)
        collocates = words_at(tables, base + offset.take(forward), unit)
        return _hashes(words_at(tables, base, unit), collocates, column.take(forward)) | base.view(np.uint64)

    keys, at = allocate("array", np.uint64, int(tables.sizes(unit)[0].sum())), 0
    for some in in_threads(block_keys, range(0, size, _TOKENS_AT_ONCE)):
        keys[at : at + len(some)] = some
        at += len(some)
    keys.sort()
    return keys
