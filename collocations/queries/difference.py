"""The sketch difference: the collocates of two words, or of one word in two sets of texts, side by side."""

import re
from contextlib import suppress
from dataclasses import astuple, dataclass
from itertools import pairwise
from statistics import mode

import numpy as np
from pydantic import Field

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.columns import ROLES, PairRole, TableColumn
from collocations.counting.pairs import COFREQ
from collocations.databases.tables import Tables
from collocations.queries.candidates import candidates, scores, usable
from collocations.queries.options import Conditions, MoreRows, Rows, Scoring, Slicing, Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sketch.columns import column_id
from collocations.queries.sources import Source, same_words, source_name
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import UnknownWord
from collocations.queries.words.wanted_columns import named_columns, shown_columns
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES, TYPICAL_MEASURE
from collocations.scoring.ranking import best_in_groups, ranks_in_groups
from corpora.base.arrays import Array, positions_in, run_starts
from corpora.base.errors import UserError
from corpora.base.options import Count, Text
from corpora.base.sheets import Sheet
from corpora.base.tags import tag_name
from corpora.store.cache import derived

# For each degree of preference, the least lean in bits, and the least chi-squared: p < 0.05 and p < 0.001.
_DEGREES = ((1.0, -np.inf), (1.5, 3.84), (2.5, 10.83))
_IMAGINED = 3.0


class DifferenceOptions(Slicing, Scoring, MoreRows):
    """A row must pass the thresholds on one side. It shows the counts of both."""

    word: Text
    pos: Tag = ""
    other: Text = Field(default="", description="The second word. With `against`, the default is `word`.")
    other_pos: Tag = Field(default="", description="The default is the first word's tag, if it occurs so.")
    against: Text = Field(
        default="", title="in", description="The CORPUS or CORPUS/DATABASE of the second word."
    )
    against_where: Conditions = Field(
        default=[], description="The second word's slice. Without it and `against`, it is the first word's."
    )
    measure: Text = TYPICAL_MEASURE
    top: Rows = Field(default=14, title="show", description="Rows per column.")
    prepositional: Count = Field(default=8, description="The most columns with a preposition.")
    type: Text = Field(default="", description="Only the column of this type, with `role` and `preposition`.")
    role: PairRole = "base"
    preposition: Text = ""


@dataclass(slots=True)
class Side:
    word: str
    pos: str
    frequency: int
    corpus: str
    database: str
    tokens: int
    where: tuple[str, ...]


@dataclass(slots=True)
class DifferenceItem:
    word: str
    pos: str
    cofreq: int
    other_cofreq: int
    score: float | None  # None where the pair does not occur
    other_score: float | None
    lean: float  # log₂ of how much likelier the first word is to have this collocate
    preference: int  # from 3, clearly the first word's, to -3


@dataclass(slots=True)
class DifferenceColumn:
    type: str
    role: PairRole
    preposition: str | None
    label: str
    more: bool  # whether more rows pass the thresholds
    items: list[DifferenceItem]

    @property
    def id(self) -> str:
        return column_id(self.type, self.role, self.preposition)

    @property
    def usual_pos(self) -> str:
        return mode(item.pos for item in self.items)


@dataclass(slots=True)
class Difference:
    first: Side
    other: Side
    measure: str
    unit: str
    columns: list[DifferenceColumn]
    omitted_columns: int  # prepositional ones

    @property
    def names(self) -> list[str]:
        """The sides are named by what tells them apart."""
        sides = first, other = self.first, self.other
        one_corpus = first.corpus == other.corpus
        names = [
            [side.word for side in sides],
            [tag_name(side.pos) if first.word == other.word else "" for side in sides],
            [side.database if one_corpus else source_name(side.corpus, side.database) for side in sides],
            [", ".join(side.where) or "all texts" for side in sides],
        ]
        telling = [pair for pair in names if pair[0] != pair[1]] or names[:1]
        return [", ".join(parts) for parts in zip(*telling, strict=True)]

    @property
    def headings(self) -> list[str]:
        """A narrow column has room for a condition's value, but not for its key."""
        return [re.sub(r"\w+=(?=\S)", "", name) for name in self.names]

    def sheet(self) -> Sheet:
        names = self.names
        header = ["type", "role", "preposition", "column", "word", "pos"]
        header += [f"{figure} ({name})" for figure in ("cofreq", "score") for name in names]
        header += [f"lean towards {names[0]}", f"preference for {names[0]}"]
        rows = (
            [column.type, column.role, column.preposition, column.label, *astuple(item)]
            for column in self.columns
            for item in column.items
        )
        return Sheet(" and ".join(names), header, rows)


