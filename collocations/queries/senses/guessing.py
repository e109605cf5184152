"""Learns from some uses whose senses are known, and guesses those of any others. It needs no encoder."""

import numpy as np
from threadpoolctl import threadpool_limits

from collocations.queries.senses.contexts import Contexts
from collocations.queries.senses.vectors import shared_words
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array

_CAUTION = 0.5
_VOTERS, _FIXED_VOTES, _LOYALTY = 10, 4, 1


def guess(headword: Headword, known: Array, answers: Array, wanted: Array) -> Array:
    """Ridge regression. `known` and `wanted` are positions of heads. Each known one has a row of answers."""
    from scipy.linalg import solve

    features = Contexts.of(headword, known).features()
    alike = (features @ features.T).toarray() + _CAUTION * np.eye(len(known), dtype=np.float32)
    with threadpool_limits(1):
        model = features.T @ solve(alike, answers.astype(np.float32), assume_a="pos")
    return np.concatenate([each.features() @ model for each in Contexts.in_batches(headword, wanted)])


def drawn_by_fixed(headword: Headword, heads: Array, answers: Array, is_fixed: Array) -> Array:
    """The answers, where a use has changed sides if the team has put many of its closest likes elsewhere."""
    if not is_fixed.any():
        return answers
    alike = shared_words(headword, heads)
    np.fill_diagonal(alike, 0)
    voters = np.argsort(-alike, axis=1, kind="stable")[:, :_VOTERS]
    weight = np.take_along_axis(alike, voters, axis=1)[:, :, None] * answers[voters]
    votes = np.where(is_fixed[voters, None], _FIXED_VOTES * weight, weight * answers[:, None]).sum(axis=1)
    moved = np.eye(answers.shape[1], dtype=bool)[(votes + _LOYALTY * answers).argmax(axis=1)]
    return np.where(is_fixed[:, None], answers, moved)
