"""One row of a sketch: finding it again by its words, and all that its counts say."""

from dataclasses import dataclass

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, Cells, partners
from collocations.counting.columns import PairRole
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE, TEXTS
from collocations.grammar import CollocationType
from collocations.queries.candidates import scores
from collocations.queries.options import RowOptions, Scoring
from collocations.queries.words.headword import Headword, Uses
from collocations.queries.words.lookup import find_word, readings
from collocations.queries.words.wanted_columns import in_column
from collocations.scoring.contingency import Table
from collocations.scoring.measures import LEARNED, MEASURES, SPREAD
from collocations.scoring.ranking import best_in_groups
from corpora.base.arrays import Array
from corpora.base.errors import UserError


class NoSuchPair(UserError):
    """Both words are known, and they never meet in this way."""


@dataclass(frozen=True)
class Row:
    type: CollocationType
    role: PairRole  # of the word that was looked up
    preposition: str | None
    base: int  # word ids
    collocate: int
    cofreq: int
    cell: Cells  # just one
    headword: Headword

    @property
    def partner(self) -> int:
        return self.collocate if self.role == "base" else self.base


def _shared_cells(headword: Headword, options: RowOptions, others: Array, min_freq: int) -> Cells:
    tables, word = headword.tables, headword.head
    # Both words hold the pair, and the rarer one has less to fetch.
    frequency, symmetric = tables.frequency(options.unit), tables.type(options.type).symmetric
    if (
        len(others) == 1
        and frequency[others[0]] < frequency[word]
        and not (symmetric or isinstance(headword, Uses))
    ):
        cells = tables.cells(others[0], options.unit, min_freq)
        cells = cells[partners(cells) == word]
        cells[:, COLUMN] ^= 1
    else:
        cells = headword.cells(min_freq)
        cells = cells[np.isin(partners(cells), others)]
    return in_column(tables, cells, options.type, options.role, options.preposition)


def find_row(headword: Headword, options: RowOptions) -> Row:
    """Without a tag, the row's word takes the one that it has most often in this column."""
    tables = headword.tables
    others = readings(tables, options.collocate, options.unit)
    if options.collocate_pos or not len(others):
        others = np.array([find_word(tables, options.collocate, options.collocate_pos, options.unit)])
    # Where the options can mean only one row, it is mostly among the few frequent ones.
    is_certain = len(others) == 1 and (options.preposition or not tables.type(options.type).split)
    cells = _shared_cells(headword, options, others, FREQUENT if is_certain else 1)
    if is_certain and not len(cells):
        cells = _shared_cells(headword, options, others, 1)
    if not len(cells):
        raise NoSuchPair(
            f"“{options.word}” as {options.role} never has “{options.collocate}” in the type {options.type}. "
            "Check the type, the role and the tags against the word sketch."
        )
    spelled = np.isin(partners(cells), tables.vocabulary.find(options.collocate))
    cells = cells[spelled] if spelled.any() else cells
    splits = sorted({column.preposition or "" for column in tables.columns_of(cells)})
    if len(splits) > 1:
        raise UserError(f"These words meet with several prepositions. Name one of: {', '.join(splits)}.")
    cell = cells[[cells[:, COFREQ].argmax()]]
    (column,) = tables.columns_of(cell)
    (base, collocate, cofreq) = cell[0, [BASE, COLLOCATE, COFREQ]].tolist()
    return Row(column.type, column.role, column.preposition, base, collocate, cofreq, cell, headword)


@dataclass(frozen=True)
class Rank:
    rank: int
    of: int


@dataclass(frozen=True)
class PairScores:
    base: str
    base_pos: str
    collocate: str
    collocate_pos: str
    label: str
    cofreq: int
    texts: int
    observed: list[list[int]]
    expected: list[list[float]]
    observed_by_spread: list[list[int]]
    expected_by_spread: list[list[float]]
    scores: dict[str, float]  # by the measures' keys
    forward: Rank  # of the collocate, among all of the base's
    backward: Rank


def pair_scores(row: Row, options: Scoring) -> PairScores:
    headword, tables = row.headword, row.headword.tables
    by_tokens, by_spread = (
        tables.contingency(row.cell, options.unit, spread=spread) for spread in (False, True)
    )
    (column,), partner = tables.columns_of(row.cell), Headword.of_word(tables, row.partner, options.unit)
    base, collocate = column.base_first(headword, partner)
    facing = row.cell.copy()
    facing[:, COLUMN] ^= 1
    forward, backward = column.base_first(_rank(headword, row.cell, options), _rank(partner, facing, options))
    by_measure = {
        key + suffix: float(measure.formula(table)[0])
        for key, measure in MEASURES.items()
        for suffix, table in (("", by_tokens), (SPREAD, by_spread))
    }
    if options.measure == LEARNED.key:
        by_measure[LEARNED.key] = float(scores(tables, row.cell, options)[0])
    return PairScores(
        base=base.word,
        base_pos=base.pos,
        collocate=collocate.word,
        collocate_pos=collocate.pos,
        label=headword.heading(column, row.cell),
        cofreq=row.cofreq,
        texts=int(row.cell[0, TEXTS]),
        observed=_observed(by_tokens),
        expected=_expected(by_tokens),
        observed_by_spread=_observed(by_spread),
        expected_by_spread=_expected(by_spread),
        scores=by_measure,
        forward=forward,
        backward=backward,
    )


def _observed(table: Table) -> list[list[int]]:
    return [[int(table.o11[0]), int(table.o12[0])], [int(table.o21[0]), int(table.o22[0])]]


def _expected(table: Table) -> list[list[float]]:
    observed = np.array(_observed(table), np.float64)
    return (np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()).tolist()


def _rank(headword: Headword, cell: Cells, options: Scoring) -> Rank:
    """Before any threshold. A phrase takes the place of its word among the partner's rows."""
    cells = headword.cells()
    cells = cells[(cells[:, COLUMN] == cell[0, COLUMN]) & (partners(cells) != partners(cell)[0])]
    cells = np.concatenate([cell, cells])
    group, score = np.zeros(len(cells), np.int64), scores(headword.tables, cells, options)
    order = best_in_groups(group, score, cells[:, COFREQ], partners(cells), len(cells))
    return Rank(int(order.argmin()) + 1, len(cells))
