"""How other features add to a concordance, in the panel and on its own page."""

from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest

from collocations.databases.tables import Tables
from collocations.queries.concordance.hits import HitSet
from collocations.queries.concordance.lines import Line
from collocations.queries.options import RowOptions
from collocations.queries.sketch.rows import Row
from corpora.models import Corpus

# Functions that get the `PairView` whenever the concordance is that of a sketch's row, in this order.
ADDITIONS: list[str] = [
    "collocations.web.pages.wording_additions:add_to_concordance",
    "collocations.web.pages.decision_controls:add_to_concordance",
    # "package.module:function",
]


@dataclass(slots=True)
class LineView:
    """The strings are HTML. Other features add to them, and escape what they add."""

    line: Line
    before: str = ""  # such as a tick box
    classes: str = ""


@dataclass
class PairView:
    request: HttpRequest
    corpus: Corpus
    tables: Tables
    options: RowOptions
    row: Row
    found: HitSet
    query: str  # names the row, as `RowOptions` does; not escaped
    lines: list[LineView]
    head: bool  # False where only further lines are fetched, and the last three fields are not shown
    then: str = ""  # the further pairs of a longer collocation, of which `row` is the first
    tools: str = ""  # HTML among the links under the heading
    parts_above: list[str] = field(default_factory=list)  # templates, which get this view as `pair`
    context: dict[str, Any] = field(default_factory=dict)  # whatever else those templates need
