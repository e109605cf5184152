"""Ranges of metadata values in their standard spellings: of numbers, of dates or of the alphabet."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.values import STANDARD_DATE, STANDARD_NUMBER, kind_of, read_column

_RANGE = re.compile(r"(.*?) ?(?:\.\.(?!\.)|–) ?(.*)")
_MEANT_AS_DATE = re.compile(r"\d+([-/.] ?\d+){2}\.?")


class _Scale:
    """Those values that have a place on it, in its order."""

    def __init__(self, places: Sequence[Any]) -> None:
        known = sorted((at for at, place in enumerate(places) if place is not None), key=places.__getitem__)
        self._values, self._places = np.array(known, np.int64), [places[at] for at in known]

    def between(self, low: Any, high: Any) -> Array:
        return self._values[bisect_left(self._places, low) : bisect_right(self._places, high)]


class _Field:
    """A field's values are sorted once, however many ranges there are."""

    def __init__(self, values: Sequence[str], language: str, reading: str) -> None:
        self._values, self._language, self._reading = values, language, reading

    @cached_property
    def _numbers(self) -> _Scale:
        return _Scale(list(map(_number, self._values)))

    @cached_property
    def _alphabet(self) -> _Scale:
        return _Scale(self._values)

    @cached_property
    def _days(self) -> _Scale:
        """A year or a month counts by its first day."""
        return _Scale([_day(value, 1) for value in self._values])

    def between(self, low: str, high: str) -> Array:
        bounds, kind = dict.fromkeys(filter(None, (low, high)), 1), kind_of(self._reading)
        # Among dates, a number of over four digits is no year.
        if all(STANDARD_NUMBER.fullmatch(bound) and (kind != "date" or len(bound) < 5) for bound in bounds):
            return self._numbers.between(float(low or "-inf"), float(high or "inf"))
        typed = read_column("", bounds, self._language, "date" if kind == "text" else self._reading)
        # Times of day follow the alphabet, when written as ISO 8601 has them.
        if len(typed.standard) == len(bounds) and ":" not in low + high:
            first, last = typed.standard.get(low), typed.standard.get(high)
            if kind == "number":
                return self._numbers.between(float(first or "-inf"), float(last or "inf"))
            return self._days.between(_day(first, 0) if first else (), _day(last or "9999", math.inf))
        if typed.doubts or any(map(_MEANT_AS_DATE.fullmatch, bounds)):
            plain = "1000..1234.5" if kind == "number" else "1990-01-01..1994-12-31"
            raise UserError(f"“{low}..{high}” is no clear range. Write it as in {plain}.")
        return self._alphabet.between(low, high + "\U0010ffff")


def _number(value: str) -> float | None:
    """A date counts by its year."""
    return float(number[0]) if (number := STANDARD_NUMBER.match(value)) else None


def _day(value: str, missing: float) -> tuple[float, ...] | None:
    date = STANDARD_DATE.fullmatch(value)
    return tuple(int(part) if part else missing for part in date.groups()) if date else None


def within_ranges(
    values: Sequence[str], wanted: Iterable[str], language: str = "en", reading: str = "text"
) -> Array:
    """Per value, whether it lies in one of the ranges. What is no range is passed over.

    The ends of a range may have any spelling that the field's `reading` understands.
    """
    field, within = _Field(values, language, reading), np.zeros(len(values), dtype=bool)
    for each in wanted:
        if (found := _RANGE.fullmatch(each)) and any(found.groups()):
            within[field.between(*found.groups())] = True
    return within
