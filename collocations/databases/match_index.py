"""Every match of a build, by token and by pair, so that hits are looked up and never searched for.

Both are kept per segment and grammar, for all sentences. A build's choice of them is applied on reading.
"""

from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

import numpy as np

from collocations.counting import selection
from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.columns import column_of, sample_of, side_of
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE
from collocations.databases.pair_postings import PairPostings, store_pair_postings
from collocations.databases.tables import Tables
from collocations.databases.token_links import Links, SegmentLinks, VersionLinks, store_links
from collocations.grammar import Grammar, Matches
from collocations.models import Build
from corpora.base.arrays import Array, distinct, offsets, spans
from corpora.base.errors import UserError
from corpora.library.versions import layout, token_index
from corpora.store.cache import derived, grammar_key, stored
from corpora.store.cache_folders import Scope
from corpora.store.layout import Segment
from corpora.store.tokens import Tokens
from corpora.store.vocabulary import Unit

MOST_LINKS = 12_000_000
ALL_HITS = 1 << 30
_FEW_TOKENS = 5_000


@stored("links", format=2)
def _segment_links(scope: Scope, *, grammar: Grammar) -> SegmentLinks:
    """A match is kept under both its tokens, as a pair is under both its words."""
    whole = token_index(scope.version).tokens
    blank = selection.blank_entries(whole.lexicon)

    def both_ways(tokens: Tokens, found: Matches) -> tuple[Array, Array, Array, Array]:
        nothing = np.zeros(len(found), np.int64)
        split = nothing if found.split is None else found.split
        rows = np.stack([found.base, nothing, split, found.collocate - found.base])
        if blank is not None:
            rows = rows[:, ~(blank[tokens.entry[found.base]] | blank[tokens.entry[found.collocate]])]
        if not found.type.symmetric:  # which has matched in both orders
            rows = np.hstack([rows, [rows[0] + rows[3], rows[1] + 1, rows[2], -rows[3]]])
        return tuple(rows)

    return store_links("", whole, grammar, both_ways)


@stored("pair-postings", format=3)
def _pair_postings(scope: Scope, *, grammar: Grammar) -> PairPostings:
    return store_pair_postings(token_index(scope.version).tokens, _segment_links(scope, grammar=grammar))


@derived
def _grammar_key(tables: Tables) -> UUID:
    """Builds with the same grammar share what is kept under it."""
    keys = Build.objects.filter(pk=tables.build_id).values_list(grammar_key("grammar"), flat=True)
    if not keys:
        raise UserError("The database was rebuilt or deleted meanwhile. Try again.")
    return keys[0]


def _links_in(tables: Tables, segment_key: UUID) -> SegmentLinks:
    return _segment_links(Scope(segment_key, _grammar_key(tables.whole)), grammar=tables.grammar)


def pair_postings(tables: Tables, segment_key: UUID) -> PairPostings:
    """The segment may be one that a later build will have."""
    return _pair_postings(Scope(segment_key, _grammar_key(tables.whole)), grammar=tables.grammar)


@dataclass(frozen=True)
class _Numbers:
    """Between a segment's numbers and a build's."""

    columns: Array  # per code of the segment's links; any will do for a sample that the build lacks
    own_columns: Array  # per sample of the build, the segment's column of its bases, or -1


@derived
def _numbers(tables: Tables, segment_key: UUID) -> _Numbers:
    links = _links_in(tables, segment_key)
    own = {name: number for number, name in enumerate(links.samples)}
    found = np.array([own.get((each.type.key, each.preposition), -1) for each in tables.samples], np.int64)
    samples = np.zeros(len(own) + 1, np.uint32)
    samples[found] = np.arange(len(found))
    columns = column_of(samples.take(sample_of(links.column)), side_of(links.column))
    return _Numbers(columns, column_of(found).clip(min=-1))


def all_links(tables: Tables) -> VersionLinks:
    """Only for tokens in sentences that the database counts."""
    parts = layout(tables.version_key)
    keys = [segment.key for segment in parts.segments]
    columns = {key: _numbers(tables.whole, key).columns for key in keys}
    return VersionLinks(parts, {key: _links_in(tables.whole, key) for key in keys}, columns)


def links_of(tables: Tables, positions: Array) -> Links:
    if tables.chosen is None:
        return all_links(tables).of(positions)
    counted = _counted(tables, positions)
    found = all_links(tables).of(positions.take(counted))
    return found._replace(origin=counted.take(found.origin))


