"""One row of a sketch: finding it again by its words, and all that its counts say."""

from dataclasses import dataclass

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, Cells, partners
from collocations.counting.columns import PairRole
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE, TEXTS
from collocations.databases.tables import Tables
from collocations.grammar import CollocationType
from collocations.queries.candidates import scores
from collocations.queries.options import RowOptions, Scoring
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


def _shared_cells(tables: Tables, options: RowOptions, word: int, others: Array, min_freq: int) -> Cells:
    # Both words hold the pair, and the rarer one has less to fetch.
    frequency, symmetric = tables.frequency(options.unit), tables.type(options.type).symmetric
    if len(others) == 1 and frequency[others[0]] < frequency[word] and not symmetric:
        cells = tables.cells(others[0], options.unit, min_freq)
        cells = cells[partners(cells) == word]
        cells[:, COLUMN] ^= 1
    else:
        cells = tables.cells(word, options.unit, min_freq)
        cells = cells[np.isin(partners(cells), others)]
    return in_column(tables, cells, options.type, options.role, options.preposition)


def find_row(tables: Tables, options: RowOptions) -> Row:
    """Without a tag, the row's word takes the one that it has most often in this column."""
    word = find_word(tables, options.word, options.pos, options.unit)
    others = readings(tables, options.collocate, options.unit)
    if options.collocate_pos or not len(others):
        others = np.array([find_word(tables, options.collocate, options.collocate_pos, options.unit)])
    # Where the options can mean only one row, it is mostly among the few frequent ones.
    is_certain = len(others) == 1 and (options.preposition or not tables.type(options.type).split)
    cells = _shared_cells(tables, options, word, others, FREQUENT if is_certain else 1)
    if is_certain and not len(cells):
        cells = _shared_cells(tables, options, word, others, 1)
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
    return Row(column.type, column.role, column.preposition, base, collocate, cofreq, cell)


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


def pair_scores(tables: Tables, options: RowOptions) -> PairScores:
    row = find_row(tables, options)
    by_tokens, by_spread = (
        tables.contingency(row.cell, options.unit, spread=spread) for spread in (False, True)
    )
    (base, collocate), tags = tables.vocabulary.named(np.array([row.base, row.collocate]), options.unit)
    by_measure = {
        key + suffix: float(measure.formula(table)[0])
        for key, measure in MEASURES.items()
        for suffix, table in (("", by_tokens), (SPREAD, by_spread))
    }
    if options.measure == LEARNED.key:
        by_measure[LEARNED.key] = float(scores(tables, row.cell, options)[0])
    return PairScores(
        base=base,
        base_pos=tags[0],
        collocate=collocate,
        collocate_pos=tags[1],
        label=row.type.heading(row.role, base if row.role == "base" else collocate, row.preposition),
        cofreq=row.cofreq,
        texts=int(row.cell[0, TEXTS]),
        observed=_observed(by_tokens),
        expected=_expected(by_tokens),
        observed_by_spread=_observed(by_spread),
        expected_by_spread=_expected(by_spread),
        scores=by_measure,
        forward=_rank(tables, options, row.base, row.collocate, int(row.cell[0, COLUMN]) & ~1),
        backward=_rank(tables, options, row.collocate, row.base, int(row.cell[0, COLUMN]) | 1),
    )


def _observed(table: Table) -> list[list[int]]:
    return [[int(table.o11[0]), int(table.o12[0])], [int(table.o21[0]), int(table.o22[0])]]


def _expected(table: Table) -> list[list[float]]:
    observed = np.array(_observed(table), np.float64)
    return (np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()).tolist()


def _rank(tables: Tables, options: Scoring, word: int, partner: int, column: int) -> Rank:
    """Before any threshold."""
    cells = tables.cells(word, options.unit)
    cells = cells[cells[:, COLUMN] == column]
    group, words = np.zeros(len(cells), np.int64), partners(cells)
    order = best_in_groups(group, scores(tables, cells, options), cells[:, COFREQ], words, len(cells))
    return Rank(int(np.flatnonzero(words[order] == partner)[0]) + 1, len(cells))
