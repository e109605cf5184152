"""Spares a regular expression most of the vocabulary: un.*able needs a word with un, ab, bl and le."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Literal
from uuid import UUID

import numpy as np
import pyarrow.compute as pc

from corpora.base.arrays import Array, Strings, buffers_of, strings_of
from corpora.library.versions import vocabulary
from corpora.store.cache import stored

SpellingList = Literal["spellings", "originals"]
SPELLING_LISTS: tuple[SpellingList, ...] = ("spellings", "originals")

# An outline is a text that fits an expression, with this sign for every stretch that is not known.
_UNKNOWN = "\0"
_MOST_OUTLINES, _MOST_GROUPS, _STRINGS_AT_ONCE = 64, 20, 10_000
ESCAPE = r"\\[pPx]\{[^}]*\}|\\[pP]\w|\\x\w\w|\\[0-9]+|\\."
NAMED_CLASS = r"\[:(\^?)(\w+):\]"
SET = rf"\[\^?\]?(?:{NAMED_CLASS}|\\.|[^\]\\])*+\]"
_PIECE = re.compile(
    r"(?P<flags>\(\?[-a-zA-Z]*\))|(?P<opening>\((?:\?[^:>]*[:>])?)|(?P<repeat>[?*+]|\{[0-9,]+\})"
    rf"|\\(?P<sign>\W)|\[(?P<member>\w)\]|{ESCAPE}|{SET}|(?P<letter>[^.^$|)])|.",
    re.DOTALL,
)


@stored("letter-pairs", format=1)
def vocabulary_pairs(version_key: UUID, name: SpellingList) -> Array:
    return letter_pairs(getattr(vocabulary(version_key), name))


def letter_pairs(strings: Strings) -> Array:
    """Per string, 64 bits. Each two bytes in a row set one, in whichever case, and so do both ends."""
    pairs = np.zeros(len(strings), np.uint64)
    for first in range(0, len(strings), _STRINGS_AT_ONCE):
        bounds, text = buffers_of(pc.utf8_upper(pc.utf8_lower(strings[first : first + _STRINGS_AT_ONCE])))
        text = np.insert(text, bounds, ord("\n")).astype(np.uint64)
        hashed = (text[:-1] << 8 | text[1:]) * np.uint64(0x9E3779B97F4A7C15) >> 58
        bits = (text[:-1] * text[1:] != ord(_UNKNOWN)).astype(np.uint64) << hashed
        starts = bounds[:-1] + np.arange(len(bounds) - 1)
        pairs[first : first + len(starts)] = np.bitwise_or.reduceat(bits, starts)
    return pairs


def candidates(pattern: str, pairs: Array) -> Array:
    """The rows that may fit a well-formed expression."""
    plain = pattern.count("(") <= _MOST_GROUPS and r"\Q" not in pattern
    possible = np.zeros(len(pairs), bool)
    for needed in letter_pairs(strings_of(_outlines(_PIECE.finditer(pattern)) if plain else [_UNKNOWN])):
        possible |= pairs & needed == needed
    return np.flatnonzero(possible)


def _outlines(pieces: Iterator[re.Match[str]]) -> list[str]:
    """Whatever fits the pieces up to the end of their group has one of these."""
    branches: list[list[list[str]]] = [[]]
    for piece in pieces:
        if piece[0] == ")":
            break
        if piece[0] == "|":
            branches.append([])
        elif piece["repeat"]:
            branches[-1][-1:] = [[_UNKNOWN]]
        elif piece["opening"]:
            branches[-1].append(_outlines(pieces))
        elif not piece["flags"]:
            branches[-1].append([piece["letter"] or piece["sign"] or piece["member"] or _UNKNOWN])
    if sum(prod(map(len, parts)) for parts in branches) > _MOST_OUTLINES:
        return [_UNKNOWN]
    return ["".join(choice) for parts in branches for choice in product(*parts)]
