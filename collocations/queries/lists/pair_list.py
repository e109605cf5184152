"""All pairs of one type, best first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from collocations.counting.blocks import Cells, samples
from collocations.counting.pairs import BASE, C1, COFREQ, COLLOCATE, FIELDS, R1, TEXTS
from collocations.databases.tables import Tables
from collocations.grammar import CollocationType
from collocations.queries.candidates import candidates, pair_order
from collocations.queries.options import Scoring
from collocations.queries.words.wanted_columns import in_column
from corpora.base.arrays import Array
from corpora.base.sheets import Sheet
from corpora.store.vocabulary import Unit

_HEADER = ["base", "base_pos", "collocate", "collocate_pos", "o11", "r1", "c1", "n", "texts", "score"]
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class PairList:
    tables: Tables
    type: CollocationType
    unit: Unit
    cells: Cells
    scores: Array
    compared: tuple[Array, ...] = ()  # against a reference: the cofreq there, and the keyness

    def sheet(self, corpus: str) -> Sheet:
        header = _HEADER + ["preposition"] * self.type.split + ["other_o11", "keyness"] * bool(self.compared)
        return Sheet(f"{corpus} {self.type.key}", header, self.rows())

    def rows(self) -> Iterator[tuple[Any, ...]]:
        vocabulary, sizes = self.tables.vocabulary, self.tables.sizes(self.unit)[0]
        for start in range(0, len(self.cells), _ROWS_AT_ONCE):
            cells = self.cells[start : start + _ROWS_AT_ONCE]
            sample = samples(cells)
            columns: list[list[Any]] = []
            for side in (BASE, COLLOCATE):
                columns += vocabulary.named(cells[:, side], self.unit)
            columns += [cells[:, field].tolist() for field in (COFREQ, R1, C1)]
            columns += [sizes[sample].tolist(), cells[:, TEXTS].tolist()]
            columns.append(self.scores[start : start + _ROWS_AT_ONCE].tolist())
            if self.type.split:
                columns.append([column.preposition for column in self.tables.columns_of(cells)])
            columns += [each[start : start + _ROWS_AT_ONCE].tolist() for each in self.compared]
            yield from zip(*columns, strict=True)


def pair_list(tables: Tables, key: str, options: Scoring, preposition: str = "") -> PairList:
    """No threshold applies unless `options` gives one."""
    kind, min_freq = tables.type(key), options.min_freq or 1
    found = [candidates(tables, np.zeros((0, FIELDS), np.uint32), options, min_freq)]
    for cells in tables.pairs(options.unit, min_freq, key):
        of_type = in_column(tables, cells, key, "base", preposition)
        found.append(candidates(tables, of_type, options, min_freq))
    cells, scores = (np.concatenate(parts) for parts in zip(*found, strict=True))
    order = pair_order(tables, cells, scores)
    return PairList(tables, kind, options.unit, cells.take(order, axis=0), scores[order])
