"""The collocates of any set of hits, counted live with Evert's surface and textual tables."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from collocations.counting.selection import blocks
from collocations.databases.tables import Tables
from collocations.queries.concordance.options import CollocateOptions
from collocations.queries.concordance.search import Extent, Search, search
from collocations.queries.concordance.windows import PUNCT, surroundings
from collocations.queries.hits.hits import HitSet
from collocations.queries.sources import Source
from collocations.scoring.contingency import Table
from collocations.scoring.measures import SPREAD, find_measure
from collocations.scoring.ranking import best_in_groups
from corpora.base.arrays import Array, distinct, positions_in
from corpora.base.errors import UserError
from corpora.base.sheets import Sheet
from corpora.library.versions import layout, token_index
from corpora.store.cache import derived, stored
from corpora.store.tokens import Tokens
from corpora.store.vocabulary import Unit


@dataclass(slots=True)
class Collocate:
    word: str
    pos: str
    cofreq: int  # O11
    c1: int
    expected: float
    score: float


@dataclass(frozen=True)
class CollocatesJson(Extent):
    span: str
    measure: str
    r1: int
    n: int
    candidates: int
    items: list[Collocate]


@dataclass(frozen=True)
class Collocates(CollocatesJson):
    Json = CollocatesJson

    search: Search

    def sheet(self) -> Sheet:
        header = ["word", "pos", "o11", "r1", "c1", "n", "expected", self.measure, "hits read", "hits"]
        read = (self.sample or self.hits, self.hits)
        rows = (
            (item.word, item.pos, item.cofreq, self.r1, item.c1, self.n, item.expected, item.score, *read)
            for item in self.items
        )
        return Sheet(f"collocates {self.search.title}", header, rows, self.search.sample_note(self.sample))


class _Tally:
    """How often each word has come, without an array as long as the vocabulary."""

    def __init__(self) -> None:
        self.words, self.counts = np.zeros(0, np.int32), np.zeros(0, np.int64)

    def add(self, words: Array) -> None:
        words, counts = np.unique(words, return_counts=True)
        if len(self.words):
            words, slot = np.unique(np.append(self.words, words), return_inverse=True)
            counts = np.bincount(slot, np.append(self.counts, counts)).astype(np.int64)
        self.words, self.counts = words, counts

    def of(self, words: Array) -> Array:
        return np.append(self.counts, 0)[positions_in(self.words, words)]


def every_collocate(source: Source, options: CollocateOptions) -> Sheet:
    return live_collocates(source, options.but(top=len(source.tables.vocabulary), exact=True)).sheet()


def live_collocates(source: Source, options: CollocateOptions) -> Collocates:
    searched, vocabulary = search(source.tables, options), source.tables.vocabulary
    measure, by_spread = find_measure(options.measure)
    if by_spread:
        raise UserError(f"Live collocates are not counted by spread. Leave out “{SPREAD}”.")
    read = searched.read(options, searched.found.quick)
    words, o11, c1, r1, n = (_surface if options.span == "window" else _textual)(read, options)
    passes = o11 >= options.min_freq
    words, o11, c1 = words[passes], o11[passes], c1[passes]
    table = Table.of(o11, r1, c1, n)
    score = measure.formula(table)
    best = best_in_groups(np.zeros(len(words), np.int64), score, o11, words, options.top)
    columns = (column[best].tolist() for column in (o11, c1, table.e11, score))
    items = list(map(Collocate, *vocabulary.named(words[best], options.unit), *columns))
    return Collocates(
        *searched.extent(read), options.span, options.measure, r1, n, len(words), items, searched
    )


def _surface(found: HitSet, options: CollocateOptions) -> tuple[Array, Array, Array, int, int]:
    """The units are the words of the corpus, without the hits' own."""
    near, own = _Tally(), _Tally()
    for around in surroundings(found, options.unit):
        near.add(around.in_spans(options.left, options.right))
        own.add(around.words[around.is_node & around.is_word])
    c1 = found.tables.frequency(options.unit)[near.words] - own.of(near.words)
    n = _word_count(found.tables) - int(own.counts.sum())
    return near.words, near.counts, c1, int(near.counts.sum()), n


def _textual(found: HitSet, options: CollocateOptions) -> tuple[Array, Array, Array, int, int]:
    """The units are sentences."""
    tables, near, own, r1 = found.tables, _Tally(), _Tally(), 0
    for around in surroundings(found, options.unit):
        near.add(_once_per_sentence(around.words, around.bounds))
        own.add(around.words[around.is_node])
        r1 += len(around.bounds) - 1
    # The words that were searched for are in every sentence, and would head the list.
    listed = (tables.vocabulary.tag[near.words] != PUNCT) & (2 * own.of(near.words) <= near.counts)
    n = tables.index.tokens.sentence_count if tables.chosen is None else np.count_nonzero(tables.chosen)
    words = near.words[listed]
    return words, near.counts[listed], _sentence_frequency(tables, options.unit, words), r1, int(n)


def _once_per_sentence(words: Array, bounds: Array) -> Array:
    keys = (np.arange(len(bounds) - 1) << 32).repeat(np.diff(bounds)) | words
    return distinct(keys).astype(np.int32)


@derived
def _word_count(tables: Tables) -> int:
    return int(tables.frequency("lemma").sum(where=tables.vocabulary.tag != PUNCT))


def _sentence_frequency(tables: Tables, unit: Unit, words: Array) -> Array:
    """How many of the counted sentences have each."""
    if tables.chosen is not None:
        return chosen_sentence_counts(tables, unit).take(words).astype(np.int64)
    counts = np.zeros(len(words), np.int64)
    for number, segment in enumerate(layout(tables.version_key).segments):
        own = segment.word_numbers(words)
        counts += sentence_counts(segment.key, unit).take(own) * (own >= 0)
        if not segment.is_complete:
            counts -= _removed_sentence_counts(tables.version_key, number, unit).take(own) * (own >= 0)
    return counts


@stored("sentences", format=2)
def sentence_counts(segment_key: UUID, unit: Unit) -> Array:
    return _count_sentences(token_index(segment_key).tokens, None, unit)


@stored("sentences", format=2)
def chosen_sentence_counts(tables: Tables, unit: Unit) -> Array:
    return _count_sentences(tables.index.tokens, tables.chosen, unit)


@derived
def _removed_sentence_counts(version_key: UUID, number: int, unit: Unit) -> Array:
    segment = layout(version_key).segments[number]
    tokens = segment.index.tokens
    return _count_sentences(tokens.take(distinct(tokens.sentence_of(segment.removed))), None, unit)


def _count_sentences(tokens: Tokens, chosen: Array | None, unit: Unit) -> Array:
    counts = np.zeros(len(tokens.lexicon.vocabulary), np.int64)
    for block, _ in blocks(tokens, chosen):
        words = tokens.lexicon.words(unit).take(block.entry)
        np.add.at(counts, _once_per_sentence(words, block.sentence_starts), 1)
    return counts.astype(np.uint32)
