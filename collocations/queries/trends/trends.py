"""The list of words or collocations that are new, rising, falling or gone."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from collocations.queries.options import Rows, Tag
from collocations.queries.sources import Source
from collocations.queries.trends.changed import Changed, changed_pairs, changed_words
from collocations.queries.trends.significance import DIRECTIONS, Direction
from collocations.queries.trends.timeline import Timeline, TimeOptions, compared_timeline
from corpora.base.arrays import Array
from corpora.base.options import Count, PageNumber, Text
from corpora.base.sheets import Sheet
from corpora.base.tags import UPOS

EVERY_TYPE = "*"
_NO_WORDS = [UPOS.index(tag) for tag in ("PUNCT", "SYM", "NUM")]


class TrendOptions(TimeOptions):
    type: Text = Field(default="", description="List the pairs of this type, or with * of all, and no words.")
    direction: Literal["any", "new", "rising", "falling", "gone"] = "any"
    pos: Tag = Field(
        default="",
        title="part of speech",
        description="The word's UPOS tag. The default is all but punctuation, symbols and numbers.",
    )
    hide_names: bool = Field(default=False, title="hide names", description="Leave out proper nouns.")
    min_freq: Count = Field(default=1, title="frequency ≥")
    sort: Literal["best", "change", "frequency"] = Field(default="best", title="sort by")
    top: Rows = Field(default=50, title="show", description="Rows per page. CSV holds all pages.")
    page: PageNumber = 1


@dataclass(slots=True)
class Trend:
    word: str  # of a pair, the base
    pos: str
    collocate: str | None
    collocate_pos: str | None
    direction: Direction
    frequency: int
    score: float
    texts: int
    change: float  # the rate at the span's end, divided by that at its start
    q: float  # the least false discovery rate at which it is listed
    type: str | None
    preposition: str | None
    hits: list[int]  # per period
    profile: list[int]  # per period: the rate, in percent of the highest


@dataclass(slots=True)
class Trends:
    field: str
    span: str
    periods: list[str]
    texts: int
    tested: int
    directions: dict[Direction, int]  # how many of each pass the other options
    page: int
    more: bool
    items: list[Trend]


def trends(source: Source, options: TrendOptions) -> Trends:
    line, changed, rows, directions = _listed(source, options)
    first, end = (options.page - 1) * options.top, options.page * options.top
    is_one_type = options.type in source.tables.types
    tested = changed.tested[list(source.tables.types).index(options.type) if is_one_type else slice(None)]
    return Trends(
        line.field,
        line.span,
        [period.label for period in line.periods],
        len(line.texts),
        int(tested.sum()),
        directions,
        options.page,
        end < len(rows),
        _describe(source, options, changed, rows[first:end]),
    )


def whole_list(source: Source, options: TrendOptions) -> Sheet:
    _, changed, rows, _ = _listed(source, options)
    header = Trend.__slots__[: -2 if options.type else -4]
    items = _describe(source, options, changed, rows)
    return Sheet(f"{source.corpus.title} trends", header, ([getattr(i, n) for n in header] for i in items))


def trending_words(source: Source, options: TrendOptions) -> Array:
    """The ids of the words on all pages, in order."""
    _, changed, rows, _ = _listed(source, options)
    return changed.found.word[rows]


def _listed(source: Source, options: TrendOptions) -> tuple[Timeline, Changed, Array, dict[Direction, int]]:
    tables = source.tables
    kind = None if options.type in ("", EVERY_TYPE) else tables.type(options.type)
    line = compared_timeline(tables, options)
    changed = (changed_pairs if options.type else changed_words)(line, options.unit)
    found, tag = changed.found, changed.tag
    passes = found.frequency >= options.min_freq
    # For so few tags, "sort" only compares with each, which is many times quicker than the default.
    passes &= tag == UPOS.index(options.pos) if options.pos else ~np.isin(tag, _NO_WORDS, kind="sort")
    if kind:
        passes &= changed.type == list(tables.types).index(kind.key)
    if options.hide_names:
        for tags in (tag, changed.partner_tag)[: 2 if options.type else 1]:
            passes &= tags != UPOS.index("PROPN")
    going = {name: passes & (found.direction == at) for at, name in enumerate(DIRECTIONS)}
    if options.direction != "any":
        passes = going[options.direction]
    if options.sort == "best":
        rows = np.flatnonzero(passes)
    else:
        order = changed.by_frequency if options.sort == "frequency" else changed.by_change
        rows = order[passes.take(order)]
    return line, changed, rows, {name: int(np.count_nonzero(each)) for name, each in going.items()}


def _describe(source: Source, options: TrendOptions, changed: Changed, rows: Array) -> list[Trend]:
    tables, found, nothing = source.tables, changed.found[rows], [None] * len(rows)
    columns = [tables.columns[number] for number in found.column.tolist()] if options.type else []
    figures = found.frequency, changed.score[rows], found.texts, found.change, changed.q[rows]
    return list(
        map(
            Trend,
            *tables.vocabulary.named(found.word, options.unit),
            *(tables.vocabulary.named(found.partner, options.unit) if columns else (nothing, nothing)),
            [DIRECTIONS[each] for each in found.direction.tolist()],
            *(each.tolist() for each in figures),
            [each.type.key for each in columns] or nothing,
            [each.preposition for each in columns] or nothing,
            found.hits.tolist(),
            found.profile.tolist(),
        )
    )
