"""The candidates of a gold list's headwords in one database, and their ranks under any scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.pairs import FIELDS
from collocations.databases.tables import Tables
from collocations.evaluation.gold import Gold, GoldRow, ListKey, lists_of
from collocations.grammar.splits import without_case
from collocations.queries.candidates import pair_order
from collocations.queries.words.lookup import spelled
from collocations.scoring.ranking import best_first
from corpora.base.arrays import Array, offsets, positions_in, stable_order
from corpora.store.vocabulary import Unit


@dataclass(frozen=True)
class Ranks:
    """Ranks count from 1, and 0 stands for a gold pair that is no candidate."""

    in_list: Array  # per gold pair
    overall: Array  # per gold pair, in one ranking of all lists' rows
    lengths: Array  # per list, its number of candidates


@dataclass(frozen=True)
class Lists:
    """Rows are in the order that breaks ties. An item is one spelling in one list, with a row per tagging."""

    tables: Tables
    unit: Unit
    keys: list[ListKey]
    pairs: list[GoldRow]  # the gold pairs, by list
    pair_list: Array  # per gold pair
    pair_item: Array  # per gold pair, or -1
    rejected_items: Array
    cells: Cells
    list_of: Array  # per row
    item: Array  # per row

    @cached_property
    def items(self) -> int:
        return int(self.item.max(initial=-1)) + 1

    @cached_property
    def is_gold(self) -> Array:
        """Per row."""
        return np.isin(self.item, self.pair_item)

    def ranked_rows(self, score: Array, passes: Array) -> Array:
        """The best row of each item that passes, in one ranking."""
        rows = np.flatnonzero(passes)
        rows = rows[best_first(score[rows])]
        item, places = self.item[rows], np.arange(len(rows))
        first = np.full(self.items, len(rows))
        np.minimum.at(first, item, places)
        return rows[first[item] == places]

    def ranks(self, score: Array, passes: Array) -> Ranks:
        rows = self.ranked_rows(score, passes)
        list_of, item = self.list_of[rows], self.item[rows]
        lengths = np.bincount(list_of, minlength=len(self.keys))
        # The spare place at the end answers for the item -1.
        in_list, overall = np.zeros((2, self.items + 1), np.int32)
        overall[item] = places = np.arange(1, len(rows) + 1)
        in_list[item[stable_order(list_of)]] = places - np.repeat(offsets(lengths)[:-1], lengths)
        return Ranks(in_list[self.pair_item], overall[self.pair_item], lengths)


def wanted_columns(tables: Tables, kind: str, role: str, preposition: str) -> Array:
    """Per column of a sketch, whether a list of this type, role and preposition draws on it."""
    wanted = [
        column.is_shown
        and kind in ("", column.type.key.lower())
        and (column.type.symmetric or role in ("", column.role))
        and (
            column.preposition is None
            or preposition in ("", column.preposition, without_case(column.preposition))
        )
        for column in tables.columns
    ]
    return np.array(wanted, bool)


def gather(
    tables: Tables, gold: Gold, unit: Unit, progress: Callable[[float], None] = lambda share: None
) -> Lists:
    vocabulary, frequency = tables.vocabulary, tables.frequency(unit)
    accepted, rejected = (lists_of(rows, vocabulary.language) for rows in (gold.rows, gold.rejected))
    keys = list(accepted)
    words_of = cache(lambda spelling: spelled(vocabulary, spelling))
    columns_of = cache(lambda *column: wanted_columns(tables, *column))
    nothing = np.zeros((0, FIELDS), np.uint32)

    parts: list[Cells] = []
    for headword, own_keys in groupby(keys, lambda key: key.headword):
        progress(len(parts) / len(keys))
        readings = [tables.cells(word, unit) for word in words_of(headword) if frequency[word]]
        cells = readings[0] if len(readings) == 1 else np.concatenate([nothing, *readings])
        parts += (cells.compress(columns_of(*key[1:4]).take(cells[:, COLUMN]), axis=0) for key in own_keys)
    cells = np.concatenate([nothing, *parts])
    list_of = np.repeat(np.arange(len(keys)), [*map(len, parts)] or 0)
    order = pair_order(tables, cells, np.zeros(len(cells)))
    cells, list_of = cells.take(order, axis=0), list_of[order]
    named, item = np.unique(list_of << 32 | vocabulary.spelling_id[partners(cells)], return_inverse=True)

    def items_of(pairs: Sequence[tuple[int, str]]) -> Array:
        found = [(number, words_of(spelling)) for number, spelling in pairs]
        names = [
            number << 32 | int(vocabulary.spelling_id[words[0]]) if words else -2 for number, words in found
        ]
        return positions_in(named, np.array(names, np.int64))

    pairs = [(number, spelling) for number, key in enumerate(keys) for spelling in accepted[key]]
    refused = [(number, spelling) for number, key in enumerate(keys) for spelling in rejected.get(key, ())]
    gold_rows = [row for rows in accepted.values() for row in rows.values()]
    pair_list = np.array([number for number, _ in pairs], np.int64)
    gold_items = items_of(pairs), items_of(refused)
    return Lists(tables, unit, keys, gold_rows, pair_list, *gold_items, cells, list_of, item)
