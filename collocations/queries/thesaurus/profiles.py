"""A lemma's profile: its most telling collocates, as one row of a sparse matrix.

A context is a collocate in one sketch column, such as "object of make". Two words are similar as far as
they share contexts: the cosine of their rows.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, owners, partners, sides
from collocations.counting.pairs import BASE, C1_SPREAD, COLLOCATE, R1_SPREAD, SPREAD
from collocations.databases.tables import Tables
from collocations.queries.words.headword import Headword, Uses
from collocations.queries.words.wanted_columns import shown_columns
from collocations.scoring.ranking import ranks_in_groups
from corpora.base import sql
from corpora.base.arrays import Array, offsets, positions_in, stable_order
from corpora.store.cache import derived, stored
from corpora.store.packing import pack, unpack

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_CONTEXTS = 600  # per word
_LEAST_FREQUENCY = 3
_STEPS = 8  # per bit of a weight
# Each word's length is padded by this, so a word with few contexts is not very similar to anything.
_DOUBT = (12.0 * _STEPS) ** 2
# An entry takes under three bytes in PostgreSQL.
_TOKENS_PER_ENTRY, _FEWEST_ENTRIES, _MOST_ENTRIES = 3, 50_000, 12_000_000


@dataclass(frozen=True)
class _Packed:
    """Ascending numbers are stored as steps, which compress far better."""

    words: Array
    lengths: Array
    context_steps: Array
    entry_steps: Array
    weights: Array


@dataclass(frozen=True)
class Sparse:
    """The arrays of a CSR matrix, which can be memory-mapped."""

    data: Array
    indices: Array
    indptr: Array
    width: int

    def matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((self.data, self.indices, self.indptr), (len(self.indptr) - 1, self.width))


@dataclass(frozen=True)
class _Mapped:
    words: Array
    contexts: Array
    by_word: Sparse
    by_context: Sparse
    discount: Array


@dataclass(frozen=True)
class Profiles:
    words: Array  # the rows' lemmas, ascending; the rarest lemmas have no row
    contexts: Array  # ascending keys: a collocate's word id, shifted by 32 bits, and a column
    by_word: "csr_array"
    by_context: "csr_array"
    discount: Array  # per row, up to 1: low for a word such as "new", which resembles all others

    def rows(self, lemmas: Array) -> Array:
        """-1 for a lemma without a profile."""
        return positions_in(self.words, lemmas.astype(self.words.dtype))


@stored("profiles", format=3)
def _mapped(tables: Tables) -> _Mapped:
    packed = _stored(tables)
    starts, weights = offsets(packed.lengths).astype(np.int32), packed.weights.astype(np.float32)
    weights /= np.repeat(np.sqrt(np.add.reduceat(weights**2, starts[:-1]) + _DOUBT), packed.lengths)
    contexts = np.cumsum(packed.context_steps)
    by_word = Sparse(weights, np.cumsum(packed.entry_steps, dtype=np.int32), starts, len(contexts))
    turned = by_word.matrix().T.tocsr()
    indices, indptr = turned.indices.astype(np.int32), turned.indptr.astype(np.int32)
    by_context = Sparse(turned.data, indices, indptr, len(packed.words))
    to_all = by_word.matrix() @ turned.sum(axis=1)
    much = 4 * to_all.sum() / max(len(to_all), 1)
    return _Mapped(packed.words, contexts, by_word, by_context, np.sqrt(much / (much + to_all)))


@derived
def word_profiles(tables: Tables) -> Profiles:
    mapped = _mapped(tables.whole)
    matrices = mapped.by_word.matrix(), mapped.by_context.matrix()
    return Profiles(mapped.words, mapped.contexts, *matrices, mapped.discount)


def profile_of(headword: Headword) -> tuple[Array, Array]:
    """Any headword's contexts by lemma, as columns of the matrix, and their weights."""
    tables, lemma = headword.tables, headword.head
    profiles = word_profiles(tables)
    (row,) = profiles.rows(np.array([lemma]))
    if row >= 0 and not isinstance(headword, Uses):
        span = slice(*profiles.by_word.indptr[row : row + 2])
        return profiles.by_word.indices[span], profiles.by_word.data[span]
    cells = headword.cells().copy()
    cells[np.arange(len(cells)), np.where(sides(cells), COLLOCATE, BASE)] = (
        lemma  # for all of a phrase's words
    )
    _, keys, weights = _telling_contexts(tables, cells)
    columns = positions_in(profiles.contexts, keys)
    weights = weights[columns >= 0].astype(np.float32)
    return columns[columns >= 0], weights / np.float32(np.sqrt(weights @ weights + _DOUBT))


