"""However many learners there are, the team's requests do not queue behind theirs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# In each lane, one request works at a time. So reading a dictionary does not wait for the corpus either.
LANES = (("/dictionaries/", "/api/v1/dictionaries/", "/exercises/"), ("/look-up/", "/practice/"))
YIELDING_SECONDS = 0.03  # at most, so that a busy team does not shut learners out


class Precedence:
    """Of one process. A request enters before it takes its turn, and leaves while it waits for its client."""

    def __init__(self) -> None:
        self._lanes = {prefixes: threading.Lock() for prefixes in LANES}
        self._team_at_work, self._changed = 0, threading.Condition()

    def _lane(self, path: str) -> "threading.Lock | None":
        return next((lane for prefixes, lane in self._lanes.items() if path.startswith(prefixes)), None)

    def enter(self, path: str) -> None:
        if lane := self._lane(path):
            lane.acquire()
        with self._changed:
            if lane:
                self._changed.wait_for(lambda: not self._team_at_work, YIELDING_SECONDS)
            else:
                self._team_at_work += 1

    def leave(self, path: str) -> None:
        if lane := self._lane(path):
            return lane.release()
        with self._changed:
            self._team_at_work -= 1
            return self._changed.notify_all()

    @contextmanager
    def entered(self, path: str) -> Iterator[None]:
        self.enter(path)
        try:
            yield
        finally:
            self.leave(path)

    @contextmanager
    def left(self, path: str) -> Iterator[None]:
        self.leave(path)
        try:
            yield
        finally:
            self.enter(path)
