"""Corpora in the API."""

from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from ninja import Router

from corpora.access import visible_corpora
from corpora.catalogue import Summary, summaries

router = Router(tags=["corpora"])


def json_response(value: Any, status: int = 200) -> HttpResponse:
    """Results are dataclasses already. Validating them again would take longer than computing them."""
    return HttpResponse(orjson.dumps(value), content_type="application/json", status=status)


@router.get("/corpora", response=list[Summary])
def list_corpora(request: HttpRequest) -> HttpResponse:
    """The corpora that you may read."""
    return json_response(summaries(visible_corpora(request.user)))
