"""How every page answers: whole or in part, and with its problem if it has one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_vary_headers

from corpora.base.errors import UserError
from corpora.models import Corpus

View = Callable[..., HttpResponseBase]


def wants_part(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers and "HX-History-Restore-Request" not in request.headers


def show(
    request: HttpRequest, template: str, context: dict[str, Any], problem: UserError | None = None
) -> HttpResponse:
    """A script gets only the template's block `result`, and a browser the whole page, at the same address."""
    context = context | {"problem": problem, "in_part": wants_part(request)}
    response = render(request, template, context, status=problem.page_status if problem else 200)
    patch_vary_headers(response, ["HX-Request"])
    return response


def explains_problems(view: View) -> View:
    """Shows a `UserError` in place of the view's answer. It goes below `corpus_view`."""

    @wraps(view)
    def explained(request: HttpRequest, corpus: Corpus, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, corpus, **arguments)
        except UserError as problem:
            return show(request, "not_possible.html", {"corpus": corpus}, problem)

    return explained
