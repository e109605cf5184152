"""Runs of two to six words that recur, by frequency or against a reference."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow.compute as pc
from pydantic import Field

from collocations.databases.tables import Tables
from collocations.queries.lists.references import (
    Keyness,
    kept_with,
    key_rows,
    keyness,
    per_million,
    reference,
)
from collocations.queries.lists.sequence_lists import SequenceOptions, passing, search_for
from collocations.queries.lists.sequences import (
    Passage,
    Sequences,
    commonest_sequences,
    count,
    in_sample,
)
from collocations.queries.sources import Source
from corpora.base.arrays import Array, offsets, to_numpy
from corpora.base.sheets import Sheet
from corpora.base.word_classes import tagged
from corpora.store.cache import derived, stored
from corpora.store.whole_words import cut_off

_ROWS_AT_ONCE = 20_000


class NgramOptions(SequenceOptions):
    n: int = Field(default=2, ge=2, le=6, title="words", description="How many words each has.")
    keyness: Keyness = Field(default="log-likelihood", title="by")


@dataclass(slots=True)
class Ngram:
    rank: int
    ngram: str
    frequency: int
    per_million: float
    texts: int
    other_frequency: int | None
    keyness: float | None
    search: str  # finds its sentences in the concordance, by form


@dataclass(slots=True)
class Ngrams:
    ngrams: int  # on all pages
    tokens: int
    other_tokens: int | None
    page: int
    more: bool
    items: list[Ngram]


@dataclass(frozen=True)
class _Counted:
    """The commonest first."""

    sequences: Sequences
    frequency: Array
    texts: Array


def _runs(tables: Tables, size: int, passage: Passage) -> tuple[Array, Array, Array]:
    """The hash, position and length of each run that no punctuation mark interrupts."""
    last = passage.words()[1]
    last = last[cut_off(tables.index, passage.positions.take(last))[1] == 0]  # "du" is one word.
    first = np.append(0, last + 1)[:-1]
    is_mark = tagged(tables.index.tokens.upos.take(passage.positions.take(last)), "PUNCT")
    is_mark &= ~passage.spellings.is_word.take(passage.spelling.take(last))
    breaks = offsets(is_mark | passage.is_last.take(last) | np.roll(is_mark, -1))
    start = np.arange(len(last) - size + 1)
    start = start[breaks.take(start) == breaks.take(start + size - 1)]
    first, last = first.take(start), last.take(start + size - 1)
    return passage.keys(first, last), passage.positions.take(first), (last - first + 1).astype(np.int32)


@stored("ngrams", format=1)
def _counted(tables: Tables, size: str) -> _Counted:
    keys, first, length = map(
        np.concatenate, zip(*in_sample(tables, partial(_runs, tables, int(size))), strict=True)
    )
    kept, ngram = commonest_sequences(keys, least=2)
    use = np.zeros(ngram.max(initial=-1) + 1, np.int64)
    use[ngram] = kept
    sequences = Sequences.at(tables, first[use], length[use])
    frequency, texts = count(tables, sequences.text, np.arange(len(use)))
    order = to_numpy(pc.array_sort_indices(sequences.text))
    order = order[np.argsort(-frequency[order], kind="stable")]
    return _Counted(sequences.take(order), frequency[order], texts[order])


@stored("ngrams-there", format=1)
def _counted_there(owner: Tables, sides: str, size: str, *, tables: Tables, other: Tables) -> Array:
    return count(other, _counted(tables, size).sequences.text)[0]


def _theirs(tables: Tables, other: Tables, size: int) -> Array:
    return _counted_there(*kept_with(tables, other), str(size), tables=tables, other=other)


@derived
def _key_ngrams(tables: Tables, other: Tables, size: int, key: Keyness) -> Array:
    own = _counted(tables, str(size)).frequency
    return key_rows(key, own, tables.tokens, _theirs(tables, other, size), other.tokens)


def _listed(tables: Tables, other: Tables | None, options: NgramOptions) -> Array:
    found = _counted(tables, str(options.n))
    passes = passing(tables, options, found.frequency, found.texts, found.sequences)
    if other is None:
        return np.flatnonzero(passes)
    rows = _key_ngrams(tables, other, options.n, options.keyness)
    return rows[passes.take(rows)]


def _describe(
    tables: Tables, other: Tables | None, options: NgramOptions, rows: Array, first: int
) -> list[Ngram]:
    found = _counted(tables, str(options.n))
    sequences, frequency = found.sequences.take(rows), found.frequency[rows]
    columns = [
        frequency,
        per_million(frequency, tables.tokens),
        found.texts[rows],
        *np.full((2, len(rows)), None),
    ]
    if other and len(rows):
        theirs = _theirs(tables, other, options.n)[rows]
        columns[-2:] = theirs, keyness(options.keyness, frequency, tables.tokens, theirs, other.tokens)
    ranks, searches = (
        range(first + 1, first + len(rows) + 1),
        (search_for([each]) for each in sequences.text.to_pylist()),
    )
    return list(map(Ngram, ranks, sequences.shown(tables), *(each.tolist() for each in columns), searches))


def ngram_list(source: Source, options: NgramOptions) -> Ngrams:
    tables, other, end = source.tables, reference(source, options), options.page * options.top
    rows, first = _listed(tables, other, options), end - options.top
    items = _describe(tables, other, options, rows[first:end], first)
    return Ngrams(
        len(rows), tables.tokens, other.tokens if other else None, options.page, end < len(rows), items
    )


def whole_list(source: Source, options: NgramOptions) -> Sheet:
    tables, other = source.tables, reference(source, options)
    rows, header = _listed(tables, other, options), Ngram.__slots__[: -1 if other else -3]
    cells = (
        [getattr(item, name) for name in header]
        for first in range(0, len(rows), _ROWS_AT_ONCE)
        for item in _describe(tables, other, options, rows[first : first + _ROWS_AT_ONCE], first)
    )
    return Sheet(f"{source.corpus.title} {options.n}-grams", header, cells)