class _Word:
    """One side. Its columns and collocates have the numbers of its own database."""

    def __init__(self, source: Source, found: Headword, options: DifferenceOptions, facing: Tables) -> None:
        self.tables = tables = source.tables
        self.headword = found
        counted = source.corpus.name, source.database, tables.tokens, source.where
        self.side = Side(found.word, found.pos, found.frequency, *counted)
        self.options = options
        self.facing_columns = _same_columns(tables, facing)

        # A type that only one grammar has cannot be compared.
        in_both = np.array([key in facing.types for key in tables.types])
        wanted = shown_columns(tables) & in_both[tables.sample_type].repeat(len(ROLES))
        if options.type:
            wanted &= named_columns(tables, options.type, options.role, options.preposition)
        least = options.min_freq_for(tables.tokens, found.uses)
        cells, score = candidates(tables, found.cells(least), options, least)
        column = cells[:, COLUMN].astype(np.intp)
        self.totals = np.bincount(column, cells[:, COFREQ], len(wanted)) * wanted
        self._candidates = cells, score

    def best(self, columns: Array, most: int) -> tuple[Cells, Array]:
        """The best cells in these columns, with one to spare, and their ranks."""
        cells, score = self._candidates
        wanted = np.zeros(len(self.totals), dtype=bool)
        wanted[columns[columns >= 0]] = True
        rows = np.flatnonzero(wanted[cells[:, COLUMN]])
        cells, score = cells.take(rows, axis=0), score[rows]
        rows = best_in_groups(cells[:, COLUMN], score, cells[:, COFREQ], partners(cells), most + 1)
        return cells[rows], ranks_in_groups(cells[rows, COLUMN])

    def look_up(self, columns: Array, words: Array) -> tuple[Array, Array]:
        """Cofreqs and scores, whatever the thresholds. A column or word may be -1, for one that is absent."""
        asked = np.zeros(len(self.tables.vocabulary) + 1, dtype=bool)
        asked[words] = True
        cells = self.headword.cells(partners=asked)
        cells = cells.compress(asked.take(partners(cells)), axis=0)
        keys = partners(cells).astype(np.int64) << 32 | cells[:, COLUMN]
        order = np.argsort(keys)
        at = positions_in(keys[order], words << 32 | columns)
        found = cells[order[at[at >= 0]]]
        cofreq, score = np.zeros(len(at), np.int64), np.full(len(at), None)
        cofreq[at >= 0], score[at >= 0] = found[:, COFREQ], scores(self.tables, found, self.options)
        return cofreq, score


@derived
def _same_columns(here: Tables, there: Tables) -> Array:
    """The number that each column has there, or -1."""
    facing = (there.column_named.get(column.name) for column in here.columns)
    return np.array([column.number if column else -1 for column in facing], np.int64)


def sketch_difference(source: Source, options: DifferenceOptions) -> Difference:
    there = _second_source(source, options)
    if not has_two_sides(source, options):
        raise UserError(
            "Name a second word, or another database, corpus or slice in which to look this one up."
        )
    if not source.tables.types.keys() & there.tables.types.keys():
        raise UserError("These databases have no collocation type in common. Build both from one grammar.")
    options = usable(options, source.tables, there.tables)  # Both sides need one scale.
    word = look_up(source.tables, options.word, options.pos, options.unit)
    first = _Word(source, word, options, there.tables)
    second = _Word(there, _second_word(there, options, first.side), options, source.tables)

    columns, omitted = _chosen_columns(first, second, options.prepositional)
    named: list[TableColumn] = [
        first.tables.columns[own] if own >= 0 else second.tables.columns[theirs]
        for own, theirs in columns.tolist()
    ]
    lengths = np.array([options.lengths.get(column_id(*each.name), options.top) for each in named], np.int64)
    place, words, more = _chosen_rows(first, second, columns, lengths)
    cofreq, score = first.look_up(columns[place, 0], words[:, 0])
    other_cofreq, other_score = second.look_up(columns[place, 1], words[:, 1])
    lean, preference = _preferences(cofreq, first.headword.uses, other_cofreq, second.headword.uses)

    names = np.empty((2, len(place)), object)
    for number, (side, rows) in enumerate(((first, cofreq > 0), (second, cofreq == 0))):
        names[0, rows], names[1, rows] = side.tables.vocabulary.named(words[rows, number], options.unit)
    order = np.lexsort((-lean, -preference, place))
    values = (*names, cofreq, other_cofreq, score, other_score, lean, preference)
    items = list(map(DifferenceItem, *(each[order].tolist() for each in values)))

    spans = pairwise([*run_starts(place).tolist(), len(place)])
    shown = [
        DifferenceColumn(
            *column.name, _heading(column, first.headword, second.headword), has_more, items[start:end]
        )
        for column, has_more, (start, end) in zip(named, more.tolist(), spans, strict=True)
    ]
    return Difference(first.side, second.side, options.measure, options.unit, shown, omitted)