def _counted(tables: Tables, positions: Array) -> Array:
    """Indexes of those in the chosen sentences."""
    assert tables.chosen is not None
    return np.flatnonzero(tables.chosen.take(tables.sentence_of(positions)))


def check_size(tables: Tables, positions: Array) -> None:
    """Only a wide window links so many words."""
    if len(positions) > _FEW_TOKENS and all_links(tables).count(positions) > MOST_LINKS:
        raise UserError(
            f"These words have more than {MOST_LINKS:,} links to others, too many to follow. "
            "Use a database with a narrower window, or one built from dependencies."
        )


def words_at(tables: Tables, positions: Array, unit: Unit) -> Array:
    return _words(tables.index.tokens, positions, unit)


def _words(tokens: Tokens, positions: Array, unit: Unit) -> Array:
    return tokens.lexicon.words(unit).take(tokens.entry.take(positions))


def follow(
    tables: Tables, positions: Array, column: Array | int, word: Array | int, unit: Unit
) -> tuple[Array, Array]:
    """The tokens with this word that are linked in this column, and for each an index into `positions`."""
    return _follow(tables.index.tokens, positions, links_of(tables, positions), column, word, unit)


def _follow(
    tokens: Tokens, positions: Array, links: Links, column: Array | int, word: Array | int, unit: Unit
) -> tuple[Array, Array]:
    kept = np.flatnonzero(links.column == (column if np.isscalar(column) else np.take(column, links.origin)))
    origin = links.origin.take(kept)
    other = positions.take(origin) + links.offset.take(kept)
    same = _words(tokens, other, unit) == (word if np.isscalar(word) else np.take(word, origin))
    return other[same], origin[same]


def evenly(sizes: Array, most: int | Array) -> tuple[Array, Array]:
    """Up to `most` numbers below each size, evenly spaced, and for each an index into `sizes`."""
    taken = np.minimum(sizes, most)
    group = np.arange(len(sizes)).repeat(taken)
    rank = np.arange(len(group)) - offsets(taken).take(group)
    return (2 * rank + 1) * sizes.take(group) // (2 * taken.take(group)), group


def pair_hits(tables: Tables, cells: Cells, unit: Unit, most: int = ALL_HITS) -> tuple[Array, Array]:
    """Rows of a base's and a collocate's position, and each row's cell.

    A cell with more than `most` hits gives so many, from all over the corpus.
    """
    column, cofreq = cells[:, COLUMN] & ~np.uint32(1), cells[:, COFREQ].astype(np.int64)
    runs, cell_of = _listed(tables, cells, unit)
    places = _Places(runs)
    # Other forms, and sentences that do not count, are among the places too.
    total = np.bincount(cell_of, places.sizes, len(cells))
    share = np.where(total == cofreq, most, most + 3 * most**0.5 + 3) / cofreq
    if unit == "lemma" and tables.chosen is None:
        share[total != cofreq] = 1  # Another pair has the same hash.
    while True:
        base, pair = places.evenly(np.ceil(places.sizes * share.take(cell_of) - 1e-6).astype(np.int64))
        found = distinct(cell_of.take(pair) << 32 | base)
        if (total != cofreq).any():
            found = found[words_at(tables, found & 0xFFFFFFFF, unit) == cells[found >> 32, BASE]]
        base, cell = found & 0xFFFFFFFF, found >> 32
        collocate, origin = follow(tables, base, column.take(cell), cells[:, COLLOCATE].take(cell), unit)
        sizes = np.bincount(cell.take(origin), minlength=len(cells))
        if not (too_few := (sizes < cofreq.clip(max=most)) & (share < 1)).any():
            break
        share[too_few] *= 4
    rank, cell = evenly(sizes, most)
    rows = offsets(sizes).take(cell) + rank
    return np.stack([base.take(origin.take(rows)), collocate.take(rows)], axis=1), cell


def listed_bases(tables: Tables, cell: Cells, unit: Unit) -> Array:
    """Ascending, the base of each hit of one cell, among those of other forms and of uncounted sentences."""
    parts = [
        np.add(run.positions[first : first + size], run.shift, dtype=np.int64)
        for run in _listed(tables, cell, unit)[0]
        for first, size in zip(run.first.tolist(), run.sizes.tolist(), strict=True)
    ]
    return np.sort(np.concatenate(parts), kind="stable")


