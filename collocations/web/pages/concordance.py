"""The concordance page, with its lines, collocates and spread, and the examples beside the sketch."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from html import escape
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from collocations.databases.tables import NotBuilt, Tables, built_databases, open_tables
from collocations.queries.concordance.bounds import widest_context
from collocations.queries.concordance.collocates import live_collocates
from collocations.queries.concordance.concordance import Concordance, concordance, version_of
from collocations.queries.concordance.hits import WordHits
from collocations.queries.concordance.options import (
    LINES_SHOWN,
    CollocateOptions,
    ConcordanceOptions,
    HitOptions,
    SentenceOptions,
    SpreadOptions,
)
from collocations.queries.concordance.search import Search, search
from collocations.queries.concordance.searched_texts import BY_TEXT, field_names
from collocations.queries.concordance.sentence import sentence_in_full
from collocations.queries.concordance.spread import main_values, spread, spread_picture
from collocations.queries.options import RowOptions
from collocations.queries.sketch.lookup import UnknownWord
from collocations.queries.sketch.rows import find_row
from collocations.scoring.measures import find_measure
from collocations.web.charts.trees import placed_tree
from collocations.web.pages import concordance_additions as additions
from collocations.web.pages.concordance_additions import LineView, PairView
from collocations.web.pages.concordance_lines import Layout, in_context, marked
from collocations.web.pages.measure_menu import measure_menu
from collocations.web.pages.responses import explains_problems, page_or_part, panel, wants_part
from collocations.web.pages.sketch_view import MOST_ROWS as MOST_SHOWN
from corpora.base.errors import UserError
from corpora.base.tags import TAG_NAMES
from corpora.library import metadata
from corpora.library.access import line_bound
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.downloads import table_download

O = TypeVar("O", bound=HitOptions)  # noqa: E741
ORDERS = {
    "examples": "good examples first",
    "corpus": "as in the corpus",
    "left": "by left context",
    "hit": "by the hit",
    "right": "by right context",
}
_NAMES_THE_HITS = {
    "database",
    "unit",
    "q",
    "word",
    "pos",
    "type",
    "collocate",
    "collocate_pos",
    "role",
    "preposition",
    "then",
    "pattern",
}
_NAMES_THE_SPAN = {"near", "near_pos", "span", "left", "right"}


@dataclass
class Asked:
    """A request for one of the page's three views."""

    request: HttpRequest
    corpus: Corpus
    tables: Tables
    options: Any

    @cached_property
    def url(self) -> str:
        return reverse("concordance", args=[self.corpus.name])

    @cached_property
    def bound(self) -> int | None:
        return line_bound(self.request.user, self.corpus)

    def _among(self, names: Any) -> dict[str, Any]:
        return {key: value for key, value in self.options.changed().items() if key in names}

    @cached_property
    def subject(self) -> dict[str, Any]:
        """What the toolbar carries along unseen."""
        return self._among(_NAMES_THE_HITS | (_NAMES_THE_SPAN if self.options.near else set()))

    @cached_property
    def query(self) -> str:
        """Names the same hits for another view."""
        return urlencode(self.subject | self._among({"where", "sample", "seed"}), doseq=True)

    @property
    def download(self) -> str:
        return self.request.GET.get("download", "")


def _options(request: HttpRequest, kind: type[O], **defaults: Any) -> O:
    given = {key: value for key, value in request.GET.items() if value}
    where = [condition for condition in dict.fromkeys(request.GET.getlist("where")) if condition.strip()]
    return kind.of(defaults | given | {"where": where})


View = Callable[[Asked], dict[str, Any] | HttpResponseBase]


