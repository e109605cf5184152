"""A connection to a client that may be slow, or may have stopped."""

import errno
import select
import socket
import struct
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any, TypeVar

from gunicorn.http.errors import LimitRequestLine, ParseException

from corpora.base import limits

T = TypeVar("T")

# Nearly every wait is shorter, and is not worth stepping aside for.
_BRIEF_SECONDS = 0.05
# The system reports room to write only once there is much of it. A slow reader makes a little at a time.
_SECONDS_BETWEEN_TRIES = 1
_SECONDS_TO_SKIP = 10
# Up to here Collex answers itself, and can say that an address is too long.
HEAD_BYTES = 10 * limits.ADDRESS_CHARACTERS


class Client(socket.socket):
    """It waits as long as bytes keep moving, and does so within `step_aside()`."""

    step_aside: Callable[["Client"], AbstractContextManager[None]]
    head_bytes: int | None = None  # of the request so far, while its head is being read
    _is_dropped = False

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        data = self._patiently(partial(super().recv, size, flags | socket.MSG_DONTWAIT), select.POLLIN)
        if self.head_bytes is not None:
            self.head_bytes += len(data)
            if self.head_bytes > HEAD_BYTES:
                self.head_bytes = None
                raise LimitRequestLine(limits.ADDRESS_TOO_LONG)
        return data

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        rest = memoryview(data)
        while rest:
            send = partial(self.send, rest, flags | socket.MSG_DONTWAIT)
            rest = rest[self._patiently(send, select.POLLOUT) :]

    def _patiently(self, move: Callable[[], T], event: int) -> T:
        if (seconds := self.gettimeout()) is None:
            with suppress(BlockingIOError):
                return move()
        poller = select.poll()
        poller.register(self, event)
        if poller.poll(_BRIEF_SECONDS * 1000):
            return move()
        deadline = time.monotonic() + (limits.STALLED_SECONDS if seconds is None else seconds)
        with self.step_aside(self):
            while time.monotonic() < deadline:
                is_ready = poller.poll(_SECONDS_BETWEEN_TRIES * 1000)
                if self._is_dropped:
                    break
                if is_ready or seconds is None:
                    with suppress(BlockingIOError):
                        return move()
        self.drop()
        raise ConnectionResetError(errno.ECONNRESET, "The client has stalled")

    def drop(self) -> None:
        """Any thread may call it."""
        self._is_dropped = True
        with suppress(OSError):
            # Else the system would keep what is unsent for minutes.
            self.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.shutdown(socket.SHUT_RDWR)

    def hang_up(self) -> None:
        """A client that is still sending would see a lost connection, and not the answer that refuses it."""
        self.head_bytes = None
        with suppress(OSError):
            self.shutdown(socket.SHUT_WR)
            skip(self.recv)
            self.shutdown(socket.SHUT_RD)


def skip(read: Callable[[int], bytes]) -> bool:
    """Tells whether the end came soon enough."""
    deadline = time.monotonic() + _SECONDS_TO_SKIP
    with suppress(OSError, ParseException):
        while time.monotonic() < deadline:
            if not read(1 << 16):
                return True
    return False
