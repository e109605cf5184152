"""Some texts of a database, counted from its index of matches as if they had a database of their own."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from typing import TypeVar
from uuid import UUID

import numpy as np
import xxhash
from django.conf import settings

from collocations.counting import selection
from collocations.counting.blocks import ALL_CELLS, COLUMN, FREQUENT, Cells, Needed
from collocations.counting.columns import TableColumn, column_of, sample_of, side_of
from collocations.counting.pairs import (
    BASE,
    COFREQ,
    COLLOCATE,
    FIELDS,
    SPREAD,
    add_marginals,
    count_pairs,
    places,
)
from collocations.counting.spill import Spill
from collocations.databases.match_index import all_links, check_size, links_of, words_at
from collocations.databases.saved_slices import conditions_of
from collocations.databases.tables import TABLE_FIELDS, Tables
from collocations.grammar import Matcher
from corpora.base import sql
from corpora.base.arrays import Array, offsets, spans
from corpora.base.errors import UserError
from corpora.base.parallel import in_threads
from corpora.library import budget, versions
from corpora.library.metadata import check_where, passing_texts
from corpora.library.postings import postings
from corpora.store.cache import derived, stored
from corpora.store.chunks import among
from corpora.store.narrow import encoded
from corpora.store.vocabulary import Unit

_TOKENS_AT_ONCE = 1 << 18
_TOTALS_AT_ONCE = 1 << 22
_WORDS = BASE, COLLOCATE

T = TypeVar("T")
Conditions = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True, eq=False)
class Slice(Tables):
    """It has its database's numbers for words and columns, and nothing in PostgreSQL."""

    database: Tables
    sentences: Array  # per sentence of the index, whether it counts
    runs: Array  # rows of the first and the end token of consecutive texts
    digest: str

    @property
    def whole(self) -> Tables:
        return self.database

    @property
    def cache_part(self) -> str:
        return self.digest

    @property
    def chosen(self) -> Array:
        return self.sentences

    @property
    def columns(self) -> list[TableColumn]:
        return self.database.columns

    @property
    def matcher(self) -> Matcher:
        return self.database.matcher

    def frequency(self, unit: Unit) -> Array:
        return _frequency(self, unit)

    def sizes(self, unit: Unit) -> Array:
        return _marginals(self, unit).sizes

    def cell_parts(self, word: int, unit: Unit, needed: Needed = ALL_CELLS) -> list[Cells]:
        return [part.copy() for part in _cells(self, int(word), unit)[: 1 + needed.rare]]

    def scan(self, unit: Unit, min_freq: int = 1) -> Iterator[Cells]:
        raise TypeError("A slice lists its `pairs`. Whatever needs all cells takes the `whole` database.")

    def pairs(self, unit: Unit, min_freq: int = 1, key: str = "") -> Iterator[Cells]:
        for each in [key] if key else self.types:
            cells = _pairs(self, unit, each)
            yield cells[cells[:, COFREQ] >= min_freq]


def metadata_revision(corpus_id: int) -> UUID | None:
    """It changes whenever the corpus's texts or their metadata do."""
    rows = sql.execute("SELECT key FROM usage_revision WHERE corpus_id = %s", [corpus_id], prepare=True)
    return rows[0][0] if rows else None


def sliced(tables: Tables, where: Sequence[str]) -> Tables:
    """`where` has conditions such as genre=news, and names of saved slices. A text must meet them all."""
    if not where:
        return tables
    filters = conditions_of(tables.corpus_id, where)
    frozen = tuple(tuple((key, tuple(values)) for key, values in each.items()) for each in filters)
    return of_texts(tables, _passing(tables, frozen, metadata_revision(tables.corpus_id)))


def of_texts(tables: Tables, texts: Array) -> Tables:
    """`texts` tells for each text of the index whether it counts."""
    if texts.all():
        return tables
    # By its texts, so that whatever is kept for it stays true when metadata changes.
    found = _slice(tables, xxhash.xxh3_128_hexdigest(texts.tobytes()), texts=texts)
    if not found.tokens:
        raise UserError("This database counts none of the texts in this slice. Choose others.")
    return found


