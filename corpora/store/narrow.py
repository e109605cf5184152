"""Long columns of the cache in one or two bytes a row, which can still be read at any place."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from django.conf import settings

from corpora.base.arrays import Array, from_numpy, offsets, spans, to_numpy
from corpora.store.cache_folders import allocate

_RARE = 0xFFFF
_GROUPS_AT_ONCE = 1 << 16
# The type of a list's start within its group, and the bits of a group's size. The narrowest come first.
_GROUPINGS = ((np.uint8, 4), (np.uint8, 3), (np.uint16, 6), (np.uint8, 0))


@dataclass(frozen=True)
class Codes:
    """For each row, the number of its value. Those that came too late for two bytes are listed apart."""

    short: Array
    rare_rows: Array  # ascending
    rare: Array

    def take(self, rows: Array) -> Array:
        codes = self.short.take(rows).astype(np.intp)
        if len(self.rare):
            at = np.flatnonzero(codes == _RARE)
            codes[at] = self.rare.take(self.rare_rows.searchsorted(rows.take(at).astype(np.int64)))
        return codes


@dataclass(frozen=True)
class TokenLists:
    """A short list of codes for each token."""

    group_starts: Array
    starts: Array  # within the token's group, and one past the end
    group_bits: int
    codes: Codes

    def sizes(self, tokens: Array) -> Array:
        return self._start(tokens + 1) - self._start(tokens)

    def of(self, tokens: Array) -> tuple[Array, Array]:
        """For each item of their lists, an index into `tokens` and the code."""
        starts = self._start(tokens)
        sizes = self._start(tokens + 1) - starts
        return np.arange(len(tokens)).repeat(sizes), self.codes.take(spans(starts, sizes))

    def between(self, first: int, end: int) -> tuple[Array, Array]:
        """For each item in a run of tokens, the token and the code."""
        tokens = np.arange(first, end + 1)
        bounds = self._start(tokens)
        return tokens[:-1].repeat(np.diff(bounds)), self.codes.take(np.arange(bounds[0], bounds[-1]))

    def _start(self, tokens: Array) -> Array:
        starts = self.group_starts.take(tokens >> self.group_bits)
        return np.add(starts, self.starts.take(tokens), dtype=np.int64)


def encoded(values: Array) -> tuple[Array, Array]:
    """The distinct ones of some 64-bit integers, and each one's place among those."""
    column = from_numpy(values).dictionary_encode()
    return to_numpy(column.dictionary), to_numpy(column.indices).astype(np.intp)


def store_codes(field: str, blocks: Iterable[Array]) -> tuple[Codes, Array]:
    """For a field of the value that is being stored. It also gives the value of each code."""
    numbers: dict[int, int] = {}
    rare, size = [np.zeros((2, 0), np.int64)], 0
    with tempfile.TemporaryFile(dir=settings.CACHE_DIR) as file:
        for values in filter(len, blocks):
            distinct, place = encoded(values)
            codes = np.array([numbers.setdefault(each, len(numbers)) for each in distinct.tolist()]).take(
                place
            )
            rows = np.flatnonzero(codes >= _RARE)
            rare.append(np.stack([size + rows, codes.take(rows)]))
            file.write(codes.clip(max=_RARE).astype(np.uint16).data)
            size += len(values)
        short = allocate(f"{field}.short", np.uint16, size)
        file.seek(0)
        file.readinto(short.data)
    rows, codes = np.hstack(rare)
    return Codes(short, rows, codes.astype(np.uint32)), np.fromiter(numbers, np.int64, len(numbers))


def store_lists(field: str, blocks: Iterable[tuple[Array, Array]]) -> tuple[TokenLists, Array]:
    """As `store_codes`. A block has the sizes of some tokens' lists, and their values."""
    parts: list[Array] = []

    def values() -> Iterator[Array]:
        for sizes, some in blocks:
            parts.append(sizes.astype(np.min_scalar_type(sizes.max(initial=0))))
            yield some

    codes, distinct = store_codes(f"{field}.codes", values())
    sizes = np.concatenate([*parts, np.zeros(64 - sum(map(len, parts)) % 64, np.uint8)])
    for dtype, bits in _GROUPINGS:
        groups = sizes.reshape(-1, 1 << bits)
        if (totals := groups.sum(axis=1, dtype=np.uint32)).max() <= np.iinfo(dtype).max:
            break
    starts = allocate(f"{field}.starts", dtype, len(sizes))
    for first in range(0, len(groups), _GROUPS_AT_ONCE):
        some = slice(first, first + _GROUPS_AT_ONCE)
        starts.reshape(groups.shape)[some, 1:] = groups[some, :-1].cumsum(axis=1, dtype=dtype)
    group_starts = offsets(totals).astype(np.uint32 if len(codes.short) < 1 << 32 else np.int64)
    return TokenLists(group_starts, starts, bits, codes), distinct
