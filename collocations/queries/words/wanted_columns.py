"""Which of a table's columns a query means."""

import numpy as np

from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.columns import PairRole
from collocations.databases.tables import Tables
from corpora.base.arrays import Array
from corpora.store.cache import derived


@derived
def shown_columns(tables: Tables) -> Array:
    """A symmetric type has every pair in both roles, and shows one."""
    return np.array([column.is_shown for column in tables.columns], bool)


def in_column(tables: Tables, cells: Cells, key: str, role: PairRole, preposition: str) -> Cells:
    return cells[named_columns(tables, key, role, preposition)[cells[:, COLUMN]]]


def named_columns(tables: Tables, key: str, role: PairRole, preposition: str) -> Array:
    """Per column, whether it is meant. Without a preposition, all the type's columns in this role are."""
    split = tables.vocabulary.key(preposition) if tables.type(key).split else ""
    meant = (key, "base" if tables.type(key).symmetric else role)
    return np.array(
        [(each.type.key, each.role) == meant and split in ("", each.preposition) for each in tables.columns],
        bool,
    )
