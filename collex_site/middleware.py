"""What holds for every request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from collex_site import error_pages
from collex_site.accounts import api_callers
from corpora import limits
from corpora.jobs.running import has_room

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
LARGEST_ANONYMOUS_BODY = 2**20

View = Callable[[HttpRequest], HttpResponse]


def guard(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = _refusal(request) or get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return respond


def _refusal(request: HttpRequest) -> HttpResponse | None:
    if "\0" in request.path:  # PostgreSQL refuses to look for it.
        return error_pages.not_found(request)
    length = request.META.get("CONTENT_LENGTH") or ""
    size = int(length) if length.isdecimal() else 0
    if size > limits.UPLOAD_BYTES:
        return error_pages.too_large(request)
    if request.path.startswith("/api/") and (refusal := api_callers.identify(request)):
        return refusal
    # The CSRF check writes a whole upload to disk before any view asks who sent it.
    if size > LARGEST_ANONYMOUS_BODY and not request.user.is_authenticated:
        return error_pages.forbidden(request)
    if size > LARGEST_ANONYMOUS_BODY and request.content_type == "multipart/form-data" and not has_room(size):
        return error_pages.no_room(request)
    return None
