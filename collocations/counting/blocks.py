"""A cell is a pair under one of its words. Each pair has two: under its base and under its collocate."""

from typing import NamedTuple

import numpy as np

from collocations.counting.columns import sample_of, side_of
from collocations.counting.pairs import BASE, COLLOCATE, SAMPLE
from corpora.base.arrays import Array

FREQUENT = 3  # the least cofreq in a block's frequent part

# Rows as of pairs, with the number of a column in place of SAMPLE.
Cells = Array
COLUMN = SAMPLE


class Needed(NamedTuple):
    """The cells that a caller will use. It may get others too, where leaving them out saves nothing."""

    min_freq: int = 1
    column: int | None = None
    partners: Array | None = None  # per word, whether its cells are

    @property
    def rare(self) -> bool:
        return self.min_freq < FREQUENT


ALL_CELLS = Needed()


def samples(cells: Cells) -> Array:
    return sample_of(cells[:, COLUMN])


def sides(cells: Cells) -> Array:
    return side_of(cells[:, COLUMN])


def owners(cells: Cells) -> Array:
    """The word that each cell is kept under."""
    return np.where(sides(cells), cells[:, COLLOCATE], cells[:, BASE])


def partners(cells: Cells) -> Array:
    return np.where(sides(cells), cells[:, BASE], cells[:, COLLOCATE])
