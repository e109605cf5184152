"""The language in which the learners' pages speak. Each has a gettext catalogue in `locale/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

import icu

ORIGINAL = "en"
CATALOGUES = Path(__file__).with_name("locale")

_spoken = ContextVar("spoken", default=ORIGINAL)


@cache
def page_languages() -> dict[str, str]:
    """By their codes, each named in itself."""
    codes = sorted({ORIGINAL, *(path.stem for path in CATALOGUES.glob("*.po"))})
    return {code: icu.Locale(code).getDisplayName(icu.Locale(code)) for code in codes}


@cache
def _catalogue(language: str) -> NullTranslations:
    """Compiled here, so that a translator's file is all that it takes."""
    if language == ORIGINAL:
        return NullTranslations()
    from babel.messages import mofile, pofile

    with (CATALOGUES / f"{language}.po").open("rb") as file:
        mofile.write_mo(compiled := BytesIO(), pofile.read_po(file))
    return GNUTranslations(BytesIO(compiled.getvalue()))


@contextmanager
def speaking(*wanted: str | None) -> Iterator[None]:
    """The first of these that has a catalogue, or else the language that is being spoken."""
    token = _spoken.set(next((each for each in wanted if each and each in page_languages()), spoken()))
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> str:
    return _spoken.get()


def gettext(text: str) -> str:
    return _catalogue(spoken()).gettext(text)


def ngettext(one: str, many: str, number: int) -> str:
    return _catalogue(spoken()).ngettext(one, many, number)


def spoken_date(moment: datetime) -> str:
    from babel.dates import format_date

    return format_date(moment, "long", "en_GB" if spoken() == ORIGINAL else spoken())
