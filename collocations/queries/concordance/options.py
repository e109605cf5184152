"""What a concordance, its collocates and its distribution may choose."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from collocations.counting.columns import PairRole
from collocations.queries.cql.parser import MOST_CHARACTERS
from collocations.queries.options import MOST_ROWS, SenseNumber, Slicing, SourceOptions, Tag, Then
from collocations.queries.trends.periods import Step
from corpora.base.options import Count, Text
from corpora.base.tags import UPOS
from corpora.store.vocabulary import Unit

EXAMPLES_SHOWN, LINES_SHOWN = 20, 40
WIDEST_SPAN, WIDEST_CONTEXT = 20, 20

Order = Literal["examples", "corpus", "left", "hit", "right"]
Span = Annotated[int, Field(ge=0, le=WIDEST_SPAN)]
Positive = Annotated[int, Field(ge=1, lt=2**31)]


def _listed(given: Any) -> Any:
    return [each for each in ([given] if isinstance(given, str) else given) if each.strip()]


class HitOptions(Slicing):
    """The hits of `word`, of its row with `type` and `collocate`, or of the search `q`."""

    unit: Unit = "lemma"
    word: Text = ""
    pos: Tag = Field(default="", description="A UPOS tag. The default is the word's commonest.")
    type: Text = Field(default="", description="With `collocate`: only one row of the word's sketch.")
    collocate: Text = Field(default="", description="The word in that row.")
    collocate_pos: Tag = Field(default="", description="Its tag.")
    role: PairRole = Field(default="base", description="The role of `word` in the pair.")
    preposition: Text = Field(default="", description="The column's preposition.")
    then: Then = ""
    sense: SenseNumber = 0
    apart: bool = Field(default=False, description="Of a phrase: the uses with other words in between.")
    pattern: Text = Field(default="", description="One of the word's own patterns, such as `infinitive:to`.")
    q: str = Field(
        default="",
        title="search",
        max_length=MOST_CHARACTERS,
        description="A word, a phrase, a CQL query or a rule, in place of `word`.",
    )
    near: Annotated[list[Text], Field(max_length=20), BeforeValidator(_listed)] = Field(
        default=[], description="Only hits that have each such word within the span. NOUN:role gives its tag."
    )
    near_pos: Tag = Field(default="", description="The tag of a `near` that gives none.")
    span: Literal["window", "sentence"] = "window"
    left: Span = Field(default=4, description="The window's words before a hit.")
    right: Span = Field(default=4, description="The window's words after a hit.")
    sample: Positive | None = Field(default=None, description="Only so many hits, drawn at random.")
    seed: Count = Field(default=0, description="Another seed draws another sample.")
    exact: bool = Field(default=False, description="Read every hit, where a sample would be quicker.")

    @property
    def near_words(self) -> dict[str, tuple[str, str]]:
        """For each `near`, the word and its tag, if it has one."""
        words = {}
        for each in self.near:
            tag, _, word = each.partition(":")
            words[each] = (word, tag) if word and tag in UPOS else (each, self.near_pos)
        return words


class ExampleOptions(HitOptions):
    """For the panel. A row's link brings the sketch's `top` and `view` along, which mean something else."""

    page: Positive = 1


class ConcordanceOptions(ExampleOptions):
    order: Order = Field(
        default="examples", description="Good examples first, as in the corpus, or sorted by context."
    )
    top: Positive | None = Field(
        default=None,
        title="lines per page",
        description=f"Lines per page. The default is {EXAMPLES_SHOWN} examples, or all lines.",
    )
    context: Annotated[int, Field(ge=0, le=WIDEST_CONTEXT)] = Field(
        default=0, description="Sentences before and after each line."
    )
    view: Literal["kwic", "sentences"] | None = Field(default=None, description="How a page lays lines out.")


class CollocateOptions(HitOptions):
    measure: Text = "log-likelihood"
    min_freq: Count = Field(default=2, title="cofreq ≥", description="The least cofreq.")
    top: Annotated[int, Field(ge=1, le=MOST_ROWS)] = Field(default=50, title="show")


class DistributionOptions(HitOptions):
    field: Text = Field(
        default="", title="by", description="A metadata field. The default is one with few values."
    )
    period: Step = Field(default="auto", description="For dates. The default suits their span.")


class SentenceOptions(SourceOptions):
    """One line of a concordance."""

    id: Text = Field(default="", description="The line's `id`. Positions then count from the line's `start`.")
    base: Count | None = Field(default=None, description="The first of the line's `positions`.")
    other: Count | None = Field(default=None, description="The second of them.")
    further: Annotated[list[Count], Field(max_length=200)] = Field(
        default=[], description="The line's `further`, if it is a longer collocation's."
    )
    version: Text = Field(
        default="", description="In place of `id`: the concordance's `version`, in which the positions hold."
    )
    type: Text = Field(default="", description="The collocation type whose path is marked.")
    rule: str = Field(default="", max_length=MOST_CHARACTERS, description="Or a rule, as it was searched.")
    phrase: bool = Field(default=False, description="Whether the tokens between the two belong to the hit.")
    context: Annotated[int, Field(ge=0, le=WIDEST_CONTEXT)] = 1
