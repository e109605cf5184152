"""What a concordance, its collocates and its spread may choose."""

from typing import Annotated, Literal

from pydantic import Field

from collocations.models import DEFAULT_DATABASE
from collocations.queries.cql.parser import MOST_CHARACTERS
from collocations.queries.options import MOST_ROWS, Role, Tag, Then
from corpora.base.options import Count, Options, Text
from corpora.store.vocabulary import Unit

EXAMPLES_SHOWN, LINES_SHOWN = 20, 40
WIDEST_SPAN, WIDEST_CONTEXT = 20, 20

Order = Literal["examples", "corpus", "left", "hit", "right"]
Span = Annotated[int, Field(ge=0, le=WIDEST_SPAN)]
Positive = Annotated[int, Field(ge=1, lt=2**31)]


class HitOptions(Options):
    """The hits of `word`, of its row with `type` and `collocate`, or of the search `q`."""

    database: Text = DEFAULT_DATABASE
    unit: Unit = "lemma"
    word: Text = ""
    pos: Tag = Field(default="", description="A UPOS tag. The default is the word's commonest.")
    type: Text = ""
    collocate: Text = ""
    collocate_pos: Tag = ""
    role: Role = Field(default="base", description="The role of `word` in the pair.")
    preposition: Text = ""
    then: Then = ""
    pattern: Text = Field(default="", description="One of the word's own patterns, such as `infinitive:to`.")
    q: str = Field(
        default="",
        max_length=MOST_CHARACTERS,
        description="A word, a phrase or a CQL query, in place of `word`.",
    )
    where: Annotated[list[Text], Field(max_length=200)] = Field(
        default=[], description="Only texts with, say, genre=news or year=1990..1999."
    )
    near: Text = Field(default="", description="Only hits that have this word within the span.")
    near_pos: Tag = ""
    span: Literal["window", "sentence"] = "window"
    left: Span = Field(default=4, description="The window's words before a hit.")
    right: Span = Field(default=4, description="The window's words after a hit.")
    sample: Positive | None = Field(default=None, description="Only so many hits, drawn at random.")
    seed: Count = 0
    exact: bool = Field(default=False, description="Read every hit, where a sample would be quicker.")


class ConcordanceOptions(HitOptions):
    order: Order = "examples"
    top: Positive | None = Field(
        default=None, description=f"Lines per page. The default is {EXAMPLES_SHOWN} examples, or all lines."
    )
    page: Positive = 1
    context: Annotated[int, Field(ge=0, le=WIDEST_CONTEXT)] = Field(
        default=0, description="Sentences before and after each line."
    )


class CollocateOptions(HitOptions):
    measure: Text = "log-likelihood"
    min_freq: Count = Field(default=2, description="The least cofreq.")
    top: Annotated[int, Field(ge=1, le=MOST_ROWS)] = 50


class SpreadOptions(HitOptions):
    field: Text = Field(default="", description="A metadata field. The default is one with few values.")


class SentenceOptions(Options):
    """One line of a concordance."""

    database: Text = DEFAULT_DATABASE
    base: Count = Field(description="The first of the line's `positions`.")
    other: Count = Field(description="The second of them.")
    version: Text = Field(
        default="", description="The concordance's `version`. Positions hold only within it."
    )
    type: Text = Field(default="", description="The collocation type whose path is marked.")
    phrase: bool = Field(default=False, description="Whether the tokens between the two belong to the hit.")
    context: Annotated[int, Field(ge=0, le=WIDEST_CONTEXT)] = 1