@derived
def _passing(tables: Tables, filters: tuple[Conditions, ...], revision: UUID | None) -> Array:
    passing = np.ones(len(tables.index.text_ids), bool)
    for conditions in filters:
        where = {key: list(values) for key, values in conditions}
        if not len(ids := passing_texts(tables.corpus_id, where)):
            check_where(tables.corpus_id, where)
        passing &= among(tables.index.text_ids, ids)
    return passing


@derived
def _slice(tables: Tables, digest: str, *, texts: Array) -> Slice:
    index, starts = tables.index, tables.index.tokens.sentence_starts
    sentences = texts.repeat(np.diff(index.text_starts))
    if tables.chosen is not None:
        sentences &= tables.chosen
    runs = starts[index.text_starts[np.flatnonzero(np.diff(texts, prepend=False, append=False))]]
    shared = {each.name: getattr(tables, each.name) for each in fields(Tables)}
    shared["tokens"] = int(np.diff(starts).sum(where=sentences))
    return Slice(**shared, database=tables, sentences=sentences, runs=runs.reshape(-1, 2), digest=digest)


@dataclass(frozen=True)
class _Stretches:
    of_sentence: Array
    text: Array


@stored("stretches", format=1)
def _stretches(version_key: UUID) -> _Stretches:
    return _Stretches(*selection.stretches(versions.token_index(version_key)))


