"""The part of a sketch that fits in a diagram: a few columns, each with a few collocates."""

from dataclasses import astuple, dataclass

from pydantic import Field

from collocations.counting.columns import PairRole
from collocations.queries.options import SketchOptions
from collocations.queries.sketch.columns import Column
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from corpora.base.options import Text
from corpora.base.sheets import Sheet

_DRAWN, _OFFERED = 6, 24


class DiagramOptions(SketchOptions):
    top: int = Field(default=8, ge=1, le=50, title="show", description="Collocates per branch.")
    column: list[Text] = Field(default=[], description="The branches to draw, by their `key`.")


@dataclass(slots=True)
class Leaf:
    word: str
    pos: str
    cofreq: int
    score: float


@dataclass(slots=True)
class Branch:
    key: str
    type: str
    role: PairRole
    preposition: str | None
    label: str
    items: list[Leaf]  # none unless it is drawn


@dataclass(slots=True)
class Diagram:
    word: str
    pos: str
    frequency: int
    measure: str
    branches: list[Branch]

    @property
    def drawn(self) -> list[Branch]:
        return [branch for branch in self.branches if branch.items]

    def sheet(self) -> Sheet:
        rows = ([branch.label, *astuple(leaf)] for branch in self.branches for leaf in branch.items)
        return Sheet(f"{self.word} diagram", ["column", *Leaf.__slots__], rows)


def sketch_diagram(source: Source, options: DiagramOptions) -> Diagram:
    sketch = word_sketch(source, options)
    offered = largest(sketch.columns)
    drawn = set(map(_key, offered)) & set(options.column) or set(map(_key, largest(offered, _DRAWN)))
    branches = []
    for each in offered:
        leaves = [Leaf(i.word, i.pos, i.cofreq, i.score) for i in each.items if _key(each) in drawn]
        branches.append(Branch(_key(each), each.type, each.role, each.preposition, each.label, leaves))
    return Diagram(sketch.word, sketch.pos, sketch.frequency, sketch.measure, branches)


def largest(columns: list[Column], most: int = _OFFERED) -> list[Column]:
    """In the sketch's order. A column with a preposition counts half."""
    ranked = sorted(columns, key=lambda column: -column.cofreq / (2 if column.preposition else 1))
    chosen = {column.id for column in ranked[:most]}
    return [column for column in columns if column.id in chosen]


def _key(column: Column) -> str:
    return " ".join(filter(None, (column.type, column.role, column.preposition)))
