"""What looks like a name."""

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables
from collocations.queries.lists.sequences import spellings_of
from corpora.base.arrays import Array, to_numpy
from corpora.base.word_classes import tagged


def like_names(tables: Tables) -> Array:
    """Per entry. Capitals tell more than tags do, unless all nouns have them or the script has none."""
    lexicon, counts = tables.index.tokens.lexicon, tables.index.entry_counts
    capital, small = (
        to_numpy(pc.match_substring_regex(lexicon.originals, each))[lexicon.written]
        for each in (r"^\p{Lu}", r"^\p{Ll}")
    )
    nouns = counts * tagged(lexicon.upos, "NOUN")
    return capital if 2 * nouns[small].sum() > nouns.sum() else tagged(lexicon.upos, "PROPN")


def only_names(tables: Tables) -> Array:
    """Per spelling, whether it never looks like an ordinary word."""
    ordinary = tables.index.entry_counts * ~like_names(tables)
    size = len(tables.vocabulary.spellings)
    return np.bincount(spellings_of(tables.version_key).of_entry, ordinary, size) == 0
