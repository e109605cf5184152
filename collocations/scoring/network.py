"""A small neural network as plain arrays. scikit-learn fits it, and NumPy alone applies it."""

import warnings
from dataclasses import dataclass

import numpy as np

from corpora.base.arrays import Array

_UNITS, _NETWORKS, _EPOCHS = 32, 3, 30
# With fewer accepted pairs, hidden units would learn them by heart.
_ENOUGH_FOR_HIDDEN_UNITS = 500
_FARTHEST = 6  # standard deviations


@dataclass(frozen=True)
class Network:
    """The mean of a logistic regression and some one-layer networks, with their units side by side."""

    centre: Array  # per feature
    scale: Array
    weights: Array  # per feature and unit; the first unit is the regression's, and is not rectified
    biases: Array  # per unit
    outputs: Array
    offset: float

    def inputs(self, features: Array, columns: slice) -> Array:
        """What some of the features add to each unit."""
        return _standardised(features, self.centre[columns], self.scale[columns]) @ self.weights[columns]

    def log_odds(self, inputs: Array) -> Array:
        units = inputs + self.biases
        np.maximum(units[:, 1:], 0, out=units[:, 1:])
        return units @ self.outputs + self.offset


def _standardised(features: Array, centre: Array, scale: Array) -> Array:
    return ((features - centre) / scale).clip(-_FARTHEST, _FARTHEST)


def fit_network(features: Array, accepted: Array, weight: Array, trusted: int) -> Network:
    """The regression's penalty spares the feature `trusted`, so with little to go on it follows that."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    centre, scale = features.mean(axis=0), np.maximum(features.std(axis=0), 0.1)
    rows = _standardised(features, centre, scale).astype(np.float32)
    emphasis = np.where(np.arange(len(centre)) == trusted, 10, 1).astype(np.float32)
    seeds = range(_NETWORKS if accepted.sum() >= _ENOUGH_FOR_HIDDEN_UNITS else 0)
    # Threads only slow such small products. The networks stop early by design.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        line = LogisticRegression(C=0.03, max_iter=200).fit(rows * emphasis, accepted, weight)
        networks = [
            MLPClassifier(
                (_UNITS,),
                alpha=0.3,
                batch_size=256,
                learning_rate_init=0.003,
                max_iter=_EPOCHS,
                random_state=seed,
            ).fit(rows, accepted, weight)
            for seed in seeds
        ]
    members = 1 + len(networks)
    return Network(
        centre,
        scale,
        np.column_stack([line.coef_[0] * emphasis, *(each.coefs_[0] for each in networks)]).astype(float),
        np.concatenate([line.intercept_, *(each.intercepts_[0] for each in networks)]).astype(float),
        np.concatenate([[1.0], *(each.coefs_[1][:, 0] for each in networks)]) / members,
        sum(float(each.intercepts_[1][0]) for each in networks) / members,
    )
