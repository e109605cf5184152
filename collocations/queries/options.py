"""What a request may choose. Pages, the API and commands all fill in these options."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    model_validator,
)

from collocations.models import DEFAULT_DATABASE
from collocations.scoring.measures import MEASURES, SPREAD, default_measure
from corpora.base.options import Count, Options, Text
from corpora.base.tags import UPOS
from corpora.store.vocabulary import Unit

MOST_ROWS = 100_000
DEFAULT_TOP = 15

Role = Literal["base", "collocate"]
ROLES: tuple[Role, Role] = ("base", "collocate")
Sort = Literal["score", "cofreq", "texts", "word"]


def checked_tag(text: str) -> str:
    if text.upper() not in ("", *UPOS):
        raise ValueError(f"should be one of {', '.join(UPOS)}")
    return text.upper()


def _number(value: Any) -> Any:
    return value.replace("−", "-").replace(",", ".") if isinstance(value, str) else value


Tag = Annotated[str, AfterValidator(checked_tag)]
Then = Annotated[
    str,
    Field(
        max_length=8000,
        description="The further pairs of a longer collocation, in JSON: "
        '[["role","NOUN","adj-n","","important","ADJ"]].',
    ),
]
Score = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number)]


class Scoring(Options):
    database: Text = DEFAULT_DATABASE
    unit: Unit = "lemma"
    measure: Text = Field(
        default="", description="The default is `t-score-spread`, or `t-score` in a small database."
    )
    min_freq: Count | None = Field(
        default=None,
        title="cofreq ≥",
        description="The least cofreq. A sketch's default suits the corpus and the word.",
    )
    min_texts: Count = Field(
        default=1, title="texts ≥", description="The least number of texts with the pair."
    )
    min_score: Score | None = Field(default=None, title="score ≥", description="The least score.")
    min_word_freq: Count = Field(
        default=0, title="word frequency ≥", description="The least frequency of the collocate itself."
    )
    hide_names: bool = Field(
        default=False, title="hide names", description="Leave out collocates that are proper nouns."
    )

    @model_validator(mode="before")
    @classmethod
    def _by_spread(cls, given: Any) -> Any:
        """A form has a menu for the measure, and a box for spread."""
        if isinstance(given, dict) and given.get("spread") and given.get("measure") in MEASURES:
            return given | {"measure": given["measure"] + SPREAD}
        return given

    def measure_for(self, tokens: int) -> str:
        """The measure's key in a database of this size."""
        return self.measure or default_measure(tokens)


class SketchOptions(Scoring):
    word: Text
    pos: Tag = Field(default="", description="A UPOS tag. The default is the word's commonest.")
    top: Annotated[int, Field(ge=1, le=MOST_ROWS)] = Field(
        default=DEFAULT_TOP, description="Rows per column."
    )
    sort: Sort = Field(default="score", description="The order of the rows that the measure has chosen.")
    group: bool = Field(default=False, description="Group each column's collocates by meaning.")
    hide_wordings: bool = Field(default=False, description="Leave them out of the page and its downloads.")
    type: Text = Field(default="", description="Only the column of this type, with `role` and `preposition`.")
    role: Role = "base"
    preposition: Text = ""


class RowOptions(Scoring):
    """One row of a sketch. `role` is that of `word`, and `collocate` is the word in the row."""

    word: Text
    pos: Tag = ""
    type: Text
    collocate: Text
    collocate_pos: Tag = ""
    role: Role = "base"
    preposition: Text = ""
