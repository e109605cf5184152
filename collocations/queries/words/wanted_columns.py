"""Which of a table's columns a query means."""

import numpy as np

from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.columns import PairRole
from collocations.databases.tables import Tables
from collocations.grammar.splits import case_name, is_unspaced, phrase_name, without_case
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
    exact = (key, "base", split) in tables.column_named
    splits = {split} if exact or not split else fuller_names(tables, key, split)
    meant = (key, "base" if tables.type(key).symmetric else role)
    return np.array(
        [
            (each.type.key, each.role) == meant and (not split or each.preposition in splits)
            for each in tables.columns
        ],
        bool,
    )


def fuller_names(tables: Tables, key: str, split: str) -> set[str]:
    """The type's columns that a short name stands for: "na" for "na + locative", and "ill" for "illative"."""
    language, words = tables.vocabulary.language, tables.vocabulary.key(split).split()
    meant = {
        phrase_name(words, language),
        case_name(split, language),
        *(words[:1] if is_unspaced(language) else []),
    }
    names = (each.preposition for each in tables.samples if each.type.key == key)
    return {name for name in names if name and name != split and without_case(name) in meant}
