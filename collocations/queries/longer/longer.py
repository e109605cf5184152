"""The sketch of a collocation: the words that make it longer, in columns as for a single word."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any
from urllib.parse import quote

import numpy as np
import orjson
from pydantic import Field

from collocations.counting import pairs
from collocations.counting.blocks import COLUMN, FREQUENT, Cells, partners
from collocations.databases.tables import Tables
from collocations.queries.candidates import by_default_measure, candidates
from collocations.queries.longer import extensions as counted
from collocations.queries.longer.chains import Chain, find_chain
from collocations.queries.longer.extensions import Extensions, extensions_of
from collocations.queries.options import MOST_ROWS, RowOptions, SketchOptions, Then
from collocations.queries.sketch.sketch import Column, best_columns, suitable_min_freq
from collocations.queries.wordings.habits import Habit, Sample, habits_of
from collocations.queries.wordings.rows import facing
from collocations.queries.wordings.wordings import wordings_of
from collocations.scoring.measures import LEARNED
from corpora.base.arrays import Array, run_starts
from corpora.base.options import Text
from corpora.store.vocabulary import UNITS


class LongerOptions(RowOptions):
    then: Then = ""
    top: Annotated[int, Field(ge=1, le=MOST_ROWS)] = Field(default=10, description="Rows per column.")
    column: Text = Field(default="", description="Only the column with this `id`.")


@dataclass
class LongerColumn:
    slot: int  # of the word that its rows attach to
    column: Column
    numbers: Array  # each row's extension
    wordings: list[str | None]

    @property
    def id(self) -> str:
        column = self.column
        return f"{self.slot}:{column.type}:{column.role}:{column.preposition or ''}".rstrip(":")

    def then_queries(self, chain: Chain) -> list[str]:
        """`thens` for an address. Quoting is slow, so only each row's word goes through it."""
        frame = quote(
            chain.then(chain.pair(self.slot, int(self.column.cells[0, COLUMN]), "\0", "\1")), safe=""
        )
        start, end = frame.split("%22%5Cu0000%22%2C%22%5Cu0001%22")
        return [
            f"{start}{quote(orjson.dumps(item.word), safe='')}%2C%22{item.pos}%22{end}"
            for item in self.column.items
        ]

    def thens(self, chain: Chain) -> list[str]:
        """For each row, the `then` that names the longer collocation."""
        number = int(self.column.cells[0, COLUMN])
        return [chain.then(chain.pair(self.slot, number, item.word, item.pos)) for item in self.column.items]


@dataclass
class LongerSketch:
    chain: Chain
    options: LongerOptions
    extensions: Extensions
    min_freq: int
    wording: str | None
    habits: list[Habit]
    columns: list[LongerColumn]

    def add_wordings(self, columns: list[LongerColumn]) -> None:
        if not columns:
            return
        hits, group = self.extensions.hits_of(np.concatenate([each.numbers for each in columns]))
        own = [step.column >> 1 for step in self.chain.steps]
        last = np.concatenate([each.column.cells[:, COLUMN] >> 1 for each in columns])
        samples = np.column_stack([np.tile(own, (len(last), 1)), last])
        found = iter(wordings_of(self.chain.tables, hits, group, samples))
        for each in columns:
            each.wordings = [next(found) for _ in each.column.items]

    @property
    def measure(self) -> str:
        return self.options.measure_for(self.chain.tables.tokens)

    def as_json(self) -> dict[str, Any]:
        self.add_wordings(self.columns)

        def column_json(each: LongerColumn) -> dict[str, Any]:
            rows = zip(each.column.items, each.wordings, each.thens(self.chain), strict=True)
            items = [asdict(item) | {"wording": wording, "then": then} for item, wording, then in rows]
            return each.column.as_json() | {
                "id": each.id,
                "word": self.chain.shown[each.slot],
                "items": items,
            }

        return {
            "words": [
                {"word": word, "pos": pos}
                for word, pos in zip(self.chain.shown, self.chain.tags, strict=True)
            ],
            "hits": self.extensions.hits,
            "texts": self.extensions.texts,
            "wording": self.wording,
            "habits": self.habits,
            "measure": self.measure,
            "min_freq": self.min_freq,
            "columns": list(map(column_json, self.columns)),
        }


