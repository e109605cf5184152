"""Answers that the pages around the sketch share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_vary_headers

from corpora.base.errors import UserError
from corpora.models import Corpus

CorpusView = Callable[..., HttpResponseBase]


def wants_part(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers and "HX-History-Restore-Request" not in request.headers


def page_or_part(
    request: HttpRequest, page: str, part: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """htmx gets the template `part`, and a browser gets the whole `page`, at the same address."""
    response = render(request, part if wants_part(request) else page, context, status=status)
    patch_vary_headers(response, ["HX-Request"])
    return response


def panel(
    request: HttpRequest, corpus: Corpus, title: str, part: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """For a link with `data-panel`."""
    context = {"corpus": corpus, "title": title, "part": part} | context
    return page_or_part(request, "parts/panel_page.html", part, context, status)


def explains_problems(view: CorpusView) -> CorpusView:
    """Shows a `UserError` in place of the view's answer. It goes below `corpus_view`."""

    @wraps(view)
    def explained(request: HttpRequest, corpus: Corpus, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, corpus, **arguments)
        except UserError as problem:
            return panel(request, corpus, "Not possible", "parts/problem.html", {"problem": problem}, 400)

    return explained
