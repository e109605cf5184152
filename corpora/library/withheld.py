"""Removed texts stay in an index until it is replaced. Whatever shows its sentences asks here first."""

import numpy as np

from corpora.base import sql
from corpora.base.arrays import Array
from corpora.library.parts import TEXTS
from corpora.store.chunks import among
from corpora.store.tokens import TokenIndex


def withheld_texts(corpus_id: int, index: TokenIndex) -> Array | None:
    """Per text of the index, whether nobody may read it. None stands for no such text."""
    query = f"SELECT id FROM {TEXTS} WHERE removed AND NOT replaced ORDER BY id"
    removed = np.array(sql.execute(query, {"corpus": corpus_id}, prepare=True), np.int64).reshape(-1)
    withheld = among(index.text_ids, removed) if len(removed) else removed
    return withheld if withheld.any() else None


def are_readable(corpus_id: int, index: TokenIndex, positions: Array) -> Array:
    if (withheld := withheld_texts(corpus_id, index)) is None:
        return np.ones(len(positions), dtype=bool)
    return ~withheld[index.text_of(index.tokens.sentence_of(positions))]
