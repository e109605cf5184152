"""What a request may choose. Pages, the API and commands all fill in these options."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from collocations.models import DEFAULT_DATABASE
from collocations.scoring.measures import default_measure
from corpora.base.errors import UserError
from corpora.base.spelling import clean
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


Text = Annotated[str, Field(max_length=1000), AfterValidator(clean)]
Tag = Annotated[str, AfterValidator(checked_tag)]
Then = Annotated[
    str,
    Field(
        max_length=8000,
        description="The further pairs of a longer collocation, in JSON: "
        '[["role","NOUN","adj-n","","important","ADJ"]].',
    ),
]
Count = Annotated[int, Field(ge=0, lt=2**32)]
Score = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number)]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """An empty value, as a form sends it, means the default."""
        try:
            return cls.model_validate({key: value for key, value in given.items() if value not in (None, "")})
        except ValidationError as error:
            causes = (
                f"{cause['loc'][0]}: {cause['msg'].removeprefix('Value error, ')}" for cause in error.errors()
            )
            raise UserError(f"{'. '.join(causes)}.") from None

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults, as query parameters."""
        return {
            key: int(value) if isinstance(value, bool) else value
            for key, value in self.model_dump(exclude_defaults=True).items()
        }


class Scoring(Options):
    database: Text = DEFAULT_DATABASE
    unit: Unit = "lemma"
    measure: Text = Field(
        default="", description="The default is `t-score-spread`, or `t-score` in a small database."
    )
    min_freq: Count | None = Field(
        default=None, description="The least cofreq. A sketch's default suits the corpus and the word."
    )
    min_texts: Count = Field(default=1, description="The least number of texts with the pair.")
    min_score: Score | None = None
    min_word_freq: Count = Field(default=0, description="The least frequency of the collocate itself.")
    hide_names: bool = Field(default=False, description="Leave out collocates that are proper nouns.")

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
