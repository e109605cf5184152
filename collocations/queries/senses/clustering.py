"""Finds groups among vectors, and how many there are."""

import numpy as np

from corpora.base.arrays import Array


def find_senses(vectors: Array) -> Array:
    """Each vector's group."""
    return divide(vectors, min(4, len(vectors) // 20 + 1))


def divide(vectors: Array, groups: int) -> Array:
    from scipy.cluster.hierarchy import fcluster, linkage

    if groups < 2:
        return np.zeros(len(vectors), np.int64)
    return fcluster(linkage(vectors, "ward"), groups, "maxclust") - 1
