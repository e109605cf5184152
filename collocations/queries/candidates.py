"""Scores pairs and applies thresholds. A threshold hides rows and never changes a score."""

from typing import TypeVar

import numpy as np

from collocations.counting.blocks import Cells, partners
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE, TEXTS
from collocations.databases.tables import Tables
from collocations.queries.learned.serving import is_served, served_scores
from collocations.queries.options import Scoring
from collocations.scoring.measures import LEARNED, find_measure
from collocations.scoring.ranking import overall_order
from corpora.base.arrays import Array, distinct_rows
from corpora.base.tags import UPOS

_PROPN = UPOS.index("PROPN")

S = TypeVar("S", bound=Scoring)


def by_default_measure(options: S) -> S:
    """The threshold on the score goes too, since each measure has a scale of its own."""
    default = type(options).model_fields["measure"].default
    return options.model_copy(update={"measure": default, "min_score": None})


def usable(options: S, *databases: Tables) -> S:
    """`learned` belongs to one database and unit, but a view or a link takes it anywhere."""
    if options.measure != LEARNED.key:
        return options
    served = all(is_served(tables, options.unit) for tables in databases)
    return options if served else by_default_measure(options)


def scores(tables: Tables, cells: Cells, options: Scoring) -> Array:
    measure, spread = find_measure(options.measure_for(tables.tokens))
    if measure is LEARNED:
        return served_scores(tables, cells, options.unit)
    return measure.formula(tables.contingency(cells, options.unit, spread=spread))


def passing(tables: Tables, cells: Cells, options: Scoring, min_freq: int) -> Array:
    """Per cell, whether it passes all thresholds but that on the score."""
    passes = cells[:, COFREQ] >= min_freq
    if options.min_texts > 1:
        passes &= cells[:, TEXTS] >= options.min_texts
    if options.min_word_freq:
        passes &= tables.frequency(options.unit)[partners(cells)] >= options.min_word_freq
    if options.hide_names:
        passes &= tables.vocabulary.tag[partners(cells)] != _PROPN
    return passes


def candidates(tables: Tables, cells: Cells, options: Scoring, min_freq: int) -> tuple[Cells, Array]:
    """The cells that pass the thresholds, and their scores."""
    passes = passing(tables, cells, options, min_freq)
    if not passes.all():
        cells = cells.take(np.flatnonzero(passes), axis=0)
    score = scores(tables, cells, options)
    if options.min_score is None:
        return cells, score
    passes = score >= options.min_score
    return cells[passes], score[passes]


def pair_order(tables: Tables, cells: Cells, score: Array) -> Array:
    """The best first, where both words vary."""
    spelling = tables.vocabulary.spelling_id
    return overall_order(score, cells[:, COFREQ], cells[:, BASE], cells[:, COLLOCATE], spelling)


def without_mirrors(tables: Tables, column: Array, base: Array, collocate: Array) -> Array:
    """Indexes of these pairs. A symmetric type has each in both orders, and the first stays."""
    if not (is_symmetric := tables.facing.take(column) == column).any():
        return np.arange(len(column))
    words = np.column_stack([base, collocate])
    words[is_symmetric] = np.sort(words[is_symmetric])
    return np.sort(distinct_rows(np.column_stack([words, column]))[0])