def _in_blocks(part: Slice, count: Callable[[Array], T]) -> Iterator[T]:
    """`count` gets the sentences of some whole stretches. A visitor pays for the threads' work too."""
    sentences = np.flatnonzero(part.sentences)
    stretch = _stretches(part.version_key).of_sentence.take(sentences)
    step = max(1, len(sentences) * _TOKENS_AT_ONCE // part.tokens)

    def timed(some: Array) -> tuple[T, float]:
        began = time.thread_time()
        return count(some), time.thread_time() - began

    cuts = np.unique(stretch.searchsorted(stretch[::step]))[1:]
    for result, seconds in in_threads(timed, np.split(sentences, cuts)):
        budget.surcharge(seconds)
        yield result


@stored("frequency", format=1)
def _frequency(part: Slice, unit: Unit) -> Array:
    tokens, counts = part.index.tokens, np.zeros(len(part.vocabulary), np.int64)
    for words in _in_blocks(part, lambda sentences: words_at(part, tokens.positions(sentences), unit)):
        np.add.at(counts, words, 1)
    return counts


def _match_reader(part: Slice, unit: Unit, wanted: Array) -> Callable[[Array], list[Array]]:
    """For some sentences: the base, collocate, place and sample of each match in the `wanted` columns."""
    links, tokens, stretches = all_links(part), part.index.tokens, _stretches(part.version_key)
    words, starts = tokens.lexicon.words(unit), tokens.sentence_starts

    def matches(sentences: Array) -> list[Array]:
        positions = tokens.positions(sentences)
        origin, column, offset = links.of(positions)
        kept = np.flatnonzero(wanted.take(column))
        origin, offset = origin.take(kept), offset.take(kept)
        stretch = stretches.of_sentence.take(sentences).repeat(starts[sentences + 1] - starts[sentences])
        base = positions.take(origin)
        pair = (words.take(tokens.entry.take(each)) for each in (base, base + offset))
        return [*pair, places(stretch.take(origin), offset), sample_of(column.take(kept))]

    return matches


@dataclass(frozen=True)
class _Marginals:
    """Each word's total in each of its columns: R1 where it is the base, and C1 where it is the collocate."""

    keys: Array  # a column << 32 | a word, ascending
    totals: Array  # by tokens and by spread, per key
    sizes: Array  # N, by tokens and by spread, per sample

    def of(self, column: Array, word: Array) -> Array:
        return self.totals.take(self.keys.searchsorted(_keys(column, word)), axis=1)


def _keys(column: Array, word: Array) -> Array:
    return column.astype(np.int64) << 32 | word


def _summed(keys: Array, counts: Array) -> tuple[Array, Array]:
    """The distinct keys, and for each the sum in both rows of `counts`."""
    distinct, slot = encoded(keys)
    return distinct, np.stack([np.bincount(slot, row, len(distinct)) for row in counts]).astype(np.uint32)


def _merged(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    keys, counts = zip(*parts, strict=True)
    return _summed(np.concatenate(keys), np.concatenate(counts, axis=1))


@stored("marginals", format=1)
def _marginals(part: Slice, unit: Unit) -> _Marginals:
    matches = _match_reader(part, unit, side_of(np.arange(len(part.columns))) == 0)
    text_of = _stretches(part.version_key).text

    def totals(sentences: Array) -> tuple[Array, Array]:
        base, collocate, place, sample = matches(sentences)
        pairs = _joined(count_pairs(base, collocate, place, sample, text_of))
        keys = [_keys(column_of(pairs[:, COLUMN], side), pairs[:, at]) for side, at in enumerate(_WORDS)]
        return _summed(np.concatenate(keys), np.tile(pairs[:, [COFREQ, SPREAD]].T, 2))

    found: list[tuple[Array, Array]] = []
    for some in _in_blocks(part, totals):
        found.append(some)
        if sum(len(keys) for keys, _ in found[1:]) > max(_TOTALS_AT_ONCE, len(found[0][0])):
            found = [_merged(found)]
    keys, counts = _merged(found)
    order = keys.argsort()
    keys, counts = keys.take(order), counts.take(order, axis=1)
    bounds = keys.searchsorted(np.arange(len(part.columns) + 1) << 32)
    return _Marginals(keys, counts, np.stack([np.diff(offsets(row)[bounds])[::2] for row in counts]))


def _joined(parts: Iterator[Array]) -> Array:
    return np.concatenate([np.zeros((0, FIELDS), np.uint32), *parts])


@derived
def _cells(part: Slice, word: int, unit: Unit) -> tuple[Cells, Cells]:
    """The frequent ones and the rare ones."""
    marginals, stretches = _marginals(part, unit), _stretches(part.version_key)
    positions = postings(part.version_key, unit).positions(word)
    first, end = positions.searchsorted(part.runs.astype(positions.dtype).reshape(-1)).reshape(-1, 2).T
    positions = positions.take(spans(first, end - first)).astype(np.int64)
    check_size(part, positions)
    origin, column, offset = links_of(part.whole, positions)
    partner = words_at(part, positions.take(origin) + offset, unit)
    stretch = stretches.of_sentence.take(part.sentence_of(positions)).take(origin)
    # A symmetric type's links are all under their bases.
    mirrored = np.flatnonzero((part.whole.facing == np.arange(len(part.whole.facing))).take(column))
    column = np.append(column, column.take(mirrored) + 1)
    partner, stretch, offset = (np.append(each, each.take(mirrored)) for each in (partner, stretch, offset))

    place = places(stretch, np.where(side_of(column), -offset, offset))
    cells = _joined(count_pairs(column, partner, place, None, stretches.text))
    column, partner = cells[:, BASE].copy(), cells[:, COLLOCATE].copy()
    sides = side_of(column) == 1
    cells[:, COLUMN] = column
    cells[:, BASE], cells[:, COLLOCATE] = np.where(sides, partner, word), np.where(sides, word, partner)
    theirs = marginals.of(column ^ 1, partner)
    for (o11, r1, c1), other in zip(TABLE_FIELDS, theirs, strict=True):
        own = np.bincount(column, cells[:, o11]).take(column)
        cells[:, r1], cells[:, c1] = np.where(sides, other, own), np.where(sides, own, other)
    frequent = cells[:, COFREQ] >= FREQUENT
    return cells.compress(frequent, axis=0), cells.compress(~frequent, axis=0)


@derived
def _pairs(part: Slice, unit: Unit, key: str) -> Cells:
    """Of one type, under their bases."""
    wanted = np.array([(each.type.key, each.role) == (key, "base") for each in part.columns], bool)
    with closing(Spill(settings.CACHE_DIR, 4)) as spill:
        for some in _in_blocks(part, _match_reader(part, unit, wanted)):
            spill.append(np.column_stack(some))
        base, collocate, place, sample = spill.finish().T
    split = sample if part.type(key).split else None
    cells = _joined(count_pairs(base, collocate, place, split, _stretches(part.version_key).text))
    add_marginals(cells, 1 if split is None else len(part.samples))
    cells[:, COLUMN] = wanted.argmax() if split is None else column_of(cells[:, COLUMN])
    return cells
