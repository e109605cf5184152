"""Finds texts that are nearly the same, in time and memory that grow linearly.

Texts are compared by their runs of three words. MinHash proposes pairs, and each is then checked.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import xxhash

from corpora.base.arrays import Array, offsets, run_starts

# Of the runs of either text, so many must stand in the other.
LEAST_SHARE = 0.8
_RUN, _BANDS, _ROWS = 3, 16, 3
# Pairs at the bound agree in two thirds of their least hashes. This is over three deviations below that.
_LEAST_AGREEING = 20
_WORDS_AT_ONCE = 1 << 16
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+"
)  # or letter, without spaces
_ODD = np.uint64(0x9E3779B97F4A7C15)
_SHUFFLES = np.random.default_rng(0).integers(1 << 32, size=_BANDS * _ROWS, dtype=np.uint32) | np.uint32(1)

# For the tokens from a start to an end, a 64-bit hash of each. Those that do not count have 0.
Words = Callable[[int, int], Array]


@dataclass(frozen=True)
class Copies:
    """Numbers of texts, ordered by `original`. An original is never a copy itself."""

    copy: Array
    original: Array  # the longest, or else the earliest
    share: Array


def near_duplicates(words: Words, bounds: Array) -> Copies:
    """`bounds` has each text's first token, and one past the end."""
    sizes, least = np.diff(bounds), _least_hashes(words, bounds)
    ranked = np.argsort(-sizes, kind="stable")

    def runs(text: int) -> Array:
        return np.unique(_runs(words, bounds[text : text + 2])[0])

    found: dict[int, tuple[int, float]] = {}
    for copy, other in ranked[_candidates(least[ranked])].tolist():
        if copy not in found:
            original = found[other][0] if other in found else other
            own, theirs = runs(copy), runs(original)
            share = len(np.intersect1d(own, theirs, assume_unique=True)) / max(len(own), len(theirs))
            if share >= LEAST_SHARE:
                found[copy] = original, share
    copies = sorted(found, key=lambda copy: (found[copy][0], copy))
    originals, shares = [found[copy][0] for copy in copies], [found[copy][1] for copy in copies]
    return Copies(np.array(copies, np.int64), np.array(originals, np.int64), np.array(shares, float))


def _runs(words: Words, bounds: Array) -> tuple[Array, Array]:
    """The hashes of these texts' runs, and where each text's begin. Every text has at least one."""
    hashes = words(int(bounds[0]), int(bounds[-1]))
    counted = hashes != 0
    places = offsets(counted)[bounds - bounds[0]]
    # Blanks keep the texts apart, and make runs of even the shortest.
    padded = np.insert(hashes[counted], places.repeat(_RUN - 1), 0)
    runs = padded[: 1 - _RUN]
    for step in range(1, _RUN):
        runs = runs * _ODD + padded[step : len(runs) + step]
    return runs, places[:-1] + (_RUN - 1) * np.arange(len(places) - 1)


def _least_hashes(words: Words, bounds: Array) -> Array:
    least = np.empty((len(bounds) - 1, len(_SHUFFLES)), np.uint32)
    for first, end in pairwise([*run_starts(bounds[:-1] // _WORDS_AT_ONCE), len(least)]):
        runs, starts = _runs(words, bounds[first : end + 1])
        short = (runs >> np.uint64(32)).astype(np.uint32)
        for column, shuffle in enumerate(_SHUFFLES):
            least[first:end, column] = np.minimum.reduceat(short * shuffle, starts)
    return least


def _candidates(least: Array) -> Array:
    """Sorted pairs of a row and an earlier one. In each band, a row meets only the first that is like it."""
    pairs = [np.zeros((0, 2), np.int64)]
    for band in np.split(least, _BANDS, axis=1):
        keys = band.astype(np.uint64) @ np.full(_ROWS, _ODD).cumprod()
        _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[group] != np.arange(len(keys)))
        later = later[(least[later] == least[firsts[group[later]]]).sum(axis=1) >= _LEAST_AGREEING]
        pairs.append(np.column_stack([later, firsts[group[later]]]))
    return np.unique(np.concatenate(pairs), axis=0)


def signature(text: str) -> bytes:
    """Enough to know a text's near-duplicates by, and too little to read it."""
    hashes = np.fromiter(
        map(xxhash.xxh3_64_intdigest, map(str.encode, _WORD.findall(text.lower()))), np.uint64
    )
    return _least_hashes(lambda start, end: hashes, np.array([0, len(hashes)])).tobytes()


class Seen:
    """For texts that come one by one, and are not kept to be checked: their signatures alone decide."""

    def __init__(self, signatures: Iterable[bytes] = ()) -> None:
        self._bands: list[dict[bytes, bytes]] = [{} for _ in range(_BANDS)]
        for each in signatures:
            for band, key in self._keys(each):
                band.setdefault(key, each)

    def is_new(self, signature: bytes) -> bool:
        """A new one is remembered."""
        own, keys = np.frombuffer(signature, np.uint32), self._keys(signature)
        for other in {band[key] for band, key in keys if key in band}:
            if (own == np.frombuffer(other, np.uint32)).mean() >= LEAST_SHARE / (2 - LEAST_SHARE):
                return False
        for band, key in keys:
            band.setdefault(key, signature)
        return True

    def _keys(self, signature: bytes) -> list[tuple[dict[bytes, bytes], bytes]]:
        size = len(signature) // _BANDS
        return [(band, signature[n * size : (n + 1) * size]) for n, band in enumerate(self._bands)]
