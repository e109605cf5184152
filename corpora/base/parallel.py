"""Threads for array work. NumPy, Arrow and Blosc release the interpreter while they compute."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from corpora.base.machine import cores

T = TypeVar("T")
R = TypeVar("R")

# Each thread holds a block's working memory, and the interpreter limits what more of them gain.
_MOST_THREADS = 4


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, in order, and never far ahead of the caller. `items` is drawn in the caller's thread."""
    threads = min(cores(), _MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[R]] = deque()
    try:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > threads + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
