"""Finds the senses among some uses, and how many there are."""

import numpy as np

from collocations.queries.senses.vectors import unit_rows
from corpora.base.arrays import Array

_NEIGHBOURS, _AXES, _STEPS = 10, 24, 6
_MOST_GROUPS, _USES_PER_GROUP = 14, 20
_MOST_SENSES, _LEAST_SHARE = 6, 0.03
FEWEST_USES = 2 * _USES_PER_GROUP


def neighbours(alike: Array) -> Array:
    """A graph that links each use with those most like it."""
    alike = np.where(np.eye(len(alike), dtype=bool), -np.inf, alike)
    nearest = np.argsort(-alike, axis=1, kind="stable")[:, : min(_NEIGHBOURS, (len(alike) + 2) // 4)]
    links = np.zeros(alike.shape, np.float32)
    np.put_along_axis(links, nearest, 0.5, axis=1)
    return links + links.T


def layout(links: Array) -> Array:
    """A vector for each use. Two are close if short walks through the graph lead from both to one place."""
    from scipy.linalg import eigh

    scale, size = 1 / np.sqrt(links.sum(axis=1) + 1), len(links)
    values, vectors = eigh(links * scale * scale[:, None], subset_by_index=[max(size - _AXES, 0), size - 1])
    return unit_rows(vectors * values.clip(0) ** _STEPS)


def divide(vectors: Array, groups: int) -> Array:
    """Each vector's group: Ward's method, tidied by k-means."""
    from scipy.cluster.hierarchy import fcluster, linkage

    group = fcluster(linkage(vectors, "ward"), groups, "maxclust") - 1
    for _ in range(10):
        group = (vectors @ unit_rows(_members(group).T @ vectors).T).argmax(axis=1)
    return np.unique(group, return_inverse=True)[1]


def distances(vectors: Array, group: Array) -> Array:
    """Between the groups' means: 1 minus the cosine, without the noise that makes small groups seem apart."""
    members = _members(group)
    sizes, sums = members.sum(axis=0), members.T @ vectors
    products = sums @ sums.T
    within = (products.diagonal() - members.T @ (vectors**2).sum(axis=1)) / np.maximum(sizes * (sizes - 1), 1)
    length = sizes * np.sqrt(within.clip(1e-3))
    return (1 - products / length / length[:, None]).clip(0)


def find_senses(
    links: Array, vectors: Array, meanings: list[tuple[Array, float]], to_divide: float, to_keep: float
) -> Array:
    """Each use's sense, numbered by size. Small groups are joined, the closest first.

    `meanings` are vectors, each kind with its weight, that say how far apart they are. A word stays whole
    unless two are `to_divide` apart. Otherwise those that are `to_keep` apart stay so, since
    a sense too many is more easily mended than one too few.
    """
    group = divide(vectors, min(_MOST_GROUPS, len(vectors) // _USES_PER_GROUP))
    apart, members = sum(weight * distances(each, group) for each, weight in meanings), _members(group)
    sizes, between = members.sum(axis=0), members.T @ links @ members
    sense, steps = np.arange(len(sizes)), []
    while sense.max():
        parts = _members(sense)
        shares, joining = sizes @ parts / len(group), parts.T @ between @ parts
        weights = parts * sizes[:, None] / (sizes @ parts)
        # Many links between two groups, against those expected by chance, bring them closer.
        by_chance = np.outer(joining.sum(axis=0), joining.sum(axis=0)) / joining.sum()
        distance = weights.T @ apart @ weights * np.exp(-joining / by_chance / 2)
        np.fill_diagonal(distance, np.inf)
        if shares.min() < _LEAST_SHARE:
            distance[np.arange(len(shares)) != shares.argmin()] = np.inf
        elif len(shares) <= _MOST_SENSES:
            steps.append((distance.min(), sense))
        one, other = np.unravel_index(distance.argmin(), distance.shape)
        sense = np.unique(np.where(sense == one, other, sense), return_inverse=True)[1]
    if any(distance > to_divide for distance, _ in steps):
        sense = next(each for distance, each in steps if distance > to_keep)
    return np.argsort(-np.bincount(sense, sizes), kind="stable").argsort()[sense][group]


def _members(group: Array) -> Array:
    return np.eye(group.max() + 1, dtype=np.float32)[group]
