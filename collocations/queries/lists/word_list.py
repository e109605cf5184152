"""The words of a database by frequency or texts, and its keywords against another."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator, Field

from collocations.counting import selection
from collocations.databases.tables import Tables
from collocations.queries.options import Conditions, Rows, Slicing, checked_tag
from collocations.queries.sources import Source, same_words
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES
from corpora.base.arrays import Array, distinct, stable_order, to_numpy
from corpora.base.collation import alphabetical
from corpora.base.errors import UserError
from corpora.base.options import Count, PageNumber, Text
from corpora.base.sheets import Sheet
from corpora.base.tags import UPOS
from corpora.library.postings import postings
from corpora.store.cache import derived, stored
from corpora.store.vocabulary import Unit, Vocabulary

_ROWS_AT_ONCE = 20_000
_SIGNIFICANT = 3.84  # G² at p = 0.05

Tags = Annotated[
    Text, AfterValidator(lambda text: ",".join(map(checked_tag, text.replace(",", " ").split())))
]


class WordListOptions(Slicing):
    unit: Unit = "lemma"
    pos: Tags = Field(
        default="",
        title="part of speech",
        description="UPOS tags, with commas. The default is all but punctuation.",
    )
    pattern: Text = Field(default="", description="A prefix, a word with * and ?, or a /regular expression/.")
    min_freq: Count = Field(default=1, title="frequency ≥")
    max_freq: Count | None = Field(default=None, title="frequency ≤")
    min_texts: Count = Field(default=1, title="texts ≥")
    against: Text = Field(
        default="",
        title="keywords against",
        description="List the keywords against CORPUS or CORPUS/DATABASE.",
    )
    against_where: Conditions = Field(
        default=[], description="The slice to compare with: of `against`, or else of the same database."
    )
    keyness: Literal["log-likelihood", "ratio"] = Field(default="log-likelihood", title="by")
    sort: Literal["best", "frequency", "texts", "word"] = Field(
        default="best",
        title="sort by",
        description="`best` is by keyness with `against`, and else by frequency.",
    )
    top: Rows = Field(default=50, title="show", description="Rows per page. CSV holds all pages.")
    page: PageNumber = 1


@dataclass(slots=True)
class ListedWord:
    rank: int
    word: str
    pos: str
    frequency: int
    per_million: float
    texts: int
    other_frequency: int | None
    other_per_million: float | None
    keyness: float | None


@dataclass(slots=True)
class WordList:
    words: int  # on all pages
    tokens: int
    other_tokens: int | None
    page: int
    more: bool
    items: list[ListedWord]


@dataclass(frozen=True)
class _Ranking:
    """Per word in the list's order, so that filtering reads straight through."""

    words: Array
    tag_bit: Array
    frequency: Array
    texts: Array


def word_list(source: Source, options: WordListOptions) -> WordList:
    tables, other = source.tables, _other(source, options)
    words = _listed(tables, options, other)
    first, end = (options.page - 1) * options.top, options.page * options.top
    items = _describe(tables, options, other, words[first:end], first)
    return WordList(
        len(words), tables.tokens, other.tokens if other else None, options.page, end < len(words), items
    )


def whole_list(source: Source, options: WordListOptions) -> Sheet:
    tables, other = source.tables, _other(source, options)
    words, header = _listed(tables, options, other), ListedWord.__slots__[: None if other else -3]
    rows = (
        [getattr(item, name) for name in header]
        for first in range(0, len(words), _ROWS_AT_ONCE)
        for item in _describe(tables, options, other, words[first : first + _ROWS_AT_ONCE], first)
    )
    return Sheet(f"{source.corpus.title} {'keywords' if other else 'words'}", header, rows)


def listed_words(source: Source, options: WordListOptions) -> Array:
    """The ids of the words on all pages, in order."""
    return _listed(source.tables, options, _other(source, options))


def _other(source: Source, options: WordListOptions) -> Tables | None:
    return other.tables if (other := source.other(options.against, options.against_where)) else None


def _listed(tables: Tables, options: WordListOptions, other: Tables | None) -> Array:
    sort = "frequency" if options.sort == "best" and other is None else options.sort
    ranking = _ranking(tables, options.unit, sort, other, options.keyness)
    tags = options.pos.split(",") if options.pos else set(UPOS) - {"PUNCT"}
    passes = ranking.tag_bit & sum(1 << UPOS.index(tag) for tag in set(tags)) != 0
    if options.min_freq > 1:
        passes &= ranking.frequency >= options.min_freq
    if options.max_freq is not None:
        passes &= ranking.frequency <= options.max_freq
    if options.min_texts > 1:
        passes &= ranking.texts >= options.min_texts
    if options.pattern:
        passes &= _matching(tables.vocabulary, options.pattern).take(ranking.words)
    return ranking.words[passes]


