"""How a set of hits is spread over the values of a metadata field."""

import re
from dataclasses import dataclass

import numpy as np

from collocations.queries.concordance.hits import PairHits
from collocations.queries.concordance.options import SpreadOptions
from collocations.queries.concordance.search import Search, text_bounds
from collocations.queries.concordance.searched_texts import BY_TEXT, text_values
from collocations.web.charts.charts import Bar, bar_chart
from collocations.web.charts.marks import Drawing
from corpora.base import sql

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
class Spread:
    hits: int
    sample: int | None  # If set, the values' hits are estimated from so many.
    field: str
    per_million: float
    values: list[Share]


def spread(search: Search, options: SpreadOptions) -> Spread:
    found, tables = search.found, search.found.tables
    read = search.read(options, found.quick if isinstance(found, PairHits) else None)
    field = options.field or _telling_field(tables.corpus_id)
    names, value = text_values(tables, field)
    tokens = search.tokens()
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
    overall = 1e6 * found.count / max(int(tokens.sum()), 1)
    return Spread(found.count, None if read is found else read.count, field, overall, shares)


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


def main_values(result: Spread) -> list[Share]:
    """As many as a picture holds: those with the most hits, in their order."""
    most = {id(share) for share in sorted(result.values, key=lambda share: -share.hits)[:MOST_BARS]}
    return [share for share in result.values if id(share) in most]


def spread_picture(result: Spread, title: str) -> Drawing:
    bars = [
        Bar(
            share.value or "(none)",
            share.per_million,
            f"{share.per_million:,.1f}",
            f"{share.value or '(none)'}: {share.hits:,} hits in {share.tokens:,} tokens",
        )
        for share in main_values(result)
    ]
    description = f"{title} by {result.field}"
    return bar_chart(bars, "hits per million tokens", description, 620, (result.per_million, "overall"))
