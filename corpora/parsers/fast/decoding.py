"""The best tree with a single root, from scores by dependent and head. Row 0 stands for the root."""

import numpy as np
from numpy.typing import NDArray

from corpora.parsers.fast.layers import Integers

Scores = NDArray[np.float32]


def best_trees(scores: Scores) -> Integers:
    """Heads for sentences of one length. Mostly each word's own best head already makes a tree."""
    heads = scores.argmax(axis=2)
    heads[:, 0] = 0
    ancestors = heads
    for _ in range(heads.shape[1].bit_length()):
        ancestors = np.take_along_axis(ancestors, ancestors, axis=1)
    for sentence in np.flatnonzero(ancestors.any(axis=1)):
        heads[sentence] = _spanning_tree(scores[sentence].astype(np.float64))
    for sentence in np.flatnonzero((heads[:, 1:] == 0).sum(axis=1) > 1):
        # Make a root cost more than any tree can gain by it (Stanojević and Cohen 2021).
        costly = scores[sentence].astype(np.float64)
        costly[:, 0] -= 1 + len(costly) * np.ptp(costly[np.isfinite(costly)])
        heads[sentence] = _spanning_tree(costly)
    return heads


def _spanning_tree(scores: NDArray[np.float64]) -> list[int]:
    """Chu, Liu and Edmonds: follow the best heads, and merge each cycle on the way into a new node."""
    size = len(scores)
    # For every node, and every word as its head: the best score, and the node's own word that has it.
    rows = list(scores - scores.max(axis=1, keepdims=True))
    dependents = list(np.arange(size).repeat(size).reshape(size, size))
    best_head = scores.argmax(axis=1).tolist()
    members = [[word] for word in range(size)]
    outermost = list(range(size))
    merged_into: dict[int, int] = {}
    rooted = {0}
    columns = np.arange(size)
    for word in range(1, size):
        path: list[int] = []
        node = outermost[word]
        while node not in rooted:
            if node in path:
                start = path.index(node)
                path, cycle, node = path[:start], path[start:], len(rows)
                offers = np.array([rows[part] for part in cycle])
                row = offers.max(axis=0)
                members.append([member for part in cycle for member in members[part]])
                row[members[node]] = -np.inf
                best_head.append(int(row.argmax()))
                rows.append(row - row[best_head[node]])
                dependents.append(
                    np.array([dependents[part] for part in cycle])[offers.argmax(axis=0), columns]
                )
                merged_into |= dict.fromkeys(cycle, node)
                for member in members[node]:
                    outermost[member] = node
            path.append(node)
            node = outermost[best_head[node]]
        rooted.update(path)

    # From the outside in: a node's arc replaces those of the inner nodes that hold its dependent.
    heads = [0] * size
    replaced = set()
    for node in range(len(rows) - 1, 0, -1):
        if node not in replaced:
            inner = int(dependents[node][best_head[node]])
            heads[inner] = best_head[node]
            while inner != node:
                replaced.add(inner)
                inner = merged_into[inner]
    return heads
