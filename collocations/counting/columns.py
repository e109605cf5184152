"""The columns of a table: each sample has one for its bases and one for its collocates.

A column's number holds both. The functions take one number or an array of them.
"""

from dataclasses import dataclass
from typing import Literal, TypeVar

from collocations.grammar import CollocationType
from corpora.base.arrays import Array

PairRole = Literal["base", "collocate"]
ROLES: tuple[PairRole, PairRole] = ("base", "collocate")

Numbers = TypeVar("Numbers", int, Array)
Word = TypeVar("Word")


def column_of(sample: Numbers, side: Numbers | int = 0) -> Numbers:
    return sample << 1 | side


def sample_of(column: Numbers) -> Numbers:
    return column >> 1


def side_of(column: Numbers) -> Numbers:
    """0 where the word that is looked up is the base, and 1 where it is the collocate."""
    return column & 1


@dataclass(frozen=True, slots=True)
class TableColumn:
    number: int
    type: CollocationType
    role: PairRole  # of the word that is looked up
    preposition: str | None

    @property
    def sample(self) -> int:
        return sample_of(self.number)

    @property
    def side(self) -> int:
        return side_of(self.number)

    @property
    def name(self) -> tuple[str, PairRole, str | None]:
        """What the column is known by in every build."""
        return self.type.key, self.role, self.preposition

    @property
    def is_shown(self) -> bool:
        """A symmetric type has every pair in both roles, and shows one."""
        return not (self.type.symmetric and self.side)

    def heading(self, word: str = "~") -> str:
        return self.type.heading(self.role, word, self.preposition)

    def base_first(self, word: Word, partner: Word) -> tuple[Word, Word]:
        return (partner, word) if self.side else (word, partner)
