"""How a set of hits is distributed over the values of a metadata field."""

import re
from dataclasses import dataclass

import numpy as np

from collocations.queries.concordance.options import DistributionOptions
from collocations.queries.concordance.search import Extent, Search, search
from collocations.queries.hits.hits import PairHits
from collocations.queries.hits.texts import BY_TEXT, text_bounds, text_values
from collocations.queries.sources import Source
from corpora.base import sql
from corpora.base.sheets import Sheet

MOST_BARS = 40
_PROBED_TEXTS = 200


@dataclass(slots=True)
class Share:
    value: str  # empty for the texts without the field
    hits: int
    tokens: int
    texts: int
    per_million: float


@dataclass(frozen=True)
class DistributionJson(Extent):
    field: str
    per_million: float
    values: list[Share]


@dataclass(frozen=True)
class Distribution(DistributionJson):
    Json = DistributionJson

    search: Search

    def main_values(self) -> list[Share]:
        """As many as a picture holds: those with the most hits, in their order."""
        most = {share.value for share in sorted(self.values, key=lambda share: -share.hits)[:MOST_BARS]}
        return [share for share in self.values if share.value in most]

    def sheet(self) -> Sheet:
        header = [self.field, "hits", "tokens", "texts", "per million"]
        rows = ((each.value, each.hits, each.tokens, each.texts, each.per_million) for each in self.values)
        return Sheet(f"spread {self.search.title}", header, rows, self.search.sample_note(self.sample))


def exact_distribution(source: Source, options: DistributionOptions) -> Sheet:
    return distribution(source, options.but(exact=True)).sheet()


def distribution(source: Source, options: DistributionOptions) -> Distribution:
    searched = search(source.tables, options)
    found, tables = searched.found, source.tables
    read = searched.read(options, found.quick if isinstance(found, PairHits) else None)
    field = options.field or _telling_field(tables.corpus_id)
    names, value = text_values(tables, field)
    tokens = searched.tokens()
    hits = np.diff(read.before(text_bounds(tables))) * (found.count / max(read.count, 1))
    totals = (np.bincount(value, each, len(names)).tolist() for each in (hits, tokens, tokens > 0))
    shares = [
        Share(name, round(count), int(size), int(texts), 1e6 * count / size)
        for name, count, size, texts in zip(names, *totals, strict=True)
        if size
    ]
    # Years and dates keep their own order.
    if field != BY_TEXT and all(re.match(r"-?\d|$", name) for name in names):
        shares.sort(key=lambda share: (not share.value, _number(share.value), share.value))
    else:
        shares.sort(key=lambda share: (-share.per_million, share.value))
    return Distribution(*searched.extent(read), field, searched.per_million, shares, searched)


def _number(value: str) -> float:
    number = re.match(r"-?\d+(\.\d+)?", value)
    return float(number[0]) if number else 0


def _telling_field(corpus_id: int) -> str:
    """The one with the fewest values, but more than one, among some texts from all over the corpus."""
    rows = sql.execute(
        "SELECT key FROM (SELECT metadata FROM corpora_text WHERE corpus_id = %s"
        " ORDER BY hashint8(id) LIMIT %s) some_texts, jsonb_each_text(metadata) GROUP BY key"
        " ORDER BY count(DISTINCT value) = 1, count(DISTINCT value), key LIMIT 1",
        [corpus_id, _PROBED_TEXTS],
        prepare=True,
    )
    return rows[0][0] if rows else BY_TEXT
