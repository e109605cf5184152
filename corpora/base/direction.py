"""Which way a text is written."""

import unicodedata
from functools import cache


def is_right_to_left(text: str) -> bool:
    if text.isascii():
        return False
    kinds = [unicodedata.bidirectional(letter) for letter in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


@cache
def direction(language: str) -> str:
    """As HTML's `dir` has it. A language writes its own name in its own script."""
    import icu

    locale = icu.Locale(language)
    return "rtl" if is_right_to_left(locale.getDisplayLanguage(locale)) else "ltr"
