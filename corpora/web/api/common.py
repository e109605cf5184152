"""What all parts of the API share."""

from typing import Any

import orjson
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse


def json_response(value: Any, status: int = 200) -> HttpResponse:
    """Results are dataclasses already. Validating them again would take longer than computing them."""
    return HttpResponse(orjson.dumps(value), content_type="application/json", status=status)


def writer(request: HttpRequest) -> User:
    """Who asks for something that takes an account."""
    if not request.user.is_authenticated:
        raise PermissionDenied
    return request.user
