"""Orders scored pairs. Ties go to the higher cofreq, then to the words by code point."""

import numpy as np

from corpora.base.arrays import Array, run_starts


def best_in_groups(group: Array, score: Array, cofreq: Array, partner: Array, top: int) -> Array:
    """The rows of each group's best `top` pairs, by group and then by rank. One word is fixed."""
    rows = np.arange(len(score))
    if len(score) > 256:
        # Sorting on four keys is slow. One packed key with a rounded score finds the few rows that need it.
        bits = (np.float32(0) - score.astype(np.float32)).view(np.int32).astype(np.int64)
        keys = (group.astype(np.int64) << 32) + (bits ^ (bits >> 31 & 0x7FFFFFFF)) + (1 << 31)
        ordered = np.sort(keys)
        starts = run_starts(ordered >> 32)
        cutoff = np.zeros(int(ordered[-1] >> 32) + 1, np.int64)
        cutoff[ordered[starts] >> 32] = ordered[
            np.minimum(starts + top, np.append(starts[1:], len(keys))) - 1
        ]
        rows = np.flatnonzero(keys <= cutoff[group])
    rows = rows[np.lexsort((partner[rows], ~cofreq[rows], -score[rows], group[rows]))]
    return rows[ranks_in_groups(group[rows]) < top]


def ranks_in_groups(sorted_groups: Array) -> Array:
    """Each row's position in its group, from 0."""
    starts = run_starts(sorted_groups)
    return np.arange(len(sorted_groups)) - np.repeat(starts, np.diff(starts, append=len(sorted_groups)))


def overall_order(score: Array, cofreq: Array, base: Array, collocate: Array, spelling_id: Array) -> Array:
    """One ranking of pairs in which both words vary. Spellings decide before tags do."""
    return np.lexsort((collocate, base, spelling_id[collocate], spelling_id[base], ~cofreq, -score))


def best_first(score: Array) -> Array:
    """A stable order by falling score. Two unstable sorts take a third of the time of a stable one."""
    order = np.argsort(-score)
    ordered = score[order]
    keys = np.cumsum(np.append(False, ordered[1:] != ordered[:-1])[: len(order)]) << 32 | order
    keys.sort()
    return keys & 0xFFFFFFFF
