"""Entries in the formats of dictionary writing systems."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import orjson

from collocations.entries.entry import Collocation, Entry
from collocations.entries.quotes import Span
from collocations.entries.style import Style

UNCHECKED = "unchecked"
UNCHECKED_MEANS = "Drafted by Collex from corpus statistics. No lexicographer has checked it."


@dataclass(frozen=True)
class Dictionary:
    title: str
    language: str  # a BCP 47 tag
    entries: Iterable[Entry]  # can be gone through once
    style: Style
    languages: Sequence[str] = ()  # into which it translates


DETAILS = (
    "collocate", "type", "role", "preposition", "lemma", "collocate_pos", "chain", "heading", "frequency",
    "origin",
)  # fmt: skip


def details(each: Collocation) -> dict[str, str]:
    """What it takes, beside the printed words, to make the same collocation again. Some may be empty."""
    key = each.key
    origin = "web" if each.from_web else "by hand" if each.by_hand else "reworded" * each.reworded
    chain = orjson.dumps(list(map(list, key.chain))).decode() if key.chain else ""
    values = each.collocate, key.type, key.role, key.preposition, *key.partner, chain, each.heading
    return dict(zip(DETAILS, (*values, str(each.cofreq or ""), origin), strict=True))


def written_marks(marks: Iterable[Span], headword_mark: int | None) -> str:
    """As "4-8 16-24*", where the star is the headword's."""
    return " ".join(f"{start}-{end}{'*' * (at == headword_mark)}" for at, (start, end) in enumerate(marks))
