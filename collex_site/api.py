"""Version 1 of the API. Every failure is answered with `{"detail": "the cause and the remedy"}`."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError

from collocations.databases import EditConflict
from collocations.sketches.lookup import UnknownWord
from collocations.sketches.rows import NoSuchPair
from collocations.tables import NotBuilt
from corpora.api import json_response
from corpora.errors import UserError

# The stock documentation page loads its scripts from a CDN.
api = NinjaAPI(title="Collex", version="1", urls_namespace="api", docs_url=None)
api.add_router("", "corpora.api_managing.router")
api.add_router("", "corpora.api_texts.router")
api.add_router("", "collocations.api.router")
api.add_router("", "collocations.saved_views.api.router")
api.add_router("", "collocations.editor.api.router")
api.add_router("", "collocations.comparing.api.router")
api.add_router("", "collocations.evidence.api.router")

_STATUS = {
    Http404: 404,
    PermissionDenied: 403,
    UnknownWord: 404,
    NoSuchPair: 404,
    NotBuilt: 409,
    EditConflict: 409,
    UserError: 400,
}


def _refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
    more = {"suggestions": error.suggestions} if isinstance(error, UnknownWord) else {}
    return json_response({"detail": str(error)} | more, status)


for _kind in _STATUS:
    api.add_exception_handler(_kind, _refuse)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    causes = (f"{cause['loc'][-1]}: {cause['msg'].removeprefix('Value error, ')}" for cause in error.errors)
    return json_response({"detail": f"{'. '.join(causes)}."}, 400)
