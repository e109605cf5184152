"""How a set of hits is distributed over the values of a metadata field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from collocations.queries.concordance.options import DistributionOptions
from collocations.queries.concordance.search import Extent, Search, search
from collocations.queries.hits.hits import PairHits
from collocations.queries.hits.texts import BY_TEXT, Share, text_bounds, text_values
from collocations.queries.sources import Source
from collocations.queries.trends.periods import Step
from collocations.queries.trends.series import Point, series
from collocations.queries.trends.timeline import date_fields, timeline
from corpora.base import sql
from corpora.base.arrays import Array
from corpora.base.sheets import Sheet
from corpora.library.parts import TEXTS

MOST_BARS = 40
_PROBED_TEXTS = 200


@dataclass(frozen=True)
class DistributionJson(Extent):
    field: str
    per_million: float
    values: Sequence[Point | Share]
    period: Step | None  # If the field has dates, the values are periods of this length.


@dataclass(frozen=True)
class Distribution(DistributionJson):
    Json = DistributionJson

    search: Search

    @property
    def points(self) -> list[Point]:
        return [share for share in self.values if isinstance(share, Point)]

    def main_values(self) -> list[Share]:
        """As many as a picture holds: those with the most hits, in their order."""
        most = {share.value for share in sorted(self.values, key=lambda share: -share.hits)[:MOST_BARS]}
        return [share for share in self.values if share.value in most]

    def sheet(self) -> Sheet:
        names = ["hits", "tokens", "texts", "per_million", *["low", "high"] * bool(self.period)]
        header = [self.field, *(name.replace("_", " ") for name in names)]
        rows = ([each.value, *(getattr(each, name, None) for name in names)] for each in self.values)
        return Sheet(f"spread {self.search.title}", header, rows, self.search.sample_note(self.sample))


def exact_distribution(source: Source, options: DistributionOptions) -> Sheet:
    return distribution(source, options.but(exact=True)).sheet()


def distribution(source: Source, options: DistributionOptions) -> Distribution:
    searched = search(source.tables, options)
    found, tables = searched.found, source.tables
    read = searched.read(
        options, found.quick if isinstance(found, PairHits) and not found.is_listed else None
    )
    field = options.field or _telling_field(tables.corpus_id)
    hits, scale = np.diff(read.before(text_bounds(tables))), found.count / max(read.count, 1)
    if field.casefold() in map(str.casefold, date_fields(tables)):
        line = timeline(tables, field, step=options.period)
        undated = _shares([""], np.zeros(len(hits), int), hits * scale, searched.tokens(), line.period < 0)
        shares, field, step = [*series(line, hits, scale), *undated], line.field, line.step
    else:
        shares, step = _shares(*text_values(tables, field), hits * scale, searched.tokens()), None
        # Numbers keep their own order.
        if field != BY_TEXT and all(re.match(r"-?\d|$", share.value) for share in shares):
            shares.sort(key=lambda share: (not share.value, _number(share.value), share.value))
        else:
            shares.sort(key=lambda share: (-share.per_million, share.value))
    return Distribution(*searched.extent(read), field, searched.per_million, shares, step, searched)


def _shares(
    names: list[str], value: Array, hits: Array, tokens: Array, texts: Array | int = 1
) -> list[Share]:
    """The arrays are per text, and `texts` says which count."""
    totals = (np.bincount(value, each * texts, len(names)).tolist() for each in (hits, tokens, tokens > 0))
    return [
        Share(name, round(count), int(size), int(number), 1e6 * count / size)
        for name, count, size, number in zip(names, *totals, strict=True)
        if size
    ]


def _number(value: str) -> float:
    number = re.match(r"-?\d+(\.\d+)?", value)
    return float(number[0]) if number else 0


def _telling_field(corpus_id: int) -> str:
    """The one with the fewest values, but more than one, among some texts from all over the corpus."""
    rows = sql.execute(
        f"SELECT key FROM (SELECT metadata FROM {TEXTS}"
        " ORDER BY hashint8(id) LIMIT %(most)s) some_texts, jsonb_each_text(metadata) GROUP BY key"
        " ORDER BY count(DISTINCT value) = 1, count(DISTINCT value), key LIMIT 1",
        {"corpus": corpus_id, "most": _PROBED_TEXTS},
        prepare=True,
    )
    return rows[0][0] if rows else BY_TEXT
