"""The words of a database by frequency or texts, and its keywords against another."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from collocations.databases.tables import Tables
from collocations.queries.lists.references import Compared, Keyness, key_rows, keyness, per_million, reference
from collocations.queries.lists.word_counts import contraction_counts, form_counts, text_counts
from collocations.queries.lists.word_patterns import matching_words
from collocations.queries.options import Rows, checked_tag
from collocations.queries.sources import Source, same_words
from corpora.base.arrays import Array, places_in, stable_order
from corpora.base.collation import alphabetical
from corpora.base.options import Count, PageNumber, Text
from corpora.base.sheets import Sheet
from corpora.base.tags import UPOS
from corpora.store.cache import derived
from corpora.store.vocabulary import UNITS, Unit

_ROWS_AT_ONCE = 20_000
_ANNOTATED_OTHERWISE = 4  # times as many uses by its forms as by its lemma and tag

Tags = Annotated[
    Text, AfterValidator(lambda text: ",".join(map(checked_tag, text.replace(",", " ").split())))
]


class WordListOptions(Compared):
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
    keyness: Keyness = Field(default="log-likelihood", title="by")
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
    tables, other = source.tables, reference(source, options)
    words = _listed(tables, options, other)
    first, end = (options.page - 1) * options.top, options.page * options.top
    items = _describe(tables, options, other, words[first:end], first)
    return WordList(
        len(words), tables.tokens, other.tokens if other else None, options.page, end < len(words), items
    )


def whole_list(source: Source, options: WordListOptions) -> Sheet:
    tables, other = source.tables, reference(source, options)
    words, header = _listed(tables, options, other), ListedWord.__slots__[: None if other else -3]
    rows = (
        [getattr(item, name) for name in header]
        for first in range(0, len(words), _ROWS_AT_ONCE)
        for item in _describe(tables, options, other, words[first : first + _ROWS_AT_ONCE], first)
    )
    return Sheet(f"{source.corpus.title} {'keywords' if other else 'words'}", header, rows)


def listed_words(source: Source, options: WordListOptions) -> Array:
    """The ids of the words on all pages, in order."""
    return _listed(source.tables, options, reference(source, options))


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
        passes &= matching_words(tables.vocabulary, options.pattern).take(ranking.words)
    return ranking.words[passes]


@derived
def _ranking(tables: Tables, unit: Unit, sort: str, other: Tables | None, key: Keyness) -> _Ranking:
    frequency, texts = tables.frequency(unit).astype(np.uint32), text_counts(tables, unit).astype(np.uint32)
    words = np.flatnonzero(frequency)
    if sort == "word":
        words = words[alphabetical(tables.vocabulary.keys(words), tables.vocabulary.language)]
    else:
        words = words[stable_order(~frequency[words])]
    if sort == "texts":
        words = words[stable_order(~texts[words])]
    if other:
        counts = (frequency[words], tables.tokens, _frequency_in(tables, other, unit)[words], other.tokens)
        rows = key_rows(key, *counts)
        words = words[rows if sort == "best" else np.sort(rows)]
    tag_bit = np.uint32(1) << tables.vocabulary.tag[words].astype(np.uint32)
    return _Ranking(words, tag_bit, frequency[words], texts[words])


@derived
def _frequency_in(tables: Tables, other: Tables, unit: Unit) -> Array:
    """Per word. Where the other corpus has its forms but hardly the word, it was annotated differently."""
    theirs = same_words(np.arange(len(tables.vocabulary)), tables, other)
    counted = np.where(theirs >= 0, other.frequency(unit)[theirs], 0)
    if tables.version_key == other.version_key:
        return counted
    vocabulary = tables.vocabulary
    here = np.bincount(vocabulary.spelling_id, vocabulary.frequency[UNITS.index("form")])
    there = np.append(form_counts(other), 0)[places_in(other.vocabulary.spellings, vocabulary.spellings)]
    there += contraction_counts(other, vocabulary.spellings)
    # A form's uses there are shared among its readings as they are here.
    forms, lemmas, counts = vocabulary.readings
    shares = counts * (there / here.clip(min=1))[vocabulary.spelling_id[forms]]
    by_forms = np.bincount(lemmas if unit == "lemma" else forms, shares, len(vocabulary))
    by_forms[vocabulary.particle_verbs[1]] = 0  # "carry" says nothing of "carry out".
    return np.where(by_forms > _ANNOTATED_OTHERWISE * (counted + 1), by_forms.round(), counted).astype(
        np.int64
    )


def _describe(
    tables: Tables, options: WordListOptions, other: Tables | None, words: Array, first: int
) -> list[ListedWord]:
    vocabulary, frequency = tables.vocabulary, tables.frequency(options.unit)[words]
    own = [frequency, per_million(frequency, tables.tokens), text_counts(tables, options.unit)[words]]
    compared = np.full((3, len(words)), None).tolist()
    if other and len(words):
        theirs = _frequency_in(tables, other, options.unit)[words]
        scores = keyness(options.keyness, frequency, tables.tokens, theirs, other.tokens)
        compared = [theirs.tolist(), per_million(theirs, other.tokens).tolist(), scores.tolist()]
    ranks, names = range(first + 1, first + len(words) + 1), vocabulary.named(words, options.unit)
    return list(map(ListedWord, ranks, *names, *(column.tolist() for column in own), *compared))