@derived
def _ranking(tables: Tables, unit: Unit, sort: str, other: Tables | None, keyness: str) -> _Ranking:
    frequency, texts = tables.frequency(unit).astype(np.uint32), text_counts(tables, unit).astype(np.uint32)
    words = np.flatnonzero(frequency)
    if sort == "word":
        words = words[alphabetical(tables.vocabulary.keys(words), tables.vocabulary.language)]
    else:
        words = words[stable_order(~frequency[words])]
    if sort == "texts":
        words = words[stable_order(~texts[words])]
    if other:
        own, theirs = frequency[words], _frequency_in(other, tables, words, unit)
        counts = (own, tables.tokens, theirs, other.tokens)
        key = _keyness("log-likelihood", *counts) >= _SIGNIFICANT
        words = words[key]
        if sort == "best":
            words = words[np.argsort(-_keyness(keyness, *counts)[key], kind="stable")]
    tag_bit = np.uint32(1) << tables.vocabulary.tag[words].astype(np.uint32)
    return _Ranking(words, tag_bit, frequency[words], texts[words])


def _frequency_in(other: Tables, tables: Tables, words: Array, unit: Unit) -> Array:
    theirs = same_words(words, tables, other)
    return np.where(theirs >= 0, other.frequency(unit)[theirs], 0)


def _per_million(frequency: Array, tokens: int) -> Array:
    return frequency * 1e6 / max(tokens, 1)


def _keyness(key: str, frequency: Array, tokens: int, other_frequency: Array, other_tokens: int) -> Array:
    if key == "ratio":  # Adding 1 keeps a word that the other side lacks from scoring without bound.
        return (_per_million(frequency, tokens) + 1) / (_per_million(other_frequency, other_tokens) + 1)
    table = Table.of(frequency, frequency * 1.0 + other_frequency, tokens, tokens + other_tokens)
    return MEASURES[key].formula(table)


def _matching(vocabulary: Vocabulary, pattern: str) -> Array:
    """Per word. Arrow's regular expressions take linear time, whatever the pattern."""
    matches, pattern = np.zeros(len(vocabulary), dtype=bool), pattern.strip()
    try:
        if expression := re.fullmatch("/(.+)/", pattern):
            found = pc.match_substring_regex(vocabulary.spellings, f"^(?:{expression[1]})$", ignore_case=True)
            return to_numpy(found).take(vocabulary.spelling_id)
    except pa.ArrowInvalid as error:
        raise UserError(f"{error}. Correct it, or use * for any letters and ? for one.") from None
    key = vocabulary.key(pattern)
    prefix = re.split(r"[*?]", key)[0]
    begun = vocabulary.starting_with(prefix)
    if begun and prefix != key:
        spelling = vocabulary.spelling_id[begun.start : begun.stop]
        like = re.sub(r"[%_\\]", r"\\\g<0>", key).replace("*", "%").replace("?", "_")
        found = pc.match_like(vocabulary.spellings[spelling[0] : spelling[-1] + 1], like)
        matches[begun.start : begun.stop] = to_numpy(found).take(spelling - spelling[0])
    else:
        matches[begun.start : begun.stop] = True
    return matches


def _describe(
    tables: Tables, options: WordListOptions, other: Tables | None, words: Array, first: int
) -> list[ListedWord]:
    vocabulary, frequency = tables.vocabulary, tables.frequency(options.unit)[words]
    own = [frequency, _per_million(frequency, tables.tokens), text_counts(tables, options.unit)[words]]
    compared = np.full((3, len(words)), None).tolist()
    if other and len(words):
        theirs = _frequency_in(other, tables, words, options.unit)
        keyness = _keyness(options.keyness, frequency, tables.tokens, theirs, other.tokens)
        compared = [theirs.tolist(), _per_million(theirs, other.tokens).tolist(), keyness.tolist()]
    ranks, names = range(first + 1, first + len(words) + 1), vocabulary.named(words, options.unit)
    return list(map(ListedWord, ranks, *names, *(column.tolist() for column in own), *compared))


def text_counts(tables: Tables, unit: Unit) -> Array:
    """Per word, in how many of the database's texts it occurs."""
    if tables.chosen is None:
        return postings(tables.version_key, unit).texts
    return _count_texts(tables, unit)


@stored("texts", format=2)
def _count_texts(tables: Tables, unit: Unit) -> Array:
    index, size = tables.index, len(tables.vocabulary)
    words = index.tokens.lexicon.words(unit).astype(np.int64) << 32
    texts, last_text = np.zeros(size, np.int64), np.full(size, -1)
    for tokens, sentences in selection.blocks(index.tokens, tables.chosen):
        text = np.repeat(index.text_of(sentences), np.diff(tokens.sentence_starts))
        keys = distinct(words[tokens.entry] | text)
        word, text = keys >> 32, keys & 0xFFFFFFFF
        np.add.at(texts, word[last_text[word] != text], 1)  # A text may go on from the block before.
        np.maximum.at(last_text, word, text)
    return texts
