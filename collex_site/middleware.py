"""What holds for every request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from collex_site import error_pages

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
        if "\0" in request.path:  # PostgreSQL refuses to look for it.
            response = error_pages.not_found(request)
        elif _is_anonymous_upload(request):
            response = error_pages.forbidden(request)
        else:
            response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return respond


def _is_anonymous_upload(request: HttpRequest) -> bool:
    """The CSRF check writes a whole upload to disk before any view asks who sent it.

    The API makes no such check, and looks at its token first.
    """
    length = request.META.get("CONTENT_LENGTH") or ""
    return (
        length.isdecimal()
        and int(length) > LARGEST_ANONYMOUS_BODY
        and not request.path.startswith("/api/")
        and not request.user.is_authenticated
    )
