"""The sketch of a collocation: the words that make it longer, in columns as for a single word."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from collocations.counting import pairs
from collocations.counting.blocks import COLUMN
from collocations.counting.columns import PairRole, sample_of
from collocations.queries.candidates import by_default_measure, candidates
from collocations.queries.citations.citations import Variant, cite, variants_of
from collocations.queries.longer import extensions as counted
from collocations.queries.longer.chains import Chain, Pair, find_chain
from collocations.queries.longer.extensions import Extensions, extensions_of
from collocations.queries.options import MOST_ROWS, RowOptions, SketchOptions, Then, Unfolding
from collocations.queries.sketch.columns import Column, Item, best_columns
from collocations.queries.sources import Source
from collocations.queries.wordings.habits import Habit, SampledHits, habits_of
from collocations.queries.wordings.wordings import wordings_of
from collocations.queries.words.counted_rows import in_place_of_word, pair_cells, row_keys
from collocations.queries.words.headword import Headword
from collocations.scoring.measures import LEARNED
from corpora.base.arrays import Array
from corpora.base.options import Text
from corpora.base.sheets import Sheet

_OPEN_PREPOSITIONS, _OFFERED_PREPOSITIONS = 4, 30  # per word


class LongerOptions(RowOptions, Unfolding):
    then: Then = ""
    top: int = Field(default=10, ge=1, le=MOST_ROWS, title="show", description="Rows per column.")
    column: Text = Field(default="", description="Only the column with this `id`.")


@dataclass
class LongerColumn:
    slot: int  # of the word that its rows attach to
    column: Column
    numbers: Array  # each row's extension

    @property
    def id(self) -> str:
        return f"{self.slot}:{self.column.id}"


@dataclass
class LongerRow:
    item: Item
    pair: Pair  # that it adds
    then: str
    citation: str = ""
    wording: str | None = None


class ChainWord(BaseModel):
    word: str
    pos: str


class Extension(ChainWord):
    cofreq: int
    texts: int
    score: float
    citation: str
    wording: str | None
    then: str = Field(description="Names the longer collocation, here and in the concordance.")


class ExtensionColumn(BaseModel):
    id: str
    word: str = Field(description="The word of the collocation that the rows attach to. `role` is its role.")
    type: str
    role: PairRole
    preposition: str = ""
    label: str
    candidates: int
    items: list[Extension]


class CollocationSketch(BaseModel):
    words: list[ChainWord]
    hits: int
    texts: int
    citation: str
    variants: list[Variant] = Field(description="The citation form comes first. They count up to 100 hits.")
    wording: str | None
    habits: list[Habit]
    measure: str
    min_freq: int
    columns: list[ExtensionColumn]


@dataclass
class LongerSketch:
    chain: Chain
    options: LongerOptions
    extensions: Extensions
    min_freq: int
    wording: str | None
    habits: list[Habit]
    columns: list[LongerColumn]

    Json = CollocationSketch

    @property
    def measure(self) -> str:
        return self.options.measure_for(self.chain.tables.tokens)

    @cached_property
    def variants(self) -> list[Variant]:
        """The first is the citation form. Words that never all meet have none."""
        sample = self.extensions.sample
        return variants_of(self.chain.tables, sample, self.chain.links) if len(sample) else []

    @cached_property
    def citation(self) -> str:
        sample = self.extensions.sample
        cited = cite(self.chain.tables, sample, np.zeros(len(sample), np.int64), self.chain.links[None])
        return cited.texts[0] if cited.texts else self.chain.title

    def rows_of(self, each: LongerColumn) -> list[LongerRow]:
        """Without their wordings, which take time."""
        chain, column = self.chain, each.column
        added = [
            chain.pair(each.slot, int(column.cells[0, COLUMN]), item.word, item.pos) for item in column.items
        ]
        return [
            LongerRow(item, pair, chain.then(pair)) for item, pair in zip(column.items, added, strict=True)
        ]

    def with_rows(self, columns: list[LongerColumn]) -> list[tuple[LongerColumn, list[LongerRow]]]:
        """With their citation forms and wordings."""
        if not columns:
            return []
        chain, own, new = self.chain, self.chain.links, len(self.chain.words)
        hits, group = self.extensions.hits_of(np.concatenate([each.numbers for each in columns]))
        added = ((each.slot, int(column)) for each in columns for column in each.column.cells[:, COLUMN])
        links = np.array([[*own, chain.link(slot, column, new)] for slot, column in added])
        citations = cite(chain.tables, hits, group, links).texts
        wordings = wordings_of(chain.tables, hits, group, links[..., 2])
        found = [(each, self.rows_of(each)) for each in columns]
        rows = [row for _, own_rows in found for row in own_rows]
        for row, citation, wording in zip(rows, citations, wordings, strict=True):
            row.citation, row.wording = citation, wording
        return found

    def of_word(self, slot: int) -> tuple[list[LongerColumn], list[LongerColumn]]:
        """The open columns and the folded ones."""
        own = [each for each in self.columns if each.slot == slot]
        plain = [each for each in own if each.column.preposition is None]
        split = [each for each in own if each.column.preposition is not None]
        split.sort(key=lambda each: -each.column.cofreq)
        rest = split[_OPEN_PREPOSITIONS:]
        opened = [each for each in rest if each.id in self.options.open]
        folded = [each for each in rest if each.id not in self.options.open]
        return plain + split[:_OPEN_PREPOSITIONS] + opened, folded[:_OFFERED_PREPOSITIONS]

    def commonest(self, most: int) -> list[LongerRow]:
        """Rows that recur, each with a wording of its own."""
        columns = sorted(self.columns, key=lambda each: -max(item.cofreq for item in each.column.items))
        worded: dict[str, LongerRow] = {}
        for row in (row for _, rows in self.with_rows(columns[:most]) for row in rows):
            if row.wording and row.item.cofreq > 1:
                worded.setdefault(row.citation, row)
        return sorted(worded.values(), key=lambda row: -row.item.cofreq)[:most]

    def as_json(self) -> dict[str, Any]:
        words, columns = zip(self.chain.shown, self.chain.tags, strict=True), []
        for each, rows in self.with_rows(self.columns):
            items = [
                asdict(row.item) | {key: getattr(row, key) for key in ("citation", "wording", "then")}
                for row in rows
            ]
            own = {"id": each.id, "word": self.chain.shown[each.slot], "items": items}
            columns.append(each.column.as_json() | own)
        return {
            "words": [{"word": word, "pos": pos} for word, pos in words],
            "hits": self.extensions.hits,
            "texts": self.extensions.texts,
            "citation": self.citation,
            "variants": self.variants,
            "wording": self.wording,
            "habits": self.habits,
            "measure": self.measure,
            "min_freq": self.min_freq,
            "columns": columns,
        }

    def sheet(self) -> Sheet:
        header = ["attached to", "type", "role", "preposition", "word", "pos", "wording", "cofreq", "texts"]
        rows = (
            [
                *(self.chain.shown[each.slot], each.column.type, each.column.role, each.column.preposition),
                *(row.item.word, row.item.pos, row.wording, row.item.cofreq, row.item.texts, row.item.score),
                row.citation,
            ]
            for each, rows in self.with_rows(self.columns)
            for row in rows
        )
        return Sheet(self.chain.title, [*header, self.measure, "citation"], rows)


def all_rows(source: Source, options: LongerOptions) -> Sheet:
    return longer_sketch(source, options.but(top=MOST_ROWS, more=[])).sheet()


def longer_sketch(source: Source, options: LongerOptions) -> LongerSketch:
    tables = source.tables
    if options.measure == LEARNED.key:  # It has learned about pairs alone.
        options = by_default_measure(options)
    found = find_chain(tables, options, options.then)
    chain, extensions = found.chain, extensions_of(found)
    min_freq = options.min_freq_for(tables.tokens, extensions.hits)
    columns = [
        each
        for slot in range(len(chain.words))
        for each in _columns(chain, extensions, slot, options, min_freq)
        if options.column in ("", each.id)
    ]

    steps, group = np.array([step.column for step in chain.steps]), np.zeros(len(extensions.sample), np.int64)
    (wording,) = wordings_of(tables, extensions.sample, group, sample_of(steps[None]))
    own = np.append(steps[0], tables.facing[steps])
    sample = SampledHits(
        extensions.sample[:, : len(own)],
        group,
        np.array([chain.words]),
        own[None],
        np.array([extensions.hits]),
    )
    return LongerSketch(
        chain, options, extensions, min_freq, wording, habits_of(tables, sample, chain.unit)[0], columns
    )


def _columns(
    chain: Chain, extensions: Extensions, slot: int, options: LongerOptions, min_freq: int
) -> list[LongerColumn]:
    first, end = extensions.rows[counted.SLOT].searchsorted(np.array([slot, slot + 1], np.uint32))
    rows = extensions.rows[:, first:end]
    numbers = np.flatnonzero(rows[counted.COFREQ] >= min_freq)
    if not len(numbers):
        return []
    keys = rows[counted.COLUMN, numbers].astype(np.int64) << 32 | rows[counted.WORD, numbers]
    counts, column = rows[[counted.COFREQ, counted.SPREAD]], rows[counted.COLUMN]
    totals = [np.bincount(column, each).take(column[numbers]) for each in counts]
    cells = pair_cells(chain.tables, chain.unit, chain.words[slot], keys)
    cells = in_place_of_word(chain.tables, chain.unit, cells, list(counts[:, numbers]), totals)
    cells[:, pairs.TEXTS] = rows[counted.TEXTS, numbers]
    cells, score = candidates(chain.tables, cells, options, 1)
    cells = cells.copy()
    cells[:, pairs.COFREQ] = rows[counted.COFREQ, numbers[keys.searchsorted(row_keys(cells))]]
    word = Headword.of_word(chain.tables, chain.words[slot], chain.unit)
    layout = SketchOptions(word="", unit=options.unit, top=options.top)
    lengths = {each.removeprefix(f"{slot}:"): rows for each, rows in options.lengths.items()}
    return [
        LongerColumn(slot, column, first + numbers[keys.searchsorted(row_keys(column.cells))])
        for column in best_columns(word, layout, cells, score, lengths)
    ]
