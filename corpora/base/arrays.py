"""Small array idioms that the store and the counting share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Array = NDArray[Any]
Strings: TypeAlias = pa.StringArray


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    begins = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return np.flatnonzero(begins)


def distinct(values: Array) -> Array:
    """As `np.unique`, which takes several times as long."""
    values = np.sort(values)
    return values[run_starts(values)]


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Where each first stands, and how often it occurs. They come in sorted order."""
    order = np.lexsort(rows.T[::-1])
    ordered, begins = rows.take(order, axis=0), np.ones(len(rows), dtype=bool)
    begins[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    firsts = np.flatnonzero(begins)
    return order.take(firsts), np.diff(firsts, append=len(rows))


def offsets(lengths: Array) -> Array:
    """Where each of some consecutive pieces begins, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def spans(starts: Array, lengths: Array) -> Array:
    """All positions of the given spans, one span after the other."""
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def stable_order(values: Array) -> Array:
    """A stable argsort for integers below 2**32. Sorting packed keys is several times quicker."""
    keys = values.astype(np.uint64) << np.uint64(32)
    keys |= np.arange(len(values), dtype=np.uint64)
    keys.sort()
    keys &= np.uint64(0xFFFFFFFF)
    return keys.view(np.int64)


def positions_in(ascending: Array, wanted: Array) -> Array:
    """Where each wanted value stands, or -1."""
    if not len(ascending):
        return np.full(len(wanted), -1)
    # In any other type, NumPy would first convert all of `ascending`.
    at = np.minimum(ascending.searchsorted(wanted.astype(ascending.dtype, copy=False)), len(ascending) - 1)
    return np.where(ascending[at] == wanted, at, -1)


def pick(strings: Strings, positions: Array) -> Strings:
    return strings.take(from_numpy(np.asarray(positions, dtype=np.int64)))


def matching(strings: Strings, pattern: str) -> Array:
    """Which of them hold a match of the regular expression."""
    import pyarrow.compute as pc

    return to_numpy(pc.match_substring_regex(strings, pattern))


def places_in(values: pa.Array, wanted: pa.Array) -> Array:
    """As `positions_in`, for Arrow's values in any order."""
    import pyarrow.compute as pc

    places = pc.index_in(wanted, values)
    found = np.full(len(wanted), -1, np.int32)
    found[to_numpy(places.is_valid())] = to_numpy(places.drop_null())
    return found


def from_numpy(numbers: Array) -> pa.Array:
    # pa.array() would import pandas where it is installed, which costs every command a third of a second.
    data = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, data])


def to_numpy(values: pa.Array) -> Array:
    """The values of an Arrow array of numbers or booleans, without nulls."""
    if pa.types.is_boolean(values.type):
        return np.from_dlpack(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)


def strings_from_buffers(bounds: Array, data: Array | bytes) -> Strings:
    bounds = np.ascontiguousarray(bounds, dtype=np.int32)
    return pa.Array.from_buffers(
        pa.string(), len(bounds) - 1, [None, pa.py_buffer(bounds), pa.py_buffer(data)]
    )


def strings_of(texts: Iterable[str]) -> Strings:
    encoded = [text.encode() for text in texts]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    return strings_from_buffers(offsets(lengths), b"".join(encoded))


def buffers_of(strings: Strings) -> tuple[Array, Array]:
    """The inverse of `strings_from_buffers`."""
    if not len(strings):
        return np.zeros(1, np.int32), np.zeros(0, np.uint8)
    _, bounds_buffer, data = strings.buffers()
    bounds = np.frombuffer(bounds_buffer, np.int32)[strings.offset : strings.offset + len(strings) + 1]
    return bounds - bounds[0], np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]


@dataclass(frozen=True)
class Coded:
    """A column of strings, as codes into its distinct values."""

    codes: Array
    values: Strings

    @classmethod
    def of(cls, strings: Strings) -> "Coded":
        encoded = strings.dictionary_encode()
        return cls(to_numpy(encoded.indices), encoded.dictionary)

    def select(self, keep: Array) -> "Coded":
        """Some rows, with no trace of the values that only the others had."""
        codes = self.codes[keep]
        used = np.zeros(len(self.values), dtype=bool)
        used[codes] = True
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        return Coded(renumbered[codes], pick(self.values, np.flatnonzero(used)))

    def strings(self) -> Strings:
        return pick(self.values, self.codes)
