"""What looks like a name."""

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.lists.sequences import spellings_of
from corpora.base.arrays import Array
from corpora.base.word_classes import tagged
from corpora.store.entry_patterns import spelled


def like_names(tables: Tables) -> Array:
    """Per entry. Capitals tell more than tags do, unless all nouns have them or the script has none."""
    lexicon, counts = tables.index.tokens.lexicon, tables.index.entry_counts
    capital, small = spelled(lexicon, r"^\p{Lu}"), spelled(lexicon, r"^\p{Ll}")
    nouns = counts * tagged(lexicon.upos, "NOUN")
    return capital if 2 * nouns[small].sum() > nouns.sum() else tagged(lexicon.upos, "PROPN")


def only_names(tables: Tables) -> Array:
    """Per spelling, whether it never looks like an ordinary word."""
    ordinary = tables.index.entry_counts * ~like_names(tables)
    size = len(tables.vocabulary.spellings)
    return np.bincount(spellings_of(tables.version_key).of_entry, ordinary, size) == 0
