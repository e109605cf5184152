"""The pairs that are commoner here than in a reference."""

from dataclasses import replace

import numpy as np

from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE
from collocations.databases.tables import Tables
from collocations.queries.lists.pair_list import PairList
from collocations.queries.lists.references import Keyness, key_rows, keyness
from corpora.base.arrays import Array, places_in, positions_in
from corpora.base.errors import UserError
from corpora.store.vocabulary import Unit


def key_pairs(found: PairList, other: Tables, key: Keyness) -> PairList:
    tables, own = found.tables, found.cells[:, COFREQ].astype(np.int64)
    theirs = _cofreq_in(other, tables, found.cells, found.type.key, found.unit)
    rows = key_rows(key, own, tables.tokens, theirs, other.tokens)
    compared = theirs[rows], keyness(key, own[rows], tables.tokens, theirs[rows], other.tokens)
    return replace(found, cells=found.cells[rows], scores=found.scores[rows], compared=compared)


def _cofreq_in(other: Tables, tables: Tables, cells: Cells, key: str, unit: Unit) -> Array:
    """The words match by spelling, since parsers disagree on tags, above all on what is a name."""
    if key not in other.types:
        raise UserError(f"The reference has no type “{key}”. Choose another type or reference.")
    spelling = tables.vocabulary.spelling_id
    their_spelling = places_in(tables.vocabulary.spellings, other.vocabulary.spellings)[
        other.vocabulary.spelling_id
    ]
    named = tables.column_named
    their_column = np.array([named[each.name].number if each.name in named else -1 for each in other.columns])

    def pair_keys(some: Cells, spellings: Array) -> Array:
        return spellings[some[:, BASE]].astype(np.int64) << 32 | spellings[some[:, COLLOCATE]]

    pairs, pair = np.unique(pair_keys(cells, spelling), return_inverse=True)
    keys, row = np.unique(pair << 32 | cells[:, COLUMN], return_inverse=True)
    found = np.zeros(len(keys), np.int64)
    for theirs in other.pairs(unit, 1, key):  # Whatever is unknown here makes a key negative.
        at = positions_in(
            keys,
            positions_in(pairs, pair_keys(theirs, their_spelling)) << 32 | their_column[theirs[:, COLUMN]],
        )
        np.add.at(found, at[at >= 0], theirs[at >= 0, COFREQ])
    return found[row]
