"""Dates and numbers as people write them in metadata, and their standard spellings: 1994-12-31 and 1234.5."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import Any, Literal, cast

from corpora.base.facts import main_code

Kind = Literal["text", "date", "number"]
Reading = Literal[
    "text", "date", "day-first", "month-first", "year-first", "number", "decimal-point", "decimal-comma"
]
READINGS: dict[str, str] = {
    "text": "text",
    "date": "dates",
    "day-first": "dates, the day first",
    "month-first": "dates, the month first",
    "year-first": "dates, the year first",
    "number": "numbers",
    "decimal-point": "numbers with a decimal point",
    "decimal-comma": "numbers with a decimal comma",
}
_WAYS = {"date": ("day-first", "month-first", "year-first"), "number": ("decimal-point", "decimal-comma")}
STANDARD_DATE = re.compile(r"([0-9]{4})(?:-(0[1-9]|1[0-2])(?:-([0-3][0-9])(?:[T ].*)?)?)?")
STANDARD_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")

# By reading, the standard spelling of one value.
_Meanings = dict[str, str]

_LONGEST, _SAMPLED = 60, 100
_DATE_NAME = re.compile(
    r"(?:\b|_)(?:dat[aeoy]s?|day|time|dagsetning|fecha|päivä|pvm|tarih|дата|ημερομηνία|تاريخ|تاریخ|תאריך)(?:\b|_)"
    r"|datum|pubdate|year|jahr|publi(?:sh|c?ation)|created|issued|日期|日付|날짜",
    re.IGNORECASE,
)
_TIME = re.compile(
    r",?(?:T| at | )(\d\d?:\d\d(?:[:.,]\d+)*(?: ?(?:[AaPp]\.?[Mm]\.?|[A-Z]{1,4}|[+-]\d\d(?::?\d\d)?))*)"
)
_DIGITS = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d{1,4})(?: ?\2 ?(\d{1,4})\.?)?")
_BARE = re.compile(r"([12]\d{3})(?:[.,]0)?|([1-7]\d{4})(?:[.,]\d+)?|([12]\d{3})(\d\d)(\d\d)")
_WORDS = re.compile(r"(?![A-Za-z]\d)(?=.*[^\W\d])(?:.*(?<!\d)\d{4}(?!\d).*|\d\d?[- ][^\W\d]+\.?[- ]\d\d)")
# Years, and Excel's days of 1990 to 2036 or dates without signs, where the field's name says nothing.
_LIKELY_YEAR = re.compile(r"(1[4-9]|20)\d\d([.,]0)?")
_PERHAPS_DATE = re.compile(r"(3[3-9]|4\d)\d{3}([.,]\d+)?|(19|20)\d{6}")
_EXCEL_MONTH = re.compile(r"[^\W\d]{3,}\.?-\d\d")
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_EXPONENT = re.compile(r"-?\d([.,]\d+)?[Ee][-+]\d\d?")
_NUMBERS = {
    reading: re.compile(
        rf"([-−+]?)(\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})(?:[{point}](\d+))?"
    )
    for reading, point, group in (("decimal-point", ".٫", ",٬"), ("decimal-comma", ",", "."))
}


def kind_of(reading: str) -> Kind:
    return cast(Kind, next((kind for kind, ways in _WAYS.items() if reading in (kind, *ways)), "text"))


@dataclass(frozen=True)
class Column:
    """What the values of one field mean."""

    kind: Kind = "text"
    reading: str = ""  # as far as it was given, or the values show it
    standard: dict[str, str] = field(default_factory=dict)  # of each value that leaves no doubt
    doubts: dict[str, dict[str, str]] = field(default_factory=dict)  # by reading, the same for the others


def read_column(
    name: str, values: Mapping[str, int], language: str, reading: str = "", *, insist: bool = False
) -> Column:
    """`values` come with their numbers of texts. They are read together, since one can settle the others.

    Values may overrule the order or the decimal sign that `reading` names, unless one `insist`s.
    """
    readers: dict[str, Callable[[str], _Meanings]] = {
        "date": partial(_date, language=language),
        "number": _number,
    }
    kinds = [kind_of(reading)] if reading else _likely_kinds(name, values, readers)
    if kinds == ["text"]:
        return Column(reading=reading)
    meanings = {
        value: found
        for value in values
        if (found := {way: meant for kind in kinds for way, meant in readers[kind](value).items()})
    }
    ways = [way for kind in kinds for way in _WAYS[kind]]
    fitting = [way for way in ways if all(way in found for found in meanings.values())]
    if reading in fitting or (insist and reading in ways):
        fitting = [reading]
    elif "day-first" in fitting and _has_dots(name, meanings):
        fitting = ["day-first"]

    standard, doubts = {}, {way: dict[str, str]() for way in fitting or ways}
    for value, found in meanings.items():
        if len(meant := {found[way] for way in doubts if way in found} or set(found.values())) == 1:
            standard[value] = meant.pop()
        else:
            for way in doubts.keys() & found.keys():
                doubts[way][value] = found[way]
    known = fitting[0] if len(fitting) == 1 else reading
    return Column(kind_of(kinds[-1]), known, standard, _distinct(doubts))


def _likely_kinds(
    name: str, values: Mapping[str, int], readers: Mapping[str, Callable[[str], _Meanings]]
) -> list[str]:
    """The kind that at least half of the texts have. Both, where a user must say."""
    sample = sorted(values)[:: 1 + len(values) // _SAMPLED]
    half = sum(map(values.__getitem__, sample)) / 2
    sample = [value for value in sample if any(map(str.isdecimal, value))]
    if sum(map(values.__getitem__, sample)) < half:  # A year in some title loads no library.
        return ["text"]
    texts = Counter({kind: sum(values[v] for v in sample if read(v)) for kind, read in readers.items()})
    (kind, most), (_, fewer) = texts.most_common()
    if not most or most < half:
        return ["text"]
    if most > fewer:
        return [kind]
    numbers = list(filter(_number, sample))
    if _DATE_NAME.search(name) or all(map(_LIKELY_YEAR.fullmatch, numbers)):
        return ["date"]
    return ["date", "number"] if all(map(_PERHAPS_DATE.fullmatch, numbers)) else ["number"]


def _has_dots(name: str, meanings: Mapping[str, _Meanings]) -> bool:
    """Who writes 1.2.1990 puts the day first. But 1.2.90 may be a version or a section."""
    dotted = re.compile(r"\d+\. ?\d+\. ?\d\d" + ("" if _DATE_NAME.search(name) else r"\d\d"))
    doubtful = [value for value, found in meanings.items() if len(set(found.values())) > 1]
    return bool(doubtful) and all(map(dotted.match, doubtful))


def _distinct(doubts: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Where all ways of reading one kind agree, the question is only about the kind."""
    distinct: dict[str, dict[str, str]] = {}
    for kind, ways in _WAYS.items():
        own = {way: doubts[way] for way in ways if doubts.get(way)}
        first = next(iter(own.values()), None)
        distinct |= {kind: first} if first and all(each == first for each in own.values()) else own
    return distinct


