"""The word-sketch page, its search box and the panel behind a score."""

import pkgutil
from dataclasses import asdict
from typing import Any, get_args
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.utils.encoding import escape_uri_path
from django.views.decorators.http import require_safe

from collocations.databases.tables import NotBuilt, built_databases, open_tables
from collocations.queries.candidates import usable
from collocations.queries.options import RowOptions, SketchOptions, Sort
from collocations.queries.sketch.lookup import UnknownWord, completions, frequent_words
from collocations.queries.sketch.rows import pair_scores
from collocations.queries.sketch.sketch import word_sketch
from collocations.saved_views.reading import SETTINGS, Viewing
from collocations.scoring import measures
from collocations.web.pages.measure_menu import measure_fields
from collocations.web.pages.responses import explains_problems, page_or_part, panel, wants_part
from collocations.web.pages.sketch_view import MOST_ROWS, SketchView
from corpora.base.errors import UserError
from corpora.base.tags import tag_name
from corpora.models import Corpus
from corpora.web.access import corpus_view

# Functions through which other features add to a `SketchView`, in this order.
ADDITIONS: list[str] = [
    "collocations.web.pages.sketch_links:link_rows",
    "collocations.web.pages.groups:group_rows",
    "collocations.web.pages.wording_additions:add_to_sketch",
    "collocations.web.pages.decision_controls:add_to_sketch",
    # "package.module:function",
]


def _options(request: HttpRequest) -> SketchOptions:
    given = request.GET.dict()
    return SketchOptions.of(given | {"word": given.get("word") or " "})


@require_safe
@corpus_view()
def sketch(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    defaults = SketchOptions(word="")
    context: dict[str, Any] = {
        "corpus": corpus,
        "options": defaults,
        "title": f"Word sketch · {corpus.title}",
    }
    status, address = 200, ""
    try:
        context["viewing"] = viewing = Viewing.of(corpus, request.GET.dict())
        context["options"] = options = viewing.options
        if "whole" in request.GET:
            request.GET = _shortened(request, viewing)
            address = f"{escape_uri_path(request.path)}?{request.GET.urlencode()}"
        if options.top > MOST_ROWS:
            raise UserError(
                f"A page shows up to {MOST_ROWS:,} rows per column. Ask for fewer, or download the sketch."
            )
        tables = open_tables(corpus, options.database)
        if options.word:
            found = word_sketch(tables, options)
            hidden = viewing.arrange(found, tables)
            context["view"] = view = SketchView(request, corpus, tables, found, viewing, hidden)
            context["title"] = f"{view.sketch.word} · {corpus.title}"
            for addition in ADDITIONS:
                pkgutil.resolve_name(addition)(view)
        else:
            context["frequent_words"] = frequent_words(tables, options.unit)
    except UserError as problem:
        # A word that the corpus lacks is an answer, and so is "not yet".
        context["problem"], status = problem, 200 if isinstance(problem, UnknownWord | NotBuilt) else 400
    if not wants_part(request):
        context |= _form(corpus, context["options"]) | {"defaults": defaults}
    response = page_or_part(request, "sketch/page.html", "sketch/result.html", context, status)
    if address:
        response["HX-Push-Url"] = address
    return response


def _shortened(request: HttpRequest, viewing: Viewing) -> Any:
    """The form sends every setting. An address needs only those that depart from the view."""
    kept = {key: value for key, value in request.GET.items() if key not in (*SETTINGS, "whole")}
    return QueryDict(urlencode(kept | viewing.short))


def _form(corpus: Corpus, options: SketchOptions) -> dict[str, Any]:
    return measure_fields(corpus, options) | {
        "databases": built_databases(corpus),
        "typical_measure": measures.TYPICAL_MEASURE,
        "sorts": get_args(Sort),
        "most_rows": MOST_ROWS,
    }


@require_safe
@corpus_view()
def complete(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    try:
        options = _options(request)
        words = completions(open_tables(corpus, options.database), options.word, options.unit)
    except UserError:
        words = []  # Submitting the form explains it.
    return JsonResponse([asdict(each) | {"tag": tag_name(each.pos)} for each in words], safe=False)


@require_safe
@corpus_view()
@explains_problems
def scores(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    options = RowOptions.of(request.GET.dict())
    tables = open_tables(corpus, options.database)
    options = usable(options, tables)
    found = pair_scores(tables, options)
    measure, spread = measures.find_measure(options.measure_for(tables.tokens))
    totals = [sum(column) for column in zip(*found.observed, strict=True)]
    context = {
        "scores": found,
        "measure": measure,
        "spread": spread,
        "rows": [
            (list(zip(observed, expected, strict=True)), sum(observed))
            for observed, expected in zip(found.observed, found.expected, strict=True)
        ],
        "totals": [*totals, sum(totals)],
        "measures": [
            (
                each,
                *(
                    f"{found.scores[key + suffix]:,.{each.decimals and each.decimals + 1}f}"
                    for suffix in ("", measures.SPREAD)
                ),
            )
            for key, each in measures.MEASURES.items()
        ],
    }
    return panel(request, corpus, f"{found.base} + {found.collocate}", "sketch/scores.html", context)
