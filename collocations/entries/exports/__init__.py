"""Entries in the formats of dictionary writing systems."""

from collections.abc import Iterable
from dataclasses import dataclass

from collocations.entries.entry import Entry

UNCHECKED = "unchecked"
UNCHECKED_MEANS = "Drafted by Collex from corpus statistics. No lexicographer has checked it."


@dataclass(frozen=True)
class Dictionary:
    title: str
    language: str  # a BCP 47 tag
    entries: Iterable[Entry]  # can be gone through once
