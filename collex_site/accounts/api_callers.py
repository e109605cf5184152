"""Who is behind a request to the API. It is settled here, before any route sees the request."""

from django.http import HttpRequest, HttpResponse
from ninja.utils import check_csrf

from collex_site.accounts import tokens
from corpora.web.api.routes import json_response

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


def unauthorized(detail: str) -> HttpResponse:
    response = json_response({"detail": detail}, 401)
    response["WWW-Authenticate"] = "Bearer"
    return response


def _token(request: HttpRequest) -> str | None:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret if scheme.lower() == "bearer" else None


def identify(request: HttpRequest) -> HttpResponse | None:
    """Sets `request.user` from a token, or returns the refusal."""
    if (secret := _token(request)) is not None:
        if (user := tokens.holder(secret)) is None:
            return unauthorized("This token is mistyped or revoked. Make one under “API tokens”.")
        request.user = user
    return None


def check_cookie(request: HttpRequest) -> HttpResponse | None:
    """Another site can make a browser send its cookies, but no token. The check may read the body."""
    may_be_forged = request.method not in _SAFE_METHODS and _token(request) is None
    if may_be_forged and request.user.is_authenticated and check_csrf(request):
        detail = "A request with a session cookie needs its CSRF token. Scripts use an API token."
        return json_response({"detail": detail}, 403)
    return None
