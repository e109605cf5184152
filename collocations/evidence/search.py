"""From a request's options to its hits."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from collocations.evidence.cql import is_cql, parse_query, unquoted
from collocations.evidence.hits import HitSet, HitsWithin, KnownHits, PairHits, WordHits
from collocations.evidence.options import HitOptions
from collocations.evidence.phrases import phrase_query
from collocations.evidence.queries import QueryHits, query_hits
from collocations.evidence.windows import hits_near
from collocations.options import RowOptions
from collocations.sketches.lookup import find_word, readings
from collocations.sketches.rows import Row, find_row
from collocations.tables import Tables
from collocations.usage.sentences import chain_hits, pattern_hits
from corpora.errors import UserError
from corpora.metadata import check_where, parse_where, passing_texts
from corpora.store.arrays import Array, offsets
from corpora.store.chunks import among
from corpora.store.vocabulary import Unit
from corpora.text import clean


@dataclass(frozen=True)
class Search:
    title: str
    found: HitSet  # after the filters
    row: Row | None
    texts: Array | None  # which of the index's texts pass the filter
    near: tuple[Unit, int] | None  # the word that has to be near

    def tokens(self) -> Array:
        """Per text, how many tokens were searched."""
        counted = counted_tokens(self.found.tables)
        return counted if self.texts is None else counted * self.texts

    def read(self, options: HitOptions, quick: int | None = None) -> HitSet:
        """The hits that a view works on: the sample that was asked for, else `quick` of them, else all."""
        size = options.sample or (None if options.exact else quick)
        if size is None or size >= self.found.count:
            return self.found
        return KnownHits(self.found.tables, self.found.sample(size, options.seed), phrases=self.found.phrases)


def search(tables: Tables, options: HitOptions) -> Search:
    title, found = _subject(tables, options)
    row, texts = found.row if isinstance(found, PairHits) else None, None
    if where := parse_where(options.where):
        texts = among(tables.index.text_ids, passing_texts(tables.corpus_id, where))
        if not texts.any():
            check_where(tables.corpus_id, where)
        bounds = text_bounds(tables)
        found = HitsWithin(found, bounds[:-1][texts], bounds[1:][texts])
    if not options.near:
        return Search(title, found, row, texts, None)
    word = find_word(tables, options.near, options.near_pos, options.unit)
    return Search(title, hits_near(found, word, options), row, texts, (options.unit, word))


@lru_cache(16)
def text_bounds(tables: Tables) -> Array:
    return tables.index.tokens.sentence_starts[tables.index.text_starts]


@lru_cache(16)
def counted_tokens(tables: Tables) -> Array:
    if tables.chosen is None:
        return np.diff(text_bounds(tables))
    lengths = np.diff(tables.index.tokens.sentence_starts) * tables.chosen
    return np.diff(offsets(lengths)[tables.index.text_starts])


def _subject(tables: Tables, options: HitOptions) -> tuple[str, HitSet]:
    unit, vocabulary = options.unit, tables.vocabulary
    if options.pattern:
        return pattern_hits(tables, find_word(tables, options.word, options.pos, unit), options.pattern, unit)
    if options.type or options.collocate or options.then:
        if not (options.word and options.type and options.collocate):
            raise UserError("A row of a sketch takes a word, a type and a collocate. Name all three.")
        named = RowOptions.of({name: getattr(options, name) for name in _ROW_FIELDS})
        if options.then:
            return chain_hits(tables, named, options.then)
        row = find_row(tables, named)
        words = vocabulary.shown(np.array([row.base, row.collocate]), unit)[
            :: -1 if row.role != "base" else 1
        ]
        return " + ".join(words), PairHits(tables, row, unit)
    if options.word and clean(options.q):
        raise UserError("Name a word or a search, not both.")
    if options.word:
        word = np.array([find_word(tables, options.word, options.pos, unit)])
        return vocabulary.shown(word, unit)[0], WordHits(tables, word, unit)
    if is_cql(phrase := clean(unquoted(options.q))):
        return phrase, query_hits(tables, parse_query(phrase))
    if not phrase:
        raise UserError("Name a word, a phrase or a query to search for.")
    query = phrase_query(tables, phrase, unit)
    if all(len(sequence) == 1 for sequence in query):
        return phrase, _one_word(tables, phrase, unit)
    return phrase, QueryHits(tables, query)


_ROW_FIELDS = RowOptions.model_fields.keys() & HitOptions.model_fields.keys()


def _with_particles(tables: Tables, spelling: str) -> Array:
    plain, joined = tables.vocabulary.particle_verbs
    return np.unique(joined[np.isin(plain, tables.vocabulary.find(spelling))])


def _one_word(tables: Tables, spelling: str, unit: Unit) -> HitSet:
    """Under all its tags, and with any particle. What is no lemma is taken as a form."""
    units: tuple[Unit, ...] = (unit, "form")
    for each in units:
        words = readings(tables, spelling, each)
        keys = [key.replace("’", "'") for key in tables.vocabulary.keys(words)]
        words = words[[key == tables.vocabulary.key(spelling).replace("’", "'") for key in keys]]
        if len(
            words := np.append(words, _with_particles(tables, spelling) if each == "lemma" else words[:0])
        ):
            return WordHits(tables, words, each)
    return WordHits(tables, np.array([find_word(tables, spelling, "", unit)]), unit)
