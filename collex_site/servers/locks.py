"""Locks between the processes of one data folder.

The system frees such a lock when its last holder ends, so none is ever stale. A server inherits
one, which then tells whether any of its processes is alive, where a process id might be reused.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from collex_site.folders import private_folder


def open_lock(name: str) -> int:
    return os.open(private_folder("run") / f"{name}.lock", os.O_RDWR | os.O_CREAT, 0o600)


def try_lock(descriptor: int, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_held(name: str) -> bool:
    descriptor = open_lock(name)
    try:
        return not try_lock(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    descriptor = open_lock(name)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        # Closing alone would leave the lock with any child that was forked meanwhile.
        fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Polls closely at first, since every command waits for the database to start and stop."""
    start = time.monotonic()
    while not condition():
        waited = time.monotonic() - start
        if waited > seconds:
            return False
        time.sleep(min(0.001 + waited / 30, 0.1))
    return True
