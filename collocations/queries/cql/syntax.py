"""What a search asks for, whether it was written in CQL or typed as a phrase."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from corpora.base.errors import UserError
from corpora.store.vocabulary import Unit

MOST_ALTERNATIVES = 64
UNBOUNDED = 1 << 15  # No sentence is longer.


class BadQuery(UserError):
    pass


@dataclass(frozen=True)
class Test:
    attribute: str
    value: str
    literal: bool = True  # or else a regular expression for the whole value
    ignore_case: bool = False


@dataclass(frozen=True)
class OneOf:
    """Words that have been looked up already."""

    unit: Unit
    words: tuple[int, ...]


@dataclass(frozen=True)
class Begins:
    """The token is the first of a sentence, of a text, or of a word as written: not the "le" of "du".

    It begins its spelling unless it carries the whole of a hyphenated word.
    """

    what: Literal["sentence", "text", "word", "spelling"]


@dataclass(frozen=True)
class Glued:
    """No space stands before the token."""


@dataclass(frozen=True)
class Same:
    """Two tokens have the same value. Each is named by its label, and later by its distance from here."""

    attributes: tuple[str, str]
    tokens: tuple[int, int]


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class All:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Condition", ...]


Condition = Test | OneOf | Begins | Glued | Same | Not | All | Either
ANY_TOKEN = All(())


@dataclass(frozen=True)
class Item:
    condition: Condition
    least: int = 1
    most: int = 1
    label: int | None = None


@dataclass(frozen=True)
class Border(Item):
    """The place between two tokens. Its condition is on the token after it."""

    least: int = 0
    most: int = 0


Sequence = tuple[Item, ...]
Alternatives = tuple[Sequence, ...]


@dataclass(frozen=True)
class Step:
    start: int
    end: int
    items: Sequence


# The steps of a lattice lead from its first place to its last in any number of ways, sorted by their starts.
# A phrase has a place before each of its letters, since the corpus may have cut it into tokens anywhere.
Lattice = tuple[Step, ...]


def lattice(steps: Iterable[Step], end: int) -> Lattice:
    """Those of the steps that lie on a way from 0 to `end`."""
    reached, onwards = {0}, []
    for step in sorted(dict.fromkeys(steps), key=lambda step: step.start):
        if step.start in reached:
            reached.add(step.end)
            onwards.append(step)
    leading, kept = {end}, []
    for step in reversed(onwards):
        if step.end in leading:
            leading.add(step.start)
            kept.append(step)
    return tuple(reversed(kept))


def last_place(steps: Lattice) -> int:
    return max((step.end for step in steps), default=0)


@dataclass(frozen=True)
class Within:
    ways: tuple[Lattice, ...]
    negated: bool


@dataclass(frozen=True)
class Query:
    ways: tuple[Lattice, ...]  # alternatives
    within: tuple[Within, ...] = ()
    texts: Condition = ANY_TOKEN  # on their metadata
