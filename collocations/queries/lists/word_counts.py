"""How often words occur, and in how many texts."""

import numpy as np
import pyarrow.compute as pc

from collocations.counting import selection
from collocations.databases.tables import Tables
from corpora.base.arrays import Array, Strings, distinct, places_in
from corpora.base.word_classes import tagged
from corpora.library.postings import postings
from corpora.store.cache import stored
from corpora.store.vocabulary import Unit


class TextCounter:
    """Takes one block of the corpus after the other."""

    def __init__(self, size: int) -> None:
        self.texts, self._last_text = np.zeros(size, np.int64), np.full(size, -1)

    def add(self, keys: Array) -> None:
        """Each is distinct, and is a thing's number << 32 | a text."""
        thing, text = keys >> 32, keys & 0xFFFFFFFF
        is_new = self._last_text[thing] != text  # A text may go on from the block before.
        np.add.at(self.texts, thing[is_new], 1)
        np.maximum.at(self._last_text, thing, text)


def form_counts(tables: Tables, *tags: str) -> Array:
    """Per spelling, how often it is a form, with one of `tags` if any are given."""
    vocabulary, frequency = tables.vocabulary, tables.frequency("form")
    counts = frequency * tagged(vocabulary.tag, *tags) if tags else frequency
    return np.bincount(vocabulary.spelling_id, counts, len(vocabulary.spellings))


def contraction_counts(tables: Tables, spellings: Strings) -> Array:
    """How often each is written for several words, as "au" is for "à le". Other parsers leave it whole."""
    multiword = tables.index.multiword
    codes = multiword.written.codes
    if tables.chosen is not None:
        codes = codes[tables.chosen[tables.sentence_of(multiword.start)]]
    place = places_in(spellings, pc.utf8_lower(multiword.written.values))
    counts = np.bincount(codes, minlength=len(place))
    return np.bincount(place[place >= 0], counts[place >= 0], len(spellings))


def text_counts(tables: Tables, unit: Unit) -> Array:
    """Per word, in how many of the database's texts it occurs."""
    if tables.chosen is None:
        return postings(tables.version_key, unit).texts
    return _count_texts(tables, unit)


@stored("texts", format=2)
def _count_texts(tables: Tables, unit: Unit) -> Array:
    index, counter = tables.index, TextCounter(len(tables.vocabulary))
    words = index.tokens.lexicon.words(unit).astype(np.int64) << 32
    for tokens, sentences in selection.blocks(index.tokens, tables.chosen):
        text = np.repeat(index.text_of(sentences), np.diff(tokens.sentence_starts))
        counter.add(distinct(words[tokens.entry] | text))
    return counter.texts
