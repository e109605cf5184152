"""Word vectors for the learned ranker: the thesaurus's profiles, reduced to a few dimensions."""

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.learned.features import VECTOR_STEPS, Terms
from collocations.queries.thesaurus.profiles import word_profiles
from corpora.base.arrays import Array, pick
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

_DIMENSIONS, _MOST_LEMMAS = 64, 50_000


def _unit_length(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


@derived
def _lemma_vectors(tables: Tables) -> tuple[Array, Array]:
    """The commonest lemmas, ascending, and their vectors. No label goes into them."""
    from sklearn.utils.extmath import randomized_svd

    profiles = word_profiles(tables)
    rows = np.sort(np.argsort(tables.frequency("lemma")[profiles.words], kind="stable")[-_MOST_LEMMAS:])
    vectors = np.zeros((len(rows), _DIMENSIONS), np.float32)
    if len(rows):
        left, sizes, _ = randomized_svd(profiles.by_word[rows], _DIMENSIONS, n_iter=3, random_state=0)
        vectors[:, : len(sizes)] = _unit_length(left * sizes)
    return profiles.words[rows], vectors


def terms_of(tables: Tables, unit: Unit, candidates: Array) -> Terms:
    """A spelling's vector is the mean of its lemmas', by frequency. `candidates` are words to name anyway."""
    vocabulary, (lemmas, vectors) = tables.vocabulary, _lemma_vectors(tables)
    words, weights = lemmas, tables.frequency("lemma")[lemmas]
    if unit == "form":
        words, lemma, weights = vocabulary.readings[:, np.isin(vocabulary.readings[1], lemmas)]
        vectors = vectors[np.searchsorted(lemmas, lemma)]
    spellings = np.union1d(vocabulary.spelling_id[words], vocabulary.spelling_id[candidates])
    sums = np.zeros((len(spellings), _DIMENSIONS), np.float32)
    rows = np.searchsorted(spellings, vocabulary.spelling_id[words])
    np.add.at(sums, rows, vectors * weights[:, None].astype("f"))
    steps = np.rint(_unit_length(sums) * VECTOR_STEPS).astype(np.int8)
    return Terms(list(tables.types), pick(vocabulary.spellings, spellings), steps)