def _view(kind: type[HitOptions], tab: str) -> Callable[[View], Callable[..., HttpResponseBase]]:
    """The search form, the heading and the tabs around a view, which gives its context or a download."""

    def decorate(view: View) -> Callable[..., HttpResponseBase]:
        @require_safe
        @corpus_view()
        @wraps(view)
        def respond(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
            context: dict[str, Any] = {
                "corpus": corpus,
                "tab": tab,
                "title": "Concordance",
                "options": kind(),
            }
            status = 200
            try:
                # A search begins in corpus order, which needs no wait for the count.
                first = {"order": "corpus"} if request.GET.get("q") else {}
                context["options"] = options = _options(request, kind, **first)
                context["asked"] = asked = Asked(
                    request, corpus, open_tables(corpus, options.database), options
                )
                if (getattr(options, "top", 0) or 0) > MOST_SHOWN:
                    raise UserError(
                        f"A page shows up to {MOST_SHOWN:,} rows. Ask for fewer, or download them."
                    )
                if options.word or options.q.strip():
                    answer = view(asked)
                    if isinstance(answer, HttpResponseBase):
                        return answer
                    context |= answer | _heading(answer["search"], options) | {"part": f"evidence/{tab}.html"}
            except UserError as problem:
                context["problem"], status = (
                    problem,
                    200 if isinstance(problem, UnknownWord | NotBuilt) else 400,
                )
            if not wants_part(request):
                context["databases"] = built_databases(corpus)
            return page_or_part(request, "evidence/page.html", "evidence/result.html", context, status)

        return respond

    return decorate


def _heading(result: Search, options: HitOptions) -> dict[str, Any]:
    found, row, about = result.found, result.row, ""
    if row:
        word = result.title.partition(" + ")[0]
        about = row.type.heading(row.role, word, row.preposition)
    elif isinstance(found, WordHits):
        tags = ", ".join(TAG_NAMES[tag] for tag in dict.fromkeys(found.tables.vocabulary.tags(found.words)))
        about = f"{found.unit}: {tags}"
    return {"title": result.title, "about": about, "counted": _counted(result) if found.is_counted else ""}


def _counted(result: Search) -> str:
    count = result.found.count
    rate = 1e6 * count / max(int(result.tokens().sum()), 1)
    return f"{count:,} hit{'s' * (count != 1)} · {rate:,.{1 if rate >= 1 else 2}f} per million tokens"


def _laid_out(
    asked: Asked, result: Concordance, *, head: bool
) -> tuple[Layout, list[LineView], PairView | None]:
    found, row, options = result.search.found, result.search.row, result.options
    views, pair = [LineView(line) for line in result.lines()], None
    if row or options.then:
        row_options = RowOptions.of(asked.request.GET.dict())
        row = row or find_row(asked.tables, row_options)
        query = urlencode(row_options.changed())
        pair = PairView(
            asked.request,
            asked.corpus,
            asked.tables,
            row_options,
            row,
            found,
            query,
            views,
            head,
            options.then,
        )
        for addition in additions.ADDITIONS:
            pkgutil.resolve_name(addition)(pair)
    named = {"database": options.database, "version": version_of(asked.tables), "type": options.type}
    url = f"{asked.url}/sentence?{urlencode(named | {'phrase': int(found.phrases)})}"
    return Layout(escape(url), asked.corpus.language, found.phrases, result.node_is_base), views, pair


@_view(ConcordanceOptions, "lines")
def lines(asked: Asked) -> dict[str, Any] | HttpResponseBase:
    options = asked.options
    if asked.download:
        return _download_lines(asked)
    top = options.top or LINES_SHOWN
    result = concordance(asked.corpus, asked.tables, options.model_copy(update={"top": top}), asked.bound)
    layout, views, pair = _laid_out(asked, result, head=True)
    usual = "sentences" if options.order == "examples" else "kwic"
    shape = asked.request.GET.get("view") if asked.request.GET.get("view") in ("kwic", "sentences") else usual
    first = (options.page - 1) * top
    return (pair.context if pair else {}) | {
        "search": result.search,
        "result": result,
        "pair": pair,
        "shape": shape,
        "usual_shape": usual,
        "orders": ORDERS.items(),
        "widest_context": widest_context(asked.bound),
        "rows": layout.kwic(views) if shape == "kwic" else layout.sentences(views),
        "range": f"{first + 1:,}–{first + len(views):,}",
    }


def _download_lines(asked: Asked) -> HttpResponseBase:
    result = concordance(asked.corpus, asked.tables, asked.options, asked.bound, whole=True)
    phrases = result.search.found.phrases
    rows = (
        (line.source, line.sentence, *line.parts(phrases, result.node_is_base), line.text, line.score)
        for line in result.lines()
    )
    header = ["source", "sentence", "left", "hit", "right", "text", "example score"]
    sampled = None if result.sample == result.readable else result.sample
    note = " ".join(filter(None, [_sample_note(sampled, result.search), result.cut]))
    return table_download(asked.download, f"concordance {result.search.title}", header, rows, note)


def _sample_note(sample: int | None, result: Search) -> str | None:
    return f"From a random sample of {sample:,} of the {result.found.count:,} hits." if sample else None


@_view(CollocateOptions, "collocates")
def collocates(asked: Asked) -> dict[str, Any] | HttpResponseBase:
    whole = {"top": len(asked.tables.vocabulary), "exact": True}
    options = asked.options.model_copy(update=whole) if asked.download else asked.options
    found = search(asked.tables, options)
    result = live_collocates(found, options)
    if asked.download:
        header = ["word", "pos", "o11", "r1", "c1", "n", "expected", options.measure, "hits read", "hits"]
        read = (result.sample or result.hits, result.hits)
        rows = (
            (i.word, i.pos, i.cofreq, result.r1, i.c1, result.n, i.expected, i.score, *read)
            for i in result.items
        )
        note = _sample_note(result.sample, found)
        return table_download(asked.download, f"collocates {found.title}", header, rows, note)
    span = f"span={options.span}&left={options.left}&right={options.right}"
    url, decimals = (
        escape(f"{asked.url}?{asked.query}&order=corpus&{span}"),
        find_measure(options.measure)[0].decimals,
    )
    html = "".join(
        f'<tr><th><a class="word" href="{url}&amp;near={quote(item.word, safe="")}&amp;near_pos={item.pos}">'
        f"<bdi>{escape(item.word)}</bdi></a> <small>{TAG_NAMES[item.pos]}</small></th>"
        + _numbers(f"{item.cofreq:,}", f"{item.expected:,.2f}", f"{item.c1:,}", f"{item.score:,.{decimals}f}")
        for item in result.items
    )
    return {
        "search": found,
        "result": result,
        "rows": mark_safe(html),
        "measure_menu": measure_menu(options.measure),
    }


def _numbers(*cells: str) -> str:
    return "".join(f'<td class="number">{cell}</td>' for cell in cells) + "</tr>"


@_view(SpreadOptions, "spread")
def spread_view(asked: Asked) -> dict[str, Any] | HttpResponseBase:
    options = asked.options.model_copy(update={"exact": True}) if asked.download else asked.options
    found = search(asked.tables, options)
    result = spread(found, options)
    if asked.download:
        rows = ((each.value, each.hits, each.tokens, each.texts, each.per_million) for each in result.values)
        header = [result.field, "hits", "tokens", "texts", "per million"]
        note = _sample_note(result.sample, found)
        return table_download(asked.download, f"spread {found.title}", header, rows, note)
    others = [each for each in options.where if each.partition("=")[0].strip() != result.field]

    def name(value: str) -> str:
        if not value or result.field == BY_TEXT:
            return f"<bdi>{escape(value) or '(none)'}</bdi>"
        query = urlencode(asked.subject | {"where": [*others, f"{result.field}={value}"]}, doseq=True)
        return f'<a href="{escape(f"{asked.url}?{query}")}"><bdi>{escape(value)}</bdi></a>'

    shown = main_values(result)
    html = "".join(
        f"<tr><th>{name(each.value)}</th>"
        + _numbers(f"{each.hits:,}", f"{each.tokens:,}", f"{each.texts:,}", f"{each.per_million:,.1f}")
        for each in shown
    )
    return {
        "search": found,
        "result": result,
        "shown": len(shown),
        "rows": mark_safe(html),
        "picture": spread_picture(result, found.title),
        "fields": field_names(asked.corpus.pk),
    }


@require_safe
@corpus_view()
@explains_problems
def examples(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """The best sentences of a row or a word, for the panel."""
    # The sketch's own options, such as `top`, travel with a row and mean something else.
    options = ConcordanceOptions.of({name: request.GET.get(name) for name in (*_NAMES_THE_HITS, "page")})
    asked = Asked(request, corpus, open_tables(corpus, options.database), options)
    result = concordance(corpus, asked.tables, options, asked.bound)
    head = options.page == 1 or not wants_part(request)
    layout, views, pair = _laid_out(asked, result, head=head)
    context = (pair.context if pair else {}) | _heading(result.search, options)
    context |= {"asked": asked, "result": result, "pair": pair, "rows": layout.sentences(views)}
    return panel(
        request, corpus, result.search.title, f"evidence/{'panel' if head else 'more'}.html", context
    )


@require_safe
@corpus_view()
@explains_problems
def sentence(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    options = SentenceOptions.of(request.GET.dict())
    widest = widest_context(bound := line_bound(request.user, corpus))
    found = sentence_in_full(open_tables(corpus, options.database), options, bound)
    wider = options.changed() | {"context": min(2 * options.context + 1, widest)}
    context = {
        "sentence": found,
        "placed": placed_tree(found.tokens),
        "text": SafeString(in_context(found.line, marked(found.line))),
        "wider": f"{request.path}?{urlencode(wider)}" if options.context < widest else "",
    }
    return panel(request, corpus, found.line.source, "evidence/sentence.html", context)


@require_safe
@corpus_view()
def count(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """A costly search shows its first lines before it is counted."""
    try:
        options = _options(request, HitOptions)
        return HttpResponse(escape(_counted(search(open_tables(corpus, options.database), options))))
    except UserError as problem:
        return HttpResponse(escape(str(problem)))


@require_safe
@corpus_view()
def filters(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return render(request, "evidence/filters.html", {"fields": metadata.fields(corpus.pk)})
