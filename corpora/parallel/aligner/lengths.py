"""What the lengths of sentences say: a long one has a long translation."""

from collections.abc import Sequence

import numpy as np

from corpora.base.arrays import Array, offsets

_SLACK = 8  # characters. They keep the ratio of two short lines from mattering much.
# How far the logarithms of two lengths lie apart in a translation: at least, and more in short sentences.
_LEAST_SCATTER, _SCATTER = 0.05, 1.0


class Lengths:
    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        lengths = [np.array([len(each) - each.count(" ") for each in text]) for text in texts]
        self._ends = [offsets(each) for each in lengths]
        # The lengths of all sentences give no ratio where much is left out, but their means do.
        self._ratio = (lengths[1].mean() + 1) / (lengths[0].mean() + 1)
        self._means = [each.mean() for each in lengths]
        self._spreads = [max(0.4, np.log(each + _SLACK).std()) for each in lengths]

    def learn(self, links: Array) -> None:
        """`links` are rows of a start and an end in each text."""
        one, other = (np.diff(self._ends[side][links[:, 2 * side : 2 * side + 2]]).sum() for side in (0, 1))
        self._ratio = (other + 500 * self._ratio) / (one + 500)

    def scores(self, shapes: Array, rows: Array, columns: Array) -> Array:
        """By shape, row and column: how much likelier the two lengths are in a translation than by chance."""
        logs, by_chance = [], []
        for side, ends in enumerate((rows, columns)):
            counts, scale = shapes[:, side, None], self._ratio ** (0.5 - side)
            length = self._ends[side][ends] - self._ends[side][np.maximum(ends - counts, 0)]
            logs.append(log := np.log(scale * length + _SLACK))
            spread = self._spreads[side] / np.sqrt(counts)
            usual = np.log(scale * self._means[side] * counts + _SLACK) - spread**2 / 2
            by_chance.append(_log_density(log - usual, spread))
        one, other = logs[0][:, :, None], logs[1][:, None, :]
        scatter = _LEAST_SCATTER + _SCATTER * np.exp(-(one + other) / 4)
        return _log_density(one - other, scatter) - (by_chance[0][:, :, None] + by_chance[1][:, None, :]) / 2


def _log_density(distance: Array, scale: Array) -> Array:
    """Student's, with four degrees of freedom: translators do stray. The constant is left out."""
    return -2.5 * np.log1p((distance / scale) ** 2 / 4) - np.log(scale)
