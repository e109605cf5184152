"""A page does not wait for long for a large corpus's cache. A thread makes it, and the page asks again."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar
from uuid import UUID

from django.db import connection

from corpora.models import Version

SECONDS = 1.5  # for all that one request needs
LARGE_TOKENS = 2_000_000

_deadline: ContextVar[float] = ContextVar("deadline", default=0)
_under_way: dict[Hashable, Future[None]] = {}


class BeingPrepared(Exception):
    """This is no `UserError`: it ends the request, and nobody has to put anything right."""


@contextmanager
def impatient() -> Iterator[None]:
    outer = _deadline.set(time.monotonic() + SECONDS)
    try:
        yield
    finally:
        _deadline.reset(outer)


def cannot_wait_for(version: UUID) -> bool:
    # Another thread would not see what this one's transaction has written.
    if not _deadline.get() or connection.in_atomic_block:
        return False
    return Version.objects.filter(key=version, tokens__gt=LARGE_TOKENS).exists()


def in_background(name: Hashable, make: Callable[[], object]) -> None:
    """It returns once `make` has ended, if that is soon enough. A failure goes to the next who asks."""
    mine: Future[None] = Future()

    def run() -> None:
        try:
            with closing(connection):
                make()
        except Exception as error:
            mine.set_exception(error)
        else:
            del _under_way[name]
            mine.set_result(None)

    if (made := _under_way.setdefault(name, mine)) is mine:
        threading.Thread(target=run, name="cache-making", daemon=True).start()
    if not wait([made], max(0, _deadline.get() - time.monotonic())).done:
        raise BeingPrepared
    if made.exception():
        _under_way.pop(name, None)
    made.result()
