"""Version 1 of the API. Every failure is answered with `{"detail": "the cause and the remedy"}`."""

from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.openapi.schema import OpenAPISchema

from collex_site import error_pages
from collex_site.accounts import api as accounts
from collex_site.accounts.api_callers import unauthorized
from collocations.databases.tables import NotBuilt
from collocations.queries.words.lookup import UnknownWord
from collocations.queries.words.pairs import NoSuchPair
from collocations.web.api import (
    databases,
    example_settings,
    lab,
    publishing,
    queries,
    saved_views,
    sketch,
    slices,
    teaching,
    web_sketch,
)
from collocations.web.api.entries import deciding, editions, entries, headwords, style, terms
from corpora.base.errors import Forbidden, NotFound, Stale, UserError
from corpora.base.options import in_words
from corpora.library.budget import OverBudget
from corpora.store.patience import BeingPrepared
from corpora.web.api import corrections, harvests, managing, metadata, sharing, texts
from corpora.web.api.routes import json_response


class Api(NinjaAPI):
    FAILURES = {
        400: "The request is wrong.",
        401: "The token is missing, mistyped or revoked.",
        403: "Your role does not allow this.",
        404: "There is no such thing, or it is private.",
        409: "The database is not built yet, or someone else has changed this meanwhile.",
        429: "Without a token, you have asked for too much work. Retry-After gives the seconds to wait.",
    }

    def get_openapi_schema(self, **arguments: Any) -> OpenAPISchema:
        return self._description

    @cached_property
    def _description(self) -> OpenAPISchema:
        """Tokens and failures are handled in one place for all routes, so they are described here."""
        description = super().get_openapi_schema()
        problem = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}
        description["components"]["schemas"]["Failure"] = problem
        description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"token": []}, {}]  # A public corpus can be read without one.
        for operations in description["paths"].values():
            for operation in operations.values():
                for status, meaning in self.FAILURES.items():
                    operation["responses"].setdefault(status, {"description": meaning, "content": content})
        return description


api = Api(title="Collex", version="1", urls_namespace="api", docs_url=None)
api.add_router("", queries.router)
# Routes are tried in order, and the sketch is asked most.
_SECTIONS = (
    sketch,
    managing,
    texts,
    saved_views,
    slices,
    databases,
    example_settings,
    lab,
    corrections,
    sharing,
    harvests,
    teaching,
    publishing,
    web_sketch,
)
for _section in (*_SECTIONS, metadata, accounts, deciding, editions, entries, headwords, style, terms):
    api.add_router("", _section.routes.router)

_STATUS = {
    Http404: 404,
    NotFound: 404,
    Forbidden: 403,
    UnknownWord: 404,
    NoSuchPair: 404,
    NotBuilt: 409,
    Stale: 409,
    UserError: 400,
}


def _refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
    if status == 403 and not request.user.is_authenticated:
        return unauthorized("This takes an account. Send your token as Authorization: Bearer TOKEN.")
    more = {"suggestions": error.suggestions} if isinstance(error, UnknownWord) else {}
    current = {"current": error.current} if isinstance(error, Stale) else {}
    detail = str(error).encode(errors="replace").decode()  # It may quote half a surrogate pair.
    return json_response({"detail": detail, **more, **current}, status)


for _kind in _STATUS:
    api.add_exception_handler(_kind, _refuse)
api.exception_handler(OverBudget)(error_pages.over_budget)
api.exception_handler(BeingPrepared)(error_pages.being_prepared)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return json_response({"detail": in_words(error.errors)}, 400)
