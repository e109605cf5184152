"""A headword's draft, as the drafting job, the entry's page and `collex draft` all get it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.columns import PairRole, TableColumn, sample_of, side_of
from collocations.counting.pairs import COFREQ
from collocations.queries.candidates import usable
from collocations.queries.citations.rows import cite_headword
from collocations.queries.drafting.choosing import choose
from collocations.queries.drafting.dividing import divide
from collocations.queries.drafting.illustrating import illustrate, printable
from collocations.queries.examples.preferences import Preferences
from collocations.queries.hits.lines import Line
from collocations.queries.options import Scoring
from collocations.queries.senses.division import Division
from collocations.queries.senses.sorting import Collocate
from collocations.queries.sketch.grouping import group_order, groups_of
from collocations.queries.sketch.sketch import TypesAndRoles
from collocations.queries.words.headword import Headword
from collocations.scoring.ranking import best_in_groups
from corpora.base.arrays import Array

PER_COLUMN, MOST_PER_COLUMN = 30, 50
MOST_COLLOCATIONS = 80  # in an entry
_SURE_MERIT = 2.0
_MISREAD = 10  # A compound that is so many times as frequent explains the same words as a clause.
_OTHER_ROLE: dict[PairRole, PairRole] = {"base": "collocate", "collocate": "base"}
_LONG_COLUMN = 7  # rows, from which on it is divided into groups of meaning


@dataclass
class Proposal:
    column: TableColumn
    heading: str
    word: str  # the partner, as it is shown
    key: str  # and in lower case
    pos: str
    cofreq: int
    merit: float
    citation: str
    labels: list[str]
    example: Line | None
    cell: Array = field(compare=False)
    group: int = 0  # of like meaning within its column, from 1
    sense: int = 0  # an index into the draft's senses
    translations: dict[str, list[str]] = field(default_factory=dict)  # by language

    @property
    def collocate(self) -> Collocate:
        column = self.column
        return Collocate(self.key, self.pos, column.type.key, column.role, column.preposition or "")

    def as_json(self) -> dict[str, Any]:
        column = self.column
        return {
            "type": column.type.key,
            "role": column.role,
            **({} if column.preposition is None else {"preposition": column.preposition}),
            **{
                name: getattr(self, name) for name in ("word", "pos", "cofreq", "citation", "labels", "group")
            },
            "example": self.example.text if self.example else "",
            **({"translations": self.translations} if self.translations else {}),
        }


@dataclass(frozen=True)
class Draft:
    headword: Headword
    proposals: list[Proposal]  # in the order of a sketch
    labels: Sequence[str] = ("",)  # of the word's senses

    @property
    def senses(self) -> list[tuple[str, list[Proposal]]]:
        """Those that have collocations. A sole one has no label."""
        found = [
            (label, own)
            for number, label in enumerate(self.labels)
            if (own := [each for each in self.proposals if each.sense == number])
        ]
        return found if found[1:] else [("", self.proposals)]

    def divided(self, division: Division, preferences: Preferences) -> "Draft":
        if len(division.senses) < 2:
            return self
        found = divide(division, [each.collocate for each in self.proposals], preferences)
        proposals = [
            replace(each, sense=found[each.collocate][0], example=found[each.collocate][1])
            for each in self.proposals
        ]
        return Draft(self.headword, proposals, division.labels)

    def as_json(self) -> dict[str, Any]:
        senses = [
            {"label": label, "collocations": [each.as_json() for each in own]} for label, own in self.senses
        ]
        return {"word": self.headword.word, "pos": self.headword.pos, "senses": senses}


def draft(
    headword: Headword,
    options: Scoring,
    preferences: Preferences,
    columns: TypesAndRoles = (),
    per_column: int = PER_COLUMN,
) -> Draft:
    """`columns` limits it to some, as a view does."""
    tables, vocabulary = headword.tables, headword.tables.vocabulary
    cells, merit = _arranged(headword, *choose(headword, usable(options, tables)), columns, per_column)
    if not len(cells):
        return Draft(headword, [])
    cited, named = cite_headword(headword, cells), tables.columns_of(cells)
    best, partner = illustrate(tables, cited, preferences), partners(cells)
    examples = printable(best)
    proposals = map(
        Proposal,
        named,
        (headword.heading(each, cell[None]) for each, cell in zip(named, cells, strict=True)),
        vocabulary.shown(partner, headword.unit),
        vocabulary.keys(partner),
        vocabulary.tags(partner),
        cells[:, COFREQ].tolist(),
        merit.tolist(),
        cited.citations,
        ([habit.label for habit in habits] for habits in cited.habits),
        map(examples.get, range(len(cells))),
        cells,
    )
    # A doubtful collocation is not worth printing if no sentence shows it well.
    poor = best.keys() - examples.keys()
    kept = [each for row, each in enumerate(proposals) if each.merit >= _SURE_MERIT or row not in poor]
    kept = [each for each in kept if not _is_garbled(headword, each)]
    return Draft(headword, [*_grouped(headword, _distinct(kept))])


def _arranged(
    headword: Headword, cells: Cells, score: Array, merit: Array, columns: TypesAndRoles, per_column: int
) -> tuple[Cells, Array]:
    tables, column = headword.tables, cells[:, COLUMN].astype(np.intp)
    place = 2 * tables.sample_type[sample_of(column)] + side_of(column)
    if any(key in tables.types for key, _ in columns):
        places = {named: at for at, named in enumerate(columns)}
        place = np.array([places.get(each.name[:2], -1) for each in tables.columns_of(cells)], np.int64)
    rows = best_in_groups(column, score, cells[:, COFREQ], partners(cells), per_column)
    rows = rows[place[rows] >= 0]
    rows = rows[np.sort(np.argsort(-merit[rows], kind="stable")[:MOST_COLLOCATIONS])]
    rows = rows[np.argsort(place[rows], kind="stable")]
    return cells[rows], merit[rows]


def _grouped(headword: Headword, proposals: list[Proposal]) -> Iterator[Proposal]:
    """A long column is put in groups of like meaning, and the rest follows them."""
    for _, column in groupby(proposals, lambda each: each.cell[COLUMN]):
        if len(own := list(column)) < _LONG_COLUMN:
            yield from own
            continue
        cells = np.stack([each.cell for each in own])
        group = groups_of(headword.tables, headword.head, headword.unit, cells)
        yield from (replace(own[row], group=int(group[row])) for row in group_order(group))


def _is_garbled(headword: Headword, proposal: Proposal) -> bool:
    """The citation repeats its collocate, or has a lemma that a lemmatiser made up, as "reinveste"."""
    vocabulary, key = headword.tables.vocabulary, proposal.key
    times = vocabulary.key(proposal.citation).split().count(key)
    if times > 1 + headword.key.split().count(key):
        return True
    # A real lemma may never occur either. But then it has no twin that lacks only its last letter, and does.
    as_form, as_lemma = (headword.tables.frequency(unit) for unit in ("form", "lemma"))
    if not times or as_form[vocabulary.find(key)].any():
        return False
    twins = [word for word in vocabulary.find(key[:-1]) if as_form[word] and as_lemma[word]]
    return proposal.pos in vocabulary.tags(np.array(twins, np.int64))


def _distinct(proposals: list[Proposal]) -> list[Proposal]:
    """Where taggers waver, as in "purchasing power" and "demand curves", two rows are one collocation."""
    compounds = {
        (each.key, each.column.role): each.cofreq for each in proposals if each.column.type.key == "n-n"
    }
    kept = [
        each
        for each in proposals
        if each.column.type.key != "adj-n" or (each.key, each.column.role) not in compounds
        if each.column.type.key != "n-v"
        or compounds.get((each.key, _OTHER_ROLE[each.column.role]), 0) < _MISREAD * each.cofreq
    ]
    best = {each.citation: each for each in sorted(kept, key=lambda each: each.cofreq)}
    return [each for each in kept if best[each.citation] is each]
