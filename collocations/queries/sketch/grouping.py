"""Groups a column's collocates by meaning: words that keep the same company elsewhere go together."""

import numpy as np

from collocations.counting.blocks import Cells, partners
from collocations.databases.tables import Tables
from collocations.queries.sketch.columns import Column
from collocations.queries.thesaurus.meanings import meanings_of
from collocations.queries.thesaurus.profiles import Profiles, word_profiles
from corpora.base.arrays import Array, distinct, spans
from corpora.store.vocabulary import Unit

MOST_GROUPED = 300  # rows per column
_NEIGHBOURS = 2
_CHANCE = 0.04  # Unrelated words of one part of speech are about this similar.
_BOND_TO_FORM, _BOND_TO_JOIN, _CLEAR_LEAD = 0.55, 0.4, 1.25
_LARGEST_CORE = 5


def group_column(
    tables: Tables, headword: int, unit: Unit, column: Column, senses: Array | None = None
) -> None:
    """Reorders the column. Groups follow their first members' order, and words in no group come last."""
    group = groups_of(tables, headword, unit, column.cells, senses)
    order = group_order(group).tolist()
    column.items = [column.items[row] for row in order]
    column.cells, column.groups = column.cells[order], group[order].tolist()


def groups_of(tables: Tables, headword: int, unit: Unit, cells: Cells, senses: Array | None = None) -> Array:
    """Each row's group, or 0. `senses` has each row's likeliest sense, and no group mixes them."""
    group = np.zeros(len(cells), np.int64)
    if len(group) > 1:
        lemmas = _lemmas(tables, np.append(headword, partners(cells[:MOST_GROUPED])), unit)
        similarity = _similarities(word_profiles(tables), lemmas[1:], int(lemmas[0]))
        if meanings := meanings_of(tables):
            # The encoder can join two words that share no collocate. The factor keeps the scale.
            similarity = 2 * (similarity + _CHANCE / 2) * meanings.agreement(lemmas[1:], lemmas[1:])
        same = lemmas[1:, None] == lemmas[1:]
        sense = np.zeros(len(same)) if senses is None else senses[: len(same)]
        for rows in (np.flatnonzero(sense == each) for each in np.unique(sense)):
            if len(rows) > 1:
                own = find_groups(similarity[np.ix_(rows, rows)], same[np.ix_(rows, rows)])
                group[rows] = np.where(own, own + group.max(), 0)
    return _by_appearance(group)


def group_order(group: Array) -> Array:
    return np.argsort(np.where(group, group, len(group) + 1), kind="stable")


def _lemmas(tables: Tables, words: Array, unit: Unit) -> Array:
    if unit == "lemma":
        return words
    return np.array([tables.vocabulary.lemmas_of(range(form, form + 1))[0] for form in words.tolist()])


def _similarities(profiles: Profiles, lemmas: Array, headword: int) -> Array:
    """Sharper than the thesaurus's: among words that are alike anyway, the best contexts count most."""
    rows, matrix = profiles.rows(lemmas), profiles.by_word
    lengths = np.where(rows >= 0, matrix.indptr[rows + 1] - matrix.indptr[rows], 0)
    entries, owner = spans(matrix.indptr[rows], lengths), np.repeat(np.arange(len(rows)), lengths)
    contexts = matrix.indices.take(entries)
    # They all go with the headword, so that says nothing about them.
    first, end = np.searchsorted(profiles.contexts, [headword << 32, (headword + 1) << 32])
    weights = matrix.data.take(entries) ** 2 * ((contexts < first) | (contexts >= end))
    norms = np.sqrt(np.bincount(owner, weights**2, len(rows))) + 1e-12

    # The few contexts that recur fit a small dense matrix, which is quicker than a sparse one.
    ordered = np.sort(contexts)
    recurring = distinct(ordered[1:][ordered[1:] == ordered[:-1]])
    slot = np.empty(len(profiles.contexts), np.int32)
    slot[contexts], slot[recurring] = len(recurring), np.arange(len(recurring))
    dense = np.zeros((len(rows), len(recurring) + 1), np.float32)
    dense[owner, slot.take(contexts)] = weights
    dense[:, -1] = 0
    return dense @ dense.T / np.outer(norms, norms)


def find_groups(similarity: Array, same: Array) -> Array:
    """Each word's group, numbered from 1 by first appearance, or 0. `same` marks the forms of one lemma."""
    similarity = np.where(same, 0, similarity)
    # Common words resemble many others. A bond counts by how it compares with both words' best bonds.
    usual = np.sort(similarity, axis=1)[:, -_NEIGHBOURS:].sum(axis=1) / _NEIGHBOURS + _CHANCE
    bond = np.where(same, _NEIGHBOURS, similarity / np.sqrt(np.outer(usual, usual)))
    group, cores = np.zeros(len(bond), np.int64), _cores(bond)
    if not cores:
        return group
    shares = np.zeros((len(bond), len(cores) + 1))
    for number, rows in enumerate(cores, start=1):
        group[rows], shares[rows, number] = number, 1 / len(rows)
    # A rare word has weak bonds, but may still clearly belong to one group.
    pull = bond @ shares
    second, best = np.sort(pull, axis=1)[:, -2:].T
    joins = (group == 0) & (best >= _BOND_TO_JOIN) & (best >= _CLEAR_LEAD * second)
    group[joins] = pull.argmax(axis=1)[joins]
    return _by_appearance(group)


def _by_appearance(group: Array) -> Array:
    numbers = {old: new for new, old in enumerate(dict.fromkeys([0, *group.tolist()]))}
    return np.array([numbers[old] for old in group.tolist()])


def _cores(bond: Array) -> list[list[int]]:
    """Small sets of words whose mean bond is strong."""
    from scipy.cluster.hierarchy import linkage

    rows = np.arange(len(bond))
    members = {row: [row] for row in rows.tolist()}
    merges = linkage(_NEIGHBOURS - bond[rows[:, None] < rows], "average").tolist()
    for number, (first, second, distance, size) in enumerate(merges, start=len(bond)):
        if _NEIGHBOURS - distance >= _BOND_TO_FORM and (size <= _LARGEST_CORE or not distance):
            members[number] = members.pop(int(first)) + members.pop(int(second))
    return [rows for rows in members.values() if len(rows) > 1]