def _number(value: str) -> _Meanings:
    """007 and 1.10 keep their zeros. Only the .0 that programs give to whole numbers goes."""
    if len(value) > _LONGEST:
        return {}
    value = _narrow(value)
    if _EXPONENT.fullmatch(value):
        return dict.fromkeys(_WAYS["number"], f"{Decimal(value.replace(',', '.')).normalize():f}")
    meanings = {}
    for reading, pattern in _NUMBERS.items():
        if found := pattern.fullmatch(value):
            whole, part = map(_digits, found.groups("")[1:])
            meanings[reading] = "-" * (found[1] in ("-", "−")) + whole + f".{part}" * (part not in ("", "0"))
    return meanings


def _narrow(value: str) -> str:
    """East Asian keyboards give wide digits and signs."""
    return re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), value)


def _digits(text: str) -> str:
    """Those of any script become 0 to 9."""
    return "".join(str(int(sign)) for sign in text if sign.isdecimal())


def _date(value: str, language: str) -> _Meanings:
    if len(value) > _LONGEST:
        return {}
    value, time = _narrow(value), ""
    if found := _TIME.search(value):
        value = value.replace(found[0], "")
        time = f"{'T' if found[0][0] == 'T' else ' '}{found[1]}" if found[1].strip("0:.+Z") else ""
    return {way: day + time * (len(day) == 10) for way, day in _day(value, language).items() if day}


@lru_cache(maxsize=50_000)
def _day(value: str, language: str) -> _Meanings:
    """An impossible date is empty."""
    day = ""
    if found := _BARE.fullmatch(value):
        year, serial, *parts = found.groups()
        if serial:
            day = str(_EXCEL_EPOCH + datetime.timedelta(int(serial)))
        else:
            day = _standard(year) if year else _standard(*parts)
    elif found := _DIGITS.fullmatch(value):
        first, _, second, third = found.groups()
        if third is None:
            month, year = sorted((first, second), key=len)
            day = _standard(year, month) if len(year) == 4 else ""
        elif len(first) == 4:
            day = _standard(first, second, third)
        elif len(third) in (2, 4):
            return {
                "day-first": _standard(third, second, first),
                "month-first": _standard(third, first, second),
                "year-first": _standard(first, second, third) * (len(first) == len(third)),
            }
    elif _EXCEL_MONTH.fullmatch(value):
        day = _spelled_out(f"1-{value}", language)[:7]
    elif _WORDS.fullmatch(value):
        day = _spelled_out(value, language)
    return dict.fromkeys(_WAYS["date"], day)


def _standard(year: str, *rest: str) -> str:
    """A year of two digits is the latest that is not in the future."""
    now = datetime.date.today().year
    numbers = [now - (now - int(year)) % 100 if len(year) == 2 else int(year), *map(int, rest), 1, 1]
    try:
        return datetime.date(*numbers[:3]).isoformat()[: 4 + 3 * len(rest)]
    except ValueError:
        return ""


def _spelled_out(value: str, language: str) -> str:
    """The library is lenient: it finds a year in “1000 m”, and may make up a day."""
    read = _date_parser(language).get_date_data(value)
    if (date := read.date_obj) is None or (read.period == "year" and value.isascii()):
        return ""
    if read.period not in ("year", "month") and date.day not in map(int, re.findall(r"\d+", value)):
        return ""
    return date.date().isoformat()[: {"year": 4, "month": 7}.get(read.period, 10)]


@cache
def _date_parser(language: str) -> Any:
    """For dates with words, in this language or in English."""
    from dateparser.data.languages_info import language_order
    from dateparser.date import DateDataParser

    known = [code for code in (main_code(language), "en") if code in language_order]
    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year"], "PREFER_DATES_FROM": "past"}
    now = {"RELATIVE_BASE": datetime.datetime(datetime.date.today().year, 12, 31)}
    return DateDataParser(languages=known, use_given_order=True, settings=settings | now)
