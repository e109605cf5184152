"""Gets mapped arrays into memory before a request needs them.

A first page reads some hundred places all over a corpus's cache, and waits for the disk at each one that
the system has dropped, as after a restart or a night of other work.
"""

import math
import mmap
import os
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from cachetools import TTLCache

from corpora.base.machine import memory

THREAD = "read-ahead"
_ROOM = memory() // 2
_NICENESS = 15
_SECONDS_IN_USE = 300
# A pass over data that is still in memory takes milliseconds, and keeps it there.
_LEAST_PAUSE_SECONDS, _PAUSE_PER_SECOND_READ = 10, 50

_reads_ahead = False
_due: dict[Hashable, float] = {}
_seconds: dict[Hashable, float] = {}
_held: TTLCache[Hashable, int] = TTLCache(1000, _SECONDS_IN_USE)  # in bytes
_one_reader = threading.Lock()


def in_huge_pages(mapping: mmap.mmap) -> mmap.mmap:
    """Where the file system can, one page fault then maps 2 MB, now and for every later reader."""
    with suppress(AttributeError, OSError):  # Only Linux has them, and not every kernel.
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return mapping


def start_reading_ahead() -> None:
    """For the web server. A command would end before it had gained anything."""
    global _reads_ahead
    _reads_ahead = True


def read_ahead(key: Hashable, read: Callable[[], None]) -> None:
    """Call it on every use of what `key` names. Whenever that is due, a thread runs `read`."""
    if not _reads_ahead or time.monotonic() < _due.get(key, 0):
        return
    _due[key] = math.inf

    def run() -> None:
        if sys.platform == "linux":  # Elsewhere the whole process would give way.
            os.nice(_NICENESS)
        with _one_reader:
            start = time.monotonic()
            try:
                read()
            finally:
                # One slow pass is usual. Two in a row mean that the data does not stay in memory.
                before, _seconds[key] = _seconds.get(key, 0), time.monotonic() - start
                pause = _PAUSE_PER_SECOND_READ * min(before, _seconds[key])
                _due[key] = time.monotonic() + max(_LEAST_PAUSE_SECONDS, pause)

    threading.Thread(target=run, name=THREAD, daemon=True).start()


def page_in(owner: Hashable, files: Iterable[Path]) -> None:
    """Those for which other owners leave room. Corpora that are in use must not push each other out."""
    _held.pop(owner, None)
    room, taken = _ROOM - sum(_held.values()), 0
    for path in files:
        if 0 < (size := path.stat().st_size) <= room - taken:
            _held[owner] = taken = taken + size
            for _ in range(2):  # What was read only once is the first that the system drops.
                _touch(path)


def _touch(path: Path) -> None:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as mapping:
        # Unlike `madvise`, NumPy lets other threads run while the disk works.
        np.frombuffer(in_huge_pages(mapping), np.uint8)[:: mmap.PAGESIZE].max()
