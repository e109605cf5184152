"""Answers that may be as long as a whole dictionary."""

from collections.abc import Iterable
from itertools import chain

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse

WHOLE_BYTES = 1 << 20


def streamed(pieces: Iterable[bytes], content_type: str | None = None) -> HttpResponseBase:
    """A short answer is sent whole, and a long one while it is being written."""
    rest, start = iter(pieces), bytearray()
    for piece in rest:
        start += piece
        if len(start) > WHOLE_BYTES:
            return StreamingHttpResponse(chain([bytes(start)], rest), content_type)
    return HttpResponse(bytes(start), content_type)
