"""Which entries of a lexicon meet a regular expression."""

import re

import numpy as np

from corpora.base.arrays import Array, matching
from corpora.store.tokens import Lexicon


def spelled(lexicon: Lexicon, pattern: str) -> Array:
    """By the form as it is written."""
    return matching(lexicon.originals, pattern).take(lexicon.written)


def featured(lexicon: Lexicon, pattern: str) -> Array:
    return named(lexicon.feats_names, pattern).take(lexicon.feats)


def named(names: list[str], pattern: str) -> Array:
    return np.array([bool(re.search(pattern, name)) for name in names], bool)
