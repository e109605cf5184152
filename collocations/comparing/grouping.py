"""Groups a column's collocates by meaning: words that keep the same company elsewhere go together."""

from typing import TYPE_CHECKING

import numpy as np

from collocations.comparing.profiles import word_profiles
from collocations.counting.blocks import partners
from collocations.tables import Tables
from corpora.store.arrays import Array
from corpora.store.vocabulary import Unit

if TYPE_CHECKING:
    from collocations.sketches.sketch import Sketch

MOST_GROUPED = 300  # rows per column
_NEIGHBOURS = 3
_LEAST_BOND = 0.55
_CHANCE = 0.04  # Unrelated words of one part of speech are about this similar.
_LARGEST_GROUP = 7


def group_by_meaning(tables: Tables, sketch: "Sketch") -> None:
    """Reorders each column. Groups follow their first members, and the words in no group come last."""
    profiles, unit = word_profiles(tables), sketch.options.unit
    (headword,) = _lemmas(tables, np.array([sketch.word_id]), unit).tolist()
    for column in sketch.columns:
        group = np.zeros(len(column.items), np.int64)
        if len(group) > 1:
            lemmas = _lemmas(tables, partners(column.cells[:MOST_GROUPED]), unit)
            # They all go with the headword, so that says nothing about them.
            similarity = profiles.similarities(lemmas, lemmas, without=headword)
            group[: len(lemmas)] = find_groups(similarity, lemmas[:, None] == lemmas)
        order = np.argsort(np.where(group, group, len(group) + 1), kind="stable")
        column.items = [column.items[row] for row in order.tolist()]
        column.cells, column.groups = column.cells[order], group[order].tolist()


def _lemmas(tables: Tables, words: Array, unit: Unit) -> Array:
    if unit == "lemma":
        return words
    return np.array([tables.vocabulary.lemmas_of(range(form, form + 1))[0] for form in words.tolist()])


def find_groups(similarity: Array, same: Array) -> Array:
    """Each word's group, numbered from 1 by first appearance, or 0. `same` marks forms of one lemma."""
    from scipy.cluster.hierarchy import linkage

    count = len(similarity)
    similarity = np.where(same, 0, similarity)
    # Common words resemble many others. A bond counts by how it compares with both words' best bonds.
    usual = np.sort(similarity, axis=1)[:, -_NEIGHBOURS:].sum(axis=1) / _NEIGHBOURS + _CHANCE
    bond = np.where(same, _NEIGHBOURS, similarity / np.sqrt(np.outer(usual, usual)))
    members = {row: [row] for row in range(count)}
    merges = linkage(_NEIGHBOURS - bond[np.triu_indices(count, 1)], "average").tolist()
    for number, (first, second, distance, size) in enumerate(merges, start=count):
        if _NEIGHBOURS - distance >= _LEAST_BOND and (size <= _LARGEST_GROUP or not distance):
            members[number] = members.pop(int(first)) + members.pop(int(second))
    group = np.zeros(count, np.int64)
    for number, rows in enumerate(sorted((rows for rows in members.values() if rows[1:]), key=min), start=1):
        group[rows] = number
    return group
