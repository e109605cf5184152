"""What all parts of the API share."""

from typing import Any

import orjson
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja.utils import check_csrf


def json_response(value: Any, status: int = 200) -> HttpResponse:
    """Results are dataclasses already. Validating them again would take longer than computing them."""
    return HttpResponse(orjson.dumps(value), content_type="application/json", status=status)


def writer(request: HttpRequest) -> User:
    """Who asks for a change. Another site can make a browser send its cookies, but no token."""
    if not request.user.is_authenticated:
        raise PermissionDenied("Sign in, or send your token as Authorization: Bearer TOKEN.")
    if not request.headers.get("Authorization", "").lower().startswith("bearer ") and check_csrf(request):
        raise PermissionDenied(
            "A request with a session cookie needs its CSRF token. Scripts use an API token."
        )
    return request.user
