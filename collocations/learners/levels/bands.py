"""Bands of words by frequency and dispersion, for a corpus without a list of levels."""

from itertools import pairwise
from uuid import UUID

import numpy as np

from corpora.base.arrays import Array
from corpora.base.word_classes import tagged
from corpora.library.versions import token_index
from corpora.store.cache import stored

BAND_ENDS = (750, 1500, 3000, 6000)  # in ranks. A last band has all other words.
UNGRADED = ("PROPN", "NUM", "PUNCT", "SYM")
_PARTS, _READ = 100, 100_000  # of the corpus, and tokens of each
_LEAST_HITS = 3  # Below that, a rank is chance.


@stored("bands", format=1)
def bands_of(version_key: UUID) -> Array:
    """Per lemma, from 0. By Rosengren's adjusted frequency, which a burst in one place barely raises."""
    tokens = token_index(version_key).tokens
    vocabulary = tokens.lexicon.vocabulary
    roots = np.zeros(len(vocabulary))
    for first, end in pairwise(np.linspace(0, len(tokens), _PARTS + 1).astype(np.int64).tolist()):
        lemmas = tokens.lexicon.lemma.take(tokens.entry[first : min(end, first + _READ)])
        words, counts = np.unique(lemmas, return_counts=True)
        roots[words] += np.sqrt(counts)
    ranked = np.flatnonzero((vocabulary.frequency[0] >= _LEAST_HITS) & ~tagged(vocabulary.tag, *UNGRADED))
    ranked = ranked[np.argsort(-roots[ranked], kind="stable")]
    bands = np.full(len(vocabulary), len(BAND_ENDS), np.int8)
    bands[ranked] = np.searchsorted(BAND_ENDS, np.arange(len(ranked)), "right")
    return bands
