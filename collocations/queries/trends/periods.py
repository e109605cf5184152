"""Divides dates into periods of the calendar that suit their span."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from corpora.base.arrays import Array

Step = Literal[
    "auto", "day", "week", "month", "quarter", "year", "2-years", "5-years", "decade", "25-years", "century"
]
MOST_PERIODS = 40
# NumPy's unit, how many of it make a period, and how far the first such period begins before 1970.
STEPS: dict[Step, tuple[str, int, int]] = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 3),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 1970),
    "2-years": ("Y", 2, 1970),
    "5-years": ("Y", 5, 1970),
    "decade": ("Y", 10, 1970),
    "25-years": ("Y", 25, 1970),
    "century": ("Y", 100, 1970),
}
_UNITS = "DMY"


@dataclass(frozen=True, slots=True)
class Period:
    label: str
    first: str  # the earliest date that a text has in it
    last: str
    place: int  # how many periods after the first one, empty ones included


def _numbers(days: Array, step: Step) -> Array:
    unit, length, shift = STEPS[step]
    return (days.astype(f"M8[{unit}]").astype(np.int64) + shift) // length


def suitable_step(days: Array, precision: Array) -> Step:
    """The shortest that gives few enough periods. A few stray or vaguer dates have no say."""
    stray = len(days) // 50
    ends = np.sort(days)[[stray, -1 - stray]]
    for step, (unit, _, _) in STEPS.items():
        vaguer = np.isin(precision, list(_UNITS[_UNITS.index(unit) + 1 :])).sum()
        fits = vaguer <= stray and np.ptp(_numbers(ends, step)) < MOST_PERIODS
        if fits and len(np.unique(_numbers(days, step))) <= 2 * MOST_PERIODS:
            return step
    return "century"


def divided(days: Array, precision: Array, step: Step) -> tuple[list[Period], Array]:
    """The periods that have any of these days, and for each day its period's index."""
    numbers, period, sizes = np.unique(_numbers(days, step), return_inverse=True, return_counts=True)
    ends = np.sort(days).take([sizes.cumsum() - sizes, sizes.cumsum() - 1])
    firsts, lasts = np.datetime_as_string(ends, min(set(precision.tolist()))).tolist()
    labels = [_label(each, step) for each in numbers.tolist()]
    return list(map(Period, labels, firsts, lasts, (numbers - numbers[0]).tolist())), period


def _label(number: int, step: Step) -> str:
    unit, length, shift = STEPS[step]
    if unit == "Y":
        return f"{number * length}–{number * length + length - 1}" if length > 1 else str(number)
    first = str(np.array(number * length - shift, f"M8[{unit}]"))
    return f"{first[:4]} Q{number % 4 + 1}" if step == "quarter" else first
