"""Dates as people write them in metadata."""

import calendar
import re
from collections.abc import Sequence
from typing import NamedTuple

from corpora.base.errors import UserError


class Date(NamedTuple):
    """A part that is not given is 0."""

    year: int
    month: int = 0
    day: int = 0


_MONTHS = {
    name.lower(): n for names in (calendar.month_name, calendar.month_abbr) for n, name in enumerate(names)
}
_YEAR, _TIME = r"(?P<year>\d{4})", r"(?:,?[T ]\d\d?:\d\d.*)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(spelling + _TIME)
    for spelling in (
        rf"{_YEAR}(?P<sign>[-/.]) ?(?P<month>\d\d?)(?P=sign) ?{_DAY}\.?",
        rf"{_YEAR}(?:[-/](?P<month>\d\d?))?",
        rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<month>\d\d?)[-/]{_YEAR}",
        rf"(?:{_DAY}\.?[ -])?(?P<month>[A-Za-z]+)\.?,?[ -]{_YEAR}",
        rf"(?P<month>[A-Za-z]+)\.? {_DAY},? {_YEAR}",
    )
]
# Americans put the month first, and most others the day.
_EITHER_ORDER = re.compile(rf"(\d\d?)[-/](\d\d?)[-/]{_YEAR}{_TIME}")


def read_dates(written: Sequence[str]) -> list[Date | None]:
    """None for what is no date. Values that belong together are read together: one can settle their order."""
    open_ones = [
        (text, int(m[1]), int(m[2]), int(m[3])) for text in written if (m := _EITHER_ORDER.fullmatch(text))
    ]
    day_first = any(first > 12 for _, first, _, _ in open_ones)
    month_first = any(second > 12 for _, _, second, _ in open_ones)
    settled = {}
    for text, first, second, year in open_ones:
        if day_first == month_first and first != second and max(first, second) <= 12:
            raise UserError(
                f"In “{text}”, the day or the month may come first. Write the year first, as in 1994-12-31."
            )
        day_leads = first > 12 or (day_first and second <= 12)
        settled[text] = _valid(Date(year, second, first) if day_leads else Date(year, first, second))
    return [settled[text] if text in settled else read_date(text) for text in written]


def read_date(text: str) -> Date | None:
    """Only spellings that leave no doubt."""
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(text):
            parts = found.groupdict()
            month = parts["month"] or "0"
            number = int(month) if month.isdecimal() else _MONTHS.get(month.lower(), 13)
            return _valid(Date(int(parts["year"]), number, int(parts.get("day") or 0)))
    return None


def year_of(text: str) -> int | None:
    """The year is plain even where the order of day and month is not."""
    if found := _EITHER_ORDER.fullmatch(text):
        return int(found["year"])
    return date.year if (date := read_date(text)) else None


def _valid(date: Date) -> Date | None:
    last_day = calendar.monthrange(date.year or 1, date.month)[1] if 1 <= date.month <= 12 else 0
    return date if date.month <= 12 and date.day <= last_day else None
