"""However many learners there are, the team's requests do not queue behind theirs."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

LEARNERS_PATHS = ("/dictionaries/", "/api/v1/dictionaries/", "/look-up/", "/practice/", "/exercises/")
QUICK_SECONDS = 0.3  # Learners wait for the team's requests that are under way, but not for a slow one.


class Precedence:
    """Of one process. A request enters before it takes its turn, and leaves while it waits for its client."""

    def __init__(self) -> None:
        self._learner = (
            threading.Lock()
        )  # Threads share the interpreter, so a second would only slow the team.
        self._team: dict[int, float] = {}  # by thread, when it began to work
        self._changed = threading.Condition()

    def enter(self, path: str) -> None:
        if not path.startswith(LEARNERS_PATHS):
            with self._changed:
                self._team[threading.get_ident()] = time.monotonic()
            return
        self._learner.acquire()
        with self._changed:
            if ahead := set(self._team.items()):
                seconds = max(self._team.values()) + QUICK_SECONDS - time.monotonic()
                self._changed.wait_for(lambda: ahead.isdisjoint(self._team.items()), seconds)

    def leave(self, path: str) -> None:
        if path.startswith(LEARNERS_PATHS):
            self._learner.release()
            return
        with self._changed:
            del self._team[threading.get_ident()]
            self._changed.notify_all()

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
