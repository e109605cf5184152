"""What the accepted pairs say about a candidate, leaving out the candidate itself."""

from dataclasses import dataclass

import numpy as np

from corpora.base.arrays import Array

FEATURES = 5
_WORD_BITS = 24


def _find(keys: Array, wanted: Array) -> tuple[Array, Array]:
    at = np.searchsorted(keys, wanted)
    return at, np.append(keys, -1)[at] == wanted


def pair_keys(kind: Array, words: Array) -> Array:
    """`words` has a row of bases and a row of collocates."""
    return (kind << _WORD_BITS | words[0]) << _WORD_BITS | words[1]


@dataclass(frozen=True)
class Precedents:
    """Words are rows of `vectors`. A slot is a word in one type and role."""

    vectors: Array
    pairs: Array  # sorted keys
    slots: Array  # sorted keys
    counts: Array  # per slot, its accepted partners
    sums: Array  # per slot, of those partners' vectors

    @classmethod
    def of(cls, pairs: Array, vectors: Array) -> "Precedents":
        mask = (1 << _WORD_BITS) - 1
        kind, base, collocate = pairs >> 2 * _WORD_BITS, pairs >> _WORD_BITS & mask, pairs & mask
        slots, slot, counts = np.unique(
            np.append(_slot_keys(kind, 0, base), _slot_keys(kind, 1, collocate)),
            return_inverse=True,
            return_counts=True,
        )
        sums = np.zeros((len(slots), vectors.shape[1]), vectors.dtype)
        np.add.at(sums, slot, vectors[np.append(collocate, base)])
        return cls(vectors, pairs, slots, counts, sums)

    def features(self, kind: Array, words: Array, marginals: Array, side: int) -> tuple[Array, Array]:
        """The rows whose base (side 0) or collocate (1) has other accepted partners, and their features.

        They tell how many partners there are, and how like them the row's other word is.
        """
        slot, known = _find(self.slots, _slot_keys(kind, side, words[side]))
        rows = np.flatnonzero(known)
        own = _find(self.pairs, pair_keys(kind[rows], words[:, rows]))[1]
        count = self.counts[slot[rows]] - own
        rows, own, count = rows[count > 0], own[count > 0], count[count > 0]
        vector, others = self.vectors[words[1 - side, rows]], self.sums[slot[rows]]
        others[own] -= vector[own]
        likeness = np.einsum("ij,ij->i", others, vector).astype(np.float64)
        columns = (
            np.ones(len(rows)),
            np.log1p(count),
            likeness / count,
            np.log1p(np.maximum(likeness, 0)),
            np.log1p(100 * count / marginals[side, rows]),
        )
        return rows, np.column_stack(columns)


def _slot_keys(kind: Array, side: int, word: Array) -> Array:
    return (2 * kind + side) << _WORD_BITS | word
