"""Answers that may be as long as a whole dictionary."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.middleware.csrf import get_token
from django.template.backends.utils import csrf_input
from django.template.loader import get_template

from collocations.entries.keys import as_json

WHOLE_BYTES = 1 << 20


def streamed(pieces: Iterable[bytes], content_type: str | None = None) -> HttpResponseBase:
    """A short answer is sent whole, and a long one while it is being written."""
    rest, start = iter(pieces), bytearray()
    for piece in rest:
        start += piece
        if len(start) > WHOLE_BYTES:
            return StreamingHttpResponse(chain([bytes(start)], rest), content_type)
    return HttpResponse(bytes(start), content_type)


def streamed_array(values: Iterable[Any]) -> HttpResponseBase:
    items = (b"," * bool(number) + as_json(value) for number, value in enumerate(values))
    return streamed(chain([b"["], items, [b"]"]), "application/json")


def streamed_page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponseBase:
    """Django's `render` would hold the whole page in memory."""
    found: Any = get_template(name)
    context |= {"request": request, "csrf_input": csrf_input(request), "csrf_token": get_token(request)}
    for processor in found.backend.template_context_processors:
        context |= processor(request)
    return streamed(piece.encode() for piece in found.template.generate(context))