def hits_from(tables: Tables, cell: Cells, unit: Unit, bases: Array) -> tuple[Array, Array]:
    """The bases and collocates of those hits of one cell that have their base among these positions."""
    column, base, collocate = cell[0, [COLUMN, BASE, COLLOCATE]].tolist()
    bases = bases[words_at(tables, bases, unit) == base]
    collocates, origin = follow(tables, bases, column & ~1, collocate, unit)
    return bases.take(origin), collocates


def _listed(tables: Tables, cells: Cells, unit: Unit) -> tuple[list["_Runs"], Array]:
    """Where the cells' pairs of lemmas stand in each segment, and for each pair its cell."""
    bases, collocates, cell_of = _lemma_pairs(tables, cells, unit)
    sample, segments = sample_of(cells[:, COLUMN]).take(cell_of), layout(tables.version_key).segments
    return [run for each in segments for run in _runs(tables, each, bases, collocates, sample)], cell_of


def _lemma_pairs(tables: Tables, cells: Cells, unit: Unit) -> tuple[Array, Array, Array]:
    """The bases and collocates under which the cells' hits may be listed, and for each pair its cell."""
    pair, cell = cells[:, [BASE, COLLOCATE]], np.arange(len(cells))
    for side in range(2 if unit == "form" else 0):
        lemmas, row = tables.vocabulary.readings_of(pair[:, side])
        pair, cell = pair[row], cell[row]
        pair[:, side] = lemmas
    return pair[:, 0], pair[:, 1], cell


class _Runs(NamedTuple):
    """For each of some pairs, a run of the positions of its bases."""

    positions: Array
    first: Array
    sizes: Array
    shift: int = 0  # makes them the version's


def _runs(tables: Tables, segment: Segment, base: Array, collocate: Array, sample: Array) -> list[_Runs]:
    """The short ones and the long ones, which stay unread unless some of the segment has been removed."""
    links, tokens = _links_in(tables, segment.key), segment.index.tokens
    index = pair_postings(tables, segment.key)
    base, collocate = segment.word_numbers(base), segment.word_numbers(collocate)
    column = _numbers(tables.whole, segment.key).own_columns.take(sample)
    first, sizes, listed = index.runs(base, collocate, column)
    sizes *= (base >= 0) & (collocate >= 0) & (column >= 0)

    def read(sizes: Array) -> tuple[Array, Array]:
        return index.positions.take(spans(first, sizes)).astype(np.int64), np.arange(len(sizes)).repeat(sizes)

    def placed(positions: Array, pair: Array) -> _Runs:
        positions, kept = segment.placed(positions)
        sizes = np.bincount(pair[kept], minlength=len(base))
        return _Runs(positions, offsets(sizes)[:-1], sizes)

    found, pair = read(sizes * ~listed)
    found = distinct((pair << 32 | found)[_words(tokens, found, "lemma") == base.take(pair)])
    found, pair = found & 0xFFFFFFFF, found >> 32
    _, origin = _follow(tokens, found, links.of(found), column.take(pair), collocate.take(pair), "lemma")
    short = placed(found.take(origin), pair.take(origin))
    if segment.is_complete:
        return [short, _Runs(index.positions, first, sizes * listed, int(segment.runs[2, :1].sum()))]
    return [short, placed(*read(sizes * listed))]


class _Places:
    """Each pair's runs, one after the other."""

    def __init__(self, runs: list[_Runs]) -> None:
        self._runs, self._bounds = runs, offsets(np.column_stack([run.sizes for run in runs]).reshape(-1))
        self._starts = self._bounds[:: len(runs)]
        self.sizes = np.diff(self._starts)

    def evenly(self, most: Array) -> tuple[Array, Array]:
        """Up to so many of each pair's positions, and the pair of each."""
        rank, pair = evenly(self.sizes, most)
        rank += self._starts.take(pair)
        taken = np.diff(rank.searchsorted(self._bounds)).reshape(-1, len(self._runs))
        row_starts, found = offsets(taken.reshape(-1)), np.empty(len(rank), np.int64)
        for number in np.flatnonzero(taken.any(axis=0)).tolist():
            run, own = self._runs[number], slice(number, -1, len(self._runs))
            rows = spans(row_starts[own], taken[:, number])
            at = rank.take(rows) + (run.first - self._bounds[own]).repeat(taken[:, number])
            found[rows] = np.add(run.positions.take(at), run.shift, dtype=np.int64)
        return found, pair
