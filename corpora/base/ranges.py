"""Ranges of metadata values: of numbers, of dates or of the alphabet."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from corpora.base.arrays import Array
from corpora.base.dates import Date, read_dates, year_of
from corpora.base.errors import UserError

_RANGE = re.compile(r"(.*?) ?(?:\.\.(?!\.)|–) ?(.*)")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MEANT_AS_DATE = re.compile(r"\d+([-/.] ?\d+){2}\.?")


class _Scale:
    """Those values that have a place on it, in its order."""

    def __init__(self, places: Sequence[Any]) -> None:
        known = sorted((at for at, place in enumerate(places) if place is not None), key=places.__getitem__)
        self._values, self._places = np.array(known, np.int64), [places[at] for at in known]

    def between(self, low: Any, high: Any) -> Array:
        return self._values[bisect_left(self._places, low) : bisect_right(self._places, high)]


class _Field:
    """A field's values are read and sorted once, however many ranges there are."""

    def __init__(self, values: Sequence[str], bounds: list[str]) -> None:
        self._values, self._bounds = values, bounds

    @cached_property
    def _numbers(self) -> _Scale:
        return _Scale(list(map(_number, self._values)))

    @cached_property
    def _alphabet(self) -> _Scale:
        return _Scale(self._values)

    @cached_property
    def _dates(self) -> dict[str, Date | None]:
        written = [*self._values, *self._bounds]
        return dict(zip(written, read_dates(written), strict=True))

    @cached_property
    def _days(self) -> _Scale:
        """A year or a month counts by its first day."""
        dates = map(self._dates.get, self._values)
        return _Scale([date and (date.year, date.month or 1, date.day or 1) for date in dates])

    def between(self, low: str, high: str) -> Array:
        bounds = list(filter(None, (low, high)))
        if all(map(_NUMBER.fullmatch, bounds)):
            return self._numbers.between(float(low or "-inf"), float(high or "inf"))
        # Times of day follow the alphabet, when written as ISO 8601 has them.
        if all(year_of(bound) is not None and ":" not in bound for bound in bounds):
            first, last = self._dates[low] if low else (), self._dates[high] if high else (math.inf,)
            if first is not None and last is not None:
                return self._days.between(first, tuple(part or math.inf for part in last))
        if any(map(_MEANT_AS_DATE.fullmatch, bounds)):
            raise UserError(f"“{low}..{high}” is no range of dates. Write them as in 1990-01-01..1994-12-31.")
        return self._alphabet.between(low, high + "\U0010ffff")


def _number(value: str) -> float | None:
    """A date counts by its year."""
    if (year := year_of(value)) is not None:
        return year
    return float(number[0]) if (number := _NUMBER.match(value)) else None


def within_ranges(values: Sequence[str], wanted: Iterable[str]) -> Array:
    """Per value, whether it lies in one of the ranges. What is no range is passed over."""
    ranges = [found.groups() for each in wanted if (found := _RANGE.fullmatch(each)) and any(found.groups())]
    field = _Field(values, [bound for each in ranges for bound in each])
    within = np.zeros(len(values), dtype=bool)
    for low, high in ranges:
        within[field.between(low, high)] = True
    return within
