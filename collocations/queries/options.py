"""What a request may choose. Pages, the API and commands all fill in these options."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from collocations.counting.columns import PairRole
from collocations.models import DEFAULT_DATABASE
from collocations.scoring.measures import MEASURES, SPREAD, default_measure, find_measure
from corpora.base.options import Count, Options, Text
from corpora.base.tags import UPOS
from corpora.store.vocabulary import Unit

MOST_ROWS = 100_000
MOST_ROWS_SHOWN = 1000  # in a column of a page
DEFAULT_TOP = 15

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
Conditions = Annotated[list[Text], Field(max_length=200)]
SenseNumber = Annotated[
    Count, Field(description="Only the word's uses in the sense with this number, from 1.")
]
Rows = Annotated[int, Field(ge=1, le=MOST_ROWS_SHOWN)]
Score = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number)]


class SourceOptions(Options):
    """The least that a query's options hold."""

    database: Text = DEFAULT_DATABASE


class Slicing(SourceOptions):
    where: Conditions = Field(
        default=[], description="Only texts with, say, genre=news or year=1990..1999, or in a saved slice."
    )

    def only(self, field: str, value: str) -> list[str]:
        """`where` for those of its texts that have this value."""
        others = (each for each in self.where if each.partition("=")[0].strip() != field)
        return [*others, f"{field}={value}"]


class Scoring(SourceOptions):
    unit: Unit = Field(default="lemma", description="Count a word's forms together, or each by itself.")
    measure: Text = Field(
        default="", description="The default is `t-support-spread`, or `t-score` in a small database."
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

    @classmethod
    def _filled(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """A form has a menu for the measure, and a box for spread."""
        filled = super()._filled(given)
        if filled.get("spread") and filled.get("measure") in MEASURES:
            filled["measure"] += SPREAD
        return filled

    def measure_for(self, tokens: int) -> str:
        """The measure's key in a database of this size."""
        return self.measure or default_measure(tokens)

    def min_freq_for(self, tokens: int, frequency: int) -> int:
        """Chance pairs multiply with the corpus. But a rare word has few pairs, and none to spare."""
        by_corpus = 1 if tokens < 100_000 else 2 if tokens < 5_000_000 else 3 if tokens < 50_000_000 else 5
        by_word = 1 if frequency < 50 else 2 if frequency < 500 else 3 if frequency < 5_000 else 5
        return min(by_corpus, by_word) if self.min_freq is None else self.min_freq

    def as_shown(self) -> Self:
        """For a page, which rounds its scores: a row that reads 12.1 passes "score ≥ 12.1"."""
        if self.min_score is None or abs(self.min_score) > 1e15:
            return self
        scale = 10 ** find_measure(self.measure)[0].decimals
        least = (math.ceil(round(self.min_score * scale, 6)) - 0.5) / scale
        return self.but(min_score=min(self.min_score, least))


def _column_length(text: str) -> str:
    rows = text.rpartition(":")[2]
    if not (rows.isdecimal() and 1 <= int(rows) <= MOST_ROWS_SHOWN):
        raise ValueError(f"should name a column and up to {MOST_ROWS_SHOWN:,} rows, as v-n:base:50 does")
    return text


class MoreRows(Options):
    """Columns that a click has made longer. They go by their `id`."""

    more: list[Annotated[Text, AfterValidator(_column_length)]] = Field(
        default=[], max_length=200, description="Longer columns, each as ID:ROWS."
    )

    @property
    def lengths(self) -> dict[str, int]:
        return {column: int(rows) for column, _, rows in (each.rpartition(":") for each in self.more)}

    def with_more(self, column: str, shown: int, candidates: int) -> list[str] | None:
        """`more` after a click below a column, if there is anything to add."""
        if shown >= min(candidates, MOST_ROWS_SHOWN):
            return None
        lengths = self.lengths | {column: min(MOST_ROWS_SHOWN, max(2 * shown, 50))}
        return [f"{each}:{rows}" for each, rows in lengths.items()]


class Unfolding(MoreRows):
    """What a page of columns shows beyond its start. Columns go by their `id`."""

    open: list[Text] = Field(default=[], max_length=200, description="Folded columns that are opened.")

    def toggled(self, column: str) -> list[str]:
        """`open` after a click that opens a column or folds it again."""
        return [each for each in self.open if each != column] + [column] * (column not in self.open)


class SketchOptions(Slicing, Scoring):
    word: Text
    pos: Tag = Field(default="", description="A UPOS tag. The default is the word's commonest.")
    top: int = Field(default=DEFAULT_TOP, ge=1, le=MOST_ROWS, title="show", description="Rows per column.")
    sort: Sort = Field(
        default="score", title="sort by", description="The order of the rows that the measure has chosen."
    )
    group: bool = Field(
        default=False, title="group by meaning", description="Group each column's collocates by meaning."
    )
    hide_wordings: bool = Field(
        default=False, title="hide wordings", description="Leave them out of the page and its downloads."
    )
    wordings: bool = Field(default=False, description="Give each row's typical wording and habits.")
    sense: SenseNumber = 0
    view: Text = Field(
        default="", description="A saved view, or `team` for the default one. Other options override it."
    )
    columns: Text = Field(default="", description="With `all`, also the columns that the view leaves out.")
    type: Text = Field(default="", description="Only the column of this type, with `role` and `preposition`.")
    role: PairRole = "base"
    preposition: Text = ""


class SketchPageOptions(SketchOptions, Unfolding):
    """A page has room for more rows than a program gets unasked."""

    top: Rows = Field(default=20, title="show")
    by_sense: bool = False


class RowOptions(Slicing, Scoring):
    """One row of a sketch. `role` is that of `word`, and `collocate` is the word in the row."""

    word: Text
    pos: Tag = ""
    type: Text
    collocate: Text
    collocate_pos: Tag = ""
    role: PairRole = "base"
    preposition: Text = ""
