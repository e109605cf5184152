"""Lets a request through only with an account, or with a role in a corpus."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase

from corpora.base.errors import Forbidden
from corpora.library.access import corpus_for, role_of
from corpora.models import Corpus, Role
from corpora.web.frame import View


def writer(request: HttpRequest) -> User:
    """Who asks for something that takes an account."""
    if not request.user.is_authenticated:
        raise Forbidden
    return request.user


def may_edit(request: HttpRequest, corpus: Corpus) -> bool:
    return (role_of(request.user, corpus) or 0) >= Role.EDITOR


def corpus_view(role: Role = Role.READER) -> Callable[[View], View]:
    """Turns the URL's `corpus` from a name into the corpus, for those who hold `role`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, corpus: str, **arguments: Any) -> HttpResponseBase:
            try:
                found = corpus_for(request.user, corpus, role)
            except Forbidden:
                if request.user.is_authenticated:
                    raise
                return redirect_to_login(request.get_full_path())
            return view(request, found, **arguments)

        checked.required_role = role  # type: ignore[attr-defined]
        return checked

    return decorate
