"""A team's verdicts adjust the ranking: a logistic regression that starts from the default weights."""

import numpy as np

from collocations.queries.terms.ranking import WEIGHTS, Ranking
from corpora.base.arrays import Array

# How far a weight is expected to lie from its default. Features count in standard deviations.
_FEATURE_VARIANCE, _WORD_VARIANCE = 0.003, 1.0
_CONSTANT_SPREAD = 0.05  # It may move further.
_ROUNDS = 12


def learned_scores(ranking: Ranking, rows: Array, accepted: Array) -> Array:
    """The features get new weights, and so do the words of the judged terms, at `rows`."""
    if not len(rows):
        return ranking.score
    some = ranking.features[:: len(ranking.terms) // 1000 + 1]
    is_constant = np.array([name == "constant" for name in WEIGHTS])
    spread = np.where(is_constant, _CONSTANT_SPREAD, some.std(axis=0).clip(min=0.1))
    # Centred, so that a strict team lowers the constant rather than every weight.
    centre = np.where(is_constant, 0, ranking.features[rows].mean(axis=0))
    features, lemmas = (ranking.features[rows] - centre) / spread, ranking.lemmas[rows]
    weights, of_word = np.zeros(len(spread)), np.zeros(ranking.lemmas.max() + 1)

    def errors() -> tuple[Array, Array]:
        score = ranking.score[rows] + features @ weights + of_word[lemmas].sum(axis=1)
        likely = (1 + np.tanh(score / 2)) / 2
        return accepted - likely, np.maximum(likely * (1 - likely), 0.1)  # The floor keeps steps short.

    for _ in range(_ROUNDS):  # Newton's method, for the features and the words in turn
        error, slope = errors()
        curvature = features.T * slope @ features + np.eye(len(weights)) / _FEATURE_VARIANCE
        weights += np.linalg.solve(curvature, features.T @ error - weights / _FEATURE_VARIANCE)
        error, slope = (np.bincount(lemmas.ravel(), each.repeat(2), len(of_word)) for each in errors())
        of_word += (error - of_word / _WORD_VARIANCE) / (2 * slope + 1 / _WORD_VARIANCE)
    by_words = sum(of_word.astype(np.float32).take(column) for column in ranking.lemmas.T)
    weights /= spread
    return ranking.score + ranking.features @ weights.astype(np.float32) - float(centre @ weights) + by_words
