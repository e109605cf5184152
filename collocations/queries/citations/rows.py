"""The citation forms and habits of many rows at once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from collocations.counting.blocks import Cells, owners, samples
from collocations.queries.citations.citations import cite
from collocations.queries.wordings.habits import Habit, habits_of_pairs
from collocations.queries.wordings.wordings import SAMPLED_HITS, wordings_of
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array, run_starts

_CELLS_AT_ONCE = 2000


@dataclass(frozen=True)
class CitedRows:
    # Per cell.
    citations: list[str]
    habits: list[list[Habit]]
    # Per hit that was read.
    hits: Array  # the positions of the base, the collocate and a phrase's other words
    cell: Array
    shows: Array  # whether it has the citation form's construction
    exact: Array  # and also its numbers and articles


@dataclass(frozen=True, slots=True)
class Phrasing:
    citation: str
    wording: str | None  # as it is attested
    habits: list[Habit]

    @property
    def habit_labels(self) -> str:
        return "; ".join(habit.label for habit in self.habits)


def pair_links(cells: Cells) -> Array:
    """As `cite` takes them, for hits that have the base first."""
    links = np.zeros((len(cells), 1, 3), np.int64)
    links[:, 0, 1], links[:, 0, 2] = 1, samples(cells)
    return links


def cite_headword(headword: Headword, cells: Cells, most: int = SAMPLED_HITS) -> CitedRows:
    """Rows of one word or phrase."""
    tables, unit, (hits, cell) = headword.tables, headword.unit, headword.hits(cells, most)
    cited, habits = cite(tables, hits, cell, pair_links(cells)), []
    for first, end in pairwise([*run_starts(owners(cells)).tolist(), len(cells)]):
        own = slice(*cell.searchsorted([first, end]))
        habits += habits_of_pairs(tables, cells[first:end], hits[own], cell[own] - first, unit)
    return CitedRows(cited.texts, habits, hits, cell, cited.shows, cited.exact)


def phrasings_of(headword: Headword, cells: Cells) -> list[Phrasing]:
    found: list[Phrasing] = []
    for at in range(0, len(cells), _CELLS_AT_ONCE):
        some = cells[at : at + _CELLS_AT_ONCE]
        cited = cite_headword(headword, some)
        wordings = wordings_of(headword.tables, cited.hits, cited.cell, samples(some)[:, None])
        found += map(Phrasing, cited.citations, wordings, cited.habits)
    return found
