"""The wordings and habits of a headword's rows."""

from dataclasses import dataclass

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, owners, partners
from collocations.counting.columns import sample_of, side_of
from collocations.counting.pairs import COFREQ
from collocations.databases.match_index import pair_hits
from collocations.databases.tables import Tables
from collocations.queries.wordings.habits import Habit, SampledHits, habits_of
from collocations.queries.wordings.wordings import CELLS_AT_ONCE, SAMPLED_HITS, wordings_of
from corpora.store.vocabulary import Unit


@dataclass(frozen=True, slots=True)
class Phrasing:
    wording: str | None
    habits: list[Habit]

    @property
    def habit_labels(self) -> str:
        return "; ".join(habit.label for habit in self.habits)


def phrasings_of(tables: Tables, cells: Cells, unit: Unit) -> list[Phrasing]:
    """For each of these cells of one word."""
    found: list[Phrasing] = []
    for at in range(0, len(cells), CELLS_AT_ONCE):
        some = cells[at : at + CELLS_AT_ONCE]
        hits, group = pair_hits(tables, some, unit, SAMPLED_HITS)
        column = some[:, COLUMN].astype(np.int64)
        sample = SampledHits(
            np.where(side_of(column).take(group)[:, None], hits[:, ::-1], hits),
            group,
            np.stack([owners(some), partners(some)], axis=1),
            np.stack([column, tables.facing[column]], axis=1),
            some[:, COFREQ].astype(np.int64),
        )
        found += map(
            Phrasing,
            wordings_of(tables, hits, group, sample_of(column)[:, None]),
            habits_of(tables, sample, unit),
        )
    return found