def _heading(column: TableColumn, first: Headword, second: Headword) -> str:
    label = (second if second.is_completed_by(column) else first).fitted(column.heading())
    return label.replace("~", "/".join(dict.fromkeys((first.word, second.word))))


def _second_source(source: Source, options: DifferenceOptions) -> Source:
    return source.other(options.against, options.against_where) or source


def has_two_sides(source: Source, options: DifferenceOptions) -> bool:
    return bool(options.other) or _second_source(source, options).name != source.name


def _second_word(there: Source, options: DifferenceOptions, first: Side) -> Headword:
    spelling, pos = options.other or first.word, options.other_pos
    if not options.other:
        pos = pos or first.pos
    elif not pos:
        with suppress(UnknownWord):
            likeliest = look_up(there.tables, spelling, "", options.unit)
            return (
                likeliest
                if likeliest.pos == first.pos
                else look_up(there.tables, spelling, first.pos, options.unit)
            )
    try:
        return look_up(there.tables, spelling, pos, options.unit)
    except UnknownWord as unknown:
        raise UnknownOtherWord(f"In {there.name}, {unknown.cause}", unknown.suggestions) from None


class UnknownOtherWord(UnknownWord):
    """The second word is the unknown one."""

    fields = ("other", "other_pos")


def _chosen_columns(first: _Word, second: _Word, prepositional: int) -> tuple[Array, int]:
    """Rows of a column's numbers on both sides, in the order shown, and how many columns are left out."""
    weights: dict[tuple[int, int], float] = {}
    places: dict[tuple[int, int], tuple[int, int] | None] = {}
    positions = {key: position for position, key in enumerate(first.tables.types)}
    for side in (first, second):
        for own in np.flatnonzero(side.totals).tolist():
            facing, column = int(side.facing_columns[own]), side.tables.columns[own]
            numbers = (own, facing) if side is first else (facing, own)
            weights[numbers] = weights.get(numbers, 0) + side.totals[own] / side.headword.uses
            plain = column.preposition is None
            places[numbers] = (positions[column.type.key], column.side) if plain else None
    whole = sorted((place, numbers) for numbers, place in places.items() if place)
    split = sorted((-weights[numbers], numbers) for numbers, place in places.items() if not place)
    chosen = [each[1] for each in (*whole, *split[:prepositional])]
    return np.array(chosen, np.int64).reshape(-1, 2), len(split[prepositional:])


def _chosen_rows(first: _Word, second: _Word, columns: Array, lengths: Array) -> tuple[Array, Array, Array]:
    """Each row's column, its collocate's ids on both sides, and per column whether rows are left out.

    The sides take turns, best first. Ranks are fair where scores would favour the larger side.
    """
    found = []
    for number, (side, facing) in enumerate(((first, second), (second, first))):
        cells, rank = side.best(columns[:, number], int(lengths.max(initial=1)))
        place = np.zeros(len(side.totals) + 1, np.int64)
        place[columns[:, number]] = np.arange(len(columns))
        own = partners(cells).astype(np.int64)
        words = [own, same_words(own, side.tables, facing.tables)][:: -1 if number else 1]
        found.append(np.column_stack([place[cells[:, COLUMN]], rank, *words]))
    rows = np.concatenate(found)
    rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
    identity = np.where(rows[:, 2] >= 0, rows[:, 2], rows[:, 3] + (1 << 32)) | rows[:, 0] << 33
    rows = rows[np.sort(np.unique(identity, return_index=True)[1])]
    more = np.bincount(rows[:, 0], minlength=len(columns)) > lengths
    rows = rows[ranks_in_groups(rows[:, 0]) < lengths[rows[:, 0]]]
    return rows[:, 0], rows[:, 2:], more


def _preferences(
    cofreq: Array, frequency: int, other_cofreq: Array, other_frequency: int
) -> tuple[Array, Array]:
    """Compares each collocate's share of the two words' uses, so neither word's frequency matters."""
    both = frequency + other_frequency
    # A few imagined pairs, shared out in proportion, pull small counts towards the middle.
    lean = np.log2(
        (cofreq / frequency + _IMAGINED / both) / (other_cofreq / other_frequency + _IMAGINED / both)
    )
    # A word may have one collocate twice, so a cofreq can exceed the word's frequency.
    own, others = np.minimum(cofreq, frequency), np.minimum(other_cofreq, other_frequency)
    table = Table.of(
        np.where(lean > 0, own, others), own + others, np.where(lean > 0, frequency, other_frequency), both
    )
    significance = MEASURES["chi-squared"].formula(table)
    degree = np.sum([(abs(lean) >= bits) & (significance >= least) for bits, least in _DEGREES], axis=0)
    return lean, degree * np.sign(lean).astype(np.int64)
