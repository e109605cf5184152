"""Runs of several arrays, read as one array without copying them."""

from collections.abc import Sequence
from typing import Any, Literal, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from corpora.base.arrays import Array, offsets


def spliced(
    sources: Sequence[Array],
    runs: Array,
    dtype: Any,
    *,
    codes: Sequence[Array | None] = (),
    added: Array | None = None,
) -> Array:
    """`runs` has rows of each run's source, its start there and its length.

    A source's values are looked up in its `codes`, and a run's get its `added`. Slicing, `take`, indexing by
    positions and `searchsorted` read only what they need. Anything else reads it all.
    """
    return cast(Array, _Spliced(sources, runs, np.dtype(dtype), codes or [None] * len(sources), added))


class _Spliced(NDArrayOperatorsMixin):
    def __init__(
        self,
        sources: Sequence[Array],
        runs: Array,
        dtype: np.dtype[Any],
        codes: Sequence[Array | None],
        added: Array | None,
    ) -> None:
        self._sources, self._codes, self.dtype = sources, codes, dtype
        filled = np.flatnonzero(runs[2])
        self._source, own_starts, lengths = runs.take(filled, axis=1)
        self._added = None if added is None else added.take(filled).astype(dtype)
        self._starts = offsets(lengths)
        self._shift = own_starts - self._starts[:-1]

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, where: Any) -> Any:
        if isinstance(where, slice) and where.step is None:
            return self._between(*where.indices(len(self))[:2])
        if isinstance(where, slice | tuple) or np.asarray(where).dtype == bool:
            return np.asarray(self)[where]
        return self.take(where)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self[:], dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        whole = (np.asarray(each) if isinstance(each, _Spliced) else each for each in inputs)
        return getattr(ufunc, method)(*whole, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)

    def _read(self, run: int, where: slice | Array) -> Array:
        values, codes = self._sources[self._source[run]], self._codes[self._source[run]]
        values = values[where] if isinstance(where, slice) else values.take(where)
        return values.astype(self.dtype, copy=False) if codes is None else codes.take(values)

    def _of_run(self, run: int, where: slice | Array) -> Array:
        values = self._read(run, where)
        return values + self._added[run] if self._added is not None and self._added[run] else values

    def _between(self, first: int, end: int) -> Array:
        if first >= end:
            return np.zeros(0, self.dtype)
        low, high = self._starts.searchsorted([first, end - 1], "right").tolist()
        parts = []
        for run in range(low - 1, high):
            bounds = self._starts[run : run + 2].clip(first, end) + self._shift[run]
            parts.append(self._of_run(run, slice(*bounds)))
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def take(self, positions: Any, mode: Literal["raise", "clip"] = "raise") -> Any:
        at, size = np.asarray(positions, np.int64).reshape(-1), len(self)
        if not len(at):
            return np.zeros(np.shape(positions), self.dtype)
        least, most = at.min(), at.max()
        if least < 0 or most >= size:
            if mode == "raise" and (least < -size or most >= size):
                raise IndexError("The position lies outside the array.")
            at = at.clip(0, size - 1) if mode == "clip" else at % size
            least, most = at.min(), at.max()
        if most < self._starts[(run := int(self._starts.searchsorted(least, "right")) - 1) + 1]:
            values = self._of_run(run, at + self._shift[run])
        else:
            values = self._scattered(at)
        return values.reshape(np.shape(positions))[()]

    def _scattered(self, at: Array) -> Array:
        values = np.empty(len(at), self.dtype)
        if len(self._source) <= 2 * len(self._sources) and (at[1:] >= at[:-1]).all():
            bounds = at.searchsorted(self._starts).tolist()
            for run in np.flatnonzero(np.diff(bounds)).tolist():
                rows = slice(*bounds[run : run + 2])
                values[rows] = self._of_run(run, at[rows] + self._shift[run])
            return values
        runs = self._starts[1:].searchsorted(at, "right")
        own, source = at + self._shift.take(runs), self._source.take(runs)
        for number in np.flatnonzero(np.bincount(source)).tolist():
            found = np.flatnonzero(source == number)
            values[found] = self._read(runs[found[0]], own.take(found))
        return values if self._added is None else values + self._added.take(runs)

    def searchsorted(self, wanted: Any, side: Literal["left", "right"] = "left") -> Any:
        """For ascending values without `codes`."""
        values = np.asarray(wanted, np.int64).reshape(-1)
        runs = self.take(self._starts[:-1]).searchsorted(values, side) - 1
        found = np.zeros(len(values), np.int64)
        for run in np.flatnonzero(np.bincount(runs + 1)[1:]).tolist():
            rows, (first, end) = np.flatnonzero(runs == run), self._starts[run : run + 2]
            own = self._sources[self._source[run]][first + self._shift[run] : end + self._shift[run]]
            # In the source's type, or NumPy would convert the whole source.
            local = values.take(rows).clip(max=np.iinfo(own.dtype).max).astype(own.dtype)
            local -= 0 if self._added is None else self._added[run]
            found[rows] = first + own.searchsorted(local, side)
        return found.reshape(np.shape(wanted))[()]
