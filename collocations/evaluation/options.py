"""What a request to the lab may choose."""

import re
from typing import Literal

from pydantic import Field

from collocations.evaluation.downloads import Name
from collocations.evaluation.figures import LONGEST_LIST
from collocations.evaluation.report import Length
from collocations.evaluation.settings import Grid
from collocations.queries.options import SourceOptions
from collocations.scoring.measures import MEASURES, SPREAD
from corpora.base.errors import UserError
from corpora.base.options import Count, Options, PageNumber, Text
from corpora.store.vocabulary import Unit

Figure = Literal[
    "recall_at_n",
    "recall_at_10",
    "recall_at_20",
    "precision_at_10",
    "ap50",
    "candidate_recall",
    "list_length",
]


class GoldChoice(Options):
    gold: Count | None = Field(
        default=None, description="A gold list's id. The default is the team's decisions."
    )


class ComparisonForm(GoldChoice):
    """What is ticked and typed on the page, where one field may hold several numbers."""

    databases: list[Text] = []
    units: list[Text] = []
    measures: list[Text] = []
    counting: list[Literal["tokens", "spread"]] = []
    min_freq: Text = ""
    min_texts: Text = ""
    min_score: Text = ""
    hide_names: bool = False
    ignore_types: bool = False

    def grid(self) -> Grid:
        for name in ("databases", "units", "measures"):
            if not getattr(self, name):
                raise UserError(f"No {name[:-1]} is ticked. Tick at least one.")
        suffixes = [SPREAD * (each == "spread") for each in self.counting] or [""]
        given = {
            "measures": [key + suffix * (key in MEASURES) for key in self.measures for suffix in suffixes],
            "min_freq": re.findall(r"[^\s,;]+", self.min_freq) or None,
            "min_texts": re.findall(r"[^\s,;]+", self.min_texts) or None,
        }
        return Grid.of(self.model_dump() | given)


class Teaching(SourceOptions, GoldChoice):
    unit: Unit = "lemma"


class Reading(Options):
    type: Text = Field(default="", description="Only the lists of this type.")
    sort: Figure = "recall_at_n"


class Testing(Options):
    first: Count
    second: Count
    type: Text = ""
    at: Length = "n"


class RunView(Reading):
    first: Count | None = None
    second: Count | None = None
    at: Length = Field(default="n", title="recall at")
    plot: list[Count] = []
    longest: int = Field(default=30, ge=5, le=LONGEST_LIST, title="plot lists up to")
    headword: Text = ""
    order: Literal["misses", "gain", "loss", "headword"] = Field(default="misses", title="first those")
    page: PageNumber = 1
    table: Name = "settings"
    download: Text = ""
