"""Lets a request through only with an account, or with a role in a corpus."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from corpora.base.errors import Forbidden, UserError
from corpora.library.access import corpus_for, role_of
from corpora.models import Corpus, Role
from corpora.web.frame import View, show, telling_failure

READING, SENDING, WITH_FORM = ("GET", "HEAD"), ("POST",), ("GET", "HEAD", "POST")


def writer(request: HttpRequest) -> User:
    """Who asks for something that takes an account."""
    if not request.user.is_authenticated:
        raise Forbidden
    return request.user


def check_administrator(request: HttpRequest) -> None:
    if not request.user.is_superuser:
        raise Forbidden("This takes an administrator.")


def may_edit(request: HttpRequest, corpus: Corpus) -> bool:
    return (role_of(request.user, corpus) or 0) >= Role.EDITOR


def corpus_view(role: Role = Role.READER, methods: Sequence[str] = READING) -> Callable[[View], View]:
    """Turns the URL's `corpus` from a name into the corpus, for those who hold `role`.

    A `UserError` that the view lets through is shown in place of its answer.
    """

    def decorate(view: View) -> View:
        @require_http_methods(methods)
        @wraps(view)
        def checked(request: HttpRequest, corpus: str, **arguments: Any) -> HttpResponseBase:
            try:
                vars(request)["corpus"] = found = corpus_for(request.user, corpus, role)
            except Forbidden:
                if request.user.is_authenticated:
                    raise
                return redirect_to_login(request.get_full_path())
            try:
                return view(request, found, **arguments)
            except UserError as problem:
                return show(request, "not_possible.html", {}, problem)

        return checked

    return decorate


def corpus_button(role: Role, then: str) -> Callable[[Callable[..., str | None]], View]:
    """For a button with nothing typed to keep. The page `then` shows the view's sentence, or its failure."""

    def decorate(view: Callable[..., str | None]) -> View:
        @corpus_view(role, SENDING)
        @wraps(view)
        def pressed(request: HttpRequest, corpus: Corpus, **arguments: Any) -> HttpResponseBase:
            with telling_failure(request):
                if outcome := view(request, corpus, **arguments):
                    messages.success(request, outcome)
            return redirect(then, corpus.name)

        return pressed

    return decorate
