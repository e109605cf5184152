"""The settings under which a team reads its sketches."""

from collections.abc import Callable
from dataclasses import dataclass

from collocations.options import SketchOptions
from collocations.sketches.sketch import Column, Sketch
from corpora.models import Corpus

_PREPOSITIONAL_COLUMNS = 4


@dataclass(frozen=True)
class TeamView:
    options: SketchOptions  # without a word
    columns: Callable[[Sketch], list[Column]]  # those of a sketch that are shown, in order


def main_columns(sketch: Sketch) -> list[Column]:
    """Of the many with a preposition, only the commonest."""
    split = [column for column in sketch.columns if column.preposition is not None]
    split.sort(key=lambda column: -column.cofreq)
    return [column for column in sketch.columns if column.preposition is None] + split[:_PREPOSITIONAL_COLUMNS]


def team_view(corpus: Corpus) -> TeamView:
    return TeamView(SketchOptions(word=""), main_columns)
