"""What a request for a comparison or a list may choose."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from collocations.models import DEFAULT_DATABASE
from collocations.queries.options import Role, Scoring, Tag, checked_tag
from collocations.scoring.measures import TYPICAL_MEASURE
from corpora.base.options import Count, Options, Text
from corpora.store.vocabulary import Unit

MOST_ROWS = 1000
Rows = Annotated[int, Field(ge=1, le=MOST_ROWS)]
Page = Annotated[int, Field(ge=1, le=1_000_000)]
Tags = Annotated[
    Text, AfterValidator(lambda text: ",".join(map(checked_tag, text.replace(",", " ").split())))
]

_AGAINST = "CORPUS or CORPUS/DATABASE, which you may read."


class DifferenceOptions(Scoring):
    """A row must pass the thresholds on one side. It shows the counts of both."""

    word: Text
    pos: Tag = ""
    other: Text = Field(default="", description="The second word. With `against`, the default is `word`.")
    other_pos: Tag = Field(default="", description="The default is the first word's tag, if it occurs so.")
    against: Text = Field(default="", description=f"Where the second word is looked up: {_AGAINST}")
    measure: Text = TYPICAL_MEASURE
    top: Rows = Field(default=14, description="Rows per column.")
    prepositional: Count = Field(default=8, description="The most columns with a preposition.")
    type: Text = Field(default="", description="Only the column of this type, with `role` and `preposition`.")
    role: Role = "base"
    preposition: Text = ""


class WordListOptions(Options):
    database: Text = DEFAULT_DATABASE
    unit: Unit = "lemma"
    pos: Tags = Field(default="", description="UPOS tags, with commas. The default is all but punctuation.")
    pattern: Text = Field(default="", description="A prefix, a word with * and ?, or a /regular expression/.")
    min_freq: Count = 1
    max_freq: Count | None = None
    min_texts: Count = 1
    against: Text = Field(default="", description=f"List the keywords against {_AGAINST}")
    keyness: Literal["log-likelihood", "ratio"] = "log-likelihood"
    sort: Literal["best", "frequency", "texts", "word"] = Field(
        default="best", description="`best` is by keyness with `against`, and else by frequency."
    )
    top: Rows = Field(default=50, description="Rows per page.")
    page: Page = 1


class PairOptions(Scoring):
    """`min_word_freq` and `hide_names` hold for both words of a pair."""

    type: Text = Field(default="", description="The default is the grammar's first.")
    preposition: Text = ""
    top: Rows = Field(default=50, description="Rows per page.")
    page: Page = 1
