"""What a comparison varies, and how each setting is scored."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from collocations.evaluation.learning import Lesson
from collocations.evaluation.lists import Lists
from collocations.models import DEFAULT_DATABASE
from collocations.queries.candidates import passing, scores
from collocations.queries.options import Score, Scoring
from collocations.scoring.measures import LEARNED, MEASURES, SPREAD, find_measure
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.options import Count, Options, Text
from corpora.store.vocabulary import Unit

MOST_SETTINGS = 500
ALL = "all"

_THRESHOLDS = {
    "min_freq": "cofreq ≥ {}",
    "min_texts": "texts ≥ {}",
    "min_score": "score ≥ {:g}",
    "min_word_freq": "word frequency ≥ {}",
    "hide_names": "no names",
}


class Setting(Scoring):
    """No threshold applies unless it is given."""

    corpus: Text

    @property
    def source(self) -> tuple[str, str, Unit]:
        """Settings with the same source rank the same candidates."""
        return self.corpus, self.database, self.unit


class Grid(Options):
    """Every combination is one setting."""

    databases: list[Text] = Field(
        default=[DEFAULT_DATABASE],
        min_length=1,
        description="DATABASE, or CORPUS/DATABASE of another corpus.",
    )
    units: Annotated[list[Unit], Field(min_length=1)] = ["lemma"]
    measures: list[Text] = Field(default=[""], min_length=1, description="`all` is every fixed measure.")
    min_freq: list[Count] = Field(default=[1], min_length=1, title="cofreq ≥")
    min_texts: list[Count] = Field(default=[1], min_length=1, title="texts ≥")
    min_score: Score | None = Field(default=None, title="score ≥")
    min_word_freq: Count = 0
    hide_names: bool = False
    ignore_types: bool = Field(default=False, description="Make one list of all of a headword's collocates.")

    def settings(self, corpus: str) -> list[Setting]:
        fixed = [key + suffix for key in MEASURES for suffix in ("", SPREAD)]
        measures = [key for given in self.measures for key in (fixed if given == ALL else [given])]
        sources = [
            (before or corpus, name) for before, _, name in (each.rpartition("/") for each in self.databases)
        ]
        axes: list[Sequence[Any]] = [sources, self.units, measures, self.min_freq, self.min_texts]
        axes = [list(dict.fromkeys(axis)) for axis in axes]
        if (count := int(np.prod([float(len(axis)) for axis in axes]))) > MOST_SETTINGS:
            raise UserError(
                f"These choices make {count:,} settings, and one run takes {MOST_SETTINGS}. Choose fewer."
            )
        for key in axes[2]:
            find_measure(key)
        common = self.model_dump(include={"min_score", "min_word_freq", "hide_names"})
        varied = ("corpus", "database", "unit", "measure", "min_freq", "min_texts")
        combinations = (dict(zip(varied, (*source, *rest), strict=True)) for source, *rest in product(*axes))
        return [Setting(**each, **common) for each in combinations]


def thresholds(setting: Scoring) -> dict[str, str]:
    """Those that keep any candidate out, in words."""
    return {
        name: wording.format(value)
        for name, wording in _THRESHOLDS.items()
        if (value := getattr(setting, name)) is not None
        and (name == "min_score" or value > 1 or value is True)
    }


def measure_label(setting: Scoring) -> str:
    measure, spread = find_measure(setting.measure)
    return measure.label + " by spread" * spread


def labels(settings: Sequence[Setting]) -> list[str]:
    """Each names the measure and the thresholds, and whatever else varies."""
    varying = [
        name for name in ("corpus", "database", "unit") if len({getattr(each, name) for each in settings}) > 1
    ]
    return [
        ", ".join(
            [*(getattr(each, name) for name in varying), measure_label(each), *thresholds(each).values()]
        )
        for each in settings
    ]


class Scorer:
    """Scores one source's lists under any setting. `learned` is cross-validated on those lists."""

    def __init__(self, lists: Lists, progress: Callable[[float], None] = lambda share: None) -> None:
        self.lists, self._progress = lists, progress

    @cached_property
    def _learned(self) -> Array:
        return Lesson(self.lists).cross_validated(self._progress)

    def scored(self, setting: Scoring) -> tuple[Array, Array]:
        """Per row, its score and whether it passes the thresholds."""
        tables, cells = self.lists.tables, self.lists.cells
        score = self._learned if setting.measure == LEARNED.key else scores(tables, cells, setting)
        passes = passing(tables, cells, setting, setting.min_freq or 1)
        return score, passes if setting.min_score is None else passes & (score >= setting.min_score)
