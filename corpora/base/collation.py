"""Each language's alphabetical order, as Unicode's locale data gives it."""

from collections.abc import Callable, Sequence
from functools import cache

import icu
import numpy as np

from corpora.base.arrays import Array


@cache
def sort_key(language: str) -> Callable[[str], bytes]:
    """A language that has no order of its own gets the common one, in which é stands with e."""
    return icu.Collator.createInstance(icu.Locale(language)).getSortKey


def alphabetical(words: Sequence[str], language: str) -> Array:
    """The positions of the words, in the language's order. Equal words keep theirs."""
    keys = list(map(sort_key(language), words))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
