"""What all parts of the API share."""

from typing import Any

import orjson
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from corpora.base.errors import Forbidden


def json_response(value: Any, status: int = 200) -> HttpResponse:
    """Results are dataclasses already. Validating them again would take longer than computing them."""
    return HttpResponse(orjson.dumps(value), content_type="application/json", status=status)


def writer(request: HttpRequest) -> User:
    """Who asks for something that takes an account."""
    if not request.user.is_authenticated:
        raise Forbidden
    return request.user
