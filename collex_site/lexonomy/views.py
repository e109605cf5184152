"""Lexonomy's requests. It cannot show an HTTP error, so every failure is a 200 with `error`."""

import base64
from contextlib import suppress

from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from collex_site.accounts import tokens
from collex_site.lexonomy.answers import CALLS, Call, harmless
from collex_site.lexonomy.links import page_options
from corpora.base.errors import NotFound, UserError
from corpora.base.options import Options
from corpora.library.access import Visitor, corpus_for, visible_corpora
from corpora.parsers.language_codes import languages
from corpora.web.addresses import address
from corpora.web.api.routes import json_response

_PAGES = {"wordsketch": "sketch", "thesaurus": "thesaurus", "concordance": "concordance"}


class _Link(Options):
    corpname: str = ""
    page: str = ""


def _caller(request: HttpRequest, given: Call) -> Visitor:
    """The key alone says who calls. Without one, public corpora can be read."""
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            key = base64.b64decode(key).decode().rpartition(":")[2]
    if not (key := given.api_key or key.strip()):
        return AnonymousUser()
    if user := tokens.holder(key):
        return user
    raise UserError("This API key is mistyped or revoked. Make one in Collex, under “API tokens”.")


@require_safe
@never_cache
def call(request: HttpRequest, name: str) -> HttpResponse:
    try:
        given = Call.of(request.GET)
        corpus = corpus_for(caller := _caller(request, given), given.corpname)
        if name not in CALLS:
            raise UserError(f"Collex answers only these calls: {', '.join(CALLS)}.")
        return json_response(CALLS[name](corpus, given, caller))
    except (UserError, NotFound) as problem:
        return json_response({"error": harmless(str(problem))})


@require_safe
@never_cache
def corpora(request: HttpRequest) -> HttpResponse:
    try:
        visible = visible_corpora(_caller(request, Call.of(request.GET))).order_by("name")
    except UserError as problem:
        return json_response({"error": str(problem), "data": []})
    listed = [
        {
            "corpname": corpus.name,
            "name": harmless(corpus.title),
            "language_name": languages().get(corpus.language, corpus.language),
            "sizes": {"tokencount": corpus.version.tokens},
        }
        for corpus in visible
        if corpus.version
    ]
    return json_response({"data": listed})


@require_safe
def open_page(request: HttpRequest) -> HttpResponse:
    """Where js/lexonomy.js sends a link such as /#wordsketch?corpname=news&lemma=rain."""
    link = _Link.of(request.GET)
    if (page := _PAGES.get(link.page)) is None:
        raise NotFound
    try:
        corpus = corpus_for(request.user, link.corpname)
    except NotFound:
        if request.user.is_authenticated:
            raise
        return redirect_to_login(request.get_full_path())
    return redirect(str(address(page, corpus.name, **page_options(corpus, page, request.GET.dict()))))
