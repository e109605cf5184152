"""What a request to the lab may choose."""

from typing import Annotated, Literal

from pydantic import Field

from collocations.evaluation.downloads import Name
from collocations.evaluation.figures import LONGEST_LIST
from collocations.evaluation.report import Length
from collocations.models import DEFAULT_DATABASE
from corpora.base.options import Count, Options, Text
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


class Source(Options):
    gold: Count | None = Field(
        default=None, description="A gold list's id. The default is the team's decisions."
    )


class Teaching(Source):
    database: Text = DEFAULT_DATABASE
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
    at: Length = "n"
    plot: list[Count] = []
    longest: Annotated[int, Field(ge=5, le=LONGEST_LIST)] = 30
    headword: Text = ""
    order: Literal["misses", "gain", "loss", "headword"] = "misses"
    page: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    table: Name = "settings"
    download: Text = ""
