"""One HTTP request, through the guard, within a size and a time."""

import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from urllib.parse import urlsplit

import certifi
from urllib3.connection import HTTPConnection
from urllib3.exceptions import DecodeError, HTTPError

from corpora.base import limits
from corpora.harvest.guard import PORTS, Guard, Refused, origin_of
from corpora.readers.items import size_in_words

TOO_SLOW = "The site took too long to answer."


class Later(Refused):
    """It may work after so many `seconds`."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True)
class Response:
    url: str  # after any redirects
    status: int
    headers: Mapping[str, str]  # whose names ignore case
    body: bytes


@cache
def _tls() -> ssl.SSLContext:
    """It trusts the system's authorities too, which may have signed for the intranet."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def request(guard: Guard, url: str, headers: Mapping[str, str], seconds: float) -> Response:
    """`url` is normal. No failure quotes the request or the answer, since either may hold a key."""
    parts, deadline = urlsplit(url), time.monotonic() + seconds
    try:
        line = guard.connect(parts.hostname or "", parts.port or PORTS[parts.scheme], seconds)
        # A socket's own time-out starts again with each byte that drips in.
        with line, line.dup() as handle:
            line.settimeout(seconds)
            (timer := threading.Timer(deadline - time.monotonic(), _cut, [handle])).start()
            try:
                response = _exchange(line, url, headers, seconds)
            finally:
                timer.cancel()
    except ssl.SSLCertVerificationError:
        raise Refused("The site's certificate is not valid.") from None
    except DecodeError:
        raise Refused("The page is packed wrongly.") from None
    except (socket.gaierror, UnicodeError):
        raise Later("There is no such site, or this server has no way to the internet.") from None
    except (OSError, HTTPError, HTTPException, ValueError):
        raise Later(TOO_SLOW if time.monotonic() >= deadline else "The site did not answer.") from None
    if time.monotonic() >= deadline:  # A body without a stated length just seems to end.
        raise Later(TOO_SLOW)
    return response


def _cut(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


def _exchange(line: socket.socket, url: str, headers: Mapping[str, str], seconds: float) -> Response:
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.hostname or "", timeout=seconds)) as connection:
        is_secure = parts.scheme == "https"
        connection.sock = _tls().wrap_socket(line, server_hostname=parts.hostname) if is_secure else line
        sent = {"Host": parts.netloc, "Accept-Encoding": "gzip", "Connection": "close", **headers}
        connection.request("GET", url.removeprefix(origin_of(url)), headers=sent, preload_content=False)
        with connection.getresponse() as answer:
            body = bytearray()
            # urllib3 unpacks no more than is asked for.
            for piece in answer.stream(1 << 16) if answer.status == 200 else ():
                body += piece
                if len(body) > limits.WEB_PAGE_BYTES:
                    raise Refused(f"The page is larger than {size_in_words(limits.WEB_PAGE_BYTES)}.")
            return Response(url, answer.status, answer.headers, bytes(body))
