"""The work that somebody who is not signed in may ask of the server.

A visitor's budget lies in PostgreSQL, as the time at which it will be whole again. A process reads it at
most once a second, and writes what was spent in lumps, so most sketches cost no query.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from cachetools import LRUCache, cached
from django.db import Error
from django.utils.crypto import salted_hmac

from corpora.base import limits, sql
from corpora.base.errors import UserError

_FRESH_SECONDS, _LUMP_SECONDS, _PATIENCE_SECONDS = 1.0, 0.1, 3.0
_UNTIL_FULL = (
    "SELECT extract(epoch FROM full_at - now())::float8 FROM corpora_visitorbudget WHERE visitor = %s"
)
_SPEND = (
    "INSERT INTO corpora_visitorbudget AS budget (visitor, full_at)"
    " VALUES (%(visitor)s, now() + make_interval(secs => %(seconds)s)) ON CONFLICT (visitor)"
    " DO UPDATE SET full_at = greatest(budget.full_at, now()) + make_interval(secs => %(seconds)s)"
)


class OverBudget(UserError):
    def __init__(self, cause: str, wait: float) -> None:
        self.seconds = math.ceil(wait)
        super().__init__(
            f"{cause} Try again in {self.seconds} second{'s' * (self.seconds != 1)}, or sign in. "
            "Programs can send an API token, and the corpus's owner can lift this limit."
        )


class _Budget:
    """What this process knows of one visitor's."""

    def __init__(self, visitor: str) -> None:
        self.turns = threading.Semaphore(limits.VISITOR_REQUESTS_AT_ONCE)
        self._visitor, self._lock = visitor, threading.Lock()
        self._unwritten, self._read_at, self._empty_until = 0.0, -math.inf, -math.inf

    def check(self) -> None:
        if (now := time.monotonic()) - self._read_at >= _FRESH_SECONDS:
            rows = sql.execute(_UNTIL_FULL, [self._visitor], prepare=True)
            from_empty = limits.VISITOR_SECONDS / limits.VISITOR_REFILL
            self._read_at, self._empty_until = now, now + (rows[0][0] if rows else 0) - from_empty
        if now < self._empty_until:
            cause = "Visitors from your network who are not signed in have used up their budget of work."
            raise OverBudget(cause, self._empty_until - now)

    def spend(self, seconds: float) -> None:
        with self._lock:
            self._unwritten += seconds
            if self._unwritten < _LUMP_SECONDS:
                return
            seconds, self._unwritten = self._unwritten, 0
        with suppress(Error):  # The work is done, and its answer is good without the database.
            spent = {"visitor": self._visitor, "seconds": seconds / limits.VISITOR_REFILL}
            sql.execute(_SPEND, spent, prepare=True)
            sql.execute("DELETE FROM corpora_visitorbudget WHERE full_at < now()", prepare=True)
        self._read_at = -math.inf


@cached(LRUCache(10_000), lock=threading.Lock())
def _budget_of(address: str) -> _Budget:
    return _Budget(salted_hmac("visitor", address, algorithm="sha256").hexdigest())


class Meter:
    """Measures the work for one request. It charges nobody until `admit` is called."""

    def __init__(self, address: Callable[[], str]) -> None:
        self.address = address
        self.budget: _Budget | None = None
        self.has_turn = False

    @contextmanager
    def running(self) -> Iterator[None]:
        token, worked, began = _meter.set(self), time.thread_time(), time.monotonic()
        try:
            yield
        finally:
            _meter.reset(token)
            if self.budget and self.has_turn:
                self.budget.turns.release()
                self.has_turn = False
            if self.budget:
                # What PostgreSQL does for a request shows here only as waiting.
                waited = (time.monotonic() - began) / limits.VISITOR_REQUESTS_AT_ONCE
                self.budget.spend(max(time.thread_time() - worked, waited))


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


def admit() -> None:
    """Lets the running request draw on its visitor's budget, or raises OverBudget."""
    if (meter := _meter.get()) is None or meter.budget:
        return
    budget = _budget_of(meter.address())
    budget.check()
    # Work is paid for when it is done, so only a few requests may run on credit.
    if not budget.turns.acquire(timeout=_PATIENCE_SECONDS):
        budget.spend(_PATIENCE_SECONDS)
        raise OverBudget("Too many requests from your network are running at once.", _PATIENCE_SECONDS)
    meter.budget, meter.has_turn = budget, True


def surcharge(seconds: float) -> None:
    """For what is quickly done, but is not to be had in bulk."""
    if (meter := _meter.get()) and meter.budget:
        meter.budget.spend(seconds)
