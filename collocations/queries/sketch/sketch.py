"""The word sketch, as the page, the API, files, commands and drafts all get it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from collocations.queries.candidates import candidates, usable
from collocations.queries.citations.rows import phrasings_of
from collocations.queries.options import MOST_ROWS, SketchOptions, Unfolding
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import Division, division_for
from collocations.queries.sketch.columns import Column, best_columns
from collocations.queries.sketch.folding import Folds, fold
from collocations.queries.sketch.grouping import MOST_GROUPED, group_column
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import in_column
from corpora.base.sheets import Sheet

TypesAndRoles = Sequence[tuple[str, str]]  # of columns


@dataclass
class Sketch:
    headword: Headword
    options: SketchOptions
    measure: str
    min_freq: int
    columns: list[Column]
    left_out: int = 0  # columns that the order does not name
    folds: Folds = field(default_factory=Folds)
    division: Division | None = None  # if its senses were needed

    @property
    def word(self) -> str:
        return self.headword.word

    @property
    def pos(self) -> str:
        return self.headword.pos

    @property
    def frequency(self) -> int:
        return self.headword.frequency

    @property
    def apart(self) -> int:
        """A phrase's further uses, with other words in between."""
        return self.headword.uses - self.frequency

    def as_json(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "pos": self.pos,
            "frequency": self.frequency,
            **({"apart": self.apart} if self.apart else {}),
            **({"sense": self.options.sense} if self.options.sense else {}),
            "measure": self.measure,
            "database": self.options.database,
            "unit": self.options.unit,
            "min_freq": self.min_freq,
            "columns": [column.as_json() for column in self.columns],
        }

    def sheet(self) -> Sheet:
        header = ["headword", "headword_pos", "type", "role", "preposition", "column"]
        header += ["collocate", "collocate_pos", "cofreq", "texts", self.measure]
        header += ["group"] * self.options.group + ["wording", "habits", "citation"] * self.options.wordings
        cut = any(len(column.items) == MOST_ROWS < column.candidates for column in self.columns)
        note = f"A column ends after its best {MOST_ROWS:,} rows. Raise a threshold." if cut else None
        return Sheet(
            f"{self.word} sketch" + f" sense {self.options.sense}" * bool(self.options.sense),
            header,
            self._rows(),
            note,
        )

    def _rows(self) -> Iterator[list[Any]]:
        for column in self.columns:
            names = [self.word, self.pos, column.type, column.role, column.preposition, column.label]
            for row, item in enumerate(column.items):
                yield [*names, *vars(item).values(), *column.additions(row)]


def word_sketch(source: Source, options: SketchOptions, order: Mapping[str, TypesAndRoles] = {}) -> Sketch:
    """`order` has the columns to show for some tags. A page's options fold some away."""
    headword = look_up(source.tables, options.word, options.pos, options.unit)
    division = division_for(source, headword) if options.sense or options.group else None
    return sketch_of(
        division.narrowed(options.sense) if division and options.sense else headword, options, order, division
    )


def sketch_of(
    headword: Headword,
    options: SketchOptions,
    order: Mapping[str, TypesAndRoles] = {},
    division: Division | None = None,
) -> Sketch:
    """With `headword.narrowed(…)`, the sketch of some of its uses."""
    tables = headword.tables
    sketch = _counted(headword, usable(options, tables))
    if not options.type:
        # A grammar with none of the types shows all its own.
        chosen = order.get(sketch.pos, ())
        if ordered := any(key in tables.types for key, _ in chosen):
            _arrange(sketch, chosen)
        first, rest = _completing_first(headword, sketch.columns)
        if isinstance(options, Unfolding):
            rest, folds = fold(rest, options.open, weak_too=not ordered)
            sketch.folds = replace(folds, place=folds.place + len(first))
        sketch.columns = first + rest
    sketch.division = division
    for column in sketch.columns if options.group else ():
        mixed = division and division.senses[1:] and not options.sense
        senses = division.likeliest(column.cells[:MOST_GROUPED]) if division and mixed else None
        group_column(tables, headword.head, options.unit, column, senses)
    if options.wordings and sketch.columns:
        _add_wordings(headword, sketch.columns)
    return sketch


def _counted(headword: Headword, options: SketchOptions) -> Sketch:
    tables = headword.tables
    min_freq = options.min_freq_for(tables.tokens, headword.uses)
    cells = headword.cells(min_freq)
    if options.type:
        cells = in_column(tables, cells, options.type, options.role, options.preposition)
    lengths: dict[str, int] = options.lengths if isinstance(options, Unfolding) else {}
    columns = best_columns(headword, options, *candidates(tables, cells, options, min_freq), lengths)
    return Sketch(headword, options, options.measure_for(tables.tokens), min_freq, columns)


def _completing_first(headword: Headword, columns: list[Column]) -> tuple[list[Column], list[Column]]:
    """The sketch of "rely on" begins with what one relies on."""
    named = headword.tables.column_named
    first = (
        {
            each.id
            for each in columns
            if headword.is_completed_by(named[each.type, each.role, each.preposition])
        }
        if headword.ends_in
        else set()
    )
    return [each for each in columns if each.id in first], [each for each in columns if each.id not in first]


def _arrange(sketch: Sketch, chosen: TypesAndRoles) -> None:
    place = {pair: at for at, pair in enumerate(chosen)}
    shown = [column for column in sketch.columns if (column.type, column.role) in place]
    sketch.left_out = len(sketch.columns) - len(shown)
    sketch.columns = sorted(shown, key=lambda column: place[column.type, column.role])


def _add_wordings(headword: Headword, columns: list[Column]) -> None:
    found = iter(phrasings_of(headword, np.concatenate([column.cells for column in columns])))
    for column in columns:
        column.phrasings = [next(found) for _ in column.items]
