"""One spelling for what looks the same: for words, names, queries and running text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from corpora.base.facts import facts_in, main_code

# Controls that are not white space, surrogates, and characters that Unicode says to draw as nothing.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u200b\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufdd0-\ufdef\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffc"
    "\ufffe\uffff\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
# Joiners are spelling inside a word of these scripts (Arabic to Sinhala, Myanmar, Khmer, Mongolian)
# and inside an emoji. At a word's end they are spelling only after a virama, as in Malayalam.
_JOINING = (
    "\u0600-\u0dff\u1000-\u109f\u1780-\u18af\u2600-\u27bf\ufb50-\ufdff\ufe70-\ufefc\U0001f000-\U0001faff"
)
_VIRAMAS = "\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca"
_JOINERS = re.compile("[\u200c\u200d]+")
_NEEDS_JOINER = re.compile(f"[{_VIRAMAS}]|[{_JOINING}]{{2}}")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_SYMBOL_RUN = re.compile(r"[^\w\s]{31,}")
_DOTLESS_I_LANGUAGES = frozenset({"tr", "az"})


def clean(text: str) -> str:
    """NFC without control or invisible characters, and with single spaces between words.

    Text of nothing but white space and invisible characters comes out empty.
    """
    if text.isascii() and text.isprintable():
        return " ".join(text.split()) if "  " in text else text.strip()
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    text = _INVISIBLE.sub("", text)
    if "\u200c" in text or "\u200d" in text:
        text = _JOINERS.sub(_needed_joiner, text)
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    if len(text) > 1000 and not unicodedata.is_normalized("NFC", text):
        text = _SYMBOL_RUN.sub(_thinned, text)
    return unicodedata.normalize("NFC", text.strip())


def _thinned(run: re.Match[str]) -> str:
    """At most 30 accents on one letter: sorting a pile of them takes quadratic time."""
    groups = groupby(
        run[0], key=lambda sign: bool(unicodedata.combining(unicodedata.normalize("NFD", sign)[0]))
    )
    return "".join("".join(signs)[: 30 if are_accents else None] for are_accents, signs in groups)


def _needed_joiner(run: re.Match[str]) -> str:
    start, end = run.span()
    neighbours = run.string[start - 1 : start] + run.string[end : end + 1]
    return run[0][0] if start and _NEEDS_JOINER.match(neighbours) else ""


def shortened(text: str, letters: int = 60) -> str:
    """For a label, or for a message that repeats what somebody has typed."""
    return text if len(text) <= letters else text[: letters - 1] + "…"


@cache
def rival_letters(language: str) -> dict[int, str]:
    """What letters.toml says, as a table for `str.translate`."""
    letters: dict[str, str] = {}
    for languages, table in facts_in(__package__, "letters.toml").items():
        if {"*", main_code(language)} & set(languages.split()):
            letters |= {sign: unicodedata.normalize("NFKC", sign) for sign in _signs(table.get("shapes", []))}
            letters |= dict.fromkeys(_signs(table.get("ignored", [])), "")
            for signs, same in table.get("same", {}).items():
                letters |= {sign.upper(): same.capitalize() for sign in signs} | dict.fromkeys(signs, same)
    found = str.maketrans(letters)
    # A shape may stand for a letter that has a rival itself.
    return {sign: same.translate(found) for sign, same in found.items()}


def _signs(runs: list[str]) -> Iterator[str]:
    for run in runs:
        yield from map(chr, range(int(run[:4], 16), int(run[-4:], 16) + 1))


def unify(text: str, language: str) -> str:
    """NFC, with one way to write each letter. A vowel sign or a stroke that stands alone stays."""
    text = unicodedata.normalize("NFC", text)
    return unicodedata.normalize("NFC", text.translate(rival_letters(language))) or text


def fold(text: str, language: str) -> str:
    """The spelling under which a word is counted and looked up."""
    return lower_case(unify(text, language), language)


def lower_case(text: str, language: str) -> str:
    """In NFC. Not casefold, which would merge German Maße and Masse."""
    text = unicodedata.normalize("NFC", text)
    if language in _DOTLESS_I_LANGUAGES:
        text = text.replace("İ", "i").replace("I", "ı")
    # Lower case can compose where upper case cannot, as J with a caron does.
    return unicodedata.normalize("NFC", text.lower())