def _stored(tables: Tables) -> _Packed:
    for (data,) in sql.execute(
        "SELECT profiles FROM comparing_thesaurus WHERE build_id = %s", [tables.build_id]
    ):
        return unpack(_Packed, data)
    packed = _compute(tables)
    sql.execute(
        "INSERT INTO comparing_thesaurus (build_id, profiles) "
        "SELECT id, %b FROM collocations_build WHERE id = %s FOR KEY SHARE ON CONFLICT DO NOTHING",
        [pack(packed), tables.build_id],
    )
    return packed


def _allowance(frequency: Array) -> Array:
    return np.minimum(14 * np.sqrt(frequency), MOST_CONTEXTS)


def _telling_contexts(tables: Tables, cells: Cells) -> tuple[Array, Array, Array]:
    """Words, contexts and weights, by word. `cells` holds all the cells of its words."""
    # Counting by spread keeps one passage from making two words look alike.
    together = cells[:, SPREAD].astype(np.float32)
    context_total = np.where(sides(cells), cells[:, R1_SPREAD], cells[:, C1_SPREAD]).astype(np.float32)
    word = owners(cells)
    local = word - word.min(initial=2**32 - 1)
    word_total = np.bincount(local, together).astype(np.float32)[local]
    everything = np.float32(2 * tables.summary.sizes[0, 1].sum())
    # Mutual information, which overrates what is rare, so that is discounted.
    weight = np.log2(together * everything / (word_total * context_total))
    weight *= together / (together + 1) * context_total / (context_total + 2)
    weight = np.rint(weight.clip(0, 255 / _STEPS) * _STEPS).astype(np.uint8)
    rows = np.flatnonzero((weight > 0) & (context_total > together) & shown_columns(tables)[cells[:, COLUMN]])
    # Well-attested contexts are kept first, since they are the ones that other words share.
    worth = np.minimum(weight[rows] * np.log1p(together[rows]), 2047).astype(np.int64)
    rows = rows[np.argsort(local[rows].astype(np.int64) << 11 | 2047 - worth, kind="stable")]
    rows = rows[ranks_in_groups(word[rows]) < _allowance(tables.frequency("lemma")[word[rows]])]
    return word[rows], partners(cells)[rows].astype(np.int64) << 32 | cells[rows, COLUMN], weight[rows]


def _commonest_within(frequency: Array, entries: Array, budget: float) -> Array:
    """Per word, whether it is among the commonest that have `budget` entries between them."""
    order = np.argsort(-frequency, kind="stable")
    kept = np.zeros(len(frequency), dtype=bool)
    kept[order[np.cumsum(entries[order]) <= budget]] = True
    return kept & (frequency >= _LEAST_FREQUENCY)


def _compute(tables: Tables) -> _Packed:
    frequency = tables.frequency("lemma").astype(np.int64)
    budget = np.clip(tables.tokens // _TOKENS_PER_ENTRY, _FEWEST_ENTRIES, _MOST_ENTRIES)
    # An estimate bounds the memory, and the true numbers then bound the size.
    wanted = _commonest_within(frequency, np.minimum(frequency, _allowance(frequency)), 1.3 * budget)
    found = [(np.zeros(0, np.uint32), np.zeros(0, np.int64), np.zeros(0, np.uint8))]
    found += [_telling_contexts(tables, cells[wanted[owners(cells)]]) for cells in tables.scan("lemma")]
    word, keys, weights = (np.concatenate(parts) for parts in zip(*found, strict=True))
    del found
    rows = np.flatnonzero(
        _commonest_within(frequency, np.bincount(word, minlength=len(frequency)), budget)[word]
    )
    rows = rows[np.argsort(keys[rows])]
    # A context that only one word has makes no two words alike.
    repeats = np.diff(keys[rows], prepend=-1, append=-1) == 0
    shared = repeats[1:] | repeats[:-1]
    rows, begins = rows[shared], ~repeats[:-1][shared]
    contexts, order = keys[rows[begins]], stable_order(word[rows])
    entries, rows = (np.cumsum(begins, dtype=np.int32) - 1)[order], rows[order]
    words, lengths = np.unique(word[rows], return_counts=True)
    return _Packed(
        words, lengths, np.diff(contexts, prepend=0), np.diff(entries, prepend=np.int32(0)), weights[rows]
    )