def longer_sketch(tables: Tables, options: LongerOptions) -> LongerSketch:
    """Its columns get their wordings from `add_wordings`."""
    if options.measure == LEARNED.key:  # It has learned about pairs alone.
        options = by_default_measure(options)
    found = find_chain(tables, options, options.then)
    chain, extensions = found.chain, extensions_of(found)
    min_freq = (
        suitable_min_freq(tables.tokens, extensions.hits) if options.min_freq is None else options.min_freq
    )
    columns = [
        each
        for slot in range(len(chain.words))
        for each in _columns(chain, extensions, slot, options, min_freq)
    ]
    columns = [each for each in columns if options.column in ("", each.id)]

    steps, group = np.array([step.column for step in chain.steps]), np.zeros(len(extensions.sample), np.int64)
    (wording,) = wordings_of(tables, extensions.sample, group, steps[None] >> 1)
    own = np.append(steps[0], facing(tables, steps))
    sample = Sample(extensions.sample, group, np.array([chain.words]), own[None], np.array([extensions.hits]))
    return LongerSketch(
        chain, options, extensions, min_freq, wording, habits_of(tables, sample, chain.unit)[0], columns
    )


def _keys(cells: Cells) -> Array:
    return cells[:, COLUMN].astype(np.int64) << 32 | partners(cells)


def _columns(
    chain: Chain, extensions: Extensions, slot: int, options: LongerOptions, min_freq: int
) -> list[LongerColumn]:
    first, end = extensions.rows[counted.SLOT].searchsorted(np.array([slot, slot + 1], np.uint32))
    rows = extensions.rows[:, first:end]
    numbers = np.flatnonzero(rows[counted.COFREQ] >= min_freq)
    if not len(numbers):
        return []
    keys = rows[counted.COLUMN, numbers].astype(np.int64) << 32 | rows[counted.WORD, numbers]
    cells = _contingent(chain, rows, numbers, _pair_cells(chain, slot, keys, min_freq))
    cells, score = candidates(chain.tables, cells, options, 1)
    cells = cells.copy()
    cells[:, pairs.COFREQ] = rows[counted.COFREQ, numbers[keys.searchsorted(_keys(cells))]]
    layout = SketchOptions(word="", unit=options.unit, top=options.top)
    return [
        LongerColumn(slot, column, first + numbers[keys.searchsorted(_keys(column.cells))], [])
        for column in best_columns(chain.tables, layout, chain.shown[slot], cells, score)
    ]


def _pair_cells(chain: Chain, slot: int, keys: Array, min_freq: int) -> Cells:
    """For each key, the cell of the slot's word alone with that partner."""
    for least in (FREQUENT, 1) if min_freq > 1 else (1,):  # What recurs here is mostly frequent elsewhere.
        cells = chain.tables.cells(chain.words[slot], chain.unit, least)
        theirs = _keys(cells)
        rows = np.flatnonzero(keys.take(keys.searchsorted(theirs), mode="clip") == theirs)
        if len(rows) == len(keys):
            break
    return cells.take(rows.take(theirs.take(rows).argsort()), axis=0)


def _contingent(chain: Chain, rows: Array, numbers: Array, cells: Cells) -> Cells:
    """Puts the collocation in its word's place: the partner's total and N stay as they are."""
    column, is_collocate = rows[counted.COLUMN].astype(np.int64), cells[:, COLUMN] & 1 == 1
    starts, cells = run_starts(column), cells.astype(np.int64)
    run = starts.searchsorted(numbers, "right") - 1
    cells[:, pairs.TEXTS] = rows[counted.TEXTS, numbers]
    for by_spread, (count, (o11, r1, c1)) in enumerate(
        (
            (counted.COFREQ, (pairs.COFREQ, pairs.R1, pairs.C1)),
            (counted.SPREAD, (pairs.SPREAD, pairs.R1_SPREAD, pairs.C1_SPREAD)),
        )
    ):
        size = chain.tables.summary.sizes[UNITS.index(chain.unit), by_spread].take(cells[:, COLUMN] >> 1)
        partner = np.where(is_collocate, cells[:, r1], cells[:, c1])
        # The bounds matter only where hits share tokens.
        observed = np.minimum(rows[count, numbers], partner)
        total = np.minimum(np.add.reduceat(rows[count], starts).take(run), size - partner + observed)
        cells[:, o11] = observed
        cells[:, r1], cells[:, c1] = np.where(is_collocate, (partner, total), (total, partner))
    return cells.astype(np.uint32)
