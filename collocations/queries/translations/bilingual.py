"""A word's sketch beside that of its translation. Where the corpora are linked, their rows are joined."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
from pydantic import Field

from collocations.counting.columns import PairRole
from collocations.queries.options import Scoring, SketchOptions, Slicing, Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sketch.columns import Column, Item
from collocations.queries.sketch.sketch import Sketch, sketch_of
from collocations.queries.sources import Source
from collocations.queries.translations.parallel import Parallel, other_source
from collocations.queries.translations.rows import of_headword, of_rows
from collocations.queries.translations.translate import Translation
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.base.sheets import Sheet
from corpora.parallel.links import linked_corpora

_PREPOSITIONAL, _MOST_ROWS, _MOST_JOINABLE = 4, 30, 1000


class BilingualOptions(Slicing, Scoring):
    word: Text
    pos: Tag = ""
    other: Text = Field(
        default="", title="in", description="Any corpus. The default is the first linked one."
    )
    other_word: Text = Field(default="", description="The default is the word's commonest translation.")
    other_pos: Tag = ""
    top: int = Field(default=8, ge=1, le=_MOST_ROWS, title="show", description="Rows per column and side.")


@dataclass
class Row:
    item: Item | None
    other: Item | None = None
    translation: Translation | None = None  # Only a row that has one is joined.


@dataclass
class Heading:
    type: str
    role: PairRole
    preposition: str | None
    label: str


@dataclass
class Columns:
    first: Heading | None
    other: Heading | None
    rows: list[Row] = field(default_factory=list)


@dataclass
class Head:
    corpus: str
    language: str
    word: str
    pos: str
    frequency: int


@dataclass
class BilingualSketch:
    first: Head
    other: Head
    linked: bool
    translations: list[Translation]  # of the first word
    columns: list[Columns]

    def sheet(self) -> Sheet:
        header = [f"{side}{name}" for side in ("", "other_") for name in ("column", "collocate", "cofreq")]
        rows = (
            [
                *_cells(columns.first, row.item),
                *_cells(columns.other, row.other),
                *((each.citation, each.hits, each.literal) if (each := row.translation) else [None] * 3),
            ]
            for columns in self.columns
            for row in columns.rows
        )
        return Sheet(
            f"{self.first.word} and {self.other.word}", [*header, "translation", "hits", "literal"], rows
        )


def _cells(heading: Heading | None, item: Item | None) -> tuple[object, ...]:
    return (heading.label, item.word, item.cofreq) if heading and item else (None,) * 3


def bilingual_sketch(source: Source, options: BilingualOptions) -> BilingualSketch:
    other, headword = (
        other_source(source, options.other),
        look_up(source.tables, options.word, options.pos, options.unit),
    )
    parallel = (
        Parallel.of(source, other) if other.corpus in linked_corpora(source.visitor, source.corpus) else None
    )
    translations = of_headword(parallel, headword) if parallel else []
    if options.other_word:
        named = options.other_word, options.other_pos
    elif translations:
        best = translations[0]
        named = (best.citation, "") if best.words[1:] else (best.name, best.tags[0])
    else:
        raise UserError(f"Name the word in “{other.corpus.title}” that is to stand beside “{headword.word}”.")
    scoring = SketchOptions(
        **{name: getattr(options, name) for name in (*Scoring.model_fields, "word", "top")}
    )
    first = sketch_of(headword, scoring)
    # A row that is joined may lie far down its column.
    second = sketch_of(
        look_up(other.tables, *named, options.unit), scoring.but(top=_MOST_JOINABLE, database=other.database)
    )
    columns, found = _main_columns(first), []
    if parallel and columns:
        found = of_rows(parallel, headword, np.concatenate([each.cells for each in columns]))
    head, other_head = (
        Head(side.corpus.name, side.corpus.language, sketch.word, sketch.pos, sketch.frequency)
        for side, sketch in ((source, first), (other, second))
    )
    return BilingualSketch(
        head,
        other_head,
        bool(parallel),
        translations,
        list(_matched(columns, second, iter(found), options.top)),
    )


def _main_columns(sketch: Sketch) -> list[Column]:
    split = sorted((each for each in sketch.columns if each.preposition), key=lambda each: -each.cofreq)
    kept = {each.id for each in split[:_PREPOSITIONAL]}
    return [each for each in sketch.columns if not each.preposition or each.id in kept]


def _matched(
    columns: list[Column], second: Sketch, found: Iterator[list[Translation]], top: int
) -> Iterator[Columns]:
    left = {each.id: each for each in second.columns}
    for column in columns:
        rows = [Row(item, None, next(iter(next(found, [])), None)) for item in column.items]
        alike = [each for each in left.values() if (each.type, each.role) == (column.type, column.role)]
        # Prepositions do not translate one by one, so the rows choose among their columns.
        joins = Counter(each.id for each in alike for row in rows if _counterpart(row, second, each))
        other = max(alike, key=lambda each: joins[each.id], default=None)
        if other and other.preposition and not joins[other.id] and other.preposition != column.preposition:
            other = None
        if other:
            del left[other.id]
            for row in rows:
                row.other = _counterpart(row, second, other)
            rest = [item for item in other.items[:top] if all(row.other is not item for row in rows)]
            if any(row.translation for row in rows):
                rows += [Row(None, item) for item in rest]
            else:
                rows = [Row(*items) for items in zip_longest(column.items, rest)]
        yield Columns(_heading(column), _heading(other) if other else None, rows)
    for other in _main_columns(second):
        if other.id in left:
            yield Columns(None, _heading(other), [Row(None, item) for item in other.items[:top]])


def _heading(column: Column) -> Heading:
    return Heading(column.type, column.role, column.preposition, column.label)


def _counterpart(row: Row, second: Sketch, column: Column) -> Item | None:
    """The row of the other sketch that the translation consists of."""
    words = {word.lower() for word in row.translation.words} if row.translation else set()
    head = second.headword.tables.vocabulary.shown(np.array([second.headword.head]), "lemma")[0].lower()
    return (
        next((item for item in column.items if item.word.lower() in words - {head}), None)
        if head in words
        else None
    )
