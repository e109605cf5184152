"""The concordance's pages: lines, collocates, distribution, one sentence, and examples beside the sketch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse

from collocations.entries.keys import Key
from collocations.entries.naming import chain_key, find_headword, row_key
from collocations.entries.patterns import pattern_key
from collocations.queries.concordance.bounds import bound_of, widest_context
from collocations.queries.concordance.concordance import concordance
from collocations.queries.concordance.distribution import distribution
from collocations.queries.concordance.options import (
    LINES_SHOWN,
    ConcordanceOptions,
    DistributionOptions,
    ExampleOptions,
    HitOptions,
    SentenceOptions,
)
from collocations.queries.concordance.search import Search, search
from collocations.queries.concordance.sentence import sentence_in_full
from collocations.queries.hits.lines import Line
from collocations.queries.hits.texts import BY_TEXT, field_names
from collocations.queries.options import MOST_ROWS_SHOWN
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import division_of, is_in_team, team_division
from collocations.queries.sources import Source
from collocations.queries.trends.periods import STEPS
from collocations.web.charts.charts import Bar, bar_chart
from collocations.web.charts.time_lines import draw_series
from collocations.web.charts.trees import placed_tree
from collocations.web.query_page import QueryPage
from corpora.base.direction import is_right_to_left
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.addresses import Address, requested
from corpora.web.frame import show


def same_hits(here: Address) -> Address:
    """For another view, where reading all hits may cost far more."""
    return here.only(*HitOptions.model_fields).but(exact=None)


class HitsPage(QueryPage):
    same_hits = staticmethod(same_hits)

    def given(self) -> Mapping[str, Any]:
        """The search box shows the word that was looked up, which is no search until it is edited."""
        given = self.request.GET.copy()
        if clean(given.get("q", "")) == clean(given.get("word", "")):
            given["q"] = ""
        return given

    def is_filled_in(self, given: Mapping[str, Any]) -> bool:
        return bool(given.get("word") or given.get("q"))

    def answer(self, source: Source, options: Any) -> dict[str, Any]:
        check_length(options.top)
        return super().answer(source, options)


def check_length(top: int) -> None:
    if top > MOST_ROWS_SHOWN:
        raise UserError(f"A page shows up to {MOST_ROWS_SHOWN:,} rows. Ask for fewer, or download them.")


class LinesPage(HitsPage):
    def given(self) -> Mapping[str, Any]:
        """A search begins in corpus order, which needs no wait for the count."""
        given: Any = super().given()
        if given.get("q") and not given.get("order"):
            given["order"] = "corpus"
        return given

    def address_of(self, options: ConcordanceOptions) -> Address:
        here = super().address_of(options)
        return here.but(order=options.order) if options.q else here

    def answer(self, source: Source, options: ConcordanceOptions) -> dict[str, Any]:
        check_length(top := options.top or LINES_SHOWN)
        return _with_lines(source, options.but(top=top))


def _with_lines(source: Source, options: ConcordanceOptions) -> dict[str, Any]:
    """What concordance/lines.html needs."""
    result = concordance(source, options)
    lines = list(result.lines())
    return {
        "result": result,
        "lines": lines,
        "layout": options.view or ("sentences" if options.order == "examples" else "kwic"),
        "direction": "rtl" if is_right_to_left("".join(line.text[:80] for line in lines[:8])) else "ltr",
        "candidate": candidate_of(source, options, result.search),
        "sorting": _sorting(source, options, result.search, lines),
    }


def _sorting(
    source: Source, options: HitOptions, searched: Search, lines: list[Line]
) -> dict[str, Any] | None:
    """For the team, once it works with the word's senses: each line's sense, and the headword's position."""
    if not (options.word and lines and is_in_team(source)):
        return None
    headword = look_up(source.tables.whole, options.word, options.pos, options.unit)
    if not (division := (division_of if options.sense else team_division)(headword)):
        return None
    positions = [line.positions[not searched.node_is_base] for line in lines]
    senses = [*zip(division.at(np.array(positions)).tolist(), positions, strict=True)]
    return {"word": headword.word, "pos": headword.pos, "labels": division.labels, "lines": senses}


def candidate_of(source: Source, options: HitOptions, searched: Search) -> Key | None:
    if options.pattern and not options.q:
        return pattern_key(find_headword(source.corpus, options.word, options.pos)[0], options.pattern)
    if searched.chain:
        return chain_key(searched.chain)
    return row_key(source.tables, searched.row) if searched.row else None


class DistributionPage(HitsPage):
    steps = STEPS

    def field_names(self) -> list[str]:
        return field_names(self.corpus.pk)

    def answer(self, source: Source, options: DistributionOptions) -> dict[str, Any]:
        result = distribution(source, options)
        lines = same_hits(self.address_of(options)).at("concordance", self.corpus.name).but(sample=None)
        description = f"{result.search.title} by {result.field}"
        if points := result.points:
            check_length(len(points))
            lines_of = {each.value: lines.but(where=options.only(result.field, each.span)) for each in points}
            return {"result": result, "picture": draw_series(points, description), "lines_of": lines_of}
        bars, lines_of = [], {}
        for share in result.main_values():
            label = share.value or "(none)"
            title = f"{label}: {share.hits:,} hits in {share.tokens:,} tokens"
            bars.append(Bar(label, share.per_million, f"{share.per_million:,.1f}", title))
            if share.value and result.field != BY_TEXT:
                lines_of[share.value] = lines.but(where=options.only(result.field, share.value))
        picture = bar_chart(
            bars, "hits per million tokens", description, 620, (result.per_million, "overall")
        )
        return {"result": result, "picture": picture, "lines_of": lines_of}


class RulesPage(QueryPage):
    moves = False  # They stand below a line's tree.


class SentencePage(QueryPage):
    moves = False  # It opens below its line.

    def is_filled_in(self, given: Mapping[str, Any]) -> bool:
        return True

    def answer(self, source: Source, options: SentenceOptions) -> dict[str, Any]:
        result, widest = sentence_in_full(source, options), widest_context(bound_of(source))
        return {"result": result, "placed": placed_tree(result.tokens), "widest": widest}


@corpus_view()
def examples(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    options = ExampleOptions.of(request.GET)
    context = {"options": options, "hits": same_hits(requested(request))}
    source, best = Source.of(corpus, options, request.user), ConcordanceOptions(**vars(options))
    return show(request, "concordance/examples.html", context | _with_lines(source, best))


@corpus_view()
def count(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    try:
        options = HitOptions.of(request.GET)
        searched = search(Source.of(corpus, options).tables, options)
        return show(request, "concordance/count.html", {"search": searched})
    except UserError as problem:
        return show(request, "concordance/count.html", {}, problem)
