"""Tokens that are written as one word and counted as several, such as German "im"."""

from itertools import islice

import numpy as np

from collocations.databases.tables import Tables
from corpora.base.arrays import Strings, spans, strings_of
from corpora.store.cache import derived


@derived
def multiword_spellings(tables: Tables) -> Strings:
    """In lower case, for each of the index's distinct spellings."""
    return strings_of(map(tables.vocabulary.key, tables.index.multiword.written.values.to_pylist()))


@derived
def multiword_tokens(tables: Tables) -> dict[str, tuple[int, ...]]:
    """For each lower-case spelling, the lexicon's entries for the words of one such token."""
    multiword, tokens = tables.index.multiword, tables.index.tokens
    surfaces = multiword_spellings(tables).to_pylist()
    example = np.full(len(surfaces), -1)
    example[multiword.written.codes] = np.arange(len(multiword.start))
    used = np.flatnonzero(example >= 0)
    starts, lengths = multiword.start[example[used]].astype(np.int64), multiword.length[example[used]]
    entries = iter(tokens.entry[spans(starts, lengths)].tolist())
    return {
        surfaces[code]: tuple(islice(entries, length))
        for code, length in zip(used.tolist(), lengths.tolist(), strict=True)
    }
