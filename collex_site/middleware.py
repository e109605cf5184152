"""What holds for every request."""

from collections.abc import Callable
from contextlib import nullcontext

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from collex_site import bodies, error_pages
from collex_site.accounts import api_callers
from corpora.base import limits
from corpora.base.errors import Forbidden, NotFound
from corpora.library.budget import OverBudget
from corpora.store.patience import BeingPrepared, impatient

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'self'",
        "img-src 'self' data: blob:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


class Guard:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # What changes something cannot simply be sent again.
        with impatient() if request.method == "GET" else nullcontext():
            response = _refusal(request) or self._get_response(request)
        if "HX-Request" in request.headers and response.get("Location", "").startswith(reverse("login")):
            response = error_pages.signed_out(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        if response.get("Content-Type", "").startswith("text/html"):
            response.headers.setdefault("Cache-Control", "no-store")  # Back must show the present state.
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        match error:
            case NotFound():
                return error_pages.not_found(request)
            case Forbidden():
                return error_pages.forbidden(request, error)
            case OverBudget():
                return error_pages.over_budget(request, error)
            case BeingPrepared():
                return error_pages.being_prepared(request)
        return None


def _refusal(request: HttpRequest) -> HttpResponse | None:
    if "\0" in request.path:  # PostgreSQL refuses to look for it.
        return error_pages.not_found(request)
    if len(request.path) + len(request.META.get("QUERY_STRING", "")) > limits.ADDRESS_CHARACTERS:
        return error_pages.address_too_long(request)
    if request.path.startswith("/api/"):
        return api_callers.identify(request) or bodies.admit(request) or api_callers.check_cookie(request)
    return bodies.admit(request)
