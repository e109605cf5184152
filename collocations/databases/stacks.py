"""Layers in PostgreSQL, and reading several of them as one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from collocations.counting.blocks import Cells, Needed, owners
from collocations.counting.layers import Legend, Reading, Slots, Summary, Totals
from collocations.counting.pairs import FIELDS
from corpora.base import sql
from corpora.store.packing import decompress, pack, unpack
from corpora.store.vocabulary import UNITS, Unit, Vocabulary

_COLUMNS = {"layer_id": "int8", "unit": "int2", "first_slot": "int4", "frequent": "bytea", "rare": "bytea"}


class Merged(Exception):
    """A layer has been deleted. If its build lives, that has another in its place."""


def store_blocks(layer: int, blocks: Iterable[tuple[int, int, bytes, bytes]]) -> None:
    sql.copy_rows("collocations_block", _COLUMNS, ((layer, *block) for block in blocks))


def store_fields(layer: int, **records: Any) -> None:
    assignments = ", ".join(f"{name} = %b" for name in records)
    packed = map(pack, records.values())
    sql.execute(f"UPDATE collocations_layer SET {assignments} WHERE id = %s", [*packed, layer])


def signed(layers: Iterable[int], field: str, kind: type) -> Iterable[tuple[int, Any]]:
    """Each layer's sign, and one of its packed fields."""
    for layer in layers:
        if not (rows := sql.execute(f"SELECT sign, {field} FROM collocations_layer WHERE id = %s", [layer])):
            raise Merged
        yield rows[0][0], unpack(kind, rows[0][1])


def slots_of(layers: Sequence[int], unit: Unit, vocabulary: Vocabulary, summary: Summary) -> Slots:
    fields = ("vocabulary", Vocabulary), ("summary", Summary), (f"{unit}_totals", Totals)
    legends = (
        Legend(sign, words, samples, totals)
        for (sign, words), (_, samples), (_, totals) in zip(
            *(signed(layers, *field) for field in fields), strict=True
        )
    )
    return Slots.of(legends, vocabulary, summary)


@cache
def _blocks_query(table: str, owner: str, key: str, rare: bool, times: int = 1) -> str:
    """For each owner and range of keys, its number and the blocks that reach into the range."""
    owned = f"{owner} = %(owner{{0}})s::bigint AND unit = %(unit)s::smallint"
    query = (
        f"(SELECT {{0}}, {key}, frequent{', rare' * rare} FROM {table} WHERE {owned} "
        f"AND {key} < %(end{{0}})s::int AND {key} >= (SELECT {key} FROM {table} WHERE {owned} "
        f"AND {key} <= %(first{{0}})s::int ORDER BY {key} DESC LIMIT 1) ORDER BY {key})"
    )
    return " UNION ALL ".join(map(query.format, range(times)))


@dataclass(frozen=True)
class Stack:
    layers: list[int]  # the largest first
    unit: Unit
    slots: Slots

    def fetch(self, first_word: int, end_word: int, *, rare: bool) -> list[Reading]:
        readings = self.slots.readings(first_word, end_word)
        both = rare or len(self.layers) > 1  # Rare cells may add up to a frequent one.
        parameters = {"unit": UNITS.index(self.unit)}
        for number, (layer, first, end, _) in enumerate(readings):
            parameters |= {f"owner{number}": self.layers[layer], f"first{number}": first, f"end{number}": end}
        query = _blocks_query("collocations_block", "layer_id", "first_slot", both, len(readings))
        for number, *block in sql.execute(query, parameters, prepare=True) if readings else []:
            readings[number].blocks.append(block)
        if not all(reading.blocks for reading in readings):
            raise Merged
        return readings

    def cell_parts(self, first_word: int, end_word: int, needed: Needed) -> Callable[[], list[Cells]]:
        """Fetches the blocks. What it gives unpacks them, and may run in another thread."""
        readings = self.fetch(first_word, end_word, rare=needed.rare)
        return lambda: [self.slots.cells(run, needed) for run in self.slots.runs(readings, rare=needed.rare)]


@dataclass(frozen=True)
class EarlierStack:
    """The same for a build that has no layers."""

    build: int
    unit: Unit

    def cell_parts(self, first_word: int, end_word: int, needed: Needed) -> Callable[[], list[Cells]]:
        query = _blocks_query("collocations_earlierblock", "build_id", "first_word", needed.rare)
        wanted = {
            "unit": UNITS.index(self.unit),
            "owner0": self.build,
            "first0": first_word,
            "end0": end_word,
        }
        if not (rows := sql.execute(query, wanted, prepare=True)) and first_word < end_word:
            raise Merged

        def part(number: int) -> Cells:
            blocks = (decompress(row[2 + number], np.uint32) for row in rows)
            cells = np.concatenate([np.zeros(0, np.uint32), *blocks]).reshape(-1, FIELDS)
            return cells[slice(*owners(cells).searchsorted([first_word, end_word]))]

        return lambda: list(map(part, range(1 + needed.rare)))
