"""One headword over time: its own frequency, and its collocates by period."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from collocations.counting.columns import PairRole
from collocations.databases.match_index import words_at
from collocations.queries.hits.hits import headword_hits
from collocations.queries.hits.texts import text_bounds
from collocations.queries.options import Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sources import Source
from collocations.queries.trends.counting import Judged, judge_pairs, tokens_of
from collocations.queries.trends.series import Point, series
from collocations.queries.trends.significance import (
    DIRECTIONS,
    LEAST_TEXTS,
    Direction,
    log_q_values,
    trend_scores,
)
from collocations.queries.trends.timeline import Timeline, TimeOptions, compared_timeline
from collocations.queries.words.headword import Headword, Uses
from collocations.queries.words.wanted_columns import shown_columns
from corpora.base.arrays import Array
from corpora.base.options import Text
from corpora.base.sheets import Sheet
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

SAMPLED_USES = 25_000


class HistoryOptions(TimeOptions):
    word: Text
    pos: Tag = Field(default="", description="A UPOS tag. The default is the word's commonest.")
    type: Text = Field(default="", description="Only the collocates of this type.")
    top: int = Field(default=30, ge=1, le=200, title="show", description="The number of collocates.")
    exact: bool = Field(default=False, description="Read every use, where a sample would be quicker.")


@dataclass(slots=True)
class Collocate:
    word: str
    pos: str
    type: str
    role: PairRole
    preposition: str | None
    label: str  # of its column
    direction: Direction | None  # against the headword's own frequency
    change: float | None
    cofreq: int
    hits: list[int]  # per period
    profile: list[int]  # per period: its share of the headword's uses, in percent of the highest


@dataclass(slots=True)
class History:
    word: str
    pos: str
    frequency: int  # in the span
    field: str
    span: str
    periods: list[Point]
    sample: int | None  # If set, the collocates' counts are estimated from so many uses.
    changed: int  # how many collocates have a direction, shown or not
    items: list[Collocate]  # the earliest first

    def sheet(self) -> Sheet:
        header = ["collocate", "pos", "column", "direction", "cofreq", *(each.value for each in self.periods)]
        rows = [
            [None, None, "tokens", None, None, *(each.tokens for each in self.periods)],
            [None, None, self.word, None, self.frequency, *(each.hits for each in self.periods)],
            *([i.word, i.pos, i.label, i.direction, i.cofreq, *i.hits] for i in self.items),
        ]
        note = f"Collocates are estimated from {self.sample:,} uses." if self.sample else None
        return Sheet(f"{self.word} over time", header, rows, note)


@dataclass(frozen=True)
class _Rows:
    """Those that have changed come first, and then the commonest."""

    found: Judged
    has_changed: Array
    every: int  # One of so many uses was read.


def word_history(source: Source, options: HistoryOptions) -> History:
    tables = source.tables
    line, headword, hits, rows = _read(source, options)
    wanted = np.arange(len(rows.found))
    if options.type:
        key = tables.type(options.type).key
        wanted = wanted[np.array([each.type.key == key for each in tables.columns])[rows.found.column]]
    shown, frequency = wanted[: options.top], int(hits[line.texts].sum())
    profile = rows.found.profile[shown].astype(float)
    shown = shown[np.argsort(profile @ np.arange(profile.shape[1]) / profile.sum(axis=1), kind="stable")]
    return History(
        headword.word,
        headword.pos,
        frequency,
        line.field,
        line.span,
        series(line, hits),
        frequency // rows.every if rows.every > 1 else None,
        int(rows.has_changed[wanted].sum()),
        _describe(headword, rows, shown),
    )


def every_use(source: Source, options: HistoryOptions) -> Sheet:
    return word_history(source, options.but(exact=True)).sheet()


def changed_collocates(source: Source, options: HistoryOptions) -> list[Collocate]:
    _, headword, _, rows = _read(source, options)
    return _describe(headword, rows, np.flatnonzero(rows.has_changed))


def _read(source: Source, options: HistoryOptions) -> tuple[Timeline, Headword, Array, _Rows]:
    line = compared_timeline(source.tables, options)
    headword = look_up(source.tables, options.word, options.pos, options.unit)
    hits = np.diff(headword_hits(headword).before(text_bounds(source.tables)))
    every = 1 if options.exact else 1 + int(hits[line.texts].sum()) // SAMPLED_USES
    return (
        line,
        headword,
        hits,
        _rows(line, options.unit, headword.head, headword.word, every, headword=headword),
    )


@derived
def _rows(line: Timeline, unit: Unit, head: int, phrase: str, every: int, *, headword: Headword) -> _Rows:
    tables, own_words, heads = line.tables, np.zeros(0, np.int64), np.array([head])
    pieces = tokens_of(tables, unit, heads, every)
    if isinstance(headword, Uses):  # A phrase has the collocates of its head, but for its own words.
        words = words_at(tables, headword.occurrences, unit)
        positions, own_words = np.unique(headword.occurrences[words == head])[::every], np.unique(words)
        pieces = [(np.zeros(len(positions), np.int64), positions)]
    found = judge_pairs(line, heads, pieces, unit, shown_columns(tables))
    found = found[~np.isin(found.partner, own_words)]
    score, tested = np.zeros(len(found)), found.texts >= LEAST_TEXTS
    score[tested] = trend_scores(log_q_values(found.log_p[tested], tested.sum()), found.change[tested])
    order = np.lexsort((found.partner, -found.frequency, -score))
    return _Rows(found[order], score[order] > 0, every)


def _describe(headword: Headword, rows: _Rows, which: Array) -> list[Collocate]:
    tables, found, changed = headword.tables, rows.found[which], rows.has_changed[which].tolist()
    items = []
    for at, (word, pos) in enumerate(
        zip(*tables.vocabulary.named(found.partner, headword.unit), strict=True)
    ):
        column, hits = tables.columns[found.column[at]], (found.hits[at] * rows.every).tolist()
        label = headword.fitted(column.heading()).replace("~", headword.word)
        direction = DIRECTIONS[found.direction[at]] if changed[at] else None
        change = float(found.change[at]) if changed[at] else None
        profile, (key, role, preposition) = found.profile[at].tolist(), column.name
        items.append(
            Collocate(word, pos, key, role, preposition, label, direction, change, sum(hits), hits, profile)
        )
    return items
