"""Breaks off the matcher. A thread cannot be stopped, but it can watch itself."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def watched(check: Callable[[], None]) -> Iterator[None]:
    """`check` runs at each of the matcher's calls, and raises once its time is up."""

    def watch(frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and frame.f_globals.get("__package__") == __package__:
            check()

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)
