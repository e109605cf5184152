"""Tells visitors apart, and charges each request to its visitor's budget."""

import ipaddress
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from corpora.library.budget import Meter


def address_of(request: HttpRequest) -> str:
    # Only the last entry is the proxy's own word; the client can write the others.
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "") if settings.BEHIND_TLS_PROXY else ""
    return _network((forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", ""))[:64])


def _network(address: str) -> str:
    """With IPv6, one machine may choose among all the addresses of its /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Metering:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        meter = Meter(partial(address_of, request))
        with meter.running():
            response = self._get_response(request)
        if meter.budget and isinstance(response, StreamingHttpResponse):
            response.streaming_content = _metered(iter(response), meter)
        return response


def _metered(pieces: Iterator[Any], meter: Meter) -> Iterator[bytes]:
    """A download does its work while it is being sent."""
    while True:
        with meter.running():
            piece = next(pieces, None)
        if piece is None:
            return
        yield piece
