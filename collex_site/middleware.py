"""What holds for every request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from collex_site import bodies, error_pages
from collex_site.accounts import api_callers
from corpora.base import limits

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

View = Callable[[HttpRequest], HttpResponse]


def guard(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = _refusal(request) or get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        if response.get("Content-Type", "").startswith("text/html"):
            response.headers.setdefault("Cache-Control", "no-store")  # Back must show the present state.
        return response

    return respond


def _refusal(request: HttpRequest) -> HttpResponse | None:
    if "\0" in request.path:  # PostgreSQL refuses to look for it.
        return error_pages.not_found(request)
    if len(request.path) + len(request.META.get("QUERY_STRING", "")) > limits.ADDRESS_CHARACTERS:
        return error_pages.address_too_long(request)
    if request.path.startswith("/api/"):
        return api_callers.identify(request) or bodies.admit(request) or api_callers.check_cookie(request)
    return bodies.admit(request)
