"""From a request's options to its hits."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from collocations.databases.tables import Tables
from collocations.grammar.searches import BadRule, resembles_rule
from collocations.queries.concordance.options import HitOptions
from collocations.queries.concordance.rule_hits import RuleHits
from collocations.queries.concordance.searched_texts import texts_meeting
from collocations.queries.concordance.windows import hits_near
from collocations.queries.cql.matching import QueryHits, query_hits
from collocations.queries.cql.misses import why_missed
from collocations.queries.cql.parser import is_cql, parse_query
from collocations.queries.cql.phrases import glued_query, phrase_query, verbatim_query
from collocations.queries.cql.syntax import ANY_TOKEN, BadQuery
from collocations.queries.hits.hits import (
    Hits,
    HitSet,
    HitsWithin,
    KnownHits,
    WordHits,
    headword_hits,
    row_hits,
)
from collocations.queries.hits.texts import counted_tokens, text_bounds
from collocations.queries.longer.chains import Chain, find_chain
from collocations.queries.options import RowOptions
from collocations.queries.patterns import pattern_tokens
from collocations.queries.phrases.lookup import look_up, named_row
from collocations.queries.senses.division import division_of
from collocations.queries.words.lookup import UnknownWord, absent, find_word
from collocations.queries.words.pairs import NoSuchPair, Row
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.base.tags import TAG_NAMES
from corpora.library.withheld import withheld_texts
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

Hint = Annotated[
    str | None, Field(description="Why a query in CQL misses hits, if its tokens or tags show that.")
]

# People put a phrase in quotation marks, as they would for a search engine.
_QUOTED_PHRASE = re.compile(r"""(?:["“„]|'(?=[^']*'$))( ?[^"“”„ ]+(?: [^"“”„ ]+)+ ?)["”“']""")
_CQL_SIGNS = ('="', '"]', "[]", "/>")
# From CQL, regular expressions and other tools' simple searches.
_FOREIGN_SYNTAX = re.compile(r"""\.[*+]|\\[^*?|\\-]|[][(){}<>=~^_"+]|\b(?:AND|OR|NOT|NEAR)\b""")


@dataclass(frozen=True)
class Extent:
    """How many hits an answer rests on."""

    hits: int
    sample: int | None  # If set, the answer comes from so many of the hits.
    hint: Hint


@dataclass(frozen=True)
class Search:
    title: str
    found: HitSet  # after the filters
    about: str = ""  # what kind of hits they are
    typed: str = ""  # the search, if they come from one
    rule: str = ""  # or the rule
    row: Row | None = None  # of a longer collocation, its first pair
    chain: Chain | None = None
    near: tuple[int, ...] = ()  # the words that have to be near

    def hint(self, *, has_hits: bool = False) -> str | None:
        """`has_hits` spares the wait for the count."""
        if not self.typed:
            return None
        return why_missed(self.found.tables, self.typed, has_hits=has_hits or self.found.count > 0)

    @property
    def node_is_base(self) -> bool:
        """A collocation is centred on the word that was looked up."""
        return self.row is None or self.row.role == "base"

    @property
    def per_million(self) -> float:
        return 1e6 * self.found.count / max(int(self.tokens().sum()), 1)

    def sample_note(self, sample: int | None) -> str | None:
        return f"From a random sample of {sample:,} of the {self.found.count:,} hits." if sample else None

    def tokens(self) -> Array:
        """Per text, how many tokens were searched."""
        return counted_tokens(self.found.tables)

    def read(self, options: HitOptions, quick: int | None = None) -> HitSet:
        """The hits that a view works on: the sample that was asked for, else `quick` of them, else all."""
        size = options.sample or (None if options.exact else quick)
        if size is None or size >= self.found.count:
            return self.found
        return KnownHits(self.found.tables, self.found.sample(size, options.seed), phrases=self.found.phrases)

    def extent(self, read: HitSet) -> tuple[int, int | None, str | None]:
        """The fields of an `Extent`."""
        return self.found.count, None if read is self.found else read.count, self.hint()


def search(tables: Tables, options: HitOptions) -> Search:
    """`tables` are already those of the slice that `options` name."""
    try:
        subject = _subject(tables, options)
    except (UnknownWord, NoSuchPair):
        if tables is tables.whole:
            raise
        # What only other texts have is no mistake.
        subject = replace(_subject(tables.whole, options), found=KnownHits(tables, Hits.joined([])))
    if options.sense:
        subject = _in_sense(subject, options)
    found = subject.found
    # A database serves its old tables until it is rebuilt, but no line from a text that has been removed.
    if (withheld := withheld_texts(tables.corpus_id, tables.index)) is not None:
        found = _in_texts(found, ~withheld)
    try:
        near = tuple(find_word(tables.whole, *each, options.unit) for each in options.near_words.values())
    except UnknownWord as unknown:
        unknown.fields = ("near", "near_pos")
        raise
    for word in near:
        found = hits_near(found, word, options)
    return replace(subject, found=found, near=near)


def _in_sense(subject: Search, options: HitOptions) -> Search:
    if not options.word:
        raise UserError("Only a word has senses. Name it as `word`.")
    found, hits = subject.found, subject.found.all
    division = division_of(look_up(found.tables.whole, options.word, options.pos, options.unit))
    index = division.index(options.sense)
    hits = hits[division.at(hits.base if subject.node_is_base else hits.collocate) == index]
    about = ", ".join(filter(None, [subject.about, f"sense {options.sense}"]))
    return replace(subject, found=KnownHits(found.tables, hits, phrases=found.phrases), about=about)


def _subject(tables: Tables, options: HitOptions) -> Search:
    unit, vocabulary = options.unit, tables.vocabulary
    if options.pattern:
        headword = look_up(tables, options.word, options.pos, unit)
        (label, positions, markers), shown = pattern_tokens(headword, options.pattern), headword.word
        title = label.replace("~", shown, 1) if "~" in label else f"{shown}, {label}"
        return Search(title, KnownHits(tables, Hits(positions, markers)))
    if options.type or options.collocate or options.then:
        if not (options.word and options.type and options.collocate):
            raise UserError("A row of a sketch takes a word, a type and a collocate. Name all three.")
        named = RowOptions.of({name: getattr(options, name) for name in _ROW_FIELDS})
        if options.then:
            longer = find_chain(tables, named, options.then)
            slots, base = longer.hits(), int(longer.rows[0].role != "base")
            hits = KnownHits(tables, Hits(slots[:, base], slots[:, 1 - base], slots[:, 2:]))
            return Search(longer.chain.title, hits, row=longer.rows[0], chain=longer.chain)
        row = named_row(tables, named)
        (column,), (other,) = tables.columns_of(row.cell), vocabulary.shown(np.array([row.partner]), unit)
        about = row.headword.heading(column, row.cell)
        return Search(f"{row.headword.word} + {other}", row_hits(row), about, row=row)
    if options.word and clean(options.q):
        raise UserError("Name a word or a search, not both.")
    if options.word:
        headword = look_up(tables, options.word, options.pos, unit)
        found = headword_hits(headword, apart=options.apart)
        return Search(
            headword.word, found, "with words in between" if options.apart else _word_classes(found)
        )
    if not (typed := clean(options.q)):
        raise UserError("Name a word, a phrase, a query or a rule to search for.")
    if not resembles_rule(typed):
        return _plain_search(tables, typed, unit)
    try:
        return Search(typed, RuleHits(tables, typed), rule=typed)
    except BadRule:
        with suppress(UserError):  # It may stand in some text just so.
            if (plain := _plain_search(tables, typed, unit)).found.first(1):
                return plain
        raise


def _plain_search(tables: Tables, typed: str, unit: Unit) -> Search:
    title, found = _searched(tables, typed, unit)
    return Search(title, found, _word_classes(found), typed)


def _word_classes(found: HitSet) -> str:
    if not isinstance(found, WordHits):
        return ""
    tags = dict.fromkeys(found.tables.vocabulary.tags(found.words))
    return f"{found.unit}: {', '.join(TAG_NAMES[tag] for tag in tags)}"


_ROW_FIELDS = RowOptions.model_fields.keys() & HitOptions.model_fields.keys()


def _searched(tables: Tables, typed: str, unit: Unit) -> tuple[str, HitSet]:
    """Whatever the signs mean, they also find the sentences in which they stand just so."""
    quoted = _QUOTED_PHRASE.fullmatch(typed)
    if not (quoted or is_cql(typed)):
        return typed, _phrase_hits(tables, typed, unit)
    verbatim = _verbatim_hits(tables, typed)
    try:
        title = quoted[1].strip() if quoted else typed
        found = _phrase_hits(tables, title, unit) if quoted else _cql_hits(tables, typed)
        return title, _with_sentences(found, verbatim)
    except BadQuery:
        if not (found := QueryHits(tables, phrase_query(tables, typed, unit, wildcards=False))).first(1):
            raise
        return typed, found


def _verbatim_hits(tables: Tables, typed: str) -> Hits:
    """Spelling a query out takes longer than most searches do, and few corpora have all of its signs."""
    if all(_has_signs(tables.whole, signs) for signs in _CQL_SIGNS if signs in typed):
        return QueryHits(tables, verbatim_query(tables, typed)).all
    return Hits.joined([])


@derived
def _has_signs(tables: Tables, signs: str) -> bool:
    return bool(QueryHits(tables, glued_query(*signs)).first(1))


def _cql_hits(tables: Tables, typed: str) -> HitSet:
    query = parse_query(typed)
    found = query_hits(tables, query)
    if query.texts == ANY_TOKEN:
        return found
    if not (texts := texts_meeting(tables, query.texts)).any():
        raise BadQuery("No text has this metadata. Check the values, and their case, under Spread.")
    return _in_texts(found, texts)


def _phrase_hits(tables: Tables, phrase: str, unit: Unit) -> HitSet:
    found = query_hits(tables, phrase_query(tables, phrase, unit))
    foreign, one_word = _FOREIGN_SYNTAX.search(phrase), not re.search("[ *?|]", phrase)
    if not (foreign or one_word) or found.first(1):
        return found
    if foreign:
        raise BadQuery(
            f"This does not occur as it stands, and “{foreign[0]}” has no special meaning in a phrase. "
            'Use the wildcards *, ? and |, or CQL such as [lemma="make"] [] "decision".'
        )
    raise absent(tables, phrase, unit)


def _with_sentences(found: HitSet, others: Hits) -> HitSet:
    """Adds those of the other hits whose sentences have none yet."""
    if len(others):
        tokens = found.tables.index.tokens
        sentences, starts = tokens.sentence_of(others.base), tokens.sentence_starts
        others = others[found.before(starts[sentences]) == found.before(starts[sentences + 1])]
    if not len(others):
        return found
    return KnownHits(found.tables, Hits.joined([found.all, others]).in_corpus_order(), phrases=True)


def _in_texts(found: HitSet, texts: Array) -> HitSet:
    bounds = text_bounds(found.tables)
    return HitsWithin(found, bounds[:-1][texts], bounds[1:][texts])
