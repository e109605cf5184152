"""Which of a table's columns a query means."""

import numpy as np

from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.columns import ROLES, PairRole, column_of
from collocations.databases.tables import Tables
from collocations.grammar.splits import as_written, case_name, is_unspaced, phrase_name, without_case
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
    kind, meant = tables.type(key), np.zeros(len(tables.columns), bool)
    role = "base" if kind.symmetric else role
    if not (split := tables.vocabulary.key(preposition) if kind.split else ""):
        samples = np.flatnonzero(tables.sample_type == list(tables.types).index(key))
        meant[column_of(samples, ROLES.index(role))] = True
        return meant
    splits = {split} if (key, role, split) in tables.column_named else fuller_names(tables, key, split)
    meant[[tables.column_named[key, role, each].number for each in splits]] = True
    return meant


def fuller_names(tables: Tables, key: str, split: str) -> set[str]:
    """The type's columns that a short name stands for: "na" for "na + locative", and "ill" for "illative"."""
    language, words = tables.vocabulary.language, tables.vocabulary.key(split).split()
    meant = {
        as_written(phrase_name(words, language), language),
        case_name(split, language),
        *(words[:1] if is_unspaced(language) else []),
    }
    names = (each.preposition for each in tables.samples if each.type.key == key)
    return {name for name in names if name and name != split and without_case(name) in meant}
