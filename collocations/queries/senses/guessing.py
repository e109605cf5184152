"""Learns from some uses whose senses are known, and guesses those of any others. It needs no encoder."""

import numpy as np

from collocations.queries.senses.contexts import Contexts
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array

_CAUTION = 0.5


def guess(headword: Headword, known: Array, answers: Array, weights: Array, wanted: Array) -> Array:
    """Ridge regression. `known` and `wanted` are positions of heads. Each known one has a row of answers."""
    features = Contexts.of(headword, known).features()
    alike = (features @ features.T).toarray() + np.diag(_CAUTION / weights)
    model = features.T @ np.linalg.solve(alike, answers)
    return np.concatenate([each.features() @ model for each in Contexts.in_batches(headword, wanted)])
