"""What all parts of the API share."""

from typing import Any

import orjson
from django.http import HttpResponse


def json_response(value: Any, status: int = 200) -> HttpResponse:
    """Results are dataclasses already. Validating them again would take longer than computing them."""
    return HttpResponse(orjson.dumps(value), content_type="application/json", status=status)
