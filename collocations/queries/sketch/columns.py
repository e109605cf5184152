"""A word's best collocates, in one column per type and role."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.columns import PairRole, sample_of, side_of
from collocations.counting.pairs import COFREQ, TEXTS
from collocations.databases.tables import Tables
from collocations.queries.options import SketchOptions, Sort
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import shown_columns
from collocations.scoring.ranking import best_in_groups, ranks_in_groups
from corpora.base.arrays import Array, run_starts
from corpora.base.collation import alphabetical


@dataclass  # orjson is three times as slow on slots
class Item:
    word: str
    pos: str
    cofreq: int
    texts: int
    score: float


@dataclass(slots=True)
class Column:
    type: str
    role: PairRole
    preposition: str | None
    label: str
    candidates: int  # the rows that pass the thresholds
    cofreq: int  # their sum
    items: list[Item]
    cells: Cells = field(repr=False)  # one for each item
    groups: list[int] | None = None  # once grouped by meaning: each item's group, or 0
    phrasings: list[Any] | None = None  # once added: each item's citation form, wording and habits

    @property
    def id(self) -> str:
        return column_id(self.type, self.role, self.preposition)

    @property
    def best_score(self) -> float:
        return max(item.score for item in self.items)

    @property
    def usual_pos(self) -> str:
        return Counter(item.pos for item in self.items).most_common(1)[0][0]

    def additions(self, row: int) -> list[Any]:
        """A row's group, wording, habits and citation form, as far as they were asked for."""
        cells: list[Any] = [self.groups[row] or None] if self.groups else []
        if self.phrasings:
            phrasing = self.phrasings[row]
            cells += [phrasing.wording, phrasing.habit_labels, phrasing.citation]
        return cells

    def as_json(self) -> dict[str, Any]:
        data = {
            "type": self.type,
            "role": self.role,
            "label": self.label,
            "candidates": self.candidates,
            "items": self.items,
        }
        if self.groups is not None or self.phrasings is not None:
            data["items"] = [
                asdict(item)
                | ({} if self.groups is None else {"group": self.groups[row]})
                | ({} if self.phrasings is None else asdict(self.phrasings[row]))
                for row, item in enumerate(self.items)
            ]
        return data if self.preposition is None else data | {"preposition": self.preposition}


def column_id(key: str, role: PairRole, preposition: str | None) -> str:
    return f"{key}:{role}:{preposition}" if preposition else f"{key}:{role}"


def best_columns(
    headword: Headword, options: SketchOptions, cells: Cells, score: Array, lengths: Mapping[str, int] = {}
) -> list[Column]:
    """`lengths` names the columns that have another number of rows than `top`."""
    tables = headword.tables
    column, cofreq, partner = cells[:, COLUMN].astype(np.intp), cells[:, COFREQ], partners(cells)
    counts, totals = np.bincount(column), np.bincount(column, cofreq)
    rows = best_in_groups(column, score, cofreq, partner, max([options.top, *lengths.values()]))
    if lengths:
        most, present = np.zeros_like(counts), np.flatnonzero(counts).tolist()
        most[present] = [lengths.get(column_id(*tables.columns[each].name), options.top) for each in present]
        rows = rows[ranks_in_groups(column[rows]) < most[column[rows]]]
    rows = rows[shown_columns(tables)[column[rows]]]
    if options.sort != "score":
        rows = rows[_order(tables, cells[rows], options.sort)]
        rows = rows[np.argsort(column[rows], kind="stable")]

    best = cells.take(rows, axis=0)
    figures = best[:, COFREQ].tolist(), best[:, TEXTS].tolist(), score[rows].tolist()
    items = list(map(Item, *tables.vocabulary.named(partner[rows], options.unit), *figures))
    starts = run_starts(column[rows])
    numbers = column[rows[starts]]
    spans = list(pairwise([*starts.tolist(), len(rows)]))
    # Types keep the grammar's order. Within a type, the commonest preposition comes first.
    order = np.lexsort((-totals[numbers], side_of(numbers), tables.sample_type[sample_of(numbers)]))
    numbers, columns = numbers[order], []
    sizes = zip(counts[numbers].tolist(), totals[numbers].astype(np.int64).tolist(), strict=True)
    for at, number, (count, total) in zip(order.tolist(), numbers.tolist(), sizes, strict=True):
        named, (first, end) = tables.columns[int(number)], spans[at]
        own = best[first:end]
        label = headword.heading(named, own)
        columns.append(Column(*named.name, label, count, total, items[first:end], own))
    return columns


def _order(tables: Tables, cells: Cells, sort: Sort) -> Array:
    if sort == "word":
        return alphabetical(tables.vocabulary.keys(partners(cells)), tables.vocabulary.language)
    return np.argsort(~cells[:, COFREQ if sort == "cofreq" else TEXTS], kind="stable")
